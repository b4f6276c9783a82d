"""Where a document stands with its approvers, and where its signature is kept."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.documents.forms import Trigger
from recursive_gate.documents.text import sha256
from recursive_gate.files import STEM, Delta
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run

# Whoever approves one of these has tried the run's code, and so approves that too.
CODE_ROLES = ("tests", "qa")
_SIGNATURE = r"(?s)(.+)/approvals/[a-z-]+-([0-9a-f]{12})(?:-[0-9a-f]{8})?\.sig"


class ApprovalState(StrEnum):
    SIGNED = "signed"
    RETIRED = "retired"  # Signed by someone who was an approver, and is one no longer.
    OUTDATED = "outdated"  # Signed, but for other code.
    INVALID = "invalid"
    UNSIGNED = "unsigned"
    UNWRITTEN = "unwritten"  # The phase is not locked, so there is nothing to sign.


class DocumentApproval(NamedTuple):
    path: str  # The document, or the waivers file.
    state: ApprovalState
    run: Run | None = None
    role: str = ""
    digest: str = ""  # Of what is signed, or is to be.
    is_required: bool = False
    by: str = ""
    signature: str = ""  # The path of its file.
    cause: str = ""  # Why it is invalid.
    code: tuple[Delta, ...] = ()  # What lands without approval.
    base: str | None = None  # The commit against which an approver sees that code, where that is known.
    in_doubt: bool = False  # The code may be separate work that needed no run.
    resolved_in: str | None = None  # The commit that brought a good signature later.

    @property
    def files(self) -> tuple[str, ...]:
        """Those at fault, besides the document."""
        if self.state is ApprovalState.INVALID:
            return (self.signature,) if self.signature else ()
        return () if self.state is ApprovalState.UNSIGNED else tuple(delta.path for delta in self.code)

    @property
    def is_missing(self) -> bool:
        return self.is_required and self.state in (
            ApprovalState.OUTDATED,
            ApprovalState.UNSIGNED,
            ApprovalState.UNWRITTEN,
        )

    @property
    def is_fault(self) -> bool:
        return self.is_missing or self.state is ApprovalState.INVALID


def role_of(member: Member) -> str | None:
    """The role of the phase that a document is, or is about. None for one that cannot be approved."""
    if member.document is None:
        return None
    phase = member.about or member.phase
    if phase:
        return phase.role or "phase"
    return member.role if member.form else None


def is_agreed(member: Member) -> bool:
    """Whether its text is ready to be signed. Some workflows seal a document only once its work is done."""
    if member.form is None or member.document is None:
        return member.locked
    return member.document.outline.has_sealed_part and (member.locked or member.form.trigger is not Trigger.STATUS)


def signed_digest(member: Member) -> str:
    """Where git alone seals, it is of the agreed part and of what amends it."""
    amendments = member.document.outline.amendments if member.document else ()
    return sha256("\n".join((member.version.digest, *amendments))) if amendments else member.version.digest


def signature_name(member: Member) -> str:
    """It is named for the text, so that it still fits when the document takes another number."""
    parts = [role_of(member) or "", member.version.digest[:12]]
    if member.kind == ADDENDUM:
        parts.insert(1, "addendum")
    if signed_digest(member) != member.version.digest:
        parts.append(signed_digest(member)[:8])
    return "-".join(parts) + ".sig"


def signature_path(folder: str, name: str) -> str:
    return f"{_directory(folder)}/approvals/{name}"


def is_signature(path: str) -> bool:
    return path.endswith(".sig") and re.fullmatch(_SIGNATURE, path) is not None


def keepers(record: Record, path: str) -> list[str]:
    """The runs that keep their signatures where `path` stands."""
    if not is_signature(path):
        return []
    directory = path.rpartition("/approvals/")[0]
    if record.lazy_folder(directory):
        return [directory]
    return [folder for folder, _ in record.lazy_folders() if _directory(folder) == directory]


def signed_runs(record: Record, path: str) -> list[str]:
    """Those of them that hold the text that the signature at `path` is named for."""
    parts = re.fullmatch(_SIGNATURE, path)
    slots = {folder: record.lazy_folder(folder) for folder in keepers(record, path)}
    return [folder for folder, slot in slots.items() if parts and slot and parts[2] in slot.texts]


def _directory(folder: str) -> str:
    """Runs that are a pair of files, or one file, share the folder around them."""
    return folder.rpartition("/")[0] if folder.endswith(STEM) else folder
