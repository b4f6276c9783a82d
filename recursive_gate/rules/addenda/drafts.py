"""An addendum to a locked phase is locked too."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command


def _drafts(run: Run, texts: Texts) -> Iterator[Finding]:
    yield from filter(None, (_unlocked(run, addendum) for addendum in run.addenda if addendum.document))


def _drafts_that_land(change: Change) -> Iterator[Finding]:
    for run, member in change.added_documents if change.merge else ():
        if member in run.addenda and (draft := _unlocked(run, member)):
            final = change.final.get(run.folder, run)
            last = next((addendum for addendum in final.addenda if addendum.name == member.name), None)
            if last is None:
                yield draft._replace(resolved_in=change.commit)
            else:
                yield draft._replace(resolved_in=last.version.commit) if last.locked else draft


def _unlocked(run: Run, addendum: Member) -> Finding | None:
    owner = run.phases.get(addendum.phase.file) if addendum.phase else None
    if addendum.locked or owner is None or not owner.locked:
        return None
    assert addendum.document
    message = f"{owner.name} is locked, but this addendum to it is a draft"
    hint = command("lock", addendum.path)
    return ADDENDUM_UNLOCKED.about(run, addendum, message, hint, line=addendum.document.status_line)


ADDENDUM_UNLOCKED = Rule(
    "addendum-unlocked",
    "addenda",
    Level.AT_MERGE,
    "An addendum to a locked phase is still a draft",
    check_run=_drafts,
    check_change=_drafts_that_land,
    transient=True,
)
