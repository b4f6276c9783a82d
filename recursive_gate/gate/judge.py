"""The one verdict on a range. Every command, hook and the Action gets it here."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from recursive_gate.approvals.checking import changes_with_approvals
from recursive_gate.changes.build import load_head
from recursive_gate.changes.grouping.cutting import only_gathers_runs
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.policies import POLICY_FILES, Policies, choose_policies, loosenings
from recursive_gate.gate.report import Compared, Report
from recursive_gate.gate.states import state_findings
from recursive_gate.model.change import Change
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Policy
from recursive_gate.repo import graph
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.rules.catalog import RULES, findings_in_change
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.runs.settings import Settings
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session


class Options(NamedTuple):
    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False
    policy_from: str | None = None
    review: bool = False  # Whether the report is to have one.


class Judgement(NamedTuple):
    """A report, and what it was drawn from under the range's own settings."""

    report: Report
    loaded: LoadedRange
    store: RunStore
    head: StoredSide
    changes: list[Change]
    loosened: list[Finding]


def judge(session: Session, commit_range: CommitRange, options: Options, progress: Progress | None = None) -> Judgement:
    loaded = LoadedRange(session, commit_range._replace(policy_from=options.policy_from), progress)
    notes = [*commit_range.notes, *_shallowness(loaded)]
    policies = choose_policies(loaded, notes)
    if commit_range.steps and policies.own.config.approvers:
        from recursive_gate.approvals.checking import verify_ahead

        verify_ahead(loaded)
    loosened = loosenings(loaded, policies)
    own = policies.own.config

    @cache
    def states(settings: Settings) -> list[Finding]:
        store = loaded.store(settings)
        return state_findings(store, loaded, load_head(store, commit_range).record)

    states(own.settings)  # First, since it needs no lists, which a second process may still be reading.
    trial = _as_it_lands(_Trial(loaded, policies, options))

    @cache
    def under(settings: Settings) -> list[Finding]:
        return _each_once([*loosened, *states(settings), *trial.findings(settings)])

    standing = policies.apply(under, options.rules, options.strict)
    if (
        commit_range.merge
        and not commit_range.steps
        and commit_range.fork.tip != commit_range.fork.base
        and policies.own.waivers
    ):
        from recursive_gate.gate.excuses import without_outdated_waivers

        standing = list(without_outdated_waivers(session, standing, commit_range, options.strict))
    findings = evidence.finish(session, standing, policies)
    if policies.base.config.approvers or policies.own.waivers != policies.base.waivers:
        from recursive_gate.gate.excuses import add_waiver_hints

        findings = tuple(add_waiver_hints(findings, commit_range, policies))
    if commit_range.is_forced and commit_range.fork.tip:
        findings = tuple(evidence.in_a_forced_push(found, commit_range.fork.tip) for found in findings)
    active = frozenset(rule for rule in options.rules if not own.is_off(rule))
    notes += verdict.idle_waivers(
        _in_sight(policies.own, loaded.store(own.settings)), under(own.settings), _seen_whole(commit_range, active)
    )

    store, changes = loaded.store(own.settings), trial.changes(own.settings)
    head = trial.head(own.settings)
    notes += _note_on_releases(trial, store)
    if not commit_range.is_audit and not store.summarize(head.record).runs:
        from recursive_gate.store.workflows import note_on_workflows

        notes += note_on_workflows(session, commit_range.head, own.settings)
    report = Report(
        "audit" if commit_range.is_audit else "check",
        findings,
        _compared(loaded, store, head, changes),
        active | {found.rule for found in findings},
        evidence.commit_authors(session, findings),
        options.strict,
        tuple(notes),
        frozenset() if commit_range.is_audit else _touched(store, changes),
        project=session.repo.name,
        remote=session.repo.web_address(),
    )
    return Judgement(report, loaded, store, head, changes, loosened)


class _Trial:
    """A range cut in one way, under whichever settings it is asked about."""

    def __init__(self, loaded: LoadedRange, policies: Policies, options: Options) -> None:
        self.loaded = loaded
        self._policies = policies
        self._options = options
        self._merges: dict[str, str] = {}  # By a finding's fingerprint: its merge, if that may hold several changes.
        self.head = cache(self._head)
        self.changes = cache(self._changes)
        self.findings = cache(self._findings)

    def instead(self, loaded: LoadedRange) -> _Trial:
        return _Trial(loaded, self._policies, self._options)

    @cached_property
    def blocking(self) -> list[Finding]:
        options = self._options
        findings = self._policies.apply(self.findings, options.rules, options.strict)
        return [found for found in findings if verdict.blocks(found, options.strict)]

    def merges_to_unfold(self) -> set[str]:
        """Those that fail as one change, and may hold several."""
        return {self._merges[found.fingerprint] for found in self.blocking if found.fingerprint in self._merges}

    def _head(self, settings: Settings) -> StoredSide:
        return load_head(self.loaded.store(settings), self.loaded.range)

    def _changes(self, settings: Settings) -> list[Change]:
        return changes_with_approvals(self.loaded.store(settings), self.loaded, self.head(settings))

    def _findings(self, settings: Settings) -> list[Finding]:
        commit_range = self.loaded.range
        findings: list[Finding] = []
        for change in self.changes(settings):
            own = [found._replace(commit=found.commit or change.commit) for found in findings_in_change(change)]
            # A whole history that is pushed at once is held to its lists from the commit that adopted the gate.
            if (
                change.commit
                and commit_range.fork.tip is None
                and not commit_range.is_audit
                and _adopts_the_gate(change)
            ):
                findings = [found for found in findings if found.required or RULES[found.rule].needs_approver]
                own = [found for found in own if RULES[found.rule].needs_approver]
            if change.commit and change.may_hold_several:
                self._merges.update((found.fingerprint, change.commit) for found in own)
            findings += own
        return findings if commit_range.is_audit else [found for found in findings if not found.resolved_in]


