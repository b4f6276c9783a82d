"""The rules' manual pages, for `explain`, SARIF and docs/rules.md. Their text is in `manual.md`."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from recursive_gate.rules.catalog import GROUPS, RULES


def page(rule: str) -> str:
    declared = RULES[rule]
    lead = f"{declared.summary}. Group: {declared.group}. Default: {declared.default}."
    return f"### {rule}\n\n{lead}\n\n{_bodies()[rule]}\n"


def index() -> str:
    lines = []
    for group in GROUPS:
        lines += [group, *(f"  {rule.id:<22}{rule.summary}" for rule in RULES.values() if rule.group == group), ""]
    return "\n".join([*lines, "For one rule's page, run: recursive-gate explain RULE", ""])


def document() -> str:
    """The text of docs/rules.md."""
    parts = [
        "# Rules\n",
        "<!-- Edit recursive_gate/rules/manual.md, then: python -m recursive_gate.rules.manual > docs/rules.md -->\n",
        "`recursive-gate explain RULE` prints the same pages. "
        "[Configuration](configuration.md) changes a rule's severity or waives one finding.\n",
    ]
    for group in GROUPS:
        parts += [f"## {group}\n", *(page(rule.id) for rule in RULES.values() if rule.group == group)]
    return "\n".join(parts)


@cache
def _bodies() -> dict[str, str]:
    text = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    sections = (section.partition("\n") for section in f"\n{text}".split("\n# ")[1:])
    return {rule: body.strip() for rule, _, body in sections}


if __name__ == "__main__":
    print(document(), end="")
