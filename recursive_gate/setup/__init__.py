"""The `init` command, which sets up hooks, CI, configuration and a note for coding agents.

In go the command's options and a way to ask questions. Out come edits of the project's files, an
installed commit hook, and a list of next steps for the user. Every edit keeps what the file already
holds, so `init` can be run twice. Read `command.py` first, and then `project.py`.
`doctor/` checks the result, for `init` and for the command of that name.
"""

# `init` runs the commit hook with this environment variable set, and looks for this line in its
# output. They are defined here so that the hook can import them without loading anything else.
TRIAL = "RECURSIVE_GATE_TRIAL"
TRIAL_ANSWER = "the hook reached recursive-gate"
