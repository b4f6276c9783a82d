"""Adds `Report.review` to a judgement."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.approvals.checking import approvals_of
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.gate import evidence
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.approval import ApprovalState
from recursive_gate.model.change import Change
from recursive_gate.model.review import Approval, Review
from recursive_gate.views.brief.build import review_of


def add_review(judgement: Judgement) -> Judgement:

    report, loaded, store, head, changes, loosened = judgement
    session, commit_range = loaded.session, loaded.range
    policy = (
        session.commit(session.repo.require(commit_range.policy_from))
        if commit_range.policy_from
        else commit_range.head
    )
    review = review_of(changes, head, store.texts, policy, {found.path: found.message for found in loosened})
    review = with_approvals(review, loaded, head, changes)
    commits = evidence.commit_authors(session, report.findings, (step.commit for step in review.runless))
    return judgement._replace(report=report._replace(review=review, commits=commits))


def with_approvals(review: Review, loaded: LoadedRange, head: StoredSide, changes: Sequence[Change]) -> Review:
    """The review with the signatures that hold."""

    by_folder = approvals_of(loaded, head, filter(None, (head.run(run.folder) for run in review.runs)), changes)
    runs = []
    for run in review.runs:
        good = (
            one for one in by_folder.get(run.folder, ()) if one.state in (ApprovalState.SIGNED, ApprovalState.RETIRED)
        )
        runs.append(run._replace(approvals=tuple(Approval(one.path, one.by) for one in good)))
    return review._replace(runs=tuple(runs))
