"""Judges a range, and adds the reviewer's brief if it is requested."""

from __future__ import annotations

from recursive_gate.changes.ranges import CommitRange
from recursive_gate.gate.judge import Judgement, Options, judge
from recursive_gate.store.history import Progress
from recursive_gate.store.session import Session


def judge_and_review(
    session: Session, commit_range: CommitRange, options: Options, progress: Progress | None = None
) -> Judgement:
    """Return the gate's judgement, with `Report.review` filled in if `options.review` is set."""
    judgement = judge(session, commit_range, options, progress)
    if not options.review:
        return judgement

    # Imported here, so that the commit hook does not pay for it.
    from recursive_gate.views.brief.build import add_review
    from recursive_gate.views.last_commits import add_last_commits

    return add_last_commits(add_review(judgement))
