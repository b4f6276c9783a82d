"""The commands that write to a working tree: lock, addendum, restore, approve and their like.

A command takes a `Workspace`, which describes the runs as they are now, and adds the files that it
wants to write to a `WritePlan`. It raises `Refusal` if it should not go ahead. Nothing is written
until the caller carries out the plan, which returns the lines to print. (`archive` and
`waive --branch` have git do their writing, so they need no plan.) Read `disk.py` first, and then
`lock.py` for a typical command.

Some modules serve another: `draft_findings.py` and `draft_warnings.py` check a draft for `lock`,
and `lost_files.py` has git bring back evidence and signatures for `restore`. `workflow_lint.py`
says when a command will leave recursive-mode's own lint failing.
"""
