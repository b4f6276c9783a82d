"""What `approve` shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.files import Delta
from recursive_gate.model.approval import DocumentApproval
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.rules.record.approvals import problem_with
from recursive_gate.views.approvals import ApprovalRequest, Exhibits
from recursive_gate.wording import command, count, some

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def waiting_list(approvals: Sequence[DocumentApproval]) -> Iterator[str]:
    for approval in approvals:
        yield approval.path
        yield f"  {problem_with(approval)}"
    ready = [approval for approval in approvals if approval.digest]
    if ready:
        yield f"next: {command('approve', ready[0].path)}"


def summary(request: ApprovalRequest) -> Iterator[str]:
    yield f"to sign: {request.path} (text {request.statement.digest[:12]})"
    if request.covers_code:
        yield f"with its code, {count(len(request.code), 'file')} against {request.base}"
        yield from (f"  {delta.action:<8}  {delta.path}" for delta in request.code)
    if request.uncommitted:
        yield f"not committed yet, and signed as on disk: {some(request.uncommitted)}"


def in_full(request: ApprovalRequest, exhibits: Exhibits, paint: Palette) -> Iterator[str]:
    """Nothing in a text is hidden from the approver, or can act on the terminal."""

    def section(title: str) -> tuple[str, str]:
        return "", paint(clean(f"==== {title}"), "bold")

    yield from section(request.path)
    yield from (f"  {clean(line)}" for line in exhibits.document.rstrip("\n").split("\n"))
    for path, text in exhibits.addenda.items():
        yield from section(f"{path} (an addendum, which is approved by itself)")
        yield from (f"  {clean(line)}" for line in text.rstrip("\n").split("\n"))
    for delta, patch in zip(request.code, exhibits.patches, strict=True):
        yield from section(f"{delta.path} ({_how(delta)})")
        for line in ["(not shown: binary, a link, a submodule, or over 16 MiB)"] if patch is None else patch:
            colour = _COLOURS.get(line[:1])
            yield f"  {paint(clean(line), colour) if colour else clean(line)}"
    yield ""


def _how(delta: Delta) -> str:
    if delta.old and delta.new and delta.old.mode != delta.new.mode:
        return f"mode {delta.old.mode} to {delta.new.mode}"
    return delta.action
