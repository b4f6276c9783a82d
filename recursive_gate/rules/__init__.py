"""Pure functions from a run or a change to findings, a file to a group."""
