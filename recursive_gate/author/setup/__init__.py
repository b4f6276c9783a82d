"""`init`: from nothing to an enforced repository. Each part keeps what is there, and can be run twice."""
