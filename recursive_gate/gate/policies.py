"""Chooses and applies the policies that a range is judged under.

A change is judged under its own policy and under its base branch's, so that it cannot pass by
relaxing the rules for itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from recursive_gate.changes.build import load_head
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, Delta
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Config, Policy, Waiver
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.diff.workflow_files import workflow_changed_finding
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.runs.patterns import ineffective_exceptions
from recursive_gate.runs.settings import Settings
from recursive_gate.store.session import Session
from recursive_gate.wording import list_first_few

POLICY_FILES = (CONFIG_FILE, WAIVERS_FILE)

# Returns what the rules find under some settings, before severities and waivers are applied.
FindingSource = Callable[[Settings], list[Finding]]


class Policies(NamedTuple):
    """The two policies that a range must satisfy. Usually they are equal."""

    head: Policy
    base: Policy
    covers_change: verdict.CoversChange

    def apply(self, source: FindingSource, rules: frozenset[str], strict: bool) -> list[Finding]:
        """Return the findings that remain once both policies are applied."""
        under_head = self._apply_one(self.head, source, rules)
        if self.head == self.base:
            return under_head
        under_base = self._apply_one(self.base, source, rules)
        return verdict.combine_with_base(under_head, under_base, strict)

    def _apply_one(
        self, policy: Policy, source: FindingSource, rules: frozenset[str]
    ) -> list[Finding]:
        settings = policy.config.settings
        findings = verdict.apply(policy, source(settings), rules, self.covers_change)
        if settings.refuses_runless:
            return findings
        return [_downgrade_if_separate_work(finding) for finding in findings]


def _covers_change(
    loaded: LoadedRange, waiver: Waiver, deltas: Sequence[Delta], commit: str | None
) -> bool:
    # Imported here, so that only a signed waiver pays for it.
    from recursive_gate.approvals.waived_changes import covers_change

    return covers_change(loaded, waiver, deltas, commit)


def _downgrade_if_separate_work(finding: Finding) -> Finding:
    """Turn an error into a warning if its commit would have passed as separate work."""
    if not finding.may_be_separate or finding.severity != ERROR:
        return finding
    note = "the commit may be separate work; only `require-run` rules that out"
    return finding._replace(severity=WARNING, note=note)


def choose_policies(loaded: LoadedRange, notes: list[str]) -> Policies:
    """Return the policies for a range, and append to `notes` what the user should know of them."""
    session = loaded.session
    commit_range = loaded.range
    fork = commit_range.fork
    covers_change = partial(_covers_change, loaded)

    if commit_range.policy_from is not None:
        notes.append(f"judged under the policy of {commit_range.policy_from} alone")
        policy = _trusted_policy(session, commit_range.policy_from, commit_range.head)
        return Policies(policy, policy, covers_change)

    head_policy = session.policy(commit_range.head)
    notes += _ineffective_pattern_notes(head_policy.config.settings)
    notes += _misnamed_file_notes(commit_range.head)

    # History that has landed is judged by its latest policy, so that later waivers count.
    if fork.tip is None or (commit_range.is_audit and loaded.has_landed):
        return Policies(head_policy, head_policy, covers_change)

    # The commits that a pull merges in were judged where they landed, policy changes included.
    base_tip = fork.tip
    if commit_range.landed:
        base_tip = commit_range.landed[0]
    base_policy = session.lenient_policy(session.commit_snapshot(base_tip, fork.label), notes)

    if base_tip != fork.base and not commit_range.is_forced:
        head_policy = _policy_after_merge(loaded, head_policy, base_policy)
    base_policy = _add_signed_waivers(session, base_policy, head_policy)
    return Policies(head_policy, base_policy, covers_change)


def _trusted_policy(session: Session, revision: str, head: Snapshot) -> Policy:
    """Return the policy of `--policy-from`, with the head's waivers that its approvers signed."""
    policy = session.policy(session.commit_snapshot(session.repo.require_commit(revision)))
    if not policy.config.approvers:
        return policy
    return _add_signed_waivers(session, policy, session.lenient_policy(head))


