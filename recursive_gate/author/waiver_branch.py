"""`waive --branch`: commits waivers to a branch of their own, and leaves the work at hand alone."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence

from recursive_gate.author.waivers import with_waivers
from recursive_gate.changes.branches import Fork
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import REGULAR, WAIVERS_FILE
from recursive_gate.policy.config import Waiver
from recursive_gate.repo.repository import Repository
from recursive_gate.store.session import Session
from recursive_gate.wording import quote


def commit_apart(session: Session, fork: Fork, branch: str, waivers: Sequence[Waiver]) -> list[str]:
    """Returns what to tell the user."""
    repo = session.repo
    if fork.tip is None:
        raise GateError("there is no base to start a branch from", "commit something first, or pass --base")
    is_a_name = repo.git.run("check-ref-format", "--normalize", f"refs/heads/{branch}", accept=(0, 1))
    if not is_a_name:
        raise GateError(f"{branch} cannot be the name of a branch", "choose another, such as add-waiver")
    parent = repo.objects.resolve(f"refs/heads/{branch}") or fork.tip
    if branch == repo.branch() or any(delta.path != WAIVERS_FILE for delta in repo.changes(fork.tip, parent)):
        raise Refusal(f"the branch {branch} holds other work", "name a new one")
    if fork.label in (branch, f"{repo.remotes()[0]}/{branch}"):
        raise Refusal(f"{branch} is the base branch", "name a new one")
    old = session.commit(parent).file(WAIVERS_FILE)
    content = with_waivers(session.texts.data(old.blob) if old else None, waivers)
    message = f"Waive {waivers[0].rule} for {waivers[0].path}\n\n{waivers[0].reason}\n"
    tree = _tree_with(repo, parent, content)
    commit = repo.git.run("commit-tree", "-p", parent, tree, stdin=message.encode(errors="replace")).strip()
    repo.git.run("branch", "--force", "--", branch, commit)
    return [
        f"committed the waiver alone to the branch {branch}, on top of {fork.label}",
        f"next: land that branch, and this change after it: git push {quote(repo.remotes()[0])} {quote(branch)}",
    ]


def _tree_with(repo: Repository, commit: str, waivers_file: bytes) -> str:
    blob = repo.git.run("hash-object", "-w", "--path", WAIVERS_FILE, "--stdin", stdin=waivers_file).strip()
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        repo.git.run("read-tree", commit, env=env)
        repo.git.run("update-index", "--add", "--cacheinfo", f"{REGULAR},{blob},{WAIVERS_FILE}", env=env)
        return repo.git.run("write-tree", "--missing-ok", env=env).strip()
