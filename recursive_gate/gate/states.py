"""Runs the state rules, which look at one run's documents as they are at one commit.

A check looks at the end of the range. An audit also looks at every commit in it.
"""

from __future__ import annotations

from recursive_gate.changes.build import load_head
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import WARNING, Finding
from recursive_gate.runs.record import Record
from recursive_gate.runs.settings import Settings
from recursive_gate.store.runs import RunStore

_ByFingerprint = dict[str, Finding]


class StateFindings:
    """The findings of the rules that check one run's documents, for a whole range."""

    def __init__(self, loaded: LoadedRange) -> None:
        self._loaded = loaded
        self._findings: dict[Settings, list[Finding]] = {}

    def findings(self, settings: Settings) -> list[Finding]:
        """Return the findings, before any policy is applied."""
        if settings not in self._findings:
            self._findings[settings] = _run_state_rules(self._loaded.store(settings), self._loaded)
        return self._findings[settings]


def _run_state_rules(store: RunStore, loaded: LoadedRange) -> list[Finding]:
    findings = _findings_at_head(store, loaded)
    if loaded.range.is_audit:
        findings = _merge_with_history(findings, _findings_in_history(store, loaded))
    if loaded.range.steps and store.settings.seal_at_merge:
        findings = _ignore_seals_on_branches(store, loaded, findings)
    return findings


def _findings_at_head(store: RunStore, loaded: LoadedRange) -> list[Finding]:
    """Return the findings at the end of the range. Those that the base has too are inherited."""
    commit_range = loaded.range
    head_record = load_head(store, commit_range).record
    if commit_range.is_forced:
        base_record = store.history.at(commit_range.fork.tip)
    else:
        base_record = store.history.at(commit_range.fork.base)
    # What a `git pull` brings has landed, so its errors are old too.
    base_records = [base_record, *(store.history.at(commit) for commit in commit_range.landed)]

    head_findings = store.summarize(head_record).findings
    folders = {finding.folder for finding in head_findings if finding.folder is not None}
    base_fingerprints: set[str] = set()
    for folder in folders:
        base_fingerprints.update(_findings_by_fingerprint(store, base_records, folder))

    findings = []
    for finding in head_findings:
        if finding.fingerprint not in base_fingerprints:
            findings.append(finding)
        elif not RULES[finding.rule].report_once and _holds_on_branch(store, loaded, finding):
            findings.append(finding._replace(inherited=True))
    return findings


def _holds_on_branch(store: RunStore, loaded: LoadedRange, finding: Finding) -> bool:
    """Return False for a finding that a branch only gets by being merged with its base.

    The branch could not repair it.
    """
    branch = loaded.range.before_merging
    if branch is None:
        return True
    records = [store.history.at(commit) for commit in branch.tips]
    return finding.fingerprint in _findings_by_fingerprint(store, records, finding.folder or "")


def _findings_by_fingerprint(store: RunStore, records: list[Record], folder: str) -> _ByFingerprint:
    """Return the findings about one folder in any of the records."""
    findings = {}
    for record in records:
        for finding in store.findings_in(record, folder):
            findings[finding.fingerprint] = finding
    return findings


def _merge_with_history(at_head: list[Finding], in_history: _ByFingerprint) -> list[Finding]:
    """Return an audit's findings. History's version of one wins, since it names the commit."""
    findings = []
    for finding in at_head:
        if not finding.inherited and finding.fingerprint not in in_history:
            findings.append(finding)

    still_open = {finding.fingerprint for finding in at_head}
    for finding in in_history.values():
        rule = RULES[finding.rule]
        if finding.fingerprint in still_open:
            findings.append(finding._replace(resolved_in=None))
        elif finding.resolved_in and rule.transient:
            continue
        elif finding.resolved_in and (rule.warns_once_fixed or finding.forgiven):
            findings.append(finding._replace(severity=WARNING))
        else:
            findings.append(finding)
    return findings


