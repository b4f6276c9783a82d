"""Finds the default branch: the one that a change is going to land on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import CONFIG_FILE
from recursive_gate.repo.repository import Repository
from recursive_gate.store.session import Session

USUAL_NAMES = ("main", "master", "trunk")
NO_BASE_HINT = "fetch it, pass --base, or set `git config branch.<name>.gateBase <base>`"

# A revision that is not to be looked up among the branches.
_NOT_A_BRANCH = re.compile(
    r"""
      (\w+_)?HEAD | @     # HEAD, FETCH_HEAD, @
    | [0-9a-f]{40,64}     # a full commit id
    | refs/.*             # refs/tags/v1
    | .*(:|@\{).*         # :/message, main@{1}
    """,
    re.VERBOSE,
)
# Where the path to an ancestor begins: the "~" of "main~2", or the "^" of "main^".
_ANCESTOR_MARK = r"[~^]"
# With any of these in a name, git would read it as a revision and not as a branch.
_REVISION_SYNTAX = ("~", "^", ":", "@{", " ")


class Branch(NamedTuple):
    """A branch, and its copies in this clone: `origin/main` and `main` are copies of one branch."""

    name: str
    # The tip of each copy, by the name that a user would type. The local copy comes last.
    copies: dict[str, str]

    @property
    def remote_tips(self) -> list[str]:
        """Return the tips of the copies on remotes. There are none if it is not pushed."""
        return [tip for label, tip in self.copies.items() if label != self.name]


class Fork(NamedTuple):
    """Where a change leaves its base branch."""

    label: str  # What a report calls the base branch.
    tip: str | None  # The base branch's newest commit.
    base: str | None  # The merge base of `tip` and the change.


def named_base(repo: Repository, name: str) -> tuple[str, str]:
    """Return the label and the commit of a base that the user typed, such as "main~2".

    Left to itself, git would prefer a tag to a branch of the same name, and ignore the remotes.
    """
    branch = re.split(_ANCESTOR_MARK, name, maxsplit=1)[0]
    ancestor = name.removeprefix(branch)
    for label, ref in _candidate_refs(repo, branch):
        if repo.objects.resolve(ref):
            return label + ancestor, repo.require_commit(ref + ancestor)

    commit = repo.require_commit(name)
    if name == commit:
        return name[:7], commit
    return name, commit


def _candidate_refs(repo: Repository, name: str) -> list[tuple[str, str]]:
    """Return the label and the full ref of each branch that a name may mean, best first."""
    if _NOT_A_BRANCH.fullmatch(name):
        return []
    refs = []
    if "/" in name:
        refs.append((name, f"refs/remotes/{name}"))
    refs.append((name, f"refs/heads/{name}"))
    for remote in repo.remotes():
        refs.append((f"{remote}/{name}", f"refs/remotes/{remote}/{name}"))
    return refs


def default_branch(
    session: Session, current: str | None, configured: str, notes: list[str]
) -> Branch | None:
    """Return the branch that `current` is going to land on, and add any caveat to `notes`.

    That is the first of: the branch's `gateBase` in git's configuration, `configured` (the `base:`
    of the gate's configuration), and the usual default branch.
    """
    repo = session.repo
    gate_base = repo.settings.get(f"branch.{current}.gatebase")
    if gate_base:
        return _require_branch(repo, gate_base, f"branch.{current}.gateBase", current)
    if not configured:
        return usual_branch(repo, notes)

    chosen = _require_branch(repo, configured, f"`base:` in {CONFIG_FILE}", current)
    if chosen.name != current:
        return chosen
    usual = usual_branch(repo)
    if usual is None or usual.name == current:
        return chosen

    # A branch that names itself as the base would be compared with nothing. So the setting only
    # counts once it is on the usual default branch, or has been pushed.
    for tip in (*usual.copies.values(), *chosen.remote_tips):
        if _configured_base(session, tip) == configured:
            return chosen
    notes.append(
        f"`base: {configured}` names this very branch, "
        f"and counts once it is pushed or is on {usual.name}"
    )
    return usual


def usual_branch(repo: Repository, notes: list[str] | None = None) -> Branch | None:
    """Return the branch that the remote or server calls its default, or one with a usual name."""
    if repo.is_server:
        return _first_existing(repo, [repo.branch() or "", *USUAL_NAMES])

    remote = repo.remotes()[0]
    prefix = f"refs/remotes/{remote}/"
    remote_head = repo.symbolic_ref(f"{prefix}HEAD").removeprefix(prefix)
    branch = _first_existing(repo, [remote_head, *USUAL_NAMES])
    if branch is None:
        return None
    if not remote_head or branch.remote_tips:
        return _main_in_place_of_master(repo, branch, remote)

    # The remote has dropped the name, so a local branch that still has it is out of date.
    for name in USUAL_NAMES:
        successor = find_branch(repo, name)
        if successor.remote_tips:
            return successor
    if notes is not None:
        notes.append(
            f"{remote} no longer has {remote_head}, so the local {branch.name} is the base; "
            f"if it was renamed, run: git remote set-head {remote} --auto"
        )
    return branch


def shared_branches(session: Session, usual: Branch | None = None) -> list[Branch]:
    """Return the branches on which changes land.

    They are the usual default branch and, before it, any that it names as `base:`.
    """
    usual = usual or usual_branch(session.repo)
    if usual is None:
        return []
    tips = list(usual.copies.values())
    if tips:
        base = _configured_base(session, tips[0])
        if base:
            return [find_branch(session.repo, base), usual]
    return [usual]


def _configured_base(session: Session, commit: str) -> str:
    return session.lenient_policy(session.commit_snapshot(commit)).config.base


def _first_existing(repo: Repository, names: Sequence[str]) -> Branch | None:
    for name in names:
        if name:
            branch = find_branch(repo, name)
            if branch.copies:
                return branch
    return None


def _main_in_place_of_master(repo: Repository, branch: Branch, remote: str) -> Branch:
    """Return `main` if `branch` is `master` and the remote has renamed it. Else return `branch`.

    Only `git fetch --prune` drops a remote's old name, so a clone often has both.
    """
    if branch.name != "master":
        return branch
    main = find_branch(repo, "main")
    master_tip = branch.copies.get(f"{remote}/master")
    main_tip = main.copies.get(f"{remote}/main")
    if master_tip is None or main_tip is None:
        return branch

    if master_tip == main_tip:
        is_renamed = "master" not in branch.copies
    else:
        is_renamed = repo.has_ancestor(main_tip, master_tip)
    if is_renamed:
        return main
    return branch


def find_branch(repo: Repository, name: str) -> Branch:
    """Return the branch with a name such as "main" or "origin/main". It may have no copies."""
    name = name.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    remotes = repo.remotes()
    named_remote, _, rest = name.partition("/")
    if named_remote in remotes and rest:
        remotes = [named_remote]
        name = rest
    if any(mark in name for mark in _REVISION_SYNTAX):
        return Branch(name, {})

    refs = {}
    for remote in remotes:
        # In a fork, the work lands on `upstream`.
        if remote in (remotes[0], "upstream"):
            refs[f"{remote}/{name}"] = f"refs/remotes/{remote}/{name}"
    refs[name] = f"refs/heads/{name}"

    copies = {}
    for label, ref in refs.items():
        tip = repo.objects.resolve(ref)
        if tip:
            copies[label] = tip
    return Branch(name, copies)


def nearest_fork(repo: Repository, branch: Branch, tips: Sequence[str]) -> Fork:
    """Return the fork from the copy of `branch` that has the newest merge base with `tips`."""
    best: Fork | None = None
    for label, tip in branch.copies.items():
        if best and tip == best.tip:
            continue
        fork = Fork(label, tip, repo.merge_base(tip, tips))
        if best is None or _is_newer(repo, fork.base, best.base):
            best = fork
    assert best
    return best


def _is_newer(repo: Repository, base: str | None, other: str | None) -> bool:
    if base is None or base == other:
        return False
    return other is None or repo.has_ancestor(base, other)


def _require_branch(repo: Repository, name: str, setting: str, current: str | None) -> Branch:
    """Return the branch that a setting names. Only the current one may have no commit yet."""
    branch = find_branch(repo, name)
    if not branch.copies and branch.name != current:
        message = f"{setting} names the branch {name}, which this clone does not have"
        raise GateError(message, NO_BASE_HINT)
    return branch
