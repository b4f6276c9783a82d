"""What a reviewer is shown of a range: its runs and files, and where the work left the plan."""
