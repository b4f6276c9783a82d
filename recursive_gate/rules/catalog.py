"""Every rule. A group is a package, and a rule is any `Rule` that one of its modules declares."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from importlib import import_module

from recursive_gate.errors import GateError, nearest
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.applying import applies, as_for
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run

GROUPS = ("hashes", "order", "addenda", "diff", "record")


def _declared(group: str) -> Iterator[Rule]:
    for file in os.listdir(os.path.join(os.path.dirname(__file__), group)):
        if file.endswith(".py") and file != "__init__.py":
            module = import_module(f"{__package__}.{group}.{file.removesuffix('.py')}")
            yield from (value for value in vars(module).values() if isinstance(value, Rule) and value.group == group)


def _gravest_first(rule: Rule) -> tuple[int, int, str]:
    return -rule.default.value, -rule.priority, rule.id


RULES = {rule.id: rule for group in GROUPS for rule in sorted(_declared(group), key=_gravest_first)}


def findings_in_run(run: Run, texts: Texts) -> list[Finding]:
    findings = []
    for rule in RULES.values():
        for found in rule.check_run(run, texts) if rule.check_run and applies(rule, run) else ():
            if not run.is_unchanged_since_archiving(found.path):
                findings.append(as_for(run, rule, found))
    return list(filter(None, findings))


def findings_in_change(change: Change) -> list[Finding]:
    findings = _found_in(change)
    if change.must_be_complete and change.added_documents and not change.merge:
        # What the rest of the range makes good was work in progress. What it leaves open has landed.
        findings += (found for found in _found_in(change._replace(merge=True)) if not found.resolved_in)
    return findings


def _found_in(change: Change) -> list[Finding]:
    findings = []
    in_doubt = {file.path for file in change.files if file.in_doubt and file.claims}
    for rule in RULES.values():
        for found in rule.check_change(change) if rule.check_change else ():
            if in_doubt and rule.strict and in_doubt.issuperset(found.files or [found.path]):
                found = found._replace(may_be_separate=True)
            if change.merge and rule.default is Level.AT_MERGE:
                found = found._replace(severity=ERROR)
            run = (change.head.run(found.folder) or change.base.run(found.folder)) if found.folder else None
            findings.append(as_for(run, rule, found) if run else found)
    return list(filter(None, findings))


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
