"""What is signed in a run, and by whom, for a reader."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recursive_gate.changes.build import build_range
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.model.approval import DocumentApproval, is_signature
from recursive_gate.model.change import Change, Owned
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore


def approvals_of(
    loaded: LoadedRange, head: StoredSide, runs: Iterable[Run], changes: Sequence[Change] = ()
) -> dict[str, list[DocumentApproval]]:
    """By run folder: each document that has a signature at `head`, or of which `changes` ask one."""
    if (
        not any(change.approvals for change in changes)
        and not loaded.session.lenient_policy(head.tree).config.approvers
    ):
        return {}
    from recursive_gate.approvals.standing import standing_in

    return standing_in(loaded, head, list(runs), changes)


def verify_ahead(loaded: LoadedRange) -> None:
    """A long range has many signatures. They are verified while its history is read."""
    commit_range = loaded.range
    deltas = commit_range.head.changes_since(commit_range.excluded if commit_range.focus else commit_range.fork.base)
    from recursive_gate.approvals.verifier import verifier_for

    verifier_for(loaded.session).expect(delta.new for delta in deltas if delta.new and is_signature(delta.path))


def changes_with_approvals(store: RunStore, loaded: LoadedRange, head: StoredSide) -> list[Change]:
    """Return the range's changes, oldest first, each with its approvals."""
    changes, steps, files = build_range(store, loaded, head)
    approvals = _approvals(store, loaded, head, steps, files)
    in_range = [found for step, found in zip(steps, approvals, strict=True) if not step.is_past]
    return [change._replace(approvals=tuple(found)) for change, found in zip(changes, in_range, strict=True)]


def _approvals(
    store: RunStore, loaded: LoadedRange, head: StoredSide, steps: list[Step], files: list[list[Owned]]
) -> list[list[DocumentApproval]]:
    roles = store.settings.require_approval
    if not roles and not _brings_signatures(loaded, steps):
        return [[] for _ in steps]
    from recursive_gate.approvals.steps import approvals_by_step

    return approvals_by_step(loaded, head, steps, files, roles)


def _brings_signatures(loaded: LoadedRange, steps: list[Step]) -> bool:
    if any(is_signature(path) for step in steps for path in step.deltas):
        return True
    if not any(WAIVERS_FILE in step.deltas for step in steps):
        return False
    return any(waiver.signature for waiver in loaded.session.lenient_policy(loaded.range.head).waivers)
