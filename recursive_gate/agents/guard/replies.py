"""The entry points of the guard. Each returns what to print, and whether the call is refused."""

from __future__ import annotations

import os
from collections.abc import Sequence

from recursive_gate.agents.guard.checkout import find_top
from recursive_gate.agents.guard.decision import Objection, find_objections
from recursive_gate.agents.guard.effects import Write
from recursive_gate.agents.guard.tools import tool_effects
from recursive_gate.agents.protocols import (
    CURSOR,
    HookReply,
    detect_protocol,
    parse_event,
    working_folders,
)
from recursive_gate.errors import explain
from recursive_gate.report.terminal import clean

_MAX_OBJECTIONS_SHOWN = 3


def reply_to_tool_event(data: bytes, directory: str) -> HookReply:
    """Return the reply to an agent's before-tool event. A call that cannot be checked passes."""
    protocol = CURSOR  # The fallback, since only Cursor needs a response to allow a call.
    try:
        event = parse_event(data)
        protocol = detect_protocol(event)
        folder = working_folders(event, directory)[0]
        objections = find_objections(tool_effects(event, folder), folder)
    except Exception as error:
        warning = _failure_warning(error)
        response = {"systemMessage": warning, **(protocol.allow or {})}
        return HookReply([f"warning: {warning}"], response)
    if not objections:
        return HookReply(response=protocol.allow)

    # Some agents show the model standard error and others the JSON, so both get the reason.
    lines = _message_lines(objections[:_MAX_OBJECTIONS_SHOWN])
    reason = "\n".join(clean(line) for line in lines)
    return HookReply(lines, protocol.deny(reason), refused=protocol.denies_by_exit_code)


def reply_to_paths(paths: Sequence[str], directory: str) -> HookReply:
    """Return the reply to `guard PATH...`, which asks whether these files may be written."""
    writes = [Write(_resolve_path(path, directory)) for path in paths]
    objections = find_objections(writes, directory)
    return HookReply(_message_lines(objections), refused=bool(objections))


def reply_to_failure(error: Exception) -> HookReply:
    """Return a reply that allows the call, with a warning that the guard could not check it."""
    return HookReply([f"warning: {_failure_warning(error)}"])


def _failure_warning(error: Exception) -> str:
    cause = _describe_failure(error)
    return f"recursive-gate could not judge this edit ({cause}); the commit hook will"


def _describe_failure(error: Exception) -> str:
    if isinstance(error, ValueError):  # A malformed event, rather than a bug of ours.
        return str(error)
    return explain(error)[0]


def _resolve_path(argument: str, directory: str) -> str:
    """Return the file that a path on the command line means.

    A path that does not exist in `directory` is taken from the top of the repository, because
    hints and documents write paths that way wherever the agent is.
    """
    path = os.path.join(directory, argument)
    top = find_top(os.path.realpath(directory))
    if top is None or os.path.lexists(path):
        return path
    if os.path.isabs(argument) and argument.startswith(top):
        return path
    return os.path.join(top, argument.lstrip("/"))


def _message_lines(objections: Sequence[Objection]) -> list[str]:
    lines = []
    for objection in objections:
        lines.append(objection.cause)
        lines.append(objection.remedy)
    return lines
