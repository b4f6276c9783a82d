"""The GitHub Action.

In go the event that triggered the job and the Action's inputs, both through the environment. Out
come an exit code, annotations, a job summary, step outputs, report files and, if asked for, a
comment on the pull request. `run.sh` starts `__main__.py`, which is the module to read first.
`events.py` decides which commits to check.
"""
