"""Runs the rules on one comparison, under one set of settings."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.graph import non_merge_changes, only_new
from recursive_gate.changes.ranges import Comparison
from recursive_gate.files import CONFIG_FILE, UNCOMMITTED, WAIVERS_FILE
from recursive_gate.matching.change import Change, Commits, Side
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.catalog import findings_in_change
from recursive_gate.rules.finding import Finding
from recursive_gate.runs import seals
from recursive_gate.runs.record import Record
from recursive_gate.store.runs import RunStore, Survey


class Judged(NamedTuple):
    """A comparison under one set of settings, before severities and waivers."""

    findings: list[Finding]
    change: Change
    state: Survey
    files: int
    steps: int


def judge(store: RunStore, comparison: Comparison) -> Judged:
    change = change_in(store, comparison)
    before, after = change.base.record, change.head.record
    state = store.survey(after)
    held_at_base = {
        found.fingerprint
        for folder in {found.folder for found in state.findings if found.folder is not None}
        for found in store.findings_in(before, folder)
    }
    findings = [
        found._replace(inherited=True) if found.fingerprint in held_at_base else found for found in state.findings
    ]
    # A move is news only in the change that makes it.
    findings = [found for found in findings if not (found.inherited and found.rule == "locked-moved")]
    if not comparison.steps:
        return Judged(
            findings + (findings_in_change(change) if change.deltas else []), change, state, len(change.code), 0
        )

    from recursive_gate.gate.steps import Steps

    assert comparison.snapshot.commit
    commits = store.repo.commits([comparison.snapshot.commit], comparison.fork.base)
    files: set[str] = set()
    steps = 0
    is_first_push = comparison.fork.tip is None
    for step in Steps(store, commits, landing=comparison.merge, from_the_start=is_first_push):
        # A whole history that arrives at once is held to its lists from the commit that adopted the gate.
        adopted = (step.change.deltas.get(file) for file in (CONFIG_FILE, WAIVERS_FILE))
        if is_first_push and step.commit.parents and any(delta and not delta.old for delta in adopted):
            break
        findings += [found for found in step.findings if _is_open(found, state)]
        files.update(step.change.code)
        steps += 1
    return Judged(findings, change, state, len(files), steps)


def change_in(store: RunStore, comparison: Comparison) -> Change:
    repo, snapshot, base = store.repo, comparison.snapshot, comparison.fork.base
    deltas = snapshot.changes_since(base)
    before, after = _records(store, comparison)
    if comparison.landed:
        deltas = only_new(deltas, snapshot, comparison.landed)

    def commits() -> Commits:
        tips = [*filter(None, [snapshot.commit]), *comparison.incoming]
        pending = [] if comparison.incoming else list(snapshot.uncommitted.values())
        return [*non_merge_changes(repo, repo.commits(tips, base)), (UNCOMMITTED, pending)]

    change = Change(
        store, deltas, Side(before, Snapshot(repo, base)), Side(after, snapshot), commits, merge=comparison.merge
    )
    if comparison.direct and change.brought:
        from recursive_gate.gate.reach import reach_back

        reach_back(store, change, base)
    return change


def _records(store: RunStore, comparison: Comparison) -> tuple[Record, Record]:
    """At the base and in the snapshot."""
    history, snapshot, base = store.history, comparison.snapshot, comparison.fork.base
    parents = [*filter(None, [snapshot.commit]), *comparison.incoming]
    authorities = [commit for commit in (base, *comparison.landed, comparison.authority) if commit]
    if store.settings.seal_at_merge and not comparison.steps:
        # Nothing on the way seals: the change arrives as one step.
        after = history.after([history.at(base)], snapshot.changes_since(base))
    else:
        history.load([*authorities, *parents])
        after = history.after([history.at(parent) for parent in parents], snapshot.uncommitted.values())
    for commit in authorities:
        after = seals.overrule(after, history.at(commit), store.locator)
    return history.at(comparison.authority or base), after


def _is_open(found: Finding, state: Survey) -> bool:
    """A check is of where the range ends: what a later step has made good is past."""
    if found.rule == "addendum-unlocked":
        return any(other.fingerprint == found.fingerprint for other in state.findings)
    return found.resolved_in is None
