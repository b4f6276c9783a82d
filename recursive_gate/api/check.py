"""`check`: the verdict on one change."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.api.judging import judge_and_review
from recursive_gate.changes.ranges import resolve_range
from recursive_gate.errors import GateError
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.repo.snapshot import index
from recursive_gate.rules.catalog import selection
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
    """Judges the working tree, the index (`staged`) or a commit (`head`) of the repository at `path`.

    `review=False` saves the work of `Report.review`. Raises GateError when there can be no verdict.
    """
    if staged and (head is not None or steps):
        raise GateError("--staged judges the index, but --head and --steps judge commits", "use one or the other")
    options = Options(selection(select, ignore), strict, policy_from, review)

    def work(session: Session) -> Report:
        repo = session.repo
        branch = repo.branch() if base is None and head in (None, "HEAD") else None
        if staged:
            snapshot = index(repo)
        elif head is not None or steps or not repo.has_work_tree:
            revision = "HEAD" if head is None else head
            commit = repo.require(revision)
            snapshot = session.commit(commit, "" if revision == commit else revision)
            branch = branch or (revision if repo.objects.resolve(f"refs/heads/{revision}") else None)
        else:
            snapshot = session.working_tree()
        commit_range = resolve_range(session, snapshot, base, merge=merge, steps=steps, branch=branch)
        return judge_and_review(session, commit_range, options).report

    return with_session(path, work, cache=cache)
