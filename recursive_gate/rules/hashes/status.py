"""A status is one that the workflow knows."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import DRAFT, LOCKED
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command


def _unknown_statuses(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members if run.layout else ():
        document = member.document
        is_known = document is None or document.fault or document.status in (LOCKED, DRAFT, "")
        if member.skipped and member.kind == PHASE and member.phase and not run.requires(member.phase):
            continue
        if not is_known and member.kind in (PHASE, ADDENDUM) and not member.locked:
            yield _unknown_status(run, member)


def _unknown_status(run: Run, member: Member) -> Finding:
    assert member.document
    status = member.document.status
    message = f"the status is {status}, which counts as a draft"
    hint = f"set it to DRAFT, or run: {command('lock', member.path)}"
    if member.skipped:
        message = "only an optional phase may be SKIPPED, so this counts as a draft"
    if " " in status:
        message = "the status LOCKED stands below the first ## heading or in a code fence, so this counts as a draft"
    return STATUS_UNKNOWN.about(run, member, message, hint, line=member.document.status_line)


STATUS_UNKNOWN = Rule(
    "status-unknown", "hashes", Level.WARNING, "The status is neither DRAFT nor LOCKED", check_run=_unknown_statuses
)
