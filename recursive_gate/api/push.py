"""Judges the refs of a push, on the client or on a server.

A push to a branch on which changes land is judged step by step, from the branch's old tip. Any
other branch, and any tag, is judged as one change against the branch that it will land on.
"""

from __future__ import annotations

from collections.abc import Sequence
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
from recursive_gate.changes.ranges import NO_FORK, CommitRange
from recursive_gate.errors import GateError, Refusal
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.repo.repository import UNSHALLOW_REMEDY
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.store.session import Session

_BRANCH_PREFIX = "refs/heads/"
_TAG_PREFIX = "refs/tags/"
_NO_DEFAULT_BRANCH_NOTE = (
    "no default branch was found, so all of this history is checked; "
    "`git remote set-head origin -a` names it"
)


class RefUpdate(NamedTuple):
    """One ref that a push creates, moves or deletes."""

    ref: str
    old: str | None  # None for a new ref.
    new: str | None  # None for a deleted ref.

    @property
    def branch(self) -> str | None:
        """The branch's name, or None for another kind of ref."""
        if not self.ref.startswith(_BRANCH_PREFIX):
            return None
        return self.ref.removeprefix(_BRANCH_PREFIX)


def parse_ref_update(ref: str, old: str, new: str) -> RefUpdate:
    """Return the update that git describes to a hook with these three fields."""
    return RefUpdate(ref, _parse_object_id(old), _parse_object_id(new))


def _parse_object_id(text: str) -> str | None:
    # git writes an id of zeros for a side that does not exist.
    if not text.strip("0"):
        return None
    return text


def judge_push(
    session: Session, updates: Sequence[RefUpdate], options: Options, default: str | None = None
) -> list[Report]:
    """Return a report for each ref that has something to judge.

    `default` names the default branch, if the host says which that is.
    """
    finder = _RangeFinder(session, updates, _protected_branches(session, updates, default))
    reports = []
    for ref_update in updates:
        commit_range = finder.range_for(ref_update)
        if commit_range is not None:
            reports.append(judge_and_review(session, commit_range, options).report)
    return reports


def _protected_branches(
    session: Session, updates: Sequence[RefUpdate], default: str | None
) -> list[Branch]:
    """Return the branch that the configuration names as `base`, if any, then the default branch."""
    named_default = None
    if default:
        named_default = find_branch(session.repo, default)
    shared = shared_branches(session, named_default)
    if shared:
        return shared

    # No default branch was found. Any branch that already exists may be it, so it keeps its seals.
    likely_names = (*USUAL_NAMES, session.repo.branch())
    candidates = []
    for ref_update in updates:
        name = ref_update.branch
        if name and (ref_update.old or name in likely_names):
            candidates.append(Branch(name, {}))
    return candidates


