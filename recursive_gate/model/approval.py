"""Whether a document is approved, what an approver signs, and where the signature is kept."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import NamedTuple

from recursive_gate.documents.text import sha256
from recursive_gate.files import STEM, Delta
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Run

# Whoever approves one of these has tried the run's code, and so approves that too.
CODE_ROLES = ("tests", "qa")

# Example: ".recursive/run/07-login/approvals/plan-0123456789ab.sig". It is compiled on first use,
# since most commands never see a signature.
_SIGNATURE_PATH = r"""(?sx)
    .+/approvals/
    [a-z-]+                    # the role, such as "plan" or "plan-addendum"
    -(?P<digest>[0-9a-f]{12})  # the start of the document's digest
    (?:-[0-9a-f]{8})?          # the start of the digest with its amendments, if it has any
    \.sig
"""


class ApprovalState(StrEnum):
    """The outcome of looking for a document's signature."""

    SIGNED = "signed"
    RETIRED = "retired"  # Signed by someone who was an approver, and is one no longer.
    OUTDATED = "outdated"  # Signed, but for other code.
    INVALID = "invalid"
    UNSIGNED = "unsigned"
    UNWRITTEN = "unwritten"  # The phase is not locked, so there is nothing to sign.


_NOT_APPROVED = (ApprovalState.OUTDATED, ApprovalState.UNSIGNED, ApprovalState.UNWRITTEN)


class DocumentApproval(NamedTuple):
    """The state of one document's approval, and the code that depends on it."""

    path: str  # The document, or the waivers file.
    state: ApprovalState
    run: Run | None = None
    role: str = ""
    digest: str = ""  # The digest of the text that is signed, or is to be.
    is_required: bool = False
    by: str = ""  # The approver.
    signature: str = ""  # The path of the signature's file.
    cause: str = ""  # Why the signature is invalid.
    code: tuple[Delta, ...] = ()  # What lands without approval.
    base: str | None = None  # The commit against which an approver sees that code, if known.
    in_doubt: bool = False  # The code may be separate work that needed no run.
    resolved_in: str | None = None  # The later commit that added a valid signature.

    @property
    def files(self) -> tuple[str, ...]:
        """Return the paths at fault, besides the document."""
        if self.state is ApprovalState.UNSIGNED:
            return ()
        if self.state is not ApprovalState.INVALID:
            return tuple(delta.path for delta in self.code)
        if self.signature:
            return (self.signature,)
        return ()

    @property
    def is_missing(self) -> bool:
        """Return whether a required approval has not been given."""
        return self.is_required and self.state in _NOT_APPROVED

    @property
    def is_fault(self) -> bool:
        """Return whether the approval is missing, or its signature is invalid."""
        return self.is_missing or self.state is ApprovalState.INVALID


def approval_role(member: Member) -> str | None:
    """Return the role under which a document is approved, or None if it cannot be approved.

    An addendum has the role of the phase that it corrects.
    """
    if member.document is None:
        return None
    phase = member.corrected_phase or member.phase
    if phase:
        return phase.role or "phase"
    if member.sealing.has_lock_header:
        return None
    return member.role


def is_agreed(member: Member) -> bool:
    """Return whether the document's text is settled enough for an approver to sign it."""
    return member.sealing.is_ready_to_sign(member)


def signed_digest(member: Member) -> str:
    """Return the digest that an approver signs.

    In a layout without lock headers, it covers the Amendments as well as the sealed part.
    """
    if not member.amendments:
        return member.version.digest
    return sha256("\n".join((member.version.digest, *member.amendments)))


def signature_name(member: Member) -> str:
    """Return the file name of a document's signature, such as "plan-0123456789ab.sig".

    It is named after the text, so that it still fits when the document gets another number.
    """
    parts = [approval_role(member) or ""]
    if member.kind == ADDENDUM:
        parts.append("addendum")
    parts.append(member.version.digest[:12])

    digest = signed_digest(member)
    if digest != member.version.digest:
        parts.append(digest[:8])
    return "-".join(parts) + ".sig"


def signature_path(folder: str, name: str) -> str:
    """Return the path of the signature file `name` for the run in `folder`."""
    return f"{_directory_of_run(folder)}/approvals/{name}"


def is_signature(path: str) -> bool:
    """Return whether a path has the form of a signature's."""
    return path.endswith(".sig") and re.fullmatch(_SIGNATURE_PATH, path) is not None


def runs_sharing_signature_folder(record: Record, path: str) -> list[str]:
    """Return the folders of the runs that keep their signatures where the one at `path` is."""
    if not is_signature(path):
        return []
    directory = path.rpartition("/approvals/")[0]
    if record.lazy_folder(directory):
        return [directory]
    return [folder for folder, _ in record.lazy_folders() if _directory_of_run(folder) == directory]


def signed_runs(record: Record, path: str) -> list[str]:
    """Return the folders of the runs with the text that the signature at `path` is named after."""
    match = re.fullmatch(_SIGNATURE_PATH, path)
    if match is None:
        return []

    folders = []
    for folder in runs_sharing_signature_folder(record, path):
        lazy_folder = record.lazy_folder(folder)
        if lazy_folder and match["digest"] in lazy_folder.digest_prefixes:
            folders.append(folder)
    return folders


def _directory_of_run(folder: str) -> str:
    # A run that is one file, or a pair of files, shares the directory around it with other runs.
    if folder.endswith(STEM):
        return folder.rpartition("/")[0]
    return folder
