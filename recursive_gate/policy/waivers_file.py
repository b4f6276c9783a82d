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

# Earlier releases read only the first version, so a file takes the second only for a signature.
VERSION, WITH_SIGNATURES = "1", "2"
PREAMBLE = (
    "# Findings that recursive-gate lets pass. Each waiver covers one exact text, and no later edit.\n"
    "# Add to it with `recursive-gate waive` or `recursive-gate baseline`; delete an entry to withdraw it.\n"
)
_KEYS = ("rule", "path", "fingerprint", "reason", "expires", "signature")
_NEEDS_NO_QUOTES = re.compile(r"\.?[A-Za-z][\w.-]*(?:/[\w.-]+)+", re.ASCII)


def read_waivers(data: bytes | None) -> tuple[Waiver, ...]:
    return read_file(WAIVERS_FILE, data, _waivers)


def write_waivers(waivers: Iterable[Waiver]) -> str:
    """Sorted, with one field a line, so that a review shows exactly what was added."""
    ordered = sorted(waivers)
    version = WITH_SIGNATURES if any(waiver.signature for waiver in ordered) else VERSION
    entries = "".join(map(_entry, ordered))
    return f"{PREAMBLE}version: {version}\nwaivers:{'' if entries else ' []'}\n{entries}"


def _entry(waiver: Waiver) -> str:
    path = waiver.path if _NEEDS_NO_QUOTES.fullmatch(waiver.path) else _quoted(waiver.path)
    lines = [
        f"  - rule: {waiver.rule}",
        f"    path: {path}",
        f"    fingerprint: {_quoted(waiver.fingerprint)}",
        f"    reason: {_quoted(waiver.reason)}",
    ]
    if waiver.expires:
        lines.append(f"    expires: {waiver.expires}")
    if waiver.signature:
        lines.append(f"    signature: {_quoted(waiver.signature)}")
    return "".join(f"{line}\n" for line in lines)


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
    if top and scalar(required(top, "version", "the waivers file"), "`version`") not in (VERSION, WITH_SIGNATURES):
        cause = f"this release reads format versions {VERSION} and {WITH_SIGNATURES}, not {top['version']}"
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
    signature = scalar(fields["signature"], "`signature`") if "signature" in fields else ""
    return Waiver(path, choice(rule, "`rule`", RULES), fingerprint, reason, expires, signature)
