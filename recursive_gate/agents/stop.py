"""`hook stop`: sends an agent that is about to finish back to repair the errors that it added."""

from __future__ import annotations

from functools import partial

from recursive_gate.agents.protocols import (
    HookReply,
    detect_protocol,
    parse_event,
    working_folders,
)
from recursive_gate.agents.send_backs import OPENING_WORDS, SendBackRecord
from recursive_gate.errors import explain
from recursive_gate.gate.judge import Options, judge
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, text
from recursive_gate.rules.catalog import RULES
from recursive_gate.store.session import Session, with_session
from recursive_gate.views.workspace import Workspace

_INSTRUCTIONS = (
    OPENING_WORDS + "{where}. "
    "Fix each as its `fix:` says, then finish. "
    "If one is not yours to fix, tell the user; "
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
    if event.get("status") in ("aborted", "error"):
        return HookReply()  # The user stopped the agent, or it crashed.

    folders = working_folders(event, directory)
    check = partial(_check_work, options=options)
    git_dirs = []
    warnings = []
    lines = []
    for folder in folders:
        try:
            git_dir, report = with_session(folder, check, cache=cache)
        except Exception as error:
            warnings.append(_failure_warning(error))
            continue
        git_dirs.append(git_dir)
        if report.findings:
            lines.extend(_describe_errors(report, folder, name_folder=len(folders) > 1))
    if not git_dirs:
        return HookReply(warnings)

    record = SendBackRecord(git_dirs[0], event)
    try:
        if not lines:
            record.clear()
        elif record.claim():
            reason = "\n".join(lines).rstrip()
            return HookReply(warnings, detect_protocol(event).send_back(reason))
    except OSError as error:
        # Without the record, nothing would end a loop.
        warnings.append(_failure_warning(error))
    return HookReply(warnings)


def _check_work(session: Session, options: Options) -> tuple[str, Report]:
    """Return the git directory, and a report of only the errors that the agent should repair."""
    report = judge(session, Workspace(session).range, options).report
    errors = []
    for finding in report.blocking:
        if not finding.inherited and not RULES[finding.rule].needs_approver:
            errors.append(finding)
    return session.repo.git_dir, report._replace(findings=tuple(errors))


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
