"""The command line: parse the arguments, call the layers below, print, and exit.

Arguments and standard input come in. Text and an exit code go out. Nothing here decides a verdict.
Read `boundary.py` first, which turns every failure into a message and an exit code. `group.py`
then finds the command in `subcommands/`. The other modules hold what several commands share, and
the bodies of the hooks.
"""
