"""Group `record`: what a run says of itself is true and complete."""