class _RangeFinder:
    """Works out which commits to judge for each ref of one push."""

    def __init__(
        self, session: Session, updates: Sequence[RefUpdate], protected: list[Branch]
    ) -> None:
        self._session = session
        self._repo = session.repo
        self._updates = updates
        self._protected = protected

    def range_for(self, ref_update: RefUpdate) -> CommitRange | None:
        """Return the range to judge, or None if the update adds nothing."""
        if not ref_update.ref.startswith((_BRANCH_PREFIX, _TAG_PREFIX)):
            return None

        is_protected = any(branch.name == ref_update.branch for branch in self._protected)
        if ref_update.new is None:
            if is_protected and ref_update.old:
                self._refuse_to_drop_seals(ref_update)
            return None

        new_tip = self._commit_to_judge(ref_update, ref_update.new)
        if new_tip is None:
            return None
        short_name = ref_update.ref.split("/", 2)[2]
        head = self._session.commit_snapshot(new_tip, short_name)

        # A protected or release branch that is new is compared with another, if there is one.
        changes_land_here = is_protected or ref_update.branch in self._release_branches()
        if changes_land_here and (ref_update.old or not self._other_protected(ref_update)):
            fork = self._fork_at_old_tip(ref_update, new_tip)
            return CommitRange(head, fork, steps=True, is_push=True)
        return self._range_from_target(ref_update, head, new_tip, steps=changes_land_here)

    def _commit_to_judge(self, ref_update: RefUpdate, object_id: str) -> str | None:
        """Return the ref's new commit. Return None for a tag of a blob, a tree or a release."""
        if ref_update.branch is not None:
            return self._repo.require_commit(object_id)
        commit = self._repo.objects.resolve(object_id)
        if commit is None or self._is_released(commit):
            return None
        return commit

    def _fork_at_old_tip(self, ref_update: RefUpdate, new_tip: str) -> Fork:
        old_tip = self._require_old_tip(ref_update)
        if not old_tip:
            return NO_FORK
        merge_base = self._repo.merge_base(old_tip, [new_tip])
        if merge_base is None and self._repo.shallow:
            cause = f"the old tip of {ref_update.branch} is beyond this shallow clone"
            raise GateError(cause, UNSHALLOW_REMEDY)
        return Fork(f"its old tip {old_tip[:7]}", old_tip, merge_base)

    def _range_from_target(
        self, ref_update: RefUpdate, head: Snapshot, new_tip: str, *, steps: bool
    ) -> CommitRange | None:
        """Return the range from the branch that the ref will land on."""
        target = self._target_branch(ref_update)
        if target is None:
            return CommitRange(head, steps=True, is_push=True, notes=(_NO_DEFAULT_BRANCH_NOTE,))

        fork = nearest_fork(self._repo, target, [new_tip])
        if fork.base is None and self._repo.shallow:
            cause = f"the merge base with {fork.label} is beyond this shallow clone"
            raise GateError(cause, UNSHALLOW_REMEDY)

        # A new name for a commit that has landed adds nothing. A commit that is only on the
        # client's own copy of the target has not landed.
        is_local_copy = not self._repo.is_server and fork.label == target.name
        has_landed = fork.base == new_tip and not is_local_copy
        replaced_tip = self._replaced_tip(ref_update, new_tip)
        if has_landed and not replaced_tip:
            return None
        return CommitRange(head, fork, steps=steps, replaces=replaced_tip)

    def _target_branch(self, ref_update: RefUpdate) -> Branch | None:
        """Return the branch that the ref will land on, as it will be after this push."""
        has_gate_base = self._repo.settings.get(f"branch.{ref_update.branch}.gatebase")
        if has_gate_base and ref_update.branch not in self._release_branches():
            return default_branch(self._session, ref_update.branch, "", [])

        protected = self._other_protected(ref_update)
        if not protected:
            return self._pushed_alongside(ref_update, [*USUAL_NAMES, self._repo.branch() or ""])

        target = protected[0]
        pushed_target = self._pushed_alongside(ref_update, [target.name])
        if pushed_target:
            return pushed_target

        # Prefer the remote copies: commits that only the local copy has are part of this push too.
        remote_copies = dict(target.copies)
        remote_copies.pop(target.name, None)
        return Branch(target.name, remote_copies or target.copies)

    def _pushed_alongside(self, ref_update: RefUpdate, names: list[str]) -> Branch | None:
        """Return the first other branch in this push that has one of these names."""
        for other in self._updates:
            if other is not ref_update and other.new and other.branch and other.branch in names:
                return Branch(other.branch, {other.branch: self._repo.require_commit(other.new)})
        return None

    def _other_protected(self, ref_update: RefUpdate) -> list[Branch]:
        """Return the protected branches that exist, apart from the one being updated."""
        others = []
        for branch in self._protected:
            if branch.name != ref_update.branch and branch.copies:
                others.append(branch)
        return others

    def _release_branches(self) -> list[str]:
        """Return the branches whose `gateBase` is their own name.

        Changes land on such a branch one by one, and need not add up to one change.
        """
        settings = self._repo.settings
        return [name for key, name in settings.items() if key == f"branch.{name}.gatebase"]

    def _is_released(self, commit: str) -> bool:
        """Return whether a release branch has the commit, or gets it in this push."""
        names = self._release_branches()
        tips = []
        for ref_update in self._updates:
            if ref_update.new and ref_update.branch in names:
                tips.append(self._repo.require_commit(ref_update.new))
        for name in names:
            for label, tip in find_branch(self._repo, name).copies.items():
                # On a client, the local copy may have commits that were never pushed.
                if self._repo.is_server or label != name:
                    tips.append(tip)
        return any(self._repo.has_ancestor(tip, commit) for tip in tips)

    def _replaced_tip(self, ref_update: RefUpdate, new_tip: str) -> str | None:
        """Return the old tip of a force-pushed branch, if this repository has that commit."""
        if not ref_update.old or not ref_update.branch:
            return None
        old_tip = self._repo.objects.resolve(ref_update.old)
        if not old_tip or self._repo.has_ancestor(new_tip, old_tip):
            return None
        return old_tip

    def _require_old_tip(self, ref_update: RefUpdate) -> str | None:
        """Return the old tip, or None for a new branch. Raise GateError if the clone lacks it."""
        if not ref_update.old:
            return None
        old_tip = self._repo.objects.resolve(ref_update.old)
        if old_tip is None:
            raise GateError(
                f"the old tip of {ref_update.branch}, {ref_update.old[:12]}, "
                "is not in this clone, so its locks cannot be checked",
                "run `git fetch`; after a forced push, "
                "have someone who has that commit compare the two",
            )
        return old_tip

    def _refuse_to_drop_seals(self, deletion: RefUpdate) -> None:
        """Raise Refusal if the branch that is being deleted has sealed documents."""
        old_tip = self._require_old_tip(deletion)
        policy = self._session.lenient_policy(self._session.commit_snapshot(old_tip))
        store = self._session.store(policy.config.settings)
        if store.summarize(store.history.at(old_tip)).sealed:
            raise Refusal(
                f"deleting the default branch {deletion.branch} would drop its sealed documents",
                "make another branch the default first",
            )
