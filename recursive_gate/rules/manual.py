"""The rules' manual, for `explain`, SARIF and docs/rules.md. The text is in `pages/`."""

from __future__ import annotations

from pathlib import Path

from recursive_gate.rules.catalog import GROUPS, RULES
from recursive_gate.rules.rule import Rule

_PAGES = Path(__file__).with_name("pages")


def page(rule: str) -> str:
    """Return the manual page of the rule with this id, in Markdown."""
    declared = RULES[rule]
    lead = f"{declared.summary}. Group: {declared.group}. Default: {declared.default}."
    if declared.strict:
        lead += " An error under `preset: strict`."
    body = (_PAGES / f"{rule}.md").read_text(encoding="utf-8")
    return f"### {rule}\n\n{lead}\n\n{body}"


def index() -> str:
    """Return the list of rules that `explain` prints when it is given none."""
    lines = []
    for group in GROUPS:
        lines.append(group)
        for rule in _rules_in(group):
            lines.append(f"  {rule.id:<22}{rule.summary}")
        lines.append("")
    lines.append("For one rule's page, run: recursive-gate explain RULE")
    return "\n".join(lines) + "\n"


def document() -> str:
    """Return the text of docs/rules.md."""
    parts = [
        "# Rules\n",
        "<!-- Generated from recursive_gate/rules/ by: python docs/generate.py -->\n",
        "`recursive-gate explain RULE` prints the same pages. "
        "[Configuration](configuration.md) changes a rule's severity or waives one finding.\n",
    ]
    for group in GROUPS:
        parts.append(f"## {group}\n")
        for rule in _rules_in(group):
            parts.append(page(rule.id))
    return "\n".join(parts)


def _rules_in(group: str) -> list[Rule]:
    return [rule for rule in RULES.values() if rule.group == group]