def _as_it_lands(trial: _Trial) -> _Trial:
    """Green stays green. A release need not add up to one change, and plain commits may be one that was rebased."""
    loaded, commit_range = trial.loaded, trial.loaded.range
    if not commit_range.steps or len(loaded.commits) < 2:
        return trial
    if len(graph.first_parent_chain(loaded.commits)) < len(loaded.commits):
        while merges := trial.merges_to_unfold():
            trial = trial.instead(trial.loaded.unfolding(merges))
        return trial
    if commit_range.fork.base is None or not trial.blocking:
        return trial
    whole = trial.instead(LoadedRange(loaded.session, commit_range._replace(steps=False, merge=True)))
    return trial if whole.blocking else whole


def _note_on_releases(trial: _Trial, store: RunStore) -> list[str]:
    """For a pull request that fails only because it is taken as one change."""
    loaded, commit_range = trial.loaded, trial.loaded.range
    if commit_range.steps or not commit_range.merge or not commit_range.head.is_commit or not trial.blocking:
        return []
    has_landed_work = any(commit.id in line for line in loaded.shared_lines for commit in loaded.commits)
    if not has_landed_work and not only_gathers_runs(store, loaded.commits):
        return []
    if _as_it_lands(trial.instead(LoadedRange(loaded.session, commit_range._replace(steps=True)))).blocking:
        return []
    return ["its changes pass one by one; if it is a release, check it with --steps, and land it as a merge"]


def _adopts_the_gate(change: Change) -> bool:
    added = (change.deltas[file] for file in POLICY_FILES if file in change.deltas)
    return not change.is_import and any(not delta.old for delta in added)


def _each_once(findings: Iterable[Finding]) -> list[Finding]:
    """Of the findings with one fingerprint, the gravest; of those, the first."""

    def weight(found: Finding) -> tuple[bool, bool]:
        return found.severity == ERROR, not found.resolved_in

    kept: dict[str, Finding] = {}
    for found in findings:
        if found.fingerprint not in kept or weight(found) > weight(kept[found.fingerprint]):
            kept[found.fingerprint] = found
    return list(kept.values())


def _seen_whole(commit_range: CommitRange, rules: frozenset[str]) -> frozenset[str]:
    """The rules of which this range shows every finding that a waiver could be for."""
    if commit_range.is_audit:
        return rules if commit_range.fork.tip is None else frozenset()
    return frozenset(rule for rule in rules if RULES[rule].check_run)


def _in_sight(policy: Policy, store: RunStore) -> Policy:
    """Without the waivers about documents whose history only an audit follows."""
    unseen = {
        waiver
        for waiver in policy.waivers
        if not store.history.follows(waiver.path) and any(store.locator.run_locations(f"{waiver.path}/"))
    }
    return policy._replace(waivers=tuple(waiver for waiver in policy.waivers if waiver not in unseen))


def _shallowness(loaded: LoadedRange) -> list[str]:
    commit_range, shallow = loaded.range, loaded.session.repo.shallow
    if not shallow:
        return []
    if (commit_range.merge or commit_range.steps) and any(commit.id in shallow for commit in loaded.commits):
        raise GateError("this shallow clone lacks some of the commits that are to be judged", DEEPEN)
    return ["this clone is shallow, so a rewrite older than its history goes unseen; `git fetch --unshallow` gets it"]


def _touched(store: RunStore, changes: list[Change]) -> frozenset[str]:
    """The folders of the record in which anything changes."""
    paths = [path for change in changes for path in change.deltas]
    sites = {site.folder for path in paths for site in store.locator.run_locations(path)}
    return frozenset(sites | {place.folder for path in paths if (place := store.locator.locate(path))})


def _compared(loaded: LoadedRange, store: RunStore, head: StoredSide, changes: list[Change]) -> Compared:
    commit_range, survey = loaded.range, store.summarize(head.record)
    return Compared(
        snapshot=commit_range.head.label,
        base=commit_range.fork.label,
        head_commit=commit_range.head.commit,
        base_commit=commit_range.fork.base,
        merge=commit_range.merge,
        documents=survey.documents,
        sealed=survey.sealed,
        runs=survey.runs,
        files=len({file.path for change in changes for file in change.files}),
        commits=len(loaded.commits) if commit_range.is_audit else 0,
        steps=len(changes) if commit_range.steps else 0,
    )
