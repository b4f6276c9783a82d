"""Collect every rule, run the rules, and look them up by name.

There is no list to maintain: a group is a subpackage, and a rule is any `Rule` that one of the
group's modules declares.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from importlib import import_module

from recursive_gate.errors import GateError, closest_match
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.applying import adjust_for_layout, applies
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run

GROUPS = ("hashes", "order", "addenda", "diff", "record")


def _declared_rules(group: str) -> Iterator[Rule]:
    folder = os.path.join(os.path.dirname(__file__), group)
    for filename in os.listdir(folder):
        if not filename.endswith(".py") or filename == "__init__.py":
            continue
        module = import_module(f"{__package__}.{group}.{filename.removesuffix('.py')}")
        for value in vars(module).values():
            if isinstance(value, Rule) and value.group == group:
                yield value


def _most_severe_first(rule: Rule) -> tuple[int, int, str]:
    return -rule.default.value, -rule.priority, rule.id


def _load_rules() -> dict[str, Rule]:
    rules = {}
    for group in GROUPS:
        for rule in sorted(_declared_rules(group), key=_most_severe_first):
            rules[rule.id] = rule
    return rules


# Every rule by its id. Users see this order, in reports and in the manual.
RULES = _load_rules()


def findings_in_run(run: Run, texts: Texts) -> list[Finding]:
    """Return the findings of every rule that looks at one run's folder."""
    findings = []
    for rule in RULES.values():
        if rule.check_run is None or not applies(rule, run):
            continue
        for finding in rule.check_run(run, texts):
            if run.is_unchanged_since_archiving(finding.path):
                continue
            adjusted = adjust_for_layout(run, rule, finding)
            if adjusted:
                findings.append(adjusted)
    return findings


def findings_in_change(change: Change) -> list[Finding]:
    """Return the findings of every rule that looks at a change."""
    findings = _check_change(change)

    # This plain commit may be a squashed pull request, so check it as a merge too. A fault that the
    # rest of the range resolves was work in progress. A fault that stays open has landed.
    if change.must_be_complete and change.added_documents and not change.merge:
        for finding in _check_change(change._replace(merge=True)):
            if not finding.resolved_in:
                findings.append(finding)
    return findings


def _check_change(change: Change) -> list[Finding]:
    doubtful_paths = {file.path for file in change.files if file.in_doubt and file.claims}
    findings = []
    for rule in RULES.values():
        if rule.check_change is None:
            continue
        for finding in rule.check_change(change):
            adjusted = _adjust_for_change(change, rule, finding, doubtful_paths)
            if adjusted:
                findings.append(adjusted)
    return findings


def _adjust_for_change(
    change: Change, rule: Rule, finding: Finding, doubtful_paths: set[str]
) -> Finding | None:
    """Return the finding as it counts in this change, or None if its run's layout turns it off.

    `doubtful_paths` are the listed files that may be other work than the run's.
    """
    if rule.strict and doubtful_paths.issuperset(finding.files or [finding.path]):
        finding = finding._replace(may_be_separate=True)
    if change.merge and rule.default is Level.AT_MERGE:
        finding = finding._replace(severity=ERROR)

    if not finding.folder:
        return finding
    run = change.head.run(finding.folder) or change.base.run(finding.folder)
    if run is None:
        return finding
    return adjust_for_layout(run, rule, finding)


def require_rule(name: str) -> Rule:
    """Return the rule with this id, or raise an error that suggests the nearest one."""
    if name not in RULES:
        raise GateError(
            f"there is no rule `{name}`", f"did you mean `{closest_match(name, RULES)}`?"
        )
    return RULES[name]


def selected_rule_ids(select: Iterable[str], ignore: Iterable[str]) -> frozenset[str]:
    """Return the ids of the rules to report, given the values of `--select` and `--ignore`.

    Each value is a rule, a group, or several of them separated by commas: "hashes,qa-failed".
    An empty `select` means every rule.
    """
    selected = _expand_names(select) or set(RULES)
    return frozenset(selected - _expand_names(ignore))


def _expand_names(values: Iterable[str]) -> set[str]:
    # A caller of the Python API may pass one string in place of a list.
    if isinstance(values, str):
        values = [values]

    rule_ids: set[str] = set()
    for name in ",".join(values).replace(",", " ").split():
        matching = {rule.id for rule in RULES.values() if name in (rule.id, rule.group)}
        if not matching:
            suggestion = closest_match(name, [*RULES, *GROUPS])
            raise GateError(f"there is no rule or group `{name}`", f"did you mean `{suggestion}`?")
        rule_ids |= matching
    return rule_ids
