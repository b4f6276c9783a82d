"""What is signed in a run, and by whom, for a reader."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from recursive_gate.changes.ranges import Span
from recursive_gate.changes.sides import StoredSide
from recursive_gate.matching.approval import Approval, State, is_signature
from recursive_gate.matching.change import Change
from recursive_gate.runs.run import Run

if TYPE_CHECKING:
    from recursive_gate.review.model import Review


def approvals_of(
    span: Span, head: StoredSide, runs: Iterable[Run], changes: Sequence[Change] = ()
) -> dict[str, list[Approval]]:
    """By run folder: each document that has a signature at `head`, or of which `changes` ask one."""
    if not any(change.approvals for change in changes) and not span.session.lenient_policy(head.tree).config.approvers:
        return {}
    from recursive_gate.changes.approvals.standing import standing_in

    return standing_in(span, head, list(runs), changes)


def with_approvals(review: Review, span: Span, head: StoredSide, changes: Sequence[Change]) -> Review:
    """The review with the signatures that hold."""
    from recursive_gate.review import model

    by_folder = approvals_of(span, head, filter(None, (head.run(run.folder) for run in review.runs)), changes)
    runs = []
    for run in review.runs:
        good = (one for one in by_folder.get(run.folder, ()) if one.state in (State.SIGNED, State.RETIRED))
        runs.append(run._replace(approvals=tuple(model.Approval(one.path, one.by) for one in good)))
    return review._replace(runs=tuple(runs))


def verify_ahead(span: Span) -> None:
    """A long range has many signatures. They are verified while its history is read."""
    asked = span.range
    deltas = asked.head.changes_since(asked.excluded if asked.focus else asked.fork.base)
    span.session.signatures.expect(delta.new for delta in deltas if delta.new and is_signature(delta.path))
