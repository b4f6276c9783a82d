"""Reads and writes `.recursive-gate-waivers.yaml`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from recursive_gate.documents.strict_yaml import Mapping
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.policy.config import WaivedChange, Waiver
from recursive_gate.policy.fields import (
    InvalidValue,
    choice,
    mapping,
    optional_scalar,
    read_file,
    required,
    scalar,
    sequence,
)
from recursive_gate.rules.catalog import RULES

PREAMBLE = (
    "# Findings that recursive-gate lets pass. "
    "Each waiver covers one exact text, and no later edit.\n"
    "# Add to it with `recursive-gate waive` or `recursive-gate baseline`; "
    "delete an entry to withdraw it.\n"
)

# The lowest version that can hold the waivers is written, so that earlier releases can read it.
_PLAIN_VERSION = "1"
_SIGNED_VERSION = "2"
_CHANGES_VERSION = "3"

_WAIVER_KEYS = ("rule", "path", "fingerprint", "reason", "expires", "base", "changes", "signature")

# A path that YAML cannot mistake for anything else, such as `.recursive/run/01-login/plan.md`.
_PATH_SAFE_WITHOUT_QUOTES = re.compile(r"\.?[A-Za-z][\w.-]*(?:/[\w.-]+)+", re.ASCII)


def read_waivers(data: bytes | None) -> tuple[Waiver, ...]:
    """Parse the file, or raise GateError. `data` is None if it exceeds the size limit."""
    return read_file(WAIVERS_FILE, data, _parse_file)


def _parse_file(node: Any) -> tuple[Waiver, ...]:
    what = "the waivers file"
    fields = mapping(node, what)
    # The version is checked before the keys, because a later version may have other keys.
    if fields:
        _check_version(required(fields, "version", what))
    mapping(node, what, ("version", "waivers"))

    items = sequence(fields.get("waivers"), "`waivers`")
    return tuple(_parse_waiver(item) for item in items)


def _check_version(node: Any) -> None:
    if scalar(node, "`version`") not in (_PLAIN_VERSION, _SIGNED_VERSION, _CHANGES_VERSION):
        supported = f"{_PLAIN_VERSION} to {_CHANGES_VERSION}"
        cause = f"this release reads format versions {supported}, not {node}"
        raise InvalidValue(node, cause, "upgrade recursive-gate")


def _parse_waiver(node: Any) -> Waiver:
    fields = mapping(node, "a waiver", _WAIVER_KEYS)
    path = _required_scalar(fields, "path")
    fingerprint = _required_scalar(fields, "fingerprint")
    reason = _required_scalar(fields, "reason")
    expires = _parse_expiry(fields)
    rule_node = required(fields, "rule", "a waiver")
    signature = optional_scalar(fields, "signature")
    rule = choice(rule_node, "`rule`", RULES)
    changes = tuple(_parse_change(item) for item in sequence(fields.get("changes"), "`changes`"))
    base = optional_scalar(fields, "base")
    return Waiver(path, rule, fingerprint, reason, expires, signature, changes, base)


def _parse_change(node: Any) -> WaivedChange:
    fields = mapping(node, "a waiver's change", WaivedChange._fields)
    return WaivedChange(
        path=_required_scalar(fields, "path"),
        old=_required_scalar(fields, "old"),
        new=_required_scalar(fields, "new"),
    )


def _required_scalar(fields: Mapping, key: str) -> str:
    return scalar(required(fields, key, "a waiver"), f"`{key}`")


def _parse_expiry(fields: Mapping) -> str:
    if "expires" not in fields:
        return ""
    node = fields["expires"]
    try:
        return parse_day(scalar(node, "`expires`"))
    except ValueError:
        raise InvalidValue(node, f"`{node}` is not a date", "write it as YYYY-MM-DD") from None


def parse_day(text: str) -> str:
    """Return an ISO 8601 date as YYYY-MM-DD, or raise ValueError."""
    return date.fromisoformat(text).isoformat()


def write_waivers(waivers: Iterable[Waiver]) -> str:
    """Return the text of the file.

    The waivers are sorted and each field has its own line, so a diff shows exactly what was added.
    """
    ordered = sorted(waivers)
    version = _PLAIN_VERSION
    if any(waiver.signature for waiver in ordered):
        version = _SIGNED_VERSION
    if any(waiver.changes for waiver in ordered):
        version = _CHANGES_VERSION

    lines = [f"version: {version}"]
    if ordered:
        lines.append("waivers:")
    else:
        lines.append("waivers: []")
    for waiver in ordered:
        lines.extend(_format_waiver(waiver))
    return PREAMBLE + "\n".join(lines) + "\n"


def _format_waiver(waiver: Waiver) -> list[str]:
    lines = [
        f"  - rule: {waiver.rule}",
        f"    path: {_format_path(waiver.path)}",
        f"    fingerprint: {_quote(waiver.fingerprint)}",
        f"    reason: {_quote(waiver.reason)}",
    ]
    if waiver.expires:
        lines.append(f"    expires: {waiver.expires}")
    if waiver.base:
        lines.append(f"    base: {_quote(waiver.base)}")
    if waiver.changes:
        lines.append("    changes:")
    for change in waiver.changes:
        lines.append(f"      - path: {_format_path(change.path)}")
        lines.append(f"        old: {_quote(change.old)}")
        lines.append(f"        new: {_quote(change.new)}")
    if waiver.signature:
        lines.append(f"    signature: {_quote(waiver.signature)}")
    return lines


def _format_path(path: str) -> str:
    if _PATH_SAFE_WITHOUT_QUOTES.fullmatch(path):
        return path
    return _quote(path)


def replace_invalid_utf8(path: str) -> str:
    """Return `path` with any bytes that are not UTF-8 replaced, because YAML cannot hold them.

    The waiver still matches, since its fingerprint is computed from the true name.
    """
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _quote(text: str) -> str:
    """Return `text` as a double-quoted YAML string on one line."""
    escaped = []
    for character in replace_invalid_utf8(text):
        if character in '\\"':
            escaped.append(f"\\{character}")
        elif character.isprintable():
            escaped.append(character)
        else:
            escaped.append(f"\\U{ord(character):08x}")
    return '"' + "".join(escaped) + '"'
