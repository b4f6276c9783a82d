"""The body of `guard`, which runs without click when it has no options."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from recursive_gate.agents.guard.decision import Objection, objections, path_meant
from recursive_gate.agents.guard.effects import Write
from recursive_gate.agents.guard.protocols import folders_of, protocol_of, read_event
from recursive_gate.agents.guard.tools import effects_of
from recursive_gate.cli.boundary import say, warn
from recursive_gate.errors import explain
from recursive_gate.report.terminal import clean

# In the agents' protocols, not the gate's.
ALLOW, REFUSE = 0, 2
_MOST_SHOWN = 3


def guard_paths(paths: Sequence[str], directory: str = ".") -> int:
    """With no paths, reads an agent's before-tool event from standard input."""
    try:
        return _guard_given(paths, directory) if paths else _guard_event(directory)
    except Exception as error:
        # Any failure would end in exit 2, and so stop the agent's every tool call.
        cause = str(error) if isinstance(error, ValueError) else explain(error)[0]
        warning = f"recursive-gate could not judge this edit ({cause}); the commit hook will"
        warn(f"warning: {warning}")
        if not paths:
            say(json.dumps({"systemMessage": warning}) + "\n")
        return ALLOW


def _guard_given(paths: Sequence[str], directory: str) -> int:
    found = objections([Write(path_meant(directory, path)) for path in paths], directory)
    if not found:
        return ALLOW
    warn(*_lines(found))
    return REFUSE


def _guard_event(directory: str) -> int:
    event = read_event(sys.stdin.buffer.read())
    folder = folders_of(event, directory)[0]
    found = objections(effects_of(event, folder), folder)
    if not found:
        return ALLOW
    # Some agents show the model standard error, and others the JSON.
    lines = _lines(found[:_MOST_SHOWN])
    warn(*lines)
    say(json.dumps(protocol_of(event).deny("\n".join(map(clean, lines)))) + "\n")
    return REFUSE


def _lines(found: Sequence[Objection]) -> list[str]:
    return [line for objection in found for line in objection]
