"""Runs the rules about changes on one grouping of a range's commits."""

from __future__ import annotations

from functools import cached_property

from recursive_gate.approvals.checking import changes_with_approvals
from recursive_gate.changes.build import load_head
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import CONFIG_FILE
from recursive_gate.gate.policies import POLICY_FILES, Policies
from recursive_gate.model.change import Change
from recursive_gate.policy import verdict
from recursive_gate.rules.catalog import RULES, findings_in_change
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.settings import Settings


class Evaluation:
    """The changes of a range, grouped in one way, and the findings about them.

    The head and the base branch may have different settings, so each result is cached by settings.
    This class implements `changes.grouping.retries.GroupingAttempt`.
    """

    def __init__(
        self, loaded: LoadedRange, policies: Policies, rules: frozenset[str], strict: bool
    ) -> None:
        self.loaded = loaded
        self._policies = policies
        self._rules = rules
        self._strict = strict
        self._heads: dict[Settings, StoredSide] = {}
        self._changes: dict[Settings, list[Change]] = {}
        self._findings: dict[Settings, list[Finding]] = {}
        # Maps a finding's fingerprint to its merge commit, if that merge may hold several changes.
        self._splittable_merges: dict[str, str] = {}

    def head(self, settings: Settings) -> StoredSide:
        """Return the repository at the end of the range."""
        if settings not in self._heads:
            self._heads[settings] = load_head(self.loaded.store(settings), self.loaded.range)
        return self._heads[settings]

    def changes(self, settings: Settings) -> list[Change]:
        """Return the range's changes, oldest first."""
        if settings not in self._changes:
            store = self.loaded.store(settings)
            head = self.head(settings)
            self._changes[settings] = changes_with_approvals(store, self.loaded, head)
        return self._changes[settings]

    def findings(self, settings: Settings) -> list[Finding]:
        """Return the findings about the changes, before any policy is applied."""
        if settings not in self._findings:
            self._findings[settings] = self._run_rules(settings)
        return self._findings[settings]

    def passes(self) -> bool:
        """Return whether no finding about the changes blocks the range."""
        return not self._blocking

    def merges_to_split(self) -> set[str]:
        """Return the merge commits that fail as one change, and may hold several."""
        merges = set()
        for finding in self._blocking:
            if finding.fingerprint in self._splittable_merges:
                merges.add(self._splittable_merges[finding.fingerprint])
        return merges

    def retry_with(self, loaded: LoadedRange) -> Evaluation:
        """Return an evaluation of another grouping, under the same policies and rules."""
        return Evaluation(loaded, self._policies, self._rules, self._strict)

    @cached_property
    def _blocking(self) -> list[Finding]:
        findings = self._policies.apply(self.findings, self._rules, self._strict)
        return [finding for finding in findings if verdict.blocks(finding, self._strict)]

    def _run_rules(self, settings: Settings) -> list[Finding]:
        commit_range = self.loaded.range
        # A whole history that is pushed at once needs file lists only from the commit that adopted
        # the gate. Once there has been a configuration, no later file is an adoption.
        may_adopt = commit_range.fork.tip is None and not commit_range.is_audit

        findings: list[Finding] = []
        for change in self.changes(settings):
            new_findings = _check_change(change)

            if may_adopt and change.commit and _adopts_the_gate(change):
                findings = [old for old in findings if old.required or _needs_approver(old)]
                new_findings = [new for new in new_findings if _needs_approver(new)]
            if CONFIG_FILE in change.deltas:
                may_adopt = False

            if change.commit and change.may_hold_several:
                for finding in new_findings:
                    self._splittable_merges[finding.fingerprint] = change.commit
            findings += new_findings

        if commit_range.is_audit:
            return findings
        findings = [finding for finding in findings if not finding.resolved_in]
        return self._with_fingerprints_of_branch(findings, settings)

    def _with_fingerprints_of_branch(
        self, findings: list[Finding], settings: Settings
    ) -> list[Finding]:
        """Identify findings about merged files by the branch's own content, as its waivers do.

        Otherwise a fingerprint would change whenever the base branch edits the file.
        """
        branch = self.loaded.range.before_merging
        if branch is None or not any(_is_about_other_content(found, branch) for found in findings):
            return findings

        unmerged = self.retry_with(LoadedRange(self.loaded.session, branch))
        originals = {(found.rule, found.path): found for found in unmerged.findings(settings)}
        identified = []
        for finding in findings:
            original = originals.get((finding.rule, finding.path))
            if original and _is_about_other_content(finding, branch):
                finding = finding._replace(fingerprint=original.fingerprint, bound=original.bound)
            identified.append(finding)
        return identified


def _is_about_other_content(finding: Finding, branch: CommitRange) -> bool:
    """Return whether a finding is about code that is not as the branch itself has it."""
    return any(branch.head.file(delta.path) != delta.new for delta in finding.bound)


def _check_change(change: Change) -> list[Finding]:
    """Return the findings about one change. Those that name no commit get the change's."""
    findings = []
    for finding in findings_in_change(change):
        findings.append(finding._replace(commit=finding.commit or change.commit))
    return findings


def _needs_approver(finding: Finding) -> bool:
    return RULES[finding.rule].needs_approver


def _adopts_the_gate(change: Change) -> bool:
    """Return whether a change, other than the repository's first commit, adds a policy file."""
    if change.is_import:
        return False
    for path in POLICY_FILES:
        delta = change.deltas.get(path)
        if delta and not delta.old:
            return True
    return False
