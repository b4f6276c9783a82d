"""Read-only queries about runs and their documents.

A view takes a `Session`, or the result of a check, and returns plain values. It prints nothing:
`report/` turns the values into text. `status.py`, `log.py`, `show.py`, `why.py`, `trace.py` and
`export.py` each serve the command of the same name, and `approvals.py` serves `approve`. `brief/`
builds `Report.review`, and `stories.py` builds `Report.stories` with `story_files.py`.
`last_commits.py` builds `Report.last_commits`. `events.py` and `members.py` hold what several views
share. Read `workspace.py` first, because most commands start from a `Workspace`. Then read
`show.py`, the simplest view.
"""
