"""Runs every rule: those about one run as it stands, and those about a change."""

from __future__ import annotations

from recursive_gate.rules import addenda, hashes, order, record
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.run import Run

# Reported only while their change is being judged, so a later check cannot tell whether their waivers are idle.
CHANGE_RULES = frozenset(
    {rule.id for rule in RULES.values() if rule.group == "diff"}
    | {"code-before-plan", "run-incomplete", "subagent-claim", "ledger-stale", "memory-stale", "evidence-edited"}
)


def judge_run(run: Run, texts: Texts) -> list[Finding]:
    """Depends on nothing outside the run's folder, so that the result can be cached with it."""
    return [*hashes.in_run(run), *addenda.in_run(run), *order.in_run(run), *record.in_run(run, texts)]


def judge_change(change: Change) -> list[Finding]:
    from recursive_gate.rules import closeout, diff

    groups = (hashes, addenda, order, diff, closeout)
    return [found for group in groups for found in group.in_change(change)]
