"""Judges a change under its own policy and its base branch's."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.changes.ranges import Comparison
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.judging import Judged, judge
from recursive_gate.policy import verdict
from recursive_gate.policy.config import Policy
from recursive_gate.rules.finding import Finding
from recursive_gate.store.session import Session


class Policies(NamedTuple):
    own: Policy
    base: Policy


def choose_policies(session: Session, comparison: Comparison, trusted: str | None, notes: list[str]) -> Policies:
    if trusted is not None:
        notes.append(f"judged under the policy of {trusted} alone")
        policy = session.policy(session.commit(session.repo.require(trusted)))
        return Policies(policy, policy)
    own = session.policy(comparison.snapshot)
    fork = comparison.fork
    if fork.tip is None:
        return Policies(own, own)
    # What a pull brings in has been judged where it landed, policy and all.
    tip = comparison.landed[0] if comparison.landed else fork.tip
    base = session.lenient_policy(session.commit(tip, fork.label), notes)
    if tip != fork.base and comparison.authority is None:
        # A file that the change leaves alone will be the base branch's once it lands, newer waivers included.
        forked = session.commit(fork.base)
        config, waivers = (comparison.snapshot.file(file) == forked.file(file) for file in (CONFIG_FILE, WAIVERS_FILE))
        own = Policy(base.config if config else own.config, base.waivers if waivers else own.waivers)
    return Policies(own, base)


def judge_under(
    session: Session, comparison: Comparison, policies: Policies, rules: frozenset[str], strict: bool
) -> tuple[list[Finding], Judged]:
    """The findings that stand, and what the rules said under the change's own settings."""
    own, base = policies
    judged = judge(session.store(own.config.settings), comparison)
    if own == base:
        return verdict.apply(own, judged.findings, rules), judged

    from recursive_gate.policy.loosening import loosened
    from recursive_gate.rules.diff.lists import workflow_changed

    how = loosened(session.lenient_policy(session.commit(comparison.fork.base)), session.policy(comparison.snapshot))
    loosening = [workflow_changed(judged.change, file, how[file]) for file in how if file in judged.change.deltas]
    same_settings = base.config.settings == own.config.settings
    under_base = judged if same_settings else judge(session.store(base.config.settings), comparison)
    mine = verdict.apply(own, loosening + judged.findings, rules)
    return verdict.weigh(mine, verdict.apply(base, loosening + under_base.findings, rules), strict), judged
