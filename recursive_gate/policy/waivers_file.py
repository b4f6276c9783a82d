"""Reads and writes `.recursive-gate-waivers.yaml`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from recursive_gate.files import WAIVERS_FILE
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.fields import Wrong, choice, mapping, read_file, required, scalar, sequence
from recursive_gate.rules.catalog import RULES

VERSION = "1"
PREAMBLE = (
    "# Findings that recursive-gate lets pass. Each waiver covers one exact text, and no later edit.\n"
    "# Add to it with `recursive-gate waive` or `recursive-gate baseline`; delete an entry to withdraw it.\n"
)
_KEYS = ("rule", "path", "fingerprint", "reason", "expires")
_NEEDS_NO_QUOTES = re.compile(r"\.?[A-Za-z][\w.-]*(?:/[\w.-]+)+", re.ASCII)


def read_waivers(data: bytes | None) -> tuple[Waiver, ...]:
    return read_file(WAIVERS_FILE, data, _waivers)


def write_waivers(waivers: Iterable[Waiver]) -> str:
    """Sorted, with one field a line, so that a review shows exactly what was added."""
    entries = [
        f"  - rule: {waiver.rule}\n"
        f"    path: {waiver.path if _NEEDS_NO_QUOTES.fullmatch(waiver.path) else _quoted(waiver.path)}\n"
        f"    fingerprint: {_quoted(waiver.fingerprint)}\n"
        f"    reason: {_quoted(waiver.reason)}\n" + (f"    expires: {waiver.expires}\n" if waiver.expires else "")
        for waiver in sorted(waivers)
    ]
    return f"{PREAMBLE}version: {VERSION}\nwaivers:{'' if entries else ' []'}\n{''.join(entries)}"


def parse_day(text: str) -> str:
    """Raises ValueError."""
    return date.fromisoformat(text).isoformat()


def storable(path: str) -> str:
    """YAML cannot hold a name that is not UTF-8. The fingerprint is of the true name."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _quoted(text: str) -> str:
    escaped = storable(text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in escaped) + '"'


def _waivers(node: Any) -> tuple[Waiver, ...]:
    top = mapping(node, "the waivers file")
    if top and scalar(required(top, "version", "the waivers file"), "`version`") != VERSION:
        cause = f"this release reads format version {VERSION}, not {top['version']}"
        raise Wrong(top["version"], cause, "upgrade recursive-gate")
    mapping(node, "the waivers file", ("version", "waivers"))
    return tuple(map(_waiver, sequence(top.get("waivers"), "`waivers`")))


def _waiver(node: Any) -> Waiver:
    fields = mapping(node, "a waiver", _KEYS)
    path, fingerprint, reason = (scalar(required(fields, key, "a waiver"), f"`{key}`") for key in _KEYS[1:4])
    expires = ""
    if "expires" in fields:
        try:
            expires = parse_day(scalar(fields["expires"], "`expires`"))
        except ValueError:
            raise Wrong(fields["expires"], f"`{fields['expires']}` is not a date", "write it as YYYY-MM-DD") from None
    rule = required(fields, "rule", "a waiver")
    return Waiver(path, choice(rule, "`rule`", RULES), fingerprint, reason, expires)
