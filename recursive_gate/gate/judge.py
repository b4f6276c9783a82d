"""Judges a range of commits. Every command, every hook and the Action get their verdict here."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from recursive_gate.approvals.checking import start_verifying
from recursive_gate.changes.ranges import CommitRange, LoadedRange, MoreRunsNeeded
from recursive_gate.changes.sides import StoredSide
from recursive_gate.errors import GateError
from recursive_gate.gate import evidence
from recursive_gate.gate.evaluation import Evaluation
from recursive_gate.gate.policies import (
    FindingSource,
    Policies,
    choose_policies,
    find_loosened_policy,
)
from recursive_gate.gate.report import Compared, Report
from recursive_gate.gate.states import StateFindings
from recursive_gate.model.change import Change
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Policy
from recursive_gate.repo.repository import UNSHALLOW_REMEDY
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.settings import Settings
from recursive_gate.store.history import Progress
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session
from recursive_gate.wording import count


class Options(NamedTuple):
    """The caller's choices about how a range is judged."""

    rules: frozenset[str] = frozenset(RULES)
    strict: bool = False  # Whether warnings fail too.
    policy_from: str | None = None  # The one revision whose policy is trusted.
    review: bool = False  # Whether the API fills in `Report.review`.
    with_old_errors: bool = False  # Whether to report them even under `old-errors: ignore`.


class Judgement(NamedTuple):
    """A report, and the data that it was made from under the head's settings."""

    report: Report
    loaded: LoadedRange
    store: RunStore
    head: StoredSide
    changes: list[Change]
    loosened: list[Finding]  # One for each policy file that the range makes less strict.


def judge(
    session: Session, commit_range: CommitRange, options: Options, progress: Progress | None = None
) -> Judgement:
    """Return the verdict on a range. Raise GateError if there can be none."""
    commit_range = commit_range._replace(policy_from=options.policy_from)
    loaded = LoadedRange(session, commit_range, progress)
    if commit_range.merge and commit_range.is_behind_base:
        return _judge_loaded(_merged(loaded), options)

    # Merging takes time. So work that is not landing is merged only if that may clear an error.
    judgement = _judge_loaded(loaded, options)
    if _fails_on_file_that_base_changed(judgement):
        merged = _judge_loaded(_merged(loaded), options)
        if merged.report.ok:
            return merged
    return judgement


def _merged(loaded: LoadedRange) -> LoadedRange:
    """Return the range as it would be once merged with its base branch, if git can tell."""
    # Imported here, because the commit hook rarely needs it.
    from recursive_gate.changes.merge_result import as_merged

    _check_clone_depth(loaded)
    return LoadedRange(loaded.session, as_merged(loaded.session, loaded.range), loaded.progress)


def _fails_on_file_that_base_changed(judgement: Judgement) -> bool:
    """Return whether an error is about a file that the base branch has changed since the fork."""
    commit_range = judgement.loaded.range
    if not commit_range.is_behind_base:
        return False
    base_tip = judgement.loaded.session.commit_snapshot(commit_range.fork.tip)
    for finding in judgement.report.blocking:
        if any(base_tip.file(delta.path) != delta.old for delta in finding.bound):
            return True
    return False


def _judge_loaded(loaded: LoadedRange, options: Options) -> Judgement:
    """Choose the policies, and judge the range on as few runs as they allow."""
    commit_range = loaded.range
    notes = [*commit_range.notes, *_check_clone_depth(loaded)]
    policies = choose_policies(loaded, notes)

    may_ignore = commit_range.fork.base and not commit_range.is_audit
    if options.with_old_errors or not may_ignore or not policies.head.config.ignores_old_errors:
        return _judge_under(loaded, policies, options, notes)

    also_read: frozenset[str] = frozenset()
    while True:
        try:
            narrowed = loaded.with_only_touched_runs(also_read)
            return _judge_under(narrowed, policies, options, list(notes))
        except MoreRunsNeeded as needed:
            also_read |= needed.scope


