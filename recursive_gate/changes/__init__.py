"""What is judged: the target branch, the range, its steps, and who owns each file."""
