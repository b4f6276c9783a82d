"""The entry points for checking approvals.

The commit hook imports this module. Each function imports the rest of the package only when it
has work to do, so that a repository without approvers does not pay for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recursive_gate.changes.build import build_range
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.model.approval import DocumentApproval, is_signature
from recursive_gate.model.change import Change
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


def changes_with_approvals(store: RunStore, loaded: LoadedRange, head: StoredSide) -> list[Change]:
    """Return the range's changes, oldest first, each with its approvals."""
    changes, steps, files = build_range(store, loaded, head)
    if not store.settings.require_approval and not _may_add_signatures(loaded, steps):
        return changes

    from recursive_gate.approvals.by_step import approvals_by_step

    approvals = approvals_by_step(loaded, head, steps, files, store.settings)

    # The steps from before the range have no change.
    indexes = [index for index, step in enumerate(steps) if not step.is_past]
    with_approvals = []
    for change, index in zip(changes, indexes, strict=True):
        with_approvals.append(change._replace(approvals=tuple(approvals[index])))
    return with_approvals


def _may_add_signatures(loaded: LoadedRange, steps: Sequence[Step]) -> bool:
    """Return whether a step changes a signature file, or a waivers file with a signed waiver."""
    for step in steps:
        if any(is_signature(path) for path in step.deltas):
            return True

    if not any(WAIVERS_FILE in step.deltas for step in steps):
        return False
    waivers = loaded.session.lenient_policy(loaded.range.head).waivers
    return any(waiver.signature for waiver in waivers)


def start_verifying(loaded: LoadedRange) -> None:
    """Start to verify the range's signatures in the background.

    A long range has many. This way they are verified while its history is being read.
    """
    from recursive_gate.approvals.verifier import verifier_for

    commit_range = loaded.range
    start = commit_range.fork.base
    if commit_range.focus:
        start = commit_range.excluded

    signature_files = []
    for delta in commit_range.head.changes_since(start):
        if delta.new and is_signature(delta.path):
            signature_files.append(delta.new)
    verifier_for(loaded.session).prefetch(signature_files)


def approvals_by_run(
    loaded: LoadedRange, head: StoredSide, runs: Iterable[Run], changes: Sequence[Change] = ()
) -> dict[str, list[DocumentApproval]]:
    """Return, by run folder, each document that is signed at `head` or that `changes` need signed.

    This is for display, and has no part in a verdict.
    """
    has_approvals = any(change.approvals for change in changes)
    if not has_approvals and not loaded.session.lenient_policy(head.tree).config.approvers:
        return {}

    from recursive_gate.approvals.at_head import approvals_at_head

    return approvals_at_head(loaded, head, list(runs), changes)
