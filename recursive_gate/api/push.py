"""Judges the refs of a push, on the client or on a server."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.api.judging import judge_and_review
from recursive_gate.changes.branches import (
    USUAL_NAMES,
    Branch,
    Fork,
    default_branch,
    find_branch,
    nearest_fork,
    shared_branches,
)
from recursive_gate.changes.ranges import NOTHING, CommitRange
from recursive_gate.errors import GateError, Refusal
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.store.session import Session

_HEADS = "refs/heads/"


class Update(NamedTuple):
    """`old` is None for a new ref, `new` for a deleted one."""

    ref: str
    old: str | None
    new: str | None

    @property
    def branch(self) -> str | None:
        return self.ref.removeprefix(_HEADS) if self.ref.startswith(_HEADS) else None


def update(ref: str, old: str, new: str) -> Update:
    """git writes an id of zeros for a side that does not exist."""
    return Update(ref, old if old.strip("0") else None, new if new.strip("0") else None)


def judge_push(
    session: Session, updates: Sequence[Update], options: Options, default: str | None = None
) -> list[Report]:
    """A report for each ref that brings something. `default` names the default branch, where the host says which."""
    protected = _protected(session, updates, default)
    ranges = (commit_range for one in updates for commit_range in _range_of(session, one, updates, protected))
    return [judge_and_review(session, commit_range, options).report for commit_range in ranges]


def _protected(session: Session, updates: Sequence[Update], default: str | None) -> list[Branch]:
    """The default branch, after the one that its configuration names as `base`, if any."""
    repo = session.repo
    if shared := shared_branches(session, find_branch(repo, default) if default else None):
        return shared
    # With no default branch to be found, a branch that exists already may be it, and keeps its seals.
    likely = (*USUAL_NAMES, repo.branch())
    return [Branch(one.branch, {}) for one in updates if one.branch and (one.old or one.branch in likely)]


def _range_of(
    session: Session, one: Update, updates: Sequence[Update], protected: list[Branch]
) -> Iterator[CommitRange]:
    repo = session.repo
    if not one.ref.startswith((_HEADS, "refs/tags/")):
        return
    is_protected = any(branch.name == one.branch for branch in protected)
    lands = is_protected or one.branch in _release_branches(session)
    if one.new is None:
        if is_protected and one.old:
            _refuse_to_drop_seals(session, one)
        return
    new = repo.objects.resolve(one.new) if one.branch is None else repo.require(one.new)
    if new is None:
        return  # A tag of a blob or a tree.
    if one.branch is None and _is_released(session, new, updates):
        return
    snapshot = session.commit(new, one.ref.split("/", 2)[2])
    others = [branch for branch in protected if branch.name != one.branch and branch.copies]
    if lands and (one.old or not others):
        old = _old_tip(session, one)
        fork = Fork(f"its old tip {old[:7]}", old, repo.merge_base(old, [new])) if old else NOTHING
        if old and fork.base is None and repo.shallow:
            raise GateError(f"the old tip of {one.branch} is beyond this shallow clone", DEEPEN)
        yield CommitRange(snapshot, fork, steps=True, is_push=True)
        return

    target = _target(session, one, updates, others)
    if target is None:
        note = "no default branch was found, so all of this history is judged; `git remote set-head origin -a` names it"
        yield CommitRange(snapshot, steps=True, is_push=True, notes=(note,))
        return
    fork = nearest_fork(repo, target, [new])
    if fork.base is None and repo.shallow:
        raise GateError(f"the merge base with {fork.label} is beyond this shallow clone", DEEPEN)
    # A new name for a commit that has landed brings nothing. A client's own branch has not landed.
    replaced = _replaced_tip(session, one, new)
    if fork.base != new or replaced or (not repo.is_server and fork.label == target.name):
        yield CommitRange(snapshot, fork, steps=lands, replaces=replaced)


def _release_branches(session: Session) -> list[str]:
    """Those whose `gateBase` is their own name. Changes land on them, and need not add up to one."""
    settings = session.repo.settings
    return [name for key, name in settings.items() if key == f"branch.{name}.gatebase"]


def _is_released(session: Session, commit: str, updates: Sequence[Update]) -> bool:
    """Whether a release branch has the commit, or is judged with it in this push."""
    repo, names = session.repo, _release_branches(session)
    tips = [repo.require(one.new) for one in updates if one.new and one.branch in names]
    for name in names:
        tips += [tip for label, tip in find_branch(repo, name).copies.items() if repo.is_server or label != name]
    return any(repo.contains(tip, commit) for tip in tips)


def _replaced_tip(session: Session, one: Update, new: str) -> str | None:
    """The old tip of a branch that is pushed by force, if this repository has that commit."""
    old = session.repo.objects.resolve(one.old) if one.old and one.branch else None
    return old if old and not session.repo.contains(new, old) else None


def _target(session: Session, one: Update, updates: Sequence[Update], protected: list[Branch]) -> Branch | None:
    """The branch that `one` will land on, as it will be after this push."""
    repo = session.repo
    if repo.settings.get(f"branch.{one.branch}.gatebase") and one.branch not in _release_branches(session):
        return default_branch(session, one.branch, "", [])
    names = [branch.name for branch in protected[:1]] or [*USUAL_NAMES, repo.branch() or ""]
    for other in updates:
        if other.new and other is not one and other.branch and other.branch in names:
            return Branch(other.branch, {other.branch: repo.require(other.new)})
    if not protected:
        return None
    # Commits that only the local copy has are part of this push too.
    name, copies = protected[0]
    return Branch(name, {label: tip for label, tip in copies.items() if label != name} or copies)


def _old_tip(session: Session, one: Update) -> str | None:
    old = session.repo.objects.resolve(one.old) if one.old else None
    if one.old and old is None:
        cause = f"the old tip of {one.branch}, {one.old[:12]}, is not in this clone, so its seals cannot be checked"
        raise GateError(cause, "run `git fetch`; after a forced push, have someone who has that commit compare the two")
    return old


def _refuse_to_drop_seals(session: Session, one: Update) -> None:
    old = _old_tip(session, one)
    store = session.store(session.lenient_policy(session.commit(old)).config.settings)
    if store.summarize(store.history.at(old)).sealed:
        cause = f"deleting the default branch {one.branch} would drop its sealed documents"
        raise Refusal(cause, "make another branch the default first")
