"""Reads the values that appear both at the top of the configuration and inside a layout."""

from __future__ import annotations

from typing import Any

from recursive_gate.documents.strict_yaml import Mapping
from recursive_gate.policy.fields import InvalidValue, choice, mapping
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, OFF, WARNING
from recursive_gate.runs.patterns import Pattern, parse_pattern


def read_pattern(node: Any, text: str) -> Pattern | None:
    """Return the path pattern in `text`, or None for a comment. An error points at `node`."""
    try:
        return parse_pattern(text.removeprefix("./"))
    except ValueError as error:
        cause = f"`{node}` is not a pattern: {error}"
        raise InvalidValue(node, cause, "use .gitignore syntax") from None


def read_rules(fields: Mapping) -> Mapping:
    """Return the `rules` mapping, after checking that each key is a rule's id."""
    return mapping(fields.get("rules"), "`rules`", RULES, "rule")


def read_severities(rules: Mapping) -> dict[str, str]:
    """Return the severity that a `rules` mapping gives to each rule."""
    severities = {}
    for rule, node in rules.items():
        severities[str(rule)] = choice(node, f"`{rule}`", (ERROR, WARNING, OFF))
    return severities
