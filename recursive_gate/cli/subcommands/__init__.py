"""A module to a command, which holds a function of its own name."""
