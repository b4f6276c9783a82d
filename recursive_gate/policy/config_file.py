"""Reads `.recursive-gate.yaml`."""

from __future__ import annotations

from typing import Any

from recursive_gate.documents.strict_yaml import Sequence
from recursive_gate.errors import Unreadable
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.fields import Wrong, choice, mapping, read_file, scalar, sequence
from recursive_gate.policy.layouts import layouts_in_use
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.diff.runless import DIFF_NO_RUN
from recursive_gate.rules.finding import ERROR, OFF, WARNING
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.patterns import Pattern, translate
from recursive_gate.runs.settings import Settings

KEYS = (
    "base", "preset", "seal-at", "rules", "require-run", "ignore-paths", "locked-paths", "file-list-headings",
    "layouts", "use-layouts", "approvers", "require-approval",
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
        require_approval=_roles(top),
        tolerated=tuple(rule for rule in sorted(severities) if RULES[rule].tolerable and severities[rule] != ERROR),
        require_run=_patterns(top, "require-run"),
        refuses_runless=severities.get(DIFF_NO_RUN.id) == ERROR,
        headings=_headings(top),
    )
    return Config(
        base=scalar(top["base"], "`base`") if "base" in top else "",
        severities=tuple(sorted(severities.items())),
        settings=settings,
        approvers=_approvers(top),
    )


def _preset(top: dict[Any, Any]) -> dict[str, str]:
    if "preset" not in top or choice(top["preset"], "`preset`", ("default", "strict")) == "default":
        return {}
    return {rule.id: ERROR for rule in RULES.values() if rule.strict}


def _headings(top: dict[Any, Any]) -> tuple[str, ...]:
    items = sequence(top.get("file-list-headings"), "`file-list-headings`")
    return tuple(scalar(item, "a heading") for item in items)


def _roles(top: dict[Any, Any]) -> tuple[str, ...]:
    items = sequence(top.get("require-approval"), "`require-approval`")
    return tuple(sorted({choice(item, "a role in `require-approval`", ROLES) for item in items}))


def _approvers(top: dict[Any, Any]) -> tuple[tuple[str, str], ...]:
    names: dict[str, str] = {}
    for name, keys in mapping(top.get("approvers"), "`approvers`").items():
        for key in keys if isinstance(keys, Sequence) else [keys]:
            fingerprint = _fingerprint(key, f"the key of {name}")
            owner = names.setdefault(fingerprint, scalar(name, "an approver's name"))
            if owner != name.strip():
                raise Wrong(key, f"{owner} and {name} have the same key", "give each approver a key of their own")
    return tuple(sorted(names.items()))


def _fingerprint(node: Any, what: str) -> str:
    from recursive_gate.policy.keys import public_key

    line = scalar(node, what)
    try:
        return public_key(line).fingerprint
    except Unreadable as error:
        remedy = "paste the one line of the .pub file, such as `ssh-ed25519 AAAA...`"
        raise Wrong(node, f"{what} is not an SSH public key: {error.cause}", remedy) from None


def _patterns(top: dict[Any, Any], key: str) -> tuple[Pattern, ...]:
    found = []
    for item in sequence(top.get(key), f"`{key}`"):
        try:
            found.append(translate(scalar(item, f"a pattern in `{key}`").removeprefix("./")))
        except ValueError as error:
            raise Wrong(item, f"`{item}` is not a pattern: {error}", "use .gitignore syntax") from None
    return tuple(filter(None, found))
