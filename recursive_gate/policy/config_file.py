"""Reads `.recursive-gate.yaml`."""

from __future__ import annotations

from typing import Any

from recursive_gate.documents.strict_yaml import Mapping, Sequence
from recursive_gate.errors import Unreadable
from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.fields import (
    InvalidValue,
    choice,
    mapping,
    optional_choice,
    optional_scalar,
    read_file,
    scalar,
    sequence,
)
from recursive_gate.policy.layouts import layouts_in_use
from recursive_gate.policy.shared_fields import read_pattern, read_rules, read_severities
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.diff.runless import DIFF_NO_RUN
from recursive_gate.rules.finding import ERROR
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.patterns import Pattern
from recursive_gate.runs.settings import Settings

KEYS = (
    "base",
    "preset",
    "seal-at",
    "old-errors",
    "rules",
    "require-run",
    "ignore-paths",
    "locked-paths",
    "file-list-headings",
    "layouts",
    "use-layouts",
    "approvers",
    "require-approval",
    "require-touch",
)


def read_config(data: bytes | None) -> Config:
    """Parse the file, or raise GateError. `data` is None if it exceeds the size limit."""
    return read_file(CONFIG_FILE, data, _parse_config)


def _parse_config(node: Any) -> Config:
    fields = mapping(node, "the configuration", KEYS)
    severities = _severities(fields)
    settings = Settings(
        layouts=layouts_in_use(fields),
        ignored=_patterns(fields, "ignore-paths"),
        locked=_patterns(fields, "locked-paths"),
        seal_at_merge=optional_choice(fields, "seal-at", ("commit", "merge")) == "merge",
        require_approval=_roles_to_approve(fields),
        require_touch=optional_choice(fields, "require-touch", ("true", "false")) != "false",
        tolerated=_tolerated_rules(severities),
        require_run=_patterns(fields, "require-run"),
        refuses_runless=severities.get(DIFF_NO_RUN.id) == ERROR,
        headings=_file_list_headings(fields),
    )
    return Config(
        base=optional_scalar(fields, "base"),
        severities=tuple(sorted(severities.items())),
        settings=settings,
        approvers=_approvers(fields),
        ignores_old_errors=optional_choice(fields, "old-errors", ("fail", "ignore")) == "ignore",
    )


def _severities(fields: Mapping) -> dict[str, str]:
    """Return the severities that the preset sets, overridden by those under `rules`."""
    rules = read_rules(fields)
    severities = {}
    if optional_choice(fields, "preset", ("default", "strict")) == "strict":
        for rule in RULES.values():
            if rule.strict:
                severities[rule.id] = ERROR
    severities.update(read_severities(rules))
    return severities


def _tolerated_rules(severities: dict[str, str]) -> tuple[str, ...]:
    """Return the rules that have been turned down so that they no longer spoil a lock."""
    tolerated = []
    for rule_id, severity in sorted(severities.items()):
        if RULES[rule_id].tolerable and severity != ERROR:
            tolerated.append(rule_id)
    return tuple(tolerated)


def _patterns(fields: Mapping, key: str) -> tuple[Pattern, ...]:
    patterns = []
    for item in sequence(fields.get(key), f"`{key}`"):
        pattern = read_pattern(item, scalar(item, f"a pattern in `{key}`"))
        if pattern is not None:
            patterns.append(pattern)
    return tuple(patterns)


def _file_list_headings(fields: Mapping) -> tuple[str, ...]:
    items = sequence(fields.get("file-list-headings"), "`file-list-headings`")
    return tuple(scalar(item, "a heading") for item in items)


def _roles_to_approve(fields: Mapping) -> tuple[str, ...]:
    roles = set()
    for item in sequence(fields.get("require-approval"), "`require-approval`"):
        roles.add(choice(item, "a role in `require-approval`", ROLES))
    return tuple(sorted(roles))


def _approvers(fields: Mapping) -> tuple[tuple[str, str], ...]:
    """Return the fingerprint of each key with its owner's name. An owner may have several keys."""
    owners: dict[str, str] = {}
    for name, node in mapping(fields.get("approvers"), "`approvers`").items():
        keys = node if isinstance(node, Sequence) else [node]
        for key in keys:
            fingerprint = _fingerprint(key, f"the key of {name}")
            owner = owners.setdefault(fingerprint, scalar(name, "an approver's name"))
            if owner != name.strip():
                cause = f"{owner} and {name} have the same key"
                raise InvalidValue(key, cause, "give each approver a key of their own")
    return tuple(sorted(owners.items()))


def _fingerprint(node: Any, what: str) -> str:
    # Imported here, so that the commit hook loads it only if there are approvers.
    from recursive_gate.policy.keys import public_key

    line = scalar(node, what)
    try:
        return public_key(line).fingerprint
    except Unreadable as error:
        cause = f"{what} is not an SSH public key: {error.cause}"
        remedy = "paste the one line of the .pub file, such as `ssh-ed25519 AAAA...`"
        raise InvalidValue(node, cause, remedy) from None
