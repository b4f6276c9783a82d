"""A document's status must be one that the workflow knows."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import DRAFT, LOCKED
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _check_statuses_are_known(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each phase or addendum that counts as a draft without saying DRAFT."""
    if not run.layout:
        return
    for member in run.members:
        document = member.document
        if member.kind not in (PHASE, ADDENDUM) or member.locked:
            continue
        if document is None or document.fault or document.status in (LOCKED, DRAFT, ""):
            continue
        if _is_skipped_optional_phase(run, member):
            continue

        yield STATUS_UNKNOWN.about_document(
            run,
            member,
            _describe_status(member, document.status),
            f"set it to DRAFT, or run: {command('lock', member.path)}",
            line=document.status_line,
        )


def _is_skipped_optional_phase(run: Run, member: Member) -> bool:
    if member.kind != PHASE or member.phase is None:
        return False
    return member.skipped and not run.requires(member.phase)


def _describe_status(member: Member, status: str) -> str:
    # A real status is one word. The reader records a misplaced LOCKED as a phrase.
    if " " in status:
        return (
            "the status LOCKED is below the first ## heading or in a code fence, "
            "so this counts as a draft"
        )
    if member.skipped:
        return "only an optional phase may be SKIPPED, so this counts as a draft"
    return f"the status is {status}, which counts as a draft"


STATUS_UNKNOWN = Rule(
    id="status-unknown",
    group="hashes",
    default=Level.WARNING,
    summary="The status is neither DRAFT nor LOCKED",
    check_run=_check_statuses_are_known,
)
