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
NAME_THE_BASE = "fetch it, pass --base, or set `git config branch.<name>.gateBase <base>`"
_NEVER_A_BRANCH = re.compile(r"(\w+_)?HEAD|@|[0-9a-f]{40,64}|refs/.*|.*(:|@\{).*")


class Branch(NamedTuple):
    name: str
    copies: dict[str, str]  # The tip of each remote copy, then of the local one, by the name that a user would type.

    @property
    def is_published(self) -> bool:
        return any(label != self.name for label in self.copies)


class Fork(NamedTuple):
    """Where a change leaves its base branch."""

    label: str
    tip: str | None
    base: str | None


def named_base(repo: Repository, name: str) -> tuple[str, str]:
    """The label and commit of a base that the user typed.

    git would take a tag before a branch of the same name, and would not look on the remotes.
    """
    stem = re.split(r"[~^]", name, maxsplit=1)[0]
    steps_back = name.removeprefix(stem)
    if not _NEVER_A_BRANCH.fullmatch(stem):
        refs = [(stem, f"refs/remotes/{stem}")] if "/" in stem else []
        refs.append((stem, f"refs/heads/{stem}"))
        refs += [(f"{remote}/{stem}", f"refs/remotes/{remote}/{stem}") for remote in repo.remotes()]
        for label, ref in refs:
            if repo.objects.resolve(ref):
                return label + steps_back, repo.require(ref + steps_back)
    commit = repo.require(name)
    return (name[:7] if name == commit else name), commit


def default_branch(session: Session, current: str | None, configured: str, notes: list[str]) -> Branch | None:
    repo = session.repo
    if named := repo.settings.get(f"branch.{current}.gatebase"):
        return _required(repo, named, f"branch.{current}.gateBase", current)
    if not configured:
        return usual_branch(repo, notes)
    chosen = _required(repo, configured, f"`base:` in {CONFIG_FILE}", current)
    usual = usual_branch(repo) if chosen.name == current else None
    if usual is None or usual.name == current:
        return chosen
    # A branch that names itself as the base would be compared with nothing.
    witnesses = [*usual.copies.values(), *(tip for label, tip in chosen.copies.items() if label != current)]
    if any(session.lenient_policy(session.commit(tip)).config.base == configured for tip in witnesses):
        return chosen
    notes.append(f"`base: {configured}` names this very branch, and counts once it is pushed or is on {usual.name}")
    return usual


def usual_branch(repo: Repository, notes: list[str] | None = None) -> Branch | None:
    """The branch that the remote or the server calls its default, else one with a usual name."""
    if repo.is_server:
        return _first_found(repo, [repo.branch() or "", *USUAL_NAMES])
    remote = repo.remotes()[0]
    named = repo.symbolic(f"refs/remotes/{remote}/HEAD").removeprefix(f"refs/remotes/{remote}/")
    branch = _first_found(repo, [named, *USUAL_NAMES])
    if branch is None:
        return None
    if not named or branch.is_published:
        return _renamed(repo, branch, remote) or branch
    # The remote has dropped the name, so a local branch that still bears it has been left behind.
    for name in USUAL_NAMES:
        successor = find_branch(repo, name)
        if successor.is_published:
            return successor
    if notes is not None:
        doubt = f"{remote} no longer has {named}, so the local {branch.name} is the base"
        notes.append(f"{doubt}; if it was renamed, run: git remote set-head {remote} --auto")
    return branch


def shared_branches(session: Session, usual: Branch | None = None) -> list[Branch]:
    """Those on which changes land: the usual default branch, after the one that it names as `base`, if any."""
    repo = session.repo
    usual = usual or usual_branch(repo)
    if usual is None:
        return []
    tips = list(usual.copies.values())
    base = session.lenient_policy(session.commit(tips[0])).config.base if tips else ""
    return [find_branch(repo, base), usual] if base else [usual]


def _first_found(repo: Repository, names: Sequence[str]) -> Branch | None:
    branches = (find_branch(repo, name) for name in names if name)
    return next((branch for branch in branches if branch.copies), None)


def _renamed(repo: Repository, branch: Branch, remote: str) -> Branch | None:
    """`main`, if it carries on where `master` stopped. Only `git fetch --prune` drops a remote's old name."""
    if branch.name != "master":
        return None
    main = find_branch(repo, "main")
    old, new = branch.copies.get(f"{remote}/master"), main.copies.get(f"{remote}/main")
    if old is None or new is None:
        return None
    if old == new:
        return None if "master" in branch.copies else main
    return main if repo.contains(new, old) else None


def find_branch(repo: Repository, name: str) -> Branch:
    name = name.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    remotes = repo.remotes()
    remote, _, rest = name.partition("/")
    if remote in remotes and rest:
        remotes, name = [remote], rest
    # In a fork, the work lands on `upstream`.
    remotes = [remote for remote in remotes if remote in (remotes[0], "upstream")]
    refs = {f"{remote}/{name}": f"refs/remotes/{remote}/{name}" for remote in remotes} | {name: f"refs/heads/{name}"}
    if any(mark in name for mark in ("~", "^", ":", "@{", " ")):
        return Branch(name, {})
    return Branch(name, {label: tip for label, ref in refs.items() if (tip := repo.objects.resolve(ref))})


def nearest_fork(repo: Repository, branch: Branch, tips: Sequence[str]) -> Fork:
    """Of the branch's copies, the one whose merge base with `tips` is nearest."""
    best: Fork | None = None
    for label, tip in branch.copies.items():
        if best and tip == best.tip:
            continue
        fork = Fork(label, tip, repo.merge_base(tip, tips))
        if best is None or _is_nearer(repo, fork.base, best.base):
            best = fork
    assert best
    return best


def _is_nearer(repo: Repository, base: str | None, other: str | None) -> bool:
    if base is None or base == other:
        return False
    return other is None or repo.contains(base, other)


def _required(repo: Repository, name: str, source: str, current: str | None) -> Branch:
    branch = find_branch(repo, name)
    if not branch.copies and branch.name != current:
        raise GateError(f"{source} names the branch {name}, which this clone does not have", NAME_THE_BASE)
    return branch
