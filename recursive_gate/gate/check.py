"""`check`: the verdict on one change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.files import CONFIG_FILE, UNCOMMITTED, WAIVERS_FILE
from recursive_gate.gate import detail
from recursive_gate.gate.comparison import Comparison, compare
from recursive_gate.gate.inspector import Inspector, Verdict
from recursive_gate.gate.ranges import non_merge_changes, only_new
from recursive_gate.gate.result import Compared, Report
from recursive_gate.gate.session import Session, StrPath, with_session
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Policy
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.repo.snapshot import Snapshot, index
from recursive_gate.rules.catalog import RULES, selection
from recursive_gate.rules.change import Change, Commits, Side
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.registry import CHANGE_RULES, judge_change
from recursive_gate.workflow import seals
from recursive_gate.workflow.folders import Record


class Options(NamedTuple):
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None


class Judged(NamedTuple):
    """A comparison under one set of settings, before severities and waivers."""

    findings: list[Finding]
    change: Change
    state: Verdict
    files: int
    steps: int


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
    own, theirs = _policies(session, comparison, options.policy_from, notes)
    judged = judge(session.inspector(own.config.settings), comparison)
    raw = judged.findings
    loosening: list[Finding] = []
    if theirs != own:
        from recursive_gate.policy.loosening import loosened
        from recursive_gate.rules.diff import workflow_changed

        how = loosened(session.lenient_policy(session.commit(comparison.fork.base)), own)
        loosening = [workflow_changed(judged.change, file, how[file]) for file in how if file in judged.change.deltas]
    findings = verdict.apply(own, loosening + raw, options.rules)
    if theirs != own:
        if theirs.config.settings != own.config.settings:
            raw = judge(session.inspector(theirs.config.settings), comparison).findings
        findings = verdict.weigh(findings, verdict.apply(theirs, loosening + raw, options.rules), options.strict)

    active = frozenset(rule for rule in options.rules if not own.config.is_off(rule))
    notes += verdict.idle_waivers(own, judged.findings, active - CHANGE_RULES)
    finished = detail.finish(session, findings, (own, theirs))
    if comparison.authority:
        finished = tuple(detail.in_a_forced_push(found, comparison.authority) for found in finished)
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
        detail.signatures(session, finished),
        options.strict,
        tuple(notes),
        frozenset(judged.change.touched),
    )


def judge(inspector: Inspector, comparison: Comparison) -> Judged:
    change = change_in(inspector, comparison)
    before, after = change.base.record, change.head.record
    state = inspector.verdict(after)
    held_at_base = {
        found.fingerprint
        for folder in {found.folder for found in state.findings if found.folder is not None}
        for found in inspector.findings_in(before, folder)
    }
    findings = [
        found._replace(inherited=True) if found.fingerprint in held_at_base else found for found in state.findings
    ]
    # A move is news only in the change that makes it.
    findings = [found for found in findings if not (found.inherited and found.rule == "locked-moved")]
    if not comparison.steps:
        return Judged(findings + (judge_change(change) if change.deltas else []), change, state, len(change.code), 0)

    from recursive_gate.gate.steps import Steps

    assert comparison.snapshot.commit
    commits = inspector.repo.commits([comparison.snapshot.commit], comparison.fork.base)
    files: set[str] = set()
    steps = 0
    is_first_push = comparison.fork.tip is None
    for step in Steps(inspector, commits, landing=comparison.merge, from_the_start=is_first_push):
        # A whole history that arrives at once is held to its lists from the commit that adopted the gate.
        adopted = (step.change.deltas.get(file) for file in (CONFIG_FILE, WAIVERS_FILE))
        if is_first_push and step.commit.parents and any(delta and not delta.old for delta in adopted):
            break
        findings += [found for found in step.findings if _is_open(found, state)]
        files.update(step.change.code)
        steps += 1
    return Judged(findings, change, state, len(files), steps)


def change_in(inspector: Inspector, comparison: Comparison) -> Change:
    repo, snapshot, base = inspector.repo, comparison.snapshot, comparison.fork.base
    deltas = snapshot.changes_since(base)
    before, after = _records(inspector, comparison)
    if comparison.landed:
        deltas = only_new(deltas, snapshot, comparison.landed)

    def commits() -> Commits:
        tips = [*filter(None, [snapshot.commit]), *comparison.incoming]
        pending = [] if comparison.incoming else list(snapshot.uncommitted.values())
        return [*non_merge_changes(repo, repo.commits(tips, base)), (UNCOMMITTED, pending)]

    change = Change(
        inspector, deltas, Side(before, Snapshot(repo, base)), Side(after, snapshot), commits, merge=comparison.merge
    )
    if comparison.direct and change.brought:
        from recursive_gate.gate.reach import reach_back

        reach_back(inspector, change, base)
    return change


def _records(inspector: Inspector, comparison: Comparison) -> tuple[Record, Record]:
    """At the base and in the snapshot."""
    history, snapshot, base = inspector.history, comparison.snapshot, comparison.fork.base
    parents = [*filter(None, [snapshot.commit]), *comparison.incoming]
    authorities = [commit for commit in (base, *comparison.landed, comparison.authority) if commit]
    if inspector.settings.scope.seal_at_merge and not comparison.steps:
        # Nothing on the way seals: the change arrives as one step.
        after = history.after([history.at(base)], snapshot.changes_since(base))
    else:
        history.load([*authorities, *parents])
        after = history.after([history.at(parent) for parent in parents], snapshot.uncommitted.values())
    for commit in authorities:
        after = seals.overrule(after, history.at(commit), inspector.locator)
    return history.at(comparison.authority or base), after


def _is_open(found: Finding, state: Verdict) -> bool:
    """A check is of where the range ends: what a later step has made good is past."""
    if found.rule == "addendum-unlocked":
        return any(other.fingerprint == found.fingerprint for other in state.findings)
    return found.resolved_in is None


def _policies(session: Session, comparison: Comparison, trusted: str | None, notes: list[str]) -> tuple[Policy, Policy]:
    """The change's and the base branch's."""
    if trusted is not None:
        notes.append(f"judged under the policy of {trusted} alone")
        policy = session.policy(session.commit(session.repo.require(trusted)))
        return policy, policy
    own = session.policy(comparison.snapshot)
    fork = comparison.fork
    if fork.tip is None:
        return own, own
    # What a pull brings in has been judged where it landed, policy and all.
    tip = comparison.landed[0] if comparison.landed else fork.tip
    return own, session.lenient_policy(session.commit(tip, fork.label), notes)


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
