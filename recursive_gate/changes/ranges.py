"""Works out what a check compares: which snapshot, against which base, under whose policy."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.branches import NAME_THE_BASE, Fork, default_branch, nearest_fork
from recursive_gate.errors import GateError
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.store.session import Session


class Comparison(NamedTuple):
    snapshot: Snapshot
    fork: Fork
    merge: bool = False
    steps: bool = False
    direct: bool = False  # The work is committed straight to the default branch.
    incoming: tuple[str, ...] = ()  # The commits being merged into an uncommitted snapshot.
    landed: tuple[str, ...] = ()  # Those of them that the default branch already has.
    authority: str | None = None  # A commit whose seals hold besides the base's: the old tip of a forced push.
    notes: tuple[str, ...] = ()


def compare(
    session: Session,
    snapshot: Snapshot,
    base: str | None = None,
    *,
    merge: bool = False,
    steps: bool = False,
    branch: str | None = None,
) -> Comparison:
    """`branch` is the branch that the snapshot is on, if that is known."""
    repo = session.repo
    incoming = () if snapshot.is_commit else tuple(repo.merging())
    tips = [*filter(None, [snapshot.commit]), *incoming]
    comparison = Comparison(snapshot, Fork("nothing", None, None), merge, steps, incoming=incoming)
    if base is not None:
        tip = repo.require(base)
        fork = Fork(base[:7] if base == tip else base, tip, repo.merge_base(tip, tips) if tips else None)
        if fork.base is None and tips:
            raise _unrelated(session, fork, snapshot)
        return comparison._replace(fork=fork)
    if not tips:
        return comparison._replace(direct=True)

    notes: list[str] = []
    default = default_branch(session, branch, session.lenient_policy(snapshot).config.base, notes)
    here = Fork("HEAD" if not snapshot.is_commit else snapshot.label, snapshot.commit, snapshot.commit)
    if default is None:
        if merge or steps:
            raise GateError("no default branch was found to compare with", NAME_THE_BASE)
        if repo.branches() != [branch]:
            notes.append(f"no default branch was found, so only uncommitted work is compared: {NAME_THE_BASE}")
        return comparison._replace(fork=here, direct=True, notes=tuple(notes))
    if default.name == branch:
        published = [tip for label, tip in default.copies.items() if label != branch]
        landed = tuple(commit for commit in incoming if any(repo.contains(tip, commit) for tip in published))
        # Merging a branch into the default branch is the moment at which it lands.
        lands = len(landed) < len(incoming)
        return comparison._replace(fork=here, direct=not incoming, merge=merge or lands, landed=landed)

    fork = nearest_fork(repo, default, tips)
    if fork.base is None:
        if repo.shallow or merge:
            raise _unrelated(session, fork, snapshot)
        notes.append(f"this branch shares no history with {fork.label}, so all of it is compared")
    return comparison._replace(fork=fork, notes=tuple(notes))


def _unrelated(session: Session, fork: Fork, snapshot: Snapshot) -> GateError:
    if session.repo.shallow:
        return GateError(f"the merge base with {fork.label} is beyond this shallow clone", DEEPEN)
    return GateError(f"{fork.label} and {snapshot.label} share no history", "name a base that the work started from")
