"""Reads `.recursive-gate.yaml`."""

from __future__ import annotations

from typing import Any

from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.fields import Wrong, choice, mapping, read_file, scalar, sequence
from recursive_gate.policy.layouts import layouts_in_use
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, OFF, WARNING
from recursive_gate.runs.patterns import Pattern, translate
from recursive_gate.runs.settings import Settings

KEYS = (
    "base", "preset", "seal-at", "rules", "require-run", "ignore-paths", "locked-paths", "file-list-headings",
    "layouts", "use-layouts",
)  # fmt: skip


def read_config(data: bytes | None) -> Config:
    return read_file(CONFIG_FILE, data, _config)


def _config(node: Any) -> Config:
    top = mapping(node, "the configuration", KEYS)
    rules = mapping(top.get("rules"), "`rules`", RULES, "rule")
    severities = _preset(top) | {
        str(rule): choice(value, f"`{rule}`", (ERROR, WARNING, OFF)) for rule, value in rules.items()
    }
    settings = Settings(
        layouts=layouts_in_use(top),
        ignored=_patterns(top, "ignore-paths"),
        locked=_patterns(top, "locked-paths"),
        seal_at_merge="seal-at" in top and choice(top["seal-at"], "`seal-at`", ("commit", "merge")) == "merge",
        tolerated=tuple(rule for rule in sorted(severities) if RULES[rule].tolerable and severities[rule] != ERROR),
    )
    headings = tuple(
        scalar(item, "a heading") for item in sequence(top.get("file-list-headings"), "`file-list-headings`")
    )
    return Config(
        base=scalar(top["base"], "`base`") if "base" in top else "",
        severities=tuple(sorted(severities.items())),
        settings=settings._replace(require_run=_patterns(top, "require-run"), headings=headings),
    )


def _preset(top: dict[Any, Any]) -> dict[str, str]:
    if "preset" not in top or choice(top["preset"], "`preset`", ("default", "strict")) == "default":
        return {}
    return {rule.id: ERROR for rule in RULES.values() if rule.strict}


def _patterns(top: dict[Any, Any], key: str) -> tuple[Pattern, ...]:
    found = []
    for item in sequence(top.get(key), f"`{key}`"):
        try:
            found.append(translate(scalar(item, f"a pattern in `{key}`").removeprefix("./")))
        except ValueError as error:
            raise Wrong(item, f"`{item}` is not a pattern: {error}", "use .gitignore syntax") from None
    return tuple(filter(None, found))