def _policy_after_merge(loaded: LoadedRange, head_policy: Policy, base_policy: Policy) -> Policy:
    """Return the policy that will hold once a branch that is behind its base has landed.

    A policy file that the branch leaves alone will be the base branch's, newer waivers included.
    """
    head = loaded.range.head
    merge_base = loaded.session.commit_snapshot(loaded.range.fork.base)

    config = head_policy.config
    if head.file(CONFIG_FILE) == merge_base.file(CONFIG_FILE):
        config = base_policy.config

    waivers = head_policy.waivers
    if head.file(WAIVERS_FILE) == merge_base.file(WAIVERS_FILE):
        waivers = base_policy.waivers
    return Policy(config, waivers)


def _add_signed_waivers(session: Session, trusted: Policy, proposed: Policy) -> Policy:
    """Return `trusted`, with the waivers in `proposed` that one of its approvers signed.

    Such a waiver need not land before the change that it excuses.
    """
    new_waivers = []
    for waiver in proposed.waivers:
        if waiver.signature and waiver not in trusted.waivers:
            new_waivers.append(waiver)
    if not new_waivers or not trusted.config.approvers:
        return trusted

    # Imported here, so that a repository without approvers does not pay for it.
    from recursive_gate.approvals.approvers import Approvers, waiver_signature_error

    approvers = Approvers(dict(trusted.config.approvers), trusted.config.settings.require_touch)
    waivers = list(trusted.waivers)
    for waiver in new_waivers:
        if not waiver_signature_error(session, waiver, approvers):
            waivers.append(waiver)
    return trusted._replace(waivers=tuple(waivers))


def _misnamed_file_notes(head: Snapshot) -> Iterator[str]:
    """Yield a note for each policy file that ends in `.yml` instead of `.yaml`."""
    for path in POLICY_FILES:
        misnamed = path.replace(".yaml", ".yml")
        if head.file(misnamed) and not head.file(path):
            yield f"{misnamed} is not read; to have it count, rename it: git mv {misnamed} {path}"


def _ineffective_pattern_notes(settings: Settings) -> Iterator[str]:
    """Yield a note for each setting with a `!` pattern that can never match."""
    patterns_by_key = {
        "ignore-paths": settings.ignored,
        "require-run": settings.require_run,
        "locked-paths": settings.locked,
    }
    for key, patterns in patterns_by_key.items():
        ineffective = [f"`{text}`" for text in ineffective_exceptions(patterns)]
        if ineffective:
            yield (
                f"{list_first_few(ineffective, 3)} in {key} frees no file; as in .gitignore, "
                "write `folder/*` before `!folder/name`, not `folder/` or `folder/**`"
            )


def find_loosened_policy(loaded: LoadedRange, policies: Policies) -> list[Finding]:
    """Return a finding for each policy file that the range makes less strict."""
    if policies.head == policies.base:
        return []

    # Imported here, because few commits change the policy.
    from recursive_gate.policy.loosening import describe_loosening

    session = loaded.session
    head = loaded.range.head
    merge_base = loaded.range.fork.base
    old_policy = session.lenient_policy(session.commit_snapshot(merge_base))
    new_policy = session.policy(head)
    if _is_first_adoption(loaded, old_policy):
        # Nothing was checked before, so choosing what to check takes nothing away.
        old_policy = _with_workflows_of(new_policy, old_policy)
    descriptions = describe_loosening(old_policy, new_policy)

    findings = []
    for delta in head.changes_since(merge_base):
        if delta.path in descriptions:
            findings.append(workflow_changed_finding(delta, descriptions[delta.path]))
    return findings


def _is_first_adoption(loaded: LoadedRange, policy: Policy) -> bool:
    """Return whether the base has no policy, and the default layouts had no run to check.

    A run that the change itself adds counts too, since another choice of layouts would hide it.
    """
    if policy != Policy(Config(), ()):
        return False
    store = loaded.session.store(policy.config.settings)
    if store.runs(store.history.at(loaded.range.fork.base)):
        return False

    # The head is read only now, because that costs another search of history.
    return not store.runs(load_head(store, loaded.range).record)


def _with_workflows_of(adopted: Policy, policy: Policy) -> Policy:
    """Return `policy` with the layouts, `seal-at` and waivers of `adopted`, if layouts differ."""
    settings = adopted.config.settings
    if settings.layouts == policy.config.settings.layouts:
        return policy
    chosen = policy.config.settings._replace(
        layouts=settings.layouts, seal_at_merge=settings.seal_at_merge
    )
    return Policy(policy.config._replace(settings=chosen), adopted.waivers)
