"""Renders what `approve` shows to an approver. Each function yields lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.files import Delta
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.rules.record.approvals import approve_target, describe_approval_problem
from recursive_gate.views.approvals import ApprovalContents, ApprovalRequest
from recursive_gate.wording import command, count, list_first_few

# The colour for a line of a patch, by its first character.
_PATCH_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def pending_approval_lines(approvals: Sequence[DocumentApproval]) -> Iterator[str]:
    """List the documents that need approval, then the command for those that can be signed."""
    for approval in approvals:
        yield approval.path
        yield f"  {describe_approval_problem(approval)}"

    targets = [approve_target(approval, approvals) for approval in approvals if approval.digest]
    if targets:
        yield f"next: {command('approve', *dict.fromkeys(targets))}"


def request_summary_lines(request: ApprovalRequest) -> Iterator[str]:
    """List the document and the files that the signature will cover."""
    yield f"to sign: {request.path} (text {request.statement.digest[:12]})"
    if request.covers_code:
        yield f"with its code, {count(len(request.code), 'file')} against {request.base}"
        for delta in request.code:
            yield f"  {delta.action:<8}  {delta.path}"
    if request.uncommitted:
        yield f"not committed yet, and signed as on disk: {list_first_few(request.uncommitted)}"


def request_contents_lines(
    request: ApprovalRequest, contents: ApprovalContents, paint: Palette
) -> Iterator[str]:
    """Show the whole document, its addenda and the patches.

    Every line is escaped, so that no text can hide from the approver or control the terminal.
    """
    yield from _heading(request.path, paint)
    yield from _document_lines(contents.document)

    for path, text in contents.addenda.items():
        yield from _heading(f"{path} (an addendum, which is approved by itself)", paint)
        yield from _document_lines(text)

    for delta, patch in zip(request.code, contents.patches, strict=True):
        yield from _heading(f"{delta.path} ({_describe_change(delta)})", paint)
        yield from _patch_lines(patch, paint)
    yield ""


def _heading(title: str, paint: Palette) -> list[str]:
    return ["", paint(clean(f"==== {title}"), "bold")]


def _document_lines(text: str) -> Iterator[str]:
    for line in text.rstrip("\n").split("\n"):
        yield f"  {clean(line)}"


def _patch_lines(patch: list[str] | None, paint: Palette) -> Iterator[str]:
    if patch is None:
        yield "  (not shown: binary, a link, a submodule, or over 16 MiB)"
        return

    for line in patch:
        text = clean(line)
        colour = _PATCH_COLOURS.get(line[:1])
        if colour:
            text = paint(text, colour)
        yield f"  {text}"


def _describe_change(delta: Delta) -> str:
    if delta.old and delta.new and delta.old.mode != delta.new.mode:
        return f"mode {delta.old.mode} to {delta.new.mode}"
    return delta.action
