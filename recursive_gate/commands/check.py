"""`check`: the verdict on one change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.changes.ranges import Comparison, compare
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.policies import choose_policies, judge_under
from recursive_gate.gate.report import Compared, Report
from recursive_gate.policy import verdict
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.repo.snapshot import index
from recursive_gate.rules.catalog import RULES, selection
from recursive_gate.store.session import Session, StrPath, with_session


class Options(NamedTuple):
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None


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
) -> Report:
    """Judges the working tree, the index (`staged`) or a commit (`head`) of the repository at `path`.

    Raises GateError when there can be no verdict.
    """
    if staged and (head is not None or steps):
        raise GateError("--staged judges the index, but --head and --steps judge commits", "use one or the other")
    options = Options(selection(select, ignore), strict, policy_from)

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
        return report_on(session, compare(session, snapshot, base, merge=merge, steps=steps, branch=branch), options)

    return with_session(path, work, cache=cache)


def report_on(session: Session, comparison: Comparison, options: Options) -> Report:
    notes = list(comparison.notes)
    _require_history(session, comparison, notes)
    policies = choose_policies(session, comparison, options.policy_from, notes)
    findings, judged = judge_under(session, comparison, policies, options.rules, options.strict)
    active = frozenset(rule for rule in options.rules if not policies.own.config.is_off(rule))
    notes += verdict.idle_waivers(
        policies.own, judged.findings, frozenset(rule for rule in active if RULES[rule].in_run)
    )
    finished = evidence.finish(session, findings, policies)
    if comparison.authority:
        finished = tuple(evidence.in_a_forced_push(found, comparison.authority) for found in finished)
    snapshot, fork, state = comparison.snapshot, comparison.fork, judged.state
    compared = Compared(
        snapshot.label, fork.label, snapshot.commit, fork.base, comparison.merge,
        state.documents, state.sealed, state.runs, judged.files, steps=judged.steps,
    )  # fmt: skip
    return Report(
        "check",
        finished,
        compared,
        active | {found.rule for found in finished},
        evidence.signatures(session, finished),
        options.strict,
        tuple(notes),
        frozenset(judged.change.touched),
    )


def _require_history(session: Session, comparison: Comparison, notes: list[str]) -> None:
    repo, head = session.repo, comparison.snapshot.commit
    if not repo.shallow:
        return
    if head and (comparison.merge or comparison.steps):
        commits = repo.commits([head, *comparison.incoming], comparison.fork.base)
        if any(commit.id in repo.shallow for commit in commits):
            raise GateError("this shallow clone lacks some of the change's commits", DEEPEN)
    notes.append(
        "this clone is shallow, so a rewrite older than its history goes unseen; `git fetch --unshallow` gets it"
    )
