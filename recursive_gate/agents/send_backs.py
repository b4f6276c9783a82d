"""Remembers when the stop hook sent an agent back, so that it does so only once in a turn.

Agents report that themselves, but not reliably. After a tool call, Gemini CLI forgets that it was
sent back, and would loop for ever.
"""

from __future__ import annotations

import hashlib
from pathlib import Path

from recursive_gate.agents.protocols import HookEvent

# How the text that sends an agent back begins.
OPENING_WORDS = "recursive-gate found errors that this change brought"

# With these keys, an agent says whether a stop hook has already sent it back in this turn.
_REPEAT_KEYS = ("stop_hook_active", "loop_count")
_SESSION_ID_KEYS = ("session_id", "sessionId", "conversation_id")


class SendBackRecord:
    """The marker files, in the git directory, for the turn that a stop event belongs to."""

    def __init__(self, git_dir: str, event: HookEvent) -> None:
        self._event = event
        self._hook_name = ascii(event.get("hook_event_name"))
        self._session_ids = [event[key] for key in _SESSION_ID_KEYS if event.get(key)]

        folder = Path(git_dir, "recursive-gate", "sent-back")
        self._turn_file = folder / _digest(self._session_ids, self._hook_name, event.get("prompt"))
        self._owner_file = folder / f"{_digest(self._session_ids)}.hook"

    def claim(self) -> bool:
        """Record a send-back, and return True. Return False if this stop must go through."""
        if not self._agent_reports_repeat():
            self._turn_file.parent.mkdir(parents=True, exist_ok=True)
            if self._owns_session() and _create(self._turn_file, ""):
                return True

        # Letting this stop through ends the turn, so clear its marker for the next one. In two
        # cases it stays until the errors are gone: an event with a prompt has a marker of its own
        # for each turn, and an agent that reports no repeats gives no sign of where a turn ends.
        reports_repeats = any(self._event.get(key) is not None for key in _REPEAT_KEYS)
        if reports_repeats and not self._event.get("prompt"):
            self.clear()
        return False

    def clear(self) -> None:
        """Forget the send-back in this turn, if there was one."""
        self._turn_file.unlink(missing_ok=True)

    def _agent_reports_repeat(self) -> bool:
        if any(self._event.get(key) for key in _REPEAT_KEYS):
            return True
        return OPENING_WORDS in str(self._event.get("prompt"))

    def _owns_session(self) -> bool:
        """Return whether this is the one hook that may send the agent back in this session.

        Copilot runs both its own stop hook and Claude Code's. The first to find errors is chosen.
        """
        if not self._session_ids or _create(self._owner_file, self._hook_name):
            return True
        return self._owner_file.read_text(encoding="ascii") == self._hook_name


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _create(file: Path, text: str) -> bool:
    """Write a new file, and return False if it was already there."""
    try:
        with file.open("x", encoding="ascii") as stream:
            stream.write(text)
    except FileExistsError:
        return False
    return True
