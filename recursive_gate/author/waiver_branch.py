"""`waive --branch`: commits waivers to a branch of their own, and leaves the checkout alone."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.author.waivers import with_waivers
from recursive_gate.changes.branches import Fork
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.policy.config import Waiver
from recursive_gate.repo import side_branch
from recursive_gate.repo.repository import Repository
from recursive_gate.store.session import Session
from recursive_gate.wording import list_first_few, quote


def commit_waivers_to_branch(
    session: Session, fork: Fork, branch: str, waivers: Sequence[Waiver]
) -> list[str]:
    """Commit the waivers to `branch`, which starts from the base. Return the messages to print."""
    repo = session.repo
    remote = repo.remotes()[0]
    parent = _parent_commit(repo, fork, branch)
    if fork.label in (branch, f"{remote}/{branch}"):
        raise Refusal(f"{branch} is the base branch", "name a new one")

    old_content = None
    old_file = session.commit_snapshot(parent).file(WAIVERS_FILE)
    if old_file:
        old_content = session.texts.data(old_file.blob)
    landed = session.lenient_policy(session.commit_snapshot(fork.tip)).waivers
    content = with_waivers(old_content, waivers, landed)

    first = waivers[0]
    paths = list(dict.fromkeys(waiver.path for waiver in waivers))
    message = f"Waive {first.rule} for {list_first_few(paths, 3)}\n\n{first.reason}\n"
    side_branch.commit_file(repo, branch, parent, WAIVERS_FILE, content, message)
    return [
        f"committed the waiver alone to the branch {branch}, on top of {fork.label}",
        "next: land that branch, and this change after it: "
        f"git push {quote(remote)} {quote(branch)}",
    ]


def _parent_commit(repo: Repository, fork: Fork, branch: str) -> str:
    """Return the tip of `branch` if it exists and holds only waivers, or else the base's tip."""
    if fork.tip is None:
        raise GateError(
            "there is no base to start a branch from", "commit something first, or pass --base"
        )
    if not side_branch.is_valid_name(repo, branch):
        raise GateError(
            f"{branch} cannot be the name of a branch", "choose another, such as add-waiver"
        )

    parent = repo.objects.resolve(f"refs/heads/{branch}") or fork.tip
    if branch == repo.branch() or _changes_other_files(repo, fork.tip, parent):
        raise Refusal(f"the branch {branch} holds other work", "name a new one")
    return parent


def _changes_other_files(repo: Repository, base: str, tip: str) -> bool:
    return any(delta.path != WAIVERS_FILE for delta in repo.changes(base, tip))
