"""Runs: which paths belong to one, what history has sealed, and how far each has come.

Paths, parsed documents and the edits of each commit go in. A `Record` of the seals at each commit
comes out, and a `Run` for each folder in it. Read `layouts.py` first: a layout describes a workflow
as data. Then `locator.py` says what a path is, `seals.py` carries the `Record` from one commit to
the next, and `run.py` reads one folder as a run, with a `Member` for each document. Whatever
depends on how a layout seals its documents is in `sealing/`. Nothing here runs git.
"""
