"""What `init` writes."""

from __future__ import annotations

import json
from collections.abc import Sequence

MARK = "recursive-gate hook"
UNKNOWN_ACTION = "OWNER/recursive-gate@main"

AGENT_NOTE = """\
## Locked documents (recursive-gate)

Every commit and pull request is checked by `recursive-gate`.

- Lock a finished phase with `recursive-gate lock PATH`. `recursive-gate status` shows the next one.
- Never edit, delete or rehash a locked document, and never use `--reopen` or `--fix` on one.
  Corrections go in addenda: `recursive-gate addendum PATH`.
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


def config(require_run: Sequence[str]) -> str:
    required = require_run_line(require_run) if require_run else "# require-run: ['src/**']\n"
    return f"""\
# recursive-gate's settings. Every key is optional; `recursive-gate explain` lists the rules.
# A change cannot loosen these for itself: land the loosening first.

# Code that may only change within a run, in .gitignore syntax.
{required}
# Files that no summary needs to list.
# ignore-paths: ['*.lock']

# A rule's severity: error, warning or off.
# rules:
#   diff-broad: error
"""


def require_run_line(patterns: Sequence[str]) -> str:
    return f"require-run: {json.dumps(list(patterns), ensure_ascii=False)}\n"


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

jobs:
  recursive-gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: {action}
"""
