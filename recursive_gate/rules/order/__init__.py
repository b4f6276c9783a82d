"""Group `order`: phases come one after another."""
