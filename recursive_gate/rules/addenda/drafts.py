"""An addendum to a locked phase must be locked too."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command


def _check_addenda_are_locked(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each draft addendum to a locked phase."""
    for addendum in run.addenda:
        if addendum.document is None:
            continue
        finding = _draft_finding(run, addendum)
        if finding:
            yield finding


def _check_merged_addenda_are_locked(change: Change) -> Iterator[Finding]:
    """Yield a finding for each such draft that a merge adds. The catalog makes it an error."""
    if not change.merge:
        return
    for run, member in change.added_documents:
        if member not in run.addenda:
            continue
        finding = _draft_finding(run, member)
        if finding:
            yield finding._replace(resolved_in=_resolving_commit(change, run, member))


def _resolving_commit(change: Change, run: Run, draft: Member) -> str | None:
    """Return the commit that resolves a draft, or None if the range ends with it still a draft."""
    final_run = change.final_runs.get(run.folder, run)
    for addendum in final_run.addenda:
        if addendum.name != draft.name:
            continue
        if addendum.locked:
            return addendum.version.commit
        return None
    # The draft is gone by the end of the range.
    return change.commit


def _draft_finding(run: Run, addendum: Member) -> Finding | None:
    if addendum.locked or addendum.phase is None:
        return None
    amended = run.phases.get(addendum.phase.file)
    if amended is None or not amended.locked:
        return None

    assert addendum.document
    return ADDENDUM_UNLOCKED.about_document(
        run,
        addendum,
        f"{amended.name} is locked, but this addendum to it is still a draft",
        command("lock", addendum.path),
        line=addendum.document.status_line,
    )


ADDENDUM_UNLOCKED = Rule(
    id="addendum-unlocked",
    group="addenda",
    default=Level.AT_MERGE,
    summary="An addendum to a locked phase is still a draft",
    check_run=_check_addenda_are_locked,
    check_change=_check_merged_addenda_are_locked,
    transient=True,
)
