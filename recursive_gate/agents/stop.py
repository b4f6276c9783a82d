"""`hook stop`: whether an agent that is about to finish has errors of its own to mend first."""

from __future__ import annotations

import hashlib
import os

from recursive_gate.agents.guard.protocols import Event
from recursive_gate.gate.judge import Options, judge
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.store.session import Session
from recursive_gate.views.workspace import Workspace

# By these an agent says that a stop hook has already sent it back in this turn.
_REPEAT_KEYS = ("stop_hook_active", "loop_count")
_SESSION_KEYS = ("session_id", "sessionId", "conversation_id")


def may_send_back(event: Event) -> bool:
    """Never twice in a turn, and never after the user has stopped the agent."""
    if event.get("status") in ("aborted", "error"):
        return False
    return not any(event.get(key) for key in _REPEAT_KEYS)


def to_mend(session: Session, event: Event, options: Options) -> Report | None:
    """A report of only the errors that the change brought, if the agent is to go back for them."""
    report = judge(session, Workspace(session).range, options).report
    own = tuple(found for found in report.blocking if not found.inherited and not RULES[found.rule].needs_approver)
    if not own:
        return None
    report = report._replace(findings=own)
    counts_repeats = any(event.get(key) is not None for key in _REPEAT_KEYS)
    return report if counts_repeats or _is_first_time(session, event, report) else None


def _is_first_time(session: Session, event: Event, report: Report) -> bool:
    """For an agent that does not say: once in its session or, if it names none, once for these errors."""
    names = [event[key] for key in _SESSION_KEYS if event.get(key)]
    occasion = names or sorted((found.rule, found.path) for found in report.findings)
    folder = os.path.join(session.repo.git_dir, "recursive-gate", "sent-back")
    os.makedirs(folder, exist_ok=True)
    try:
        with open(os.path.join(folder, hashlib.sha256(ascii(occasion).encode()).hexdigest()), "xb"):
            return True
    except FileExistsError:
        return False
