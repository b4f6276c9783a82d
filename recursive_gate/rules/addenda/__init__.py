"""Group `addenda`: a sealed text is corrected only by an addendum."""