def _findings_in_history(store: RunStore, loaded: LoadedRange) -> _ByFingerprint:
    """Return each finding with the commit that introduced it, and the last that resolved it."""
    history = store.history
    history.load_all(loaded.commits, loaded.progress)

    tracker = _FindingTracker()
    for index, commit in enumerate(loaded.commits):
        if loaded.progress:
            loaded.progress("judging commits", index, len(loaded.commits))

        record = history.at(commit.id)
        parents = [history.at(parent) for parent in commit.parents] or [Record()]
        for folder in _changed_folders(record, parents):
            before = _findings_by_fingerprint(store, parents, folder)
            after = _findings_by_fingerprint(store, [record], folder)
            tracker.add_introduced(commit.id, before, after)
            tracker.mark_resolved(commit.id, folder, before, after)
    return tracker.findings()


def _changed_folders(record: Record, parents: list[Record]) -> set[str]:
    folders = set()
    for parent in parents:
        if parent is not record:
            for folder in record.differing_folders(parent):
                folders.add(folder)
    return folders


class _FindingTracker:
    """Follows findings through history, to learn which commits introduce and resolve each."""

    def __init__(self) -> None:
        self._introduced: _ByFingerprint = {}
        self._resolved_in: dict[str, str] = {}  # Maps a fingerprint to a commit.
        # For each folder, the findings about a sealed text that was then changed in another way.
        # Only the return of the sealed text resolves them.
        self._superseded: dict[str, _ByFingerprint] = {}

    def add_introduced(self, commit: str, before: _ByFingerprint, after: _ByFingerprint) -> None:
        """Record the findings that hold after a commit, and did not before it."""
        for fingerprint in after.keys() - before.keys():
            if fingerprint not in self._introduced:
                finding = _against_previous_edit(after[fingerprint], before)
                self._introduced[fingerprint] = finding._replace(commit=commit)
            self._resolved_in.pop(fingerprint, None)

    def mark_resolved(
        self, commit: str, folder: str, before: _ByFingerprint, after: _ByFingerprint
    ) -> None:
        """Record the findings about a folder that a commit resolves."""
        still_broken = {finding.path for finding in after.values() if _is_broken_seal(finding)}
        open_findings = self._superseded.pop(folder, {}) | before
        for fingerprint, finding in open_findings.items():
            if fingerprint in after:
                continue
            if _is_broken_seal(finding) and finding.path in still_broken:
                self._superseded.setdefault(folder, {})[fingerprint] = finding
            else:
                self._resolved_in.setdefault(fingerprint, commit)

    def findings(self) -> _ByFingerprint:
        """Return every finding that was introduced, with `resolved_in` set."""
        findings = {}
        for fingerprint, finding in self._introduced.items():
            findings[fingerprint] = finding._replace(resolved_in=self._resolved_in.get(fingerprint))
        return findings


def _is_broken_seal(finding: Finding) -> bool:
    return RULES[finding.rule].guards_seal and finding.sealed_in is not None


def _against_previous_edit(finding: Finding, before: _ByFingerprint) -> Finding:
    """Compare a second rewrite with the first, so that each diff shows one author's edit."""
    if not finding.blobs:
        return finding
    for previous in before.values():
        if previous.path == finding.path and previous.blobs:
            return finding._replace(blobs=(previous.blobs[1], finding.blobs[1]))
    return finding


def _ignore_seals_on_branches(
    store: RunStore, loaded: LoadedRange, findings: list[Finding]
) -> list[Finding]:
    """Apply `seal-at: merge`, under which a lock that is committed on a branch seals nothing yet.

    The lock's hash must still be correct when it lands.
    """
    branch_commits = {commit.id for commit in loaded.commits} - loaded.mainline
    kept = []
    for finding in findings:
        if finding.sealed_in not in branch_commits:
            kept.append(finding)
            continue

        hint = finding.hint_if_unsealed
        if hint and (not finding.resolved_in or _reached_mainline(store, loaded, finding)):
            kept.append(finding._replace(sealed_in=None, blobs=(), hint=hint, note=""))
    return kept


def _reached_mainline(store: RunStore, loaded: LoadedRange, finding: Finding) -> bool:
    """Return whether the finding holds at any of the range's commits on the default branch."""
    for commit in loaded.mainline:
        for other in store.findings_in(store.history.at(commit), finding.folder or ""):
            if other.fingerprint == finding.fingerprint:
                return True
    return False
