"""A fault in one step's file list may be made good by the steps around it."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.matching.change import Brought, Change
from recursive_gate.matching.coverage import Coverage
from recursive_gate.rules.diff.lists import changed_after_lock
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.locator import PHASE
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.store.runs import RunStore


def with_amends(store: RunStore, found: Finding, change: Change, tip: Record, later: Sequence[Brought]) -> Finding:
    """Sets `resolved_in` where a later document lists the file or retracts the entry.

    `later` holds the addenda of the steps after this one, newest first.
    """
    if found.rule == "diff-no-run" and found.severity == ERROR:
        return _resolved(found, change, later[::-1])
    if found.folder is None or not (found.rule == "diff-unlisted" or found.entry):
        return found
    then, final = store.run(change.base.record, found.folder), store.run(tip, found.folder)
    if then and not found.entry and (listing := _list_of_a_run_under_way(change, then, found.path)):
        return changed_after_lock(change, found.path, then, listing, found.commit)
    sealed = change.head.record.folder(found.folder)
    if sealed is None or final is None:
        return found
    return _resolved(found, change, [(final, member) for member in final.members if member.name not in sealed.seals])


def _list_of_a_run_under_way(change: Change, run: Run, path: str) -> Member | None:
    """A rebase merge puts a branch's repairs in later steps than its summary, with the phase that found them."""
    brings_a_phase = any(other.folder == run.folder and member.kind == PHASE for other, member in change.brought)
    if change.merge or not run.next or not brings_a_phase:
        return None
    lists = [(run, member) for member in run.lists if member.seal]
    return next(reversed(Coverage(change, lists).exact.get(path, [])), None)


def _resolved(found: Finding, change: Change, documents: Sequence[Brought]) -> Finding:
    for run, member in documents:
        if member.seal and run.may_list(member) and _amends(found, change, run, member):
            return found._replace(resolved_in=member.seal.commit)
    return found


def _amends(found: Finding, change: Change, run: Run, member: Member) -> bool:
    if not found.entry:
        return found.path in Coverage(change, [(run, member)], [found.path]).exact
    retracted = change.listing(member).retracted if member.kind != PHASE else ()
    return any(entry.text.lstrip("/") == found.entry.lstrip("/") for entry in retracted)
