"""What each coding agent sends to a hook, and the responses that it understands."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

# A JSON object that an agent sends to a hook, and one that the hook sends back.
HookEvent = dict[str, Any]
Response = dict[str, Any]

# Matches the first slash of `/C:/work`, which is how Cursor writes a Windows folder.
_SLASH_BEFORE_DRIVE = r"^/(?=[A-Za-z]:/)"


class HookReply(NamedTuple):
    """What a hook should print. The default is to print nothing and let the agent continue."""

    messages: Sequence[str] = ()  # Lines for standard error.
    response: Response | None = None  # JSON for standard output.
    refused: bool = False  # Whether to exit with the code that refuses a tool call.


class AgentProtocol(NamedTuple):
    """The functions that build one agent's responses, each from the reason to give the agent."""

    deny: Callable[[str], Response]  # Refuses a tool call.
    send_back: Callable[[str], Response]  # Tells an agent that wants to stop to keep working.
    allow: Response | None = None  # Lets a tool call go ahead. Most agents need no response.
    denies_by_exit_code: bool = True  # If False, only the response refuses a tool call.


def _permission_denied(reason: str) -> Response:
    return {"permissionDecision": "deny", "permissionDecisionReason": reason}


def _claude_deny(reason: str) -> Response:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_permission_denied(reason)}}


def _claude_send_back(reason: str) -> Response:
    return {"decision": "block", "reason": reason}


def _copilot_deny(reason: str) -> Response:
    # Copilot's engines look for the decision in different places, so it goes in both.
    return _permission_denied(reason) | _claude_deny(reason)


def _cursor_deny(reason: str) -> Response:
    return {"permission": "deny", "agent_message": reason, "user_message": reason}


def _cursor_send_back(reason: str) -> Response:
    return {"followup_message": reason}


def _gemini_deny(reason: str) -> Response:
    return {"decision": "deny", "reason": reason}


# Codex uses Claude's protocol too. It treats an unknown key as a failure, so add none.
CLAUDE = AgentProtocol(deny=_claude_deny, send_back=_claude_send_back)
COPILOT = AgentProtocol(deny=_copilot_deny, send_back=_claude_send_back)
# When a hook from Claude's settings exits with 2, Copilot drops the response and so the reason.
COPILOT_AS_CLAUDE = COPILOT._replace(denies_by_exit_code=False)
# Cursor may block a call when the response has no `permission`.
CURSOR = AgentProtocol(_cursor_deny, _cursor_send_back, allow={"permission": "allow"})
GEMINI = AgentProtocol(deny=_gemini_deny, send_back=_gemini_deny)


def parse_event(data: bytes) -> HookEvent:
    """Parse an agent's event. Raise ValueError unless it is a JSON object."""
    try:
        event = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the event is not JSON: {error}") from None
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    return event


def detect_protocol(event: HookEvent) -> AgentProtocol:
    """Return the protocol of the agent that sent an event.

    A command-line option could not tell us this, because Cursor and Copilot also run the hooks in
    Claude Code's settings.
    """
    if event.keys() & {"conversation_id", "workspace_roots", "loop_count"}:
        return CURSOR
    if event.get("hook_event_name") in ("BeforeTool", "AfterAgent"):
        return GEMINI
    if "timestamp" in event and event.get("hook_event_name") == "PreToolUse":
        return COPILOT_AS_CLAUDE
    if event.keys() & {"timestamp", "toolName"}:
        return COPILOT
    return CLAUDE


def working_folders(event: HookEvent, directory: str) -> list[str]:
    """Return the folders that the agent works in. A relative one is joined to `directory`.

    There is always at least one. A Cursor workspace may have several.
    """
    workspace_roots = event.get("workspace_roots")
    if event.get("cwd"):
        roots = [event["cwd"]]
    elif isinstance(workspace_roots, list) and workspace_roots:
        roots = workspace_roots
    else:
        roots = [""]

    folders = []
    for root in roots:
        path = re.sub(_SLASH_BEFORE_DRIVE, "", str(root))
        folders.append(os.path.join(directory, path))
    return folders