def _judge_under(
    loaded: LoadedRange, policies: Policies, options: Options, notes: list[str]
) -> Judgement:
    session = loaded.session
    commit_range = loaded.range
    settings = policies.head.config.settings
    if commit_range.steps and policies.head.config.approvers:
        start_verifying(loaded)

    # Run the rules. The state rules go first, because they need no file lists, which a second
    # process may still be reading.
    loosened = find_loosened_policy(loaded, policies)
    states = StateFindings(loaded)
    states.findings(settings)
    evaluation = _evaluate_changes(loaded, policies, options)
    raw_findings = _combine_findings(loosened, states, evaluation)

    # Decide which findings count, and explain them.
    findings = _apply_policies(loaded, policies, raw_findings, options)
    findings = evidence.name_moves_out_of_runs(findings, evaluation.changes(settings))
    findings = _add_details(loaded, policies, findings)

    # Write the report.
    store = loaded.store(settings)
    head = evaluation.head(settings)
    changes = evaluation.changes(settings)
    notes += _unused_waiver_notes(loaded, policies.head, raw_findings(settings), options)
    notes += _old_error_notes(loaded, policies, raw_findings, options)
    notes += _first_push_notes(loaded, policies, findings)
    notes += _suggest_steps_for_release(evaluation, store)
    notes += _missing_workflow_notes(loaded, settings, head)
    report = Report(
        kind=_report_kind(commit_range),
        findings=tuple(findings),
        compared=_describe_comparison(loaded, store, head, changes),
        rules=_enabled_rules(policies.head, options) | {finding.rule for finding in findings},
        commits=evidence.commit_authors(session, findings),
        strict=options.strict,
        notes=tuple(notes),
        touched=_touched_folders(commit_range, store, changes),
        project=session.repo.name,
        remote=session.repo.web_address(),
    )
    return Judgement(report, loaded, store, head, changes, loosened)


def _check_clone_depth(loaded: LoadedRange) -> list[str]:
    """Return a note if the clone is shallow. Raise GateError if it is too shallow for a verdict."""
    boundary = loaded.session.repo.shallow
    if not boundary:
        return []

    needs_every_commit = loaded.range.merge or loaded.range.steps
    if needs_every_commit and any(commit.id in boundary for commit in loaded.commits):
        cause = "this shallow clone lacks some of the commits that are to be judged"
        raise GateError(cause, UNSHALLOW_REMEDY)
    return [
        "this clone is shallow, so a rewrite older than its history goes unseen; "
        "`git fetch --unshallow` gets it"
    ]


def _evaluate_changes(loaded: LoadedRange, policies: Policies, options: Options) -> Evaluation:
    """Return the evaluation of the range's changes, with the commits regrouped if they fail."""
    evaluation = Evaluation(loaded, policies, options.rules, options.strict)
    if not loaded.range.steps:
        return evaluation

    # Imported here, because the commit hook judges a single step.
    from recursive_gate.changes.grouping.retries import regroup_if_failing

    return regroup_if_failing(evaluation)


def _combine_findings(
    loosened: list[Finding], states: StateFindings, evaluation: Evaluation
) -> FindingSource:
    """Return a function that gives every rule's findings, before any policy is applied."""

    @cache
    def raw_findings(settings: Settings) -> list[Finding]:
        return [*loosened, *states.findings(settings), *evaluation.findings(settings)]

    return raw_findings


def _apply_policies(
    loaded: LoadedRange, policies: Policies, raw_findings: FindingSource, options: Options
) -> list[Finding]:
    """Return the findings to report, with their final severities and waivers."""

    def counted_findings(settings: Settings) -> list[Finding]:
        if not loaded.range.only_touched_runs:
            return raw_findings(settings)
        return [finding for finding in raw_findings(settings) if not finding.inherited]

    findings = policies.apply(counted_findings, options.rules, options.strict)

    commit_range = loaded.range.before_merging or loaded.range
    if commit_range.merge and commit_range.is_behind_base and policies.head.waivers:
        # Imported here, so that the commit hook does not pay for it.
        from recursive_gate.gate.waiver_advice import revoke_outdated_waivers

        return revoke_outdated_waivers(loaded.session, findings, commit_range, options.strict)
    return findings


def _add_details(loaded: LoadedRange, policies: Policies, findings: list[Finding]) -> list[Finding]:
    """Return the findings in report order, with their diffs and with hints that fit the range."""
    commit_range = loaded.range
    findings = evidence.add_diffs(loaded.session, findings, policies)
    findings = evidence.sort_findings(findings)

    if policies.base.config.approvers or policies.head.waivers != policies.base.waivers:
        # Imported here, because most commits involve no waiver.
        from recursive_gate.gate.waiver_advice import add_waiver_hints

        findings = add_waiver_hints(findings, commit_range, policies)

    old_tip = commit_range.fork.tip
    if commit_range.is_forced and old_tip:
        findings = [evidence.add_forced_push_hint(finding, old_tip) for finding in findings]
    return findings


def _enabled_rules(policy: Policy, options: Options) -> frozenset[str]:
    """Return the rules that are selected, and that the policy does not turn off."""
    return frozenset(rule for rule in options.rules if not policy.config.is_off(rule))


def _old_error_notes(
    loaded: LoadedRange, policies: Policies, raw_findings: FindingSource, options: Options
) -> list[str]:
    """Return a note if `old-errors: ignore` hides errors in a run that the range changes."""
    commit_range = loaded.range
    if not commit_range.only_touched_runs:
        return []
    changed = {delta.path for delta in commit_range.head.changes_since(commit_range.fork.base)}
    locator = loaded.store(policies.head.config.settings).locator
    folders = {location.folder for location in map(locator.locate, changed) if location}

    old_errors = 0
    for finding in policies.apply(raw_findings, options.rules, strict=False):
        if finding.inherited and finding.folder in folders and verdict.blocks(finding, False):
            old_errors += 1
    if not old_errors:
        return []
    return [
        f"ignored {count(old_errors, 'old error')} in what this changes; see `recursive-gate audit`"
    ]


