"""Find out which refs a push updates, for `hook pre-push` and `hook pre-receive`."""

from __future__ import annotations

import os

from recursive_gate.api.push import RefUpdate, parse_ref_update
from recursive_gate.errors import GateError
from recursive_gate.store.session import Session


def updates_from_hook_input(hook_name: str, hook_input: str) -> list[RefUpdate]:
    """Return the updates that git lists on the hook's standard input.

    For pre-push, each line is "LOCAL_REF NEW_ID REMOTE_REF OLD_ID".
    For pre-receive, each line is "OLD_ID NEW_ID REF".
    """
    updates = []
    for line in hook_input.split("\n"):
        if not line:
            continue
        # Split from the right, since a local ref such as `HEAD@{1 day ago}` may hold spaces.
        fields = line.rsplit(" ", 3)
        if hook_name == "pre-push" and len(fields) == 4:
            _, new, ref, old = fields
        elif hook_name == "pre-receive" and len(fields) == 3:
            old, new, ref = fields
        else:
            raise GateError(
                f"git's {hook_name} input has no line like: {line[:200]}",
                "pass the hook's standard input on",
            )
        updates.append(parse_ref_update(ref, old, new))
    return updates


def update_from_pre_commit_env(session: Session) -> RefUpdate:
    """Return the update that pre-commit describes in its environment variables.

    pre-commit describes only the first ref of a push, and gives the remote's tip only if this clone
    has that commit.
    """
    env = os.environ
    branch = session.repo.branch() or "HEAD"
    ref = env.get("PRE_COMMIT_REMOTE_BRANCH") or f"refs/heads/{branch}"
    if not ref.startswith("refs/"):
        ref = f"refs/heads/{ref}"

    remote = env.get("PRE_COMMIT_REMOTE_NAME") or "origin"
    tracking_ref = f"refs/remotes/{remote}/{ref.removeprefix('refs/heads/')}"
    old = session.repo.objects.resolve(tracking_ref) or env.get("PRE_COMMIT_FROM_REF")
    new = env.get("PRE_COMMIT_TO_REF") or env.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return RefUpdate(ref, old, new)
