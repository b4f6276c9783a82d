r"""Turns a branch that is behind its base into the result of merging the two.

    main  ───A───Q───B      Q is X, squashed
              \
    top        X───Y        against A, `top` changes the files of X and Y

Merging `top` would leave the files of X alone, so it is judged as if it had just run
`git merge --no-commit main`: its files are the merged ones, and its base is B.
"""

from __future__ import annotations

from recursive_gate.changes.ranges import CommitRange
from recursive_gate.repo.merges import merged_snapshot
from recursive_gate.store.session import Session


def as_merged(session: Session, commit_range: CommitRange) -> CommitRange:
    """Return the range with the merged files as its head, and the base branch's tip as its base.

    Return it unchanged if the merge has a conflict, or if git is older than 2.38.
    """
    tip = commit_range.fork.tip
    assert tip
    merged = merged_snapshot(commit_range.head, commit_range.incoming, tip)
    if merged is None:
        return commit_range

    # A branch is not refused because the base branch has since broken a policy file.
    invalid_files: list[str] = []
    session.lenient_policy(merged, invalid_files)
    if invalid_files:
        return commit_range

    return commit_range._replace(
        head=merged,
        fork=commit_range.fork._replace(base=tip),
        incoming=(*commit_range.incoming, tip),
        before_merging=commit_range,
    )
