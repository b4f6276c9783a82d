"""What an approver signs, and the file that holds it with its signature."""

from __future__ import annotations

import json
import re
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import File

VERSION = 1
_BEGIN, _END = "-----BEGIN SSH SIGNATURE-----", "-----END SSH SIGNATURE-----"
# The largest RSA key that OpenSSH takes makes a signature of under 6,000 characters.
_BASE64 = re.compile(r"[A-Za-z0-9+/=]{1,8000}")


class Purpose(StrEnum):
    """The namespace of a signature. It keeps one that was made for anything else from counting."""

    APPROVAL = "recursive-gate-approval"
    WAIVER = "recursive-gate-waiver"


class Signed(NamedTuple):
    purpose: Purpose
    message: str
    signature: str  # In base64, on one line.

    @property
    def is_well_formed(self) -> bool:
        return bool(_BASE64.fullmatch(self.signature))

    @property
    def armored(self) -> str:
        lines = [self.signature[start : start + 70] for start in range(0, len(self.signature), 70)]
        return "\n".join([_BEGIN, *lines, _END, ""])


class Covered(NamedTuple):
    """One changed file, as the approver saw it."""

    old: File | None
    new: File | None
    lines: str  # The digest of the lines that it adds and removes.
    renamed_from: str = ""


class Statement(NamedTuple):
    run: str  # The run's folder at the time.
    document: str  # Its name at the time, for a reader.
    role: str
    digest: str
    code: dict[str, Covered]
    base: str = ""  # The commit that the code was compared with. It tells two approvals of the same code apart.

    def text(self) -> str:
        code = {path: _write_covered(covered) for path, covered in sorted(self.code.items())}
        return json.dumps({"version": VERSION, **self._asdict(), "code": code}, indent=2) + "\n"


def read_statement(text: str) -> Statement:
    """Raises Unreadable."""
    try:
        fields = json.loads(text)
        if fields["version"] != VERSION:
            raise Unreadable("it was made by a later release; upgrade recursive-gate")
        code = {path: _read_covered(entry) for path, entry in fields["code"].items()}
        run, document, role, digest = (str(fields[key]) for key in ("run", "document", "role", "digest"))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("what it signs is not an approval") from None
    return Statement(run, document, role, digest, code)


def write_approval(signed: Signed) -> bytes:
    return (signed.message + signed.armored).encode()


def read_approval(data: bytes) -> Signed:
    """Raises Unreadable."""
    message, signature = split_armored(to_text(data))
    return Signed(Purpose.APPROVAL, message, signature)


def split_armored(text: str) -> tuple[str, str]:
    """What stands before a signature, and the signature. Raises Unreadable."""
    before, begin, rest = text.partition(_BEGIN)
    if not begin:
        raise Unreadable("it holds no SSH signature")
    signature, end, after = rest.partition(_END)
    if not end:
        raise Unreadable("it is cut short")
    if after.strip():
        raise Unreadable("other text follows the signature")
    return before, "".join(signature.split())


def _write_covered(covered: Covered) -> dict[str, str]:
    entry = {
        "old": " ".join(covered.old or ()),
        "new": " ".join(covered.new or ()),
        "lines": covered.lines,
        "renamed_from": covered.renamed_from,
    }
    return {key: value for key, value in entry.items() if value}


def _read_covered(entry: dict[str, str]) -> Covered:
    old = File(*entry["old"].split()) if "old" in entry else None
    new = File(*entry["new"].split()) if "new" in entry else None
    return Covered(old, new, entry["lines"], str(entry.get("renamed_from", "")))
