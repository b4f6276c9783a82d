"""`hook stop`: sends an agent that is about to finish back to repair the errors that it added."""

from __future__ import annotations

import hashlib
import os
from functools import partial

from recursive_gate.agents.protocols import (
    HookEvent,
    HookReply,
    detect_protocol,
    parse_event,
    working_folders,
)
from recursive_gate.errors import explain
from recursive_gate.gate.judge import Options, judge
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, text
from recursive_gate.rules.catalog import RULES
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace

# With these keys, an agent says whether a stop hook has already sent it back in this turn.
_REPEAT_KEYS = ("stop_hook_active", "loop_count")
_SESSION_ID_KEYS = ("session_id", "sessionId", "conversation_id")

_INSTRUCTIONS = (
    "recursive-gate found errors that this change brought{where}. "
    "Mend each as its `fix:` says, then finish. "
    "If one is not yours to mend, tell the user; "
    "do not change the gate's configuration or waivers.\n"
)


def reply_to_stop_event(data: bytes, directory: str, options: Options, cache: bool) -> HookReply:
    """Check the agent's work, and return a reply that sends it back if it has errors to repair.

    If the event cannot be read or a check fails, the reply only warns about that.
    """
    try:
        event = parse_event(data)
    except ValueError as error:
        warning = f"warning: recursive-gate could not read the agent's stop event ({error})"
        return HookReply([warning])
    if not _may_send_back(event):
        return HookReply()

    folders = working_folders(event, directory)
    check = partial(_errors_to_repair, event=event, options=options)
    warnings = []
    lines = []
    for folder in folders:
        try:
            report = with_session(folder, check, cache=cache)
        except Exception as error:
            warnings.append(_failure_warning(error))
            continue
        if report is not None:
            lines.extend(_describe_errors(report, folder, name_folder=len(folders) > 1))

    if not lines:
        return HookReply(warnings)
    reason = "\n".join(lines).rstrip()
    return HookReply(warnings, detect_protocol(event).send_back(reason))


def _may_send_back(event: HookEvent) -> bool:
    """Return False if the user stopped the agent, or it was already sent back in this turn."""
    if event.get("status") in ("aborted", "error"):
        return False
    return not any(event.get(key) for key in _REPEAT_KEYS)


def _errors_to_repair(session: Session, event: HookEvent, options: Options) -> Report | None:
    """Return a report of only the errors that the agent should go back for, or None."""
    report = judge(session, Workspace(session).range, options).report
    errors = []
    for finding in report.blocking:
        if not finding.inherited and not RULES[finding.rule].needs_approver:
            errors.append(finding)
    if not errors:
        return None

    report = report._replace(findings=tuple(errors))
    agent_reports_repeats = any(event.get(key) is not None for key in _REPEAT_KEYS)
    if agent_reports_repeats or _record_first_send_back(session, event, report):
        return report
    return None


def _record_first_send_back(session: Session, event: HookEvent, report: Report) -> bool:
    """Leave a marker file in the git directory, and return False if it was already there.

    This keeps an agent that does not report repeats out of an endless loop. It is sent back once
    in each of its sessions or, if it names no session, once for the same errors.
    """
    identity = [event[key] for key in _SESSION_ID_KEYS if event.get(key)]
    if not identity:
        identity = sorted((finding.rule, finding.path) for finding in report.findings)
    marker_name = hashlib.sha256(ascii(identity).encode()).hexdigest()

    folder = os.path.join(session.repo.git_dir, "recursive-gate", "sent-back")
    os.makedirs(folder, exist_ok=True)
    try:
        with open(os.path.join(folder, marker_name), "xb"):
            return True
    except FileExistsError:
        return False


def _describe_errors(report: Report, folder: str, *, name_folder: bool) -> list[str]:
    where = ""
    if name_folder:
        where = f" in {folder}"
    return [
        _INSTRUCTIONS.format(where=where),
        *text.finding_block_lines(report, report.findings, Style()),
    ]


def _failure_warning(error: Exception) -> str:
    cause = explain(error)[0]
    return f"warning: recursive-gate could not judge this work ({cause}); the commit hook will"
