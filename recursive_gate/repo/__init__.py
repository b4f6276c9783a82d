"""Runs every git command of the program.

Revisions and paths go in. Commits, file contents and deltas (the old and new version of a path)
come out, and a failure of git becomes a GateError. Nothing here knows about runs or rules. Read
`repository.py` first: a Repository owns the long-lived git processes, and most other modules are
functions that take one. `git.py` is how a command is started. A module that needs git to write
objects, such as `merges.py`, has `scratch.py` keep them out of the repository.

Keep this file free of imports. The guard loads `lightweight.py` before every tool call of an
agent, and must not pay for the rest of the package.
"""
