"""A fault in a step's file list is made good by a later addendum."""

from __future__ import annotations

from recursive_gate.gate.inspector import Inspector
from recursive_gate.rules.change import Change
from recursive_gate.rules.coverage import Coverage
from recursive_gate.rules.finding import Finding
from recursive_gate.workflow.folders import Record
from recursive_gate.workflow.runs import Member, Run

_AMENDABLE = ("diff-unlisted", "diff-invented", "diff-unchanged")


def with_amends(inspector: Inspector, found: Finding, change: Change, tip: Record) -> Finding:
    """Sets `resolved_in` to the commit that sealed an addendum which lists the file, or retracts the entry."""
    if found.rule not in _AMENDABLE or found.folder is None:
        return found
    then, final = change.head.record.folder(found.folder), inspector.run(tip, found.folder)
    if then is None or final is None:
        return found
    for addendum in final.addenda:
        if addendum.seal and addendum.name not in then.seals and _amends(found, change, final, addendum):
            return found._replace(resolved_in=addendum.seal.commit)
    return found


def _amends(found: Finding, change: Change, run: Run, addendum: Member) -> bool:
    if not run.may_list(addendum):
        return False
    if found.rule == "diff-unlisted":
        return found.path in Coverage(change, [(run, addendum)], [found.path]).exact
    return any(entry.text.lstrip("/") == found.entry.lstrip("/") for entry in change.listing(addendum).retracted)
