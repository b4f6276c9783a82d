"""Code that an addendum lists was there when the tests or the QA ran."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.files import basename
from recursive_gate.model.change import Change, Owned
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command

_ROLES = ("tests", "qa")
_PROSE = (".md", ".mdx", ".rst", ".adoc")


class Untested(NamedTuple):
    file: Owned
    run: Run
    last_results: Member
    tested_in: str | None  # The commit of a later step that reports results.


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE)


def untested_in(change: Change) -> Iterator[Untested]:
    """The files that changed after their run last reported a result. Within one commit there is no order."""
    results: dict[str, _Results] = {}
    for file in change.files:
        if is_prose(file.path) or not file.runs:
            continue
        verdicts = []
        for run in file.runs:
            if run.folder not in results:
                results[run.folder] = _Results(change, run)
            verdicts.append(results[run.folder].missed(file))
        if verdicts[-1] and all(verdicts):
            yield verdicts[-1]


class _Results:
    """The documents in which one run reports results, and when each was written."""

    def __init__(self, change: Change, run: Run) -> None:
        self._change = change
        self._run = run
        final = change.final.get(run.folder, run)
        self._is_coming = not change.merge and _awaits_results(final)
        self._places: dict[Member, int] = {}
        self._later: str | None = None
        for member in filter(_reports_results, final.members):
            blob = member.seal.blob if member.seal else member.version.blob
            if change.base.record.holds_text(member.seal.digest if member.seal else member.version.digest):
                self._places[member] = -1
            elif blob in change.written:
                self._places[member] = change.written[blob]
            elif change.head.record.holds_text(member.version.digest):
                self._places[member] = len(change.written)  # A merge wrote it, and has the last word.
            else:
                self._later = member.version.commit

    def missed(self, file: Owned) -> Untested | None:
        if self._is_coming or not self._places:
            return None
        last = max(self._places, key=lambda member: (self._places[member], member.phase.step if member.phase else 0))
        changed = self._change.written.get(file.commits[-1], 0) if file.commits else 0
        return Untested(file, self._run, last, self._later) if changed > self._places[last] else None


def _awaits_results(run: Run) -> bool:
    return any(phase.role in _ROLES and run.is_waiting_for(phase) for phase in run.sequence)


def _reports_results(member: Member) -> bool:
    if member.kind == ADDENDUM:
        return member.locked_document is not None and member.locked_document.reports_results
    return member.locked and member.phase is not None and member.phase.role in _ROLES


def _untested(change: Change) -> Iterator[Finding]:
    if not any(member.kind == ADDENDUM for _, member in change.added_documents):
        return
    for file, run, last_results, tested_in in untested_in(change):
        if not any(claim.member.kind == ADDENDUM and claim.member.locked for claim in file.claims):
            continue
        tests = run.member_for("tests") or last_results
        yield DIFF_UNTESTED.about_file(
            file.delta,
            f"an addendum lists this file, which changed after the last results, in {basename(last_results.name)}",
            f"test it, then record the results in an addendum and lock that: {command('addendum', tests.path)}",
            run=run,
            commit=file.commit,
            resolved_in=tested_in,
        )


DIFF_UNTESTED = Rule(
    "diff-untested",
    "diff",
    Level.WARNING,
    "An addendum lists code that changed after the last tests or QA",
    check_change=_untested,
    strict=True,
    is_plain=True,
    plural="{} files that addenda list changed after the last tests or QA",
)
