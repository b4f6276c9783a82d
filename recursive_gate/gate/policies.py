"""A change is judged under its own policy and under its base branch's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Policy
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.rules.diff.workflow_files import workflow_changed
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.runs.patterns import idle_exceptions
from recursive_gate.runs.settings import Settings
from recursive_gate.store.session import Session
from recursive_gate.wording import some

POLICY_FILES = (CONFIG_FILE, WAIVERS_FILE)


class Policies(NamedTuple):
    own: Policy
    base: Policy

    def apply(self, under: Callable[[Settings], list[Finding]], rules: frozenset[str], strict: bool) -> list[Finding]:
        """The findings that stand. `under` gives what the rules find with some settings."""
        own = _applied(self.own, under, rules)
        if self.own == self.base:
            return own
        return verdict.weigh(own, _applied(self.base, under, rules), strict)


def _applied(policy: Policy, under: Callable[[Settings], list[Finding]], rules: frozenset[str]) -> list[Finding]:
    findings = verdict.apply(policy, under(policy.config.settings), rules)
    if policy.config.settings.refuses_runless:
        return findings
    return [_in_doubt(found) for found in findings]


def _in_doubt(found: Finding) -> Finding:
    """What would have passed as separate work is no error."""
    if not found.may_be_separate or found.severity != ERROR:
        return found
    return found._replace(severity=WARNING, note="the commit may be separate work; only `require-run` rules that out")


def choose_policies(loaded: LoadedRange, notes: list[str]) -> Policies:
    session, commit_range, fork = loaded.session, loaded.range, loaded.range.fork
    if commit_range.policy_from is not None:
        notes.append(f"judged under the policy of {commit_range.policy_from} alone")
        policy = session.policy(session.commit(session.repo.require(commit_range.policy_from)))
        if policy.config.approvers:
            policy = _with_signed_waivers(session, policy, session.lenient_policy(commit_range.head))
        return Policies(policy, policy)
    own = session.policy(commit_range.head)
    notes += _idle_patterns(own.config.settings)
    notes += _misnamed_files(commit_range.head)
    # History that has landed is judged by the policy that it arrived at, later waivers included.
    if fork.tip is None or (commit_range.is_audit and loaded.has_landed):
        return Policies(own, own)
    # What a pull brings in has been judged where it landed, policy and all.
    tip = commit_range.landed[0] if commit_range.landed else fork.tip
    base = session.lenient_policy(session.commit(tip, fork.label), notes)
    if tip != fork.base and not commit_range.is_forced:
        # A file that the change leaves alone will be the base branch's once it lands, newer waivers included.
        forked = session.commit(fork.base)
        config, waivers = (commit_range.head.file(file) == forked.file(file) for file in POLICY_FILES)
        own = Policy(base.config if config else own.config, base.waivers if waivers else own.waivers)
    return Policies(own, _with_signed_waivers(session, base, own))


def _with_signed_waivers(session: Session, trusted: Policy, own: Policy) -> Policy:
    """A waiver that an approver has signed need not land first."""
    brought = [waiver for waiver in own.waivers if waiver.signature and waiver not in trusted.waivers]
    if not brought or not trusted.config.approvers:
        return trusted
    from recursive_gate.approvals.trust import fault_of

    approvers = dict(trusted.config.approvers)
    signed = [waiver for waiver in brought if not fault_of(session, waiver, approvers)]
    return trusted._replace(waivers=(*trusted.waivers, *signed))


def _misnamed_files(head: Snapshot) -> Iterator[str]:
    for file in POLICY_FILES:
        near = file.replace(".yaml", ".yml")
        if head.file(near) and not head.file(file):
            yield f"{near} is not read; to have it count, rename it: git mv {near} {file}"


def _idle_patterns(settings: Settings) -> Iterator[str]:
    lists = {"ignore-paths": settings.ignored, "require-run": settings.require_run, "locked-paths": settings.locked}
    for key, patterns in lists.items():
        if idle := [f"`{text}`" for text in idle_exceptions(patterns)]:
            why = "as in .gitignore, write `folder/*` before `!folder/name`, not `folder/` or `folder/**`"
            yield f"{some(idle, 3)} in {key} frees no file; {why}"


def loosenings(loaded: LoadedRange, policies: Policies) -> list[Finding]:
    """A finding for each of the gate's files that the range makes ask for less."""
    if policies.own == policies.base:
        return []
    from recursive_gate.policy.loosening import loosened

    session, commit_range = loaded.session, loaded.range
    how = loosened(session.lenient_policy(session.commit(commit_range.fork.base)), session.policy(commit_range.head))
    deltas = commit_range.head.changes_since(commit_range.fork.base)
    return [workflow_changed(delta, how[delta.path]) for delta in deltas if delta.path in how]