def _first_push_notes(
    loaded: LoadedRange, policies: Policies, findings: list[Finding]
) -> list[str]:
    """Return a note if `old-errors: ignore` cannot help, because there is no base."""
    commit_range = loaded.range
    is_first_push = commit_range.steps and not commit_range.fork.base and not commit_range.is_audit
    if not is_first_push or not policies.head.config.ignores_old_errors:
        return []
    if not any(verdict.blocks(finding, strict=False) for finding in findings):
        return []
    return [
        "a first push has no base, so `old-errors: ignore` cannot tell which errors are old; "
        "to accept them, commit the waivers that this writes: recursive-gate baseline --audit"
    ]


def _unused_waiver_notes(
    loaded: LoadedRange, policy: Policy, findings: list[Finding], options: Options
) -> Iterable[str]:
    """Return notes about the waivers that match no finding, where this range can tell."""
    store = loaded.store(policy.config.settings)
    waivers = tuple(
        waiver for waiver in policy.waivers if not _needs_audit(loaded, store, waiver.path)
    )
    rules = _fully_checked_rules(loaded.range, _enabled_rules(policy, options))
    return verdict.stale_waiver_notes(
        policy._replace(waivers=waivers), findings, rules, is_audit=loaded.range.is_audit
    )


def _needs_audit(loaded: LoadedRange, store: RunStore, path: str) -> bool:
    """Return whether `path` belongs to a run whose history only an audit follows."""
    if store.history.in_scope(path):
        return False
    return loaded.range.only_touched_runs or any(store.locator.run_locations(f"{path}/"))


def _fully_checked_rules(commit_range: CommitRange, rules: frozenset[str]) -> frozenset[str]:
    """Return the rules for which this range shows every finding that a waiver could match."""
    if not commit_range.is_audit:
        return frozenset(rule for rule in rules if RULES[rule].check_run)

    covers_all_history = commit_range.fork.tip is None
    if covers_all_history:
        return rules
    return frozenset()


def _suggest_steps_for_release(evaluation: Evaluation, store: RunStore) -> list[str]:
    """Return a note for a pull request that fails only because it is taken as one change."""
    if not evaluation.loaded.range.merge:
        return []

    # Imported here, because the commit hook rarely judges a merge.
    from recursive_gate.changes.grouping.retries import passes_only_as_steps

    if not passes_only_as_steps(evaluation, store):
        return []
    return [
        "its changes pass one by one; "
        "if it is a release, check it with --steps, and land it as a merge"
    ]


def _missing_workflow_notes(
    loaded: LoadedRange, settings: Settings, head: StoredSide
) -> Iterable[str]:
    """If a check finds no runs, return a note about any workflow that the settings overlook."""
    if loaded.range.is_audit or loaded.range.only_touched_runs:
        return []
    if loaded.store(settings).summarize(head.record).runs:
        return []

    # Imported here, because a repository with runs never needs it.
    from recursive_gate.store.workflows import disabled_workflow_notes

    return disabled_workflow_notes(loaded.session, loaded.range.head, settings)


def _report_kind(commit_range: CommitRange) -> str:
    if commit_range.is_audit:
        return "audit"
    return "check"


def _touched_folders(
    commit_range: CommitRange, store: RunStore, changes: list[Change]
) -> frozenset[str]:
    """Return the folders of the record in which a check sees any change."""
    if commit_range.is_audit:
        return frozenset()

    folders = set()
    for change in changes:
        for path in change.deltas:
            for run_location in store.locator.run_locations(path):
                folders.add(run_location.folder)
            location = store.locator.locate(path)
            if location:
                folders.add(location.folder)
    return frozenset(folders)


def _describe_comparison(
    loaded: LoadedRange, store: RunStore, head: StoredSide, changes: list[Change]
) -> Compared:
    commit_range = loaded.range.before_merging or loaded.range
    summary = store.summarize(head.record)
    code_paths: set[str] = set()
    for change in changes:
        code_paths.update(file.path for file in change.files)

    compared = Compared(
        snapshot=commit_range.head.label,
        base=commit_range.fork.label,
        head_commit=commit_range.head.commit,
        base_commit=commit_range.fork.base,
        merge=commit_range.merge,
        documents=summary.documents,
        sealed=summary.sealed,
        runs=summary.runs,
        files=len(code_paths),
        only_touched_runs=commit_range.only_touched_runs,
    )
    if commit_range.is_audit:
        compared = compared._replace(commits=len(loaded.commits))
    if commit_range.steps:
        compared = compared._replace(steps=len(changes))
    return compared
