"""`audit`: every commit's state and every step's diff, each finding once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from recursive_gate.changes.branches import default_branch
from recursive_gate.changes.graph import first_parent_chain
from recursive_gate.commands.timelines import Chronicle
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.report import Compared, Report
from recursive_gate.gate.steps import Steps
from recursive_gate.policy import verdict
from recursive_gate.repo.objects import Commit
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.rules.catalog import RULES, selection
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import named_folders
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session, StrPath, with_session


class Request(NamedTuple):
    revisions: str = "HEAD"
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None
    run: str | None = None
    since: str | date | None = None
    stories: bool = False
    progress: Progress | None = None


def audit(
    path: StrPath = ".",
    revisions: str = "HEAD",
    *,
    strict: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    policy_from: str | None = None,
    run: str | None = None,
    since: str | date | None = None,
    stories: bool = False,
    progress: Progress | None = None,
    cache: bool = True,
) -> Report:
    """Judges all history up to a revision, or a range `A..B`, of the repository at `path`.

    `stories` adds each run's timeline and file lists. Raises GateError when there can be no verdict.
    """
    request = Request(revisions, selection(select, ignore), strict, policy_from, run, since, stories, progress)
    return with_session(path, lambda session: audit_in(session, request), cache=cache)


def audit_in(session: Session, request: Request) -> Report:
    repo = session.repo
    since = _day(request.since)
    start, tip, label = _range(session, request.revisions)
    commits = repo.commits([tip], start) if tip else []
    if any(commit.id in repo.shallow for commit in commits):
        raise GateError("this clone is shallow, and the audit needs history that it lacks", DEEPEN)
    notes = ["this clone is shallow, so a seal older than its history goes unseen"] if repo.shallow else []
    policy = session.policy(session.commit(repo.require(request.policy_from) if request.policy_from else tip))
    store = session.store(policy.config.settings)
    store.history.load_all(commits, request.progress)
    record = store.history.at(tip)
    mainline = _mainline(session, policy.config.base, commits)
    chronicle = Chronicle(store, record, commits) if request.stories else None

    findings = _in_states(store, commits, request.progress)
    if store.settings.seal_at_merge:
        # A lock that was committed on a branch of this range had not sealed yet.
        on_branches = {commit.id for commit in commits} - mainline
        findings = [found for found in findings if found.sealed_in not in on_branches]
    by_fingerprint = {found.fingerprint: found for found in findings}
    steps = 0
    files: set[str] = set()
    for step in Steps(store, commits, mainline=mainline, from_the_start=True, progress=request.progress):
        steps += 1
        files.update(step.change.code)
        for found in step.findings:
            known = by_fingerprint.get(found.fingerprint)
            if known and found.rule == "addendum-unlocked":
                found = known._replace(severity=ERROR)
            if not known or known.severity != ERROR or found.severity == ERROR:
                by_fingerprint[found.fingerprint] = found
        if chronicle:
            chronicle.add(step)

    active = frozenset(rule for rule in request.rules if not policy.config.is_off(rule))
    if start is None:
        notes += verdict.idle_waivers(policy, by_fingerprint.values(), active)
    # Every addendum starts as a draft.
    lasting = (
        f for f in by_fingerprint.values() if f.rule != "addendum-unlocked" or f.severity == ERROR or not f.resolved_in
    )
    findings = verdict.apply(policy, lasting, request.rules)
    folders = _folders_of(record, request.run, findings) if request.run else None
    if folders is not None:
        findings = [found for found in findings if found.folder in folders]
        notes.append(f"only findings about the run {request.run} are shown")
    if since:
        findings = [found for found in findings if repo.objects.signature(found.commit or "").date[:10] >= since]
        notes.append(f"only findings from {since} on are shown")
    finished = evidence.finish(session, findings, [policy])
    stories = chronicle.stories(folders) if chronicle else ()
    state = store.survey(record)
    compared = Compared(
        label, request.revisions.partition("..")[0] if start else "", tip, start, False,
        state.documents, state.sealed, state.runs, len(files), len(commits), steps,
    )  # fmt: skip
    named = [commit for story in stories for commit in story.commits] + ([tip] if tip else [])
    return Report(
        "audit",
        finished,
        compared,
        active | {found.rule for found in finished},
        evidence.signatures(session, finished, named),
        request.strict,
        tuple(notes),
        stories=stories,
        project=repo.name,
        remote=repo.web_address(),
    )


def _in_states(store: RunStore, commits: Sequence[Commit], progress: Progress | None) -> list[Finding]:
    """Each finding with the commit in which it first holds and, if it no longer does, the one in which it ends."""
    history = store.history
    found: dict[str, Finding] = {}
    ended: dict[str, str] = {}
    for done, commit in enumerate(commits):
        if progress:
            progress("judging commits", done, len(commits))
        record = history.at(commit.id)
        parents = [history.at(parent) for parent in commit.parents] or [Record()]
        for folder in {folder for parent in parents if parent is not record for folder in record.differing(parent)}:
            before = {old.fingerprint for parent in parents for old in store.findings_in(parent, folder)}
            now = {new.fingerprint: new for new in store.findings_in(record, folder)}
            for fingerprint in now.keys() - before:
                found.setdefault(fingerprint, now[fingerprint]._replace(commit=commit.id))
                ended.pop(fingerprint, None)
            for fingerprint in before - now.keys():
                ended.setdefault(fingerprint, commit.id)
    still_open = {new.fingerprint for new in store.survey(history.at(commits[-1].id)).findings} if commits else ()
    return [new if key in still_open else new._replace(resolved_in=ended.get(key)) for key, new in found.items()]


def _range(session: Session, revisions: str) -> tuple[str | None, str | None, str]:
    """The commit to start after, the tip, and the tip's name."""
    repo = session.repo
    if "..." in revisions:
        raise GateError(f"{revisions} is not a range that can be audited", "write it as A..B")
    first, is_range, last = revisions.partition("..")
    if is_range:
        return repo.require(first or "HEAD"), repo.require(last or "HEAD"), last or "HEAD"
    return None, repo.head() if revisions == "HEAD" else repo.require(revisions), revisions


def _mainline(session: Session, configured: str, commits: Sequence[Commit]) -> frozenset[str]:
    """The default branch's first-parent chain; without a default branch, the audited one."""
    chain = frozenset(commit.id for commit in first_parent_chain(commits))
    try:
        branch = default_branch(session, None, configured, [])
    except GateError:
        branch = None
    tips = list(branch.copies.values()) if branch else []
    if not tips or (commits and commits[-1].id in tips):
        return chain
    return frozenset(commit.id for commit in session.repo.walk("--first-parent", *tips))


def _folders_of(record: Record, wanted: str, findings: list[Finding]) -> set[str]:
    known = {folder for folder, _ in record.slots()} | {found.folder for found in findings if found.folder}
    return set(named_folders(known, wanted))


def _day(since: str | date | None) -> str:
    if not isinstance(since, str):
        return since.isoformat()[:10] if since else ""
    try:
        return datetime.fromisoformat(since).date().isoformat()
    except ValueError:
        raise GateError(f"--since {since} is not a date", "write it as YYYY-MM-DD") from None
