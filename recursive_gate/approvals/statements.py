"""Defines what an approver signs, and the format of a signature file.

A signature file holds a statement as JSON, followed by an armored SSH signature of that text.
"""

from __future__ import annotations

import json
import re
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import File

VERSION = 1

_ARMOR_BEGIN = "-----BEGIN SSH SIGNATURE-----"
_ARMOR_END = "-----END SSH SIGNATURE-----"
_ARMOR_WIDTH = 70

# A signature in base64, such as "U1NIU0lHAAAAAQ==". The largest RSA key that OpenSSH accepts makes
# one of under 6,000 characters.
_BASE64_SIGNATURE = re.compile(r"[A-Za-z0-9+/=]{1,8000}")


class Purpose(StrEnum):
    """The namespace of a signature. It keeps one that was made for anything else from counting."""

    APPROVAL = "recursive-gate-approval"
    WAIVER = "recursive-gate-waiver"


class SignedMessage(NamedTuple):
    """A message and its signature, which may not have been verified."""

    purpose: Purpose
    message: str
    signature: str  # In base64, on one line.

    @property
    def is_well_formed(self) -> bool:
        """Whether the signature is base64 of a plausible length."""
        return bool(_BASE64_SIGNATURE.fullmatch(self.signature))

    @property
    def armored(self) -> str:
        """The signature as ssh-keygen writes it."""
        lines = [_ARMOR_BEGIN]
        for start in range(0, len(self.signature), _ARMOR_WIDTH):
            lines.append(self.signature[start : start + _ARMOR_WIDTH])
        lines.append(_ARMOR_END)
        return "\n".join(lines) + "\n"


class ApprovedFile(NamedTuple):
    """One changed file, as the approver saw it."""

    old: File | None
    new: File | None
    lines: str  # The digest of the lines that the change adds and removes.
    renamed_from: str = ""


class ApprovalStatement(NamedTuple):
    """What an approver signs: one document, and for tests, QA or a follow-up also the code."""

    run: str  # The run's folder at the time.
    document: str  # The document's name at the time. It is only there for a human reader.
    role: str
    digest: str
    code: dict[str, ApprovedFile]
    # The commit that the code was compared with. It tells two approvals of the same code apart.
    base: str = ""
    # Without lock headers, `digest` leaves some characters out. These cover the rest: a hash of the
    # exact text, and one that survives a formatter. Older statements have neither.
    text_hash: str = ""
    meaning_hash: str = ""

    def text(self) -> str:
        """Return the JSON text that is signed."""
        fields = {"version": VERSION, **self._asdict()}
        fields["code"] = {path: _file_to_json(file) for path, file in sorted(self.code.items())}
        if not self.meaning_hash:
            del fields["text_hash"], fields["meaning_hash"]
        return json.dumps(fields, indent=2) + "\n"


def read_statement(text: str) -> ApprovalStatement:
    """Parse a statement. Raise Unreadable if the text is not one."""
    try:
        fields = json.loads(text)
        if fields["version"] != VERSION:
            raise Unreadable("it was made by a later release; upgrade recursive-gate")
        return ApprovalStatement(
            run=str(fields["run"]),
            document=str(fields["document"]),
            role=str(fields["role"]),
            digest=str(fields["digest"]),
            code={path: _file_from_json(entry) for path, entry in fields["code"].items()},
            base=str(fields.get("base", "")),
            text_hash=str(fields.get("text_hash", "")),
            meaning_hash=str(fields.get("meaning_hash", "")),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("what it signs is not an approval") from None


def _file_to_json(file: ApprovedFile) -> dict[str, str]:
    entry = {}
    if file.old:
        entry["old"] = f"{file.old.mode} {file.old.blob}"
    if file.new:
        entry["new"] = f"{file.new.mode} {file.new.blob}"
    if file.lines:
        entry["lines"] = file.lines
    if file.renamed_from:
        entry["renamed_from"] = file.renamed_from
    return entry


def _file_from_json(entry: dict[str, str]) -> ApprovedFile:
    return ApprovedFile(
        old=_side_from_json(entry, "old"),
        new=_side_from_json(entry, "new"),
        lines=entry["lines"],
        renamed_from=str(entry.get("renamed_from", "")),
    )


def _side_from_json(entry: dict[str, str], side: str) -> File | None:
    if side not in entry:
        return None
    mode, blob = entry[side].split()
    return File(mode, blob)


def write_approval(signed: SignedMessage) -> bytes:
    """Return the contents of a signature file."""
    return (signed.message + signed.armored).encode()


def read_approval(data: bytes) -> SignedMessage:
    """Parse the contents of a signature file. Raise Unreadable if they are malformed."""
    message, signature = split_armored(to_text(data))
    return SignedMessage(Purpose.APPROVAL, message, signature)


def split_armored(text: str) -> tuple[str, str]:
    """Return the text before an armored signature, and the signature on one line.

    Raise Unreadable unless `text` ends with a complete signature.
    """
    if _ARMOR_BEGIN not in text:
        raise Unreadable("it holds no SSH signature")
    message, _, rest = text.partition(_ARMOR_BEGIN)

    if _ARMOR_END not in rest:
        raise Unreadable("it is cut short")
    signature, _, trailing_text = rest.partition(_ARMOR_END)

    if trailing_text.strip():
        raise Unreadable("other text follows the signature")
    return message, "".join(signature.split())
