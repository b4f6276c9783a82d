"""What is read from git and remembered: parsed texts, history, the cache."""
