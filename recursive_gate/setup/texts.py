"""The texts that `init` writes: the note for coding agents, hook scripts and the CI workflow."""

from __future__ import annotations

import json
from collections.abc import Sequence

from recursive_gate.runs.layouts import Layout

COMMIT_HOOKS = ("pre-commit", "pre-merge-commit")
# A hook calls this with its own name. Finding it in a file shows that the gate is installed there.
HOOK_COMMAND = "recursive-gate hook"
# Repairs most faults of a set-up. It leaves CI alone, since the project may not be on GitHub.
INIT_COMMAND = "recursive-gate init --no-ci"
# The workflow's `uses:` when the gate's own repository is not known to be on GitHub.
UNKNOWN_ACTION = "OWNER/recursive-gate@main"

# `init` recognizes its own notes by their exact text. In these strings, a backslash at the end of a
# line joins it to the next.
NOTE_HEADING = "## Locked documents (recursive-gate)"

_RULES_WITH_LOCKS = """\
- Lock a finished phase with the workflow's own lock tool, or with `recursive-gate lock PATH`.
  `recursive-gate status` shows the next one.
- Committing a locked document seals it. \
`--reopen` and `--fix` are only for a lock that is not sealed yet.
- Never edit, delete or rehash a sealed document. \
Corrections go in addenda: `recursive-gate addendum PATH`.
- List every changed file in the implementation summary, or in an addendum to it."""

_RULES_FOR_SEALS = """\
- Text that has been agreed is sealed; `recursive-gate status` shows which. \
Never rewrite or delete it.
  Boxes and status lines may still change.
- Corrections go under Amendments: `recursive-gate addendum PATH --message TEXT`."""

_RULES_WITHOUT_LOCKS = f"""\
{_RULES_FOR_SEALS}
- Where the workflow keeps a list of changed files, name every one."""

_RULES_FOR_BOTH = f"""\
{_RULES_WITH_LOCKS}
- In a workflow with no lock headers, agreed text is sealed too, but for its boxes and status lines.
  Corrections go under Amendments: `recursive-gate addendum PATH --message TEXT`."""


def _note(rules: str) -> str:
    return f"""\
{NOTE_HEADING}

Every commit and pull request is checked by `recursive-gate`.

{rules}
- When the gate refuses, run the command after `fix:`. \
Do not skip the hook, and do not change the gate's
  configuration or waivers to get past it.
"""


NOTE_WITH_LOCKS = _note(_RULES_WITH_LOCKS)
NOTE_WITHOUT_LOCKS = _note(_RULES_WITHOUT_LOCKS)
NOTE_FOR_BOTH = _note(_RULES_FOR_BOTH)
NOTE_WITHOUT_LISTS = _note(_RULES_FOR_SEALS)
NOTE_FOR_NO_WORKFLOW = _note("- `recursive-gate status` shows which documents are checked.")
NOTES = (
    NOTE_WITH_LOCKS,
    NOTE_WITHOUT_LOCKS,
    NOTE_FOR_BOTH,
    NOTE_WITHOUT_LISTS,
    NOTE_FOR_NO_WORKFLOW,
)


def note_for(layouts: Sequence[Layout]) -> str:
    """Return the note for coding agents that suits these layouts."""
    has_lock_header = [layout.sealing.has_lock_header for layout in layouts]
    if not layouts:
        return NOTE_FOR_NO_WORKFLOW
    if not any(has_lock_header):
        forms = [phase.form for layout in layouts for phase in layout.phases]
        if any(form and form.lists for form in forms):
            return NOTE_WITHOUT_LOCKS
        return NOTE_WITHOUT_LISTS
    if all(has_lock_header):
        return NOTE_WITH_LOCKS
    return NOTE_FOR_BOTH


def hook_script(name: str) -> str:
    """Return the script for a git hook. The files in this project's `hooks/` are copies of it."""
    return f"""\
#!/bin/sh
# Holds this repository to its document-first workflow.
if ! command -v recursive-gate >/dev/null 2>&1; then
    echo "{name}: recursive-gate is not on PATH, so nothing can be checked." >&2
    echo "Install it from a clone of its repository: pipx install ." >&2
    exit 2
fi
exec {HOOK_COMMAND} {name}
"""


def workflow(action: str, branch: str) -> str:
    """Return a GitHub workflow that runs `action` on pull requests and on pushes to `branch`."""
    return f"""\
# Make the job `recursive-gate` a required check. Give it no path filter and no `if:`.
name: recursive-gate

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:
  push:
    branches: [{json.dumps(branch)}]

permissions:
  contents: read
  # pull-requests: write  # For `comment` below.

jobs:
  recursive-gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: {action}
        # with: {{comment: true}}  # Keeps the report in one comment on the pull request.
"""
