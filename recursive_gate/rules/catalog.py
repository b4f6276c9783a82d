"""Every rule, declared once. `manual.md` has a page for each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.errors import GateError, nearest

ERROR, WARNING, OFF = "error", "warning", "off"
AT_MERGE = "warning, and an error at a merge"


class Rule(NamedTuple):
    id: str
    group: str
    default: str
    summary: str


_GROUPS = {
    "hashes": (
        ("lock-mismatch", ERROR, "The text does not match its LockHash"),
        ("lock-malformed", ERROR, "A document says LOCKED, but has no real hash or time"),
        ("lock-unearned", ERROR, "A document was locked with a failing gate or an open TODO"),
        ("doc-unreadable", ERROR, "A document is not a text file that the gate can read"),
        ("status-unknown", WARNING, "The status is neither DRAFT nor LOCKED"),
    ),
    "order": (
        ("phase-skipped", ERROR, "A required earlier phase is missing"),
        ("phase-early", ERROR, "A phase began while an earlier one is a draft"),
        ("phase-backfilled", ERROR, "A required phase was sealed after a phase that follows it"),
        ("phase-unknown", WARNING, "A file is named like a phase, but is none"),
        ("code-before-plan", WARNING, "Code changes before the plan is locked"),
    ),
    "addenda": (
        ("locked-edited", ERROR, "A sealed document was rewritten or unlocked"),
        ("locked-deleted", ERROR, "A sealed document is gone"),
        ("locked-moved", WARNING, "A sealed document moved to another run folder"),
        ("addendum-unlocked", AT_MERGE, "An addendum to a locked phase is still a draft"),
        ("addendum-misnamed", WARNING, "An addendum's name fits no phase of its run"),
    ),
    "diff": (
        ("diff-unlisted", ERROR, "A changed file is in no file list"),
        ("diff-no-summary", ERROR, "Code is about to land with no locked summary"),
        ("diff-invented", AT_MERGE, "A list names a file that does not exist"),
        ("diff-unchanged", WARNING, "A list names a file that did not change"),
        ("diff-broad", WARNING, "Files are listed only by a folder or pattern"),
        ("diff-no-run", WARNING, "Code changes with no run in play"),
        ("diff-after-lock", WARNING, "A listed file changed after its list was sealed"),
        ("workflow-changed", WARNING, "The workflow's own files change"),
    ),
    "record": (
        ("receipt-invalid", ERROR, "A receipt fails its own hash or its document's"),
        ("receipt-stale", ERROR, "A prerequisite is no longer the text that a receipt recorded"),
        ("qa-failed", ERROR, "QA was locked over a failed scenario"),
        ("qa-unsigned", ERROR, "Human or hybrid QA was locked with no sign-off"),
        ("run-incomplete", WARNING, "A run lands code before its last required phase is locked"),
        ("subagent-claim", WARNING, "A subagent claims a file that did not change"),
        ("requirement-untraced", WARNING, "A requirement is never mentioned, or is left blocked"),
        ("section-missing", WARNING, "A required gate line, header field or section is absent"),
        ("addendum-unread", WARNING, "A phase's Inputs omit an addendum to one of its inputs"),
        ("ledger-stale", WARNING, "A closing phase is done, but its ledger was not updated"),
        ("memory-stale", WARNING, "A memory note covers changed code, and was not reviewed"),
        ("evidence-edited", WARNING, "Evidence of a complete run is altered or removed"),
    ),
}

GROUPS = tuple(_GROUPS)
RULES = {
    rule: Rule(rule, group, default, summary) for group, rules in _GROUPS.items() for rule, default, summary in rules
}


def require_rule(name: str) -> Rule:
    if name not in RULES:
        raise GateError(f"there is no rule `{name}`", f"did you mean `{nearest(name, RULES)}`?")
    return RULES[name]


def selection(select: Iterable[str], ignore: Iterable[str]) -> frozenset[str]:
    """The rules to report. Each name is a rule, a group, or several of them with commas between."""
    return frozenset((_expand(select) or set(RULES)) - _expand(ignore))


def _expand(names: Iterable[str]) -> set[str]:
    rules: set[str] = set()
    for name in ",".join([names] if isinstance(names, str) else names).replace(",", " ").split():
        named = {rule.id for rule in RULES.values() if name in (rule.id, rule.group)}
        if not named:
            raise GateError(
                f"there is no rule or group `{name}`", f"did you mean `{nearest(name, [*RULES, *GROUPS])}`?"
            )
        rules |= named
    return rules
