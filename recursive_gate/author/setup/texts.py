"""What `init` writes."""

from __future__ import annotations

import json

COMMIT_HOOKS = ("pre-commit", "pre-merge-commit")
MARK = "recursive-gate hook"
UNKNOWN_ACTION = "OWNER/recursive-gate@main"

AGENT_NOTE = """\
## Locked documents (recursive-gate)

Every commit and pull request is checked by `recursive-gate`.

- Lock a finished phase with the workflow's own lock tool, or with `recursive-gate lock PATH`.
  `recursive-gate status` shows the next one.
- Committing a locked document seals it. `--reopen` and `--fix` are only for a lock that is not sealed yet.
- Never edit, delete or rehash a sealed document. Corrections go in addenda: `recursive-gate addendum PATH`.
- List every changed file in the implementation summary, or in an addendum to it.
- When the gate refuses, run the command after `fix:`. Do not skip the hook, and do not change the gate's
  configuration or waivers to get past it.
"""


def hook_script(name: str) -> str:
    """The scripts in `hooks/` are these."""
    return f"""\
#!/bin/sh
# Holds this repository to its document-first workflow.
if ! command -v recursive-gate >/dev/null 2>&1; then
    echo "{name}: recursive-gate is not on PATH, so nothing can be checked." >&2
    echo "Install it from a clone of its repository: pipx install ." >&2
    exit 2
fi
exec {MARK} {name}
"""


def workflow(action: str, branch: str) -> str:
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
