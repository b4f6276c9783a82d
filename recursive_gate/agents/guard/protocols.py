"""What each coding agent sends to a hook, and the answers that it understands."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

Event = dict[str, Any]


class Protocol(NamedTuple):
    """Each answer is made from the reason to give the agent."""

    deny: Callable[[str], Event]
    send_back: Callable[[str], Event]


def _block(reason: str) -> Event:
    return {"decision": "block", "reason": reason}


def _gemini_denial(reason: str) -> Event:
    return {"decision": "deny", "reason": reason}


def _permission(reason: str) -> Event:
    return {"permissionDecision": "deny", "permissionDecisionReason": reason}


# Codex speaks this too, and takes a key that it does not know for a failure.
CLAUDE = Protocol(
    deny=lambda reason: {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_permission(reason)}},
    send_back=_block,
)
# Copilot's engines differ in where they look.
COPILOT = Protocol(deny=lambda reason: _permission(reason) | CLAUDE.deny(reason), send_back=_block)
CURSOR = Protocol(
    deny=lambda reason: {"permission": "deny", "agent_message": reason, "user_message": reason},
    send_back=lambda reason: {"followup_message": reason},
)
GEMINI = Protocol(deny=_gemini_denial, send_back=_gemini_denial)


def read_event(data: bytes) -> Event:
    """Raises ValueError for anything but a JSON object."""
    try:
        event = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the event is not JSON: {error}") from None
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    return event


def protocol_of(event: Event) -> Protocol:
    """The event must tell, since Cursor and Copilot also run the hooks in Claude Code's settings."""
    if event.keys() & {"conversation_id", "workspace_roots", "loop_count"}:
        return CURSOR
    if event.get("hook_event_name") in ("BeforeTool", "AfterAgent"):
        return GEMINI
    if event.keys() & {"timestamp", "toolName"}:
        return COPILOT
    return CLAUDE


def folders_of(event: Event, start: str) -> list[str]:
    """Where the agent works. A Cursor workspace may have several roots."""
    roots = event.get("workspace_roots")
    if event.get("cwd") or not isinstance(roots, list) or not roots:
        roots = [event.get("cwd") or ""]
    # Cursor writes a Windows folder as /C:/work.
    return [os.path.join(start, re.sub(r"^/(?=[A-Za-z]:/)", "", str(root))) for root in roots]
