"""The body of `guard`, which runs without click when it has no options."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from recursive_gate.cli.boundary import say, warn
from recursive_gate.commands.guard import objection, path_in_event, path_meant
from recursive_gate.errors import GateError

# In the agent's protocol, not the gate's.
ALLOW, REFUSE = 0, 2


def guard_paths(paths: Sequence[str], directory: str = ".") -> int:
    """With no paths, reads a PreToolUse event from standard input."""
    import json

    from_event = not paths
    try:
        if from_event:
            edited = path_in_event(json.loads(sys.stdin.buffer.read()))
            files = [os.path.join(directory, edited)] if edited else []
        else:
            files = [path_meant(directory, path) for path in paths]
        objections = list(filter(None, map(objection, files)))
    except (ValueError, RecursionError, OSError, GateError) as error:
        warning = f"recursive-gate could not judge this edit ({error}); the commit hook will"
        warn(f"warning: {warning}")
        if from_event:
            say(json.dumps({"systemMessage": warning}) + "\n")
        return ALLOW
    for lines in objections:
        warn(*lines)
    return REFUSE if objections else ALLOW
