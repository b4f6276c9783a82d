"""`check` judges one change: the working tree, the index or a commit."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.api.judging import judge_and_review
from recursive_gate.changes.ranges import resolve_range
from recursive_gate.errors import GateError
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.repo.snapshot import Snapshot, index_snapshot
from recursive_gate.rules.catalog import selected_rule_ids
from recursive_gate.store.session import Session, StrPath, with_session


def check(
    path: StrPath = ".",
    *,
    staged: bool = False,
    base: str | None = None,
    head: str | None = None,
    merge: bool = False,
    steps: bool = False,
    strict: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    policy_from: str | None = None,
    cache: bool = True,
    review: bool = True,
) -> Report:
    """Judge the working tree, the index (`staged`) or a commit (`head`) of a repository.

    `review=False` skips the work of `Report.review`. Raise GateError if there can be no verdict.
    """
    if staged and (head is not None or steps):
        raise GateError(
            "--staged checks the staged changes, but --head and --steps check commits",
            "use one or the other",
        )
    options = Options(
        rules=selected_rule_ids(select, ignore),
        strict=strict,
        policy_from=policy_from,
        review=review,
    )

    def check_in(session: Session) -> Report:
        repo = session.repo
        branch = None
        if base is None and head in (None, "HEAD"):
            branch = repo.branch()

        if staged:
            snapshot = index_snapshot(repo)
        elif head is None and not steps and repo.has_work_tree:
            snapshot = session.working_tree()
        else:
            revision = "HEAD" if head is None else head
            snapshot = _commit_snapshot(session, revision)
            if not branch and repo.objects.resolve(f"refs/heads/{revision}"):
                branch = revision

        commit_range = resolve_range(
            session, snapshot, base, merge=merge, steps=steps, branch=branch
        )
        return judge_and_review(session, commit_range, options).report

    return with_session(path, check_in, cache=cache)


def _commit_snapshot(session: Session, revision: str) -> Snapshot:
    """Return a revision's snapshot, labelled as the user wrote it unless that is a full id."""
    commit = session.repo.require_commit(revision)
    if revision == commit:
        return session.commit_snapshot(commit, "")
    return session.commit_snapshot(commit, revision)
