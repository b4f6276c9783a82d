"""The rules' manual pages, for `explain`, SARIF and docs/rules.md. Their text is in `pages/`."""

from __future__ import annotations

from pathlib import Path

from recursive_gate.rules.catalog import GROUPS, RULES


def page(rule: str) -> str:
    declared = RULES[rule]
    lead = f"{declared.summary}. Group: {declared.group}. Default: {declared.default}."
    if declared.strict:
        lead += " An error under `preset: strict`."
    body = Path(__file__).with_name("pages").joinpath(f"{rule}.md").read_text(encoding="utf-8")
    return f"### {rule}\n\n{lead}\n\n{body}"


def index() -> str:
    lines = []
    for group in GROUPS:
        lines += [group, *(f"  {rule.id:<22}{rule.summary}" for rule in RULES.values() if rule.group == group), ""]
    return "\n".join([*lines, "For one rule's page, run: recursive-gate explain RULE", ""])


def document() -> str:
    """The text of docs/rules.md."""
    parts = [
        "# Rules\n",
        "<!-- Generated from recursive_gate/rules/ by: python docs/generate.py -->\n",
        "`recursive-gate explain RULE` prints the same pages. "
        "[Configuration](configuration.md) changes a rule's severity or waives one finding.\n",
    ]
    for group in GROUPS:
        parts += [f"## {group}\n", *(page(rule.id) for rule in RULES.values() if rule.group == group)]
    return "\n".join(parts)
