"""The subcommands, one to a module.

`cli/group.py` lists this folder, so every module here must define a click command with the module's
own name. That function's docstring is its `--help` text, and what it returns is the exit code, with
None for success. `check.py` is a typical command that reads, and `lock.py` one that writes.

`--help` and shell completion import every module here, so several commands import their heavier
dependencies only when they run.
"""
