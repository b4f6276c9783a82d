"""`addendum` in a layout without lock headers: appends to the document's Amendments section."""

from __future__ import annotations

import time
from collections.abc import Sequence

from recursive_gate.author import restore
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import bullet_list, fenced_diff, with_line_ends_of
from recursive_gate.documents import edits, outlines
from recursive_gate.documents.text import to_text
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, list_first_few


def amend(
    workspace: Workspace,
    plan: WritePlan,
    run: Run,
    member: Member,
    *,
    message: str,
    from_edit: bool,
    listed: Sequence[str],
    retracted: Sequence[str],
) -> None:
    """Plan to add a dated amendment to a sealed document.

    `listed` and `retracted` are list entries, already quoted where they need it.
    """
    _require_amendable(member, message, from_edit, lists_files=bool(listed or retracted))
    data = plan.read(member.path)
    try:
        text = to_text(data or b"")
    except Unreadable as error:
        raise restore.unreadable_refusal(member, error) from None

    paragraphs = [_dated_message(message, from_edit)]
    if from_edit:
        restored = _undo_edit(workspace, run, member, text)
        paragraphs.append(_diff_without_hunk_headers(restored, text))
        text = restored
    if listed:
        paragraphs += ["Files changed:", bullet_list(listed)]
    if retracted:
        paragraphs += ["Files not changed:", bullet_list(retracted)]

    amended = _append_amendment(member, text, "\n\n".join(paragraphs))
    plan.write(member.path, with_line_ends_of(data, amended))

    if from_edit:
        plan.messages.append(
            f"put the sealed text of {member.path} back, and moved the edit to its Amendments"
        )
    elif listed:
        plan.messages.append(f"added to the Amendments of {member.path}: {list_first_few(listed)}")
    else:
        plan.messages.append(f"added to the Amendments of {member.path}")


def append_paragraph(plan: WritePlan, member: Member, paragraph: str) -> None:
    """Plan to add a paragraph to a readable document's Amendments, whether or not it is sealed."""
    data = plan.read(member.path)
    amended = _append_amendment(member, to_text(data or b""), paragraph)
    plan.write(member.path, with_line_ends_of(data, amended))


def _require_amendable(member: Member, message: str, from_edit: bool, lists_files: bool) -> None:
    form = member.form
    assert form
    if lists_files and not form.lists:
        raise Refusal(f"a {form.called} keeps no file list", "name the document that does")
    if member.seal is None:
        raise Refusal(f"{member.path} is not sealed yet", "edit it directly")
    if not (message or from_edit or lists_files):
        raise Refusal("an amendment needs something to say", "say it with --message")
    if member.altered and not from_edit:
        keep = command("addendum", member.path, "--from-edit")
        drop = command("restore", member.path)
        raise Refusal(
            f"{member.path} has been rewritten",
            f"keep the edit with `{keep}`, or drop it with `{drop}`",
        )


def _dated_message(message: str, from_edit: bool) -> str:
    # The message goes on one line, so that no heading in it can end the Amendments section.
    line = " ".join(message.split())
    if not line and from_edit:
        line = "Read the text above with these lines changed."
    elif not line:
        line = "This corrects the file list."
    return f"{time.strftime('%Y-%m-%d')}: {line}"


def _undo_edit(workspace: Workspace, run: Run, member: Member, text: str) -> str:
    """Return `text` with its sealed parts restored."""
    if not member.altered or not text.strip():
        raise restore.no_edit_refusal(member, is_gone=member.altered)
    restore.require_not_waived(workspace, run, member, "an amendment")
    sealed = restore.approved_text(workspace, run, member)
    return member.sealing.restored_text(member, sealed, text)


def _diff_without_hunk_headers(sealed: str, edited: str) -> str:
    lines = edits.unified_diff(sealed, edited)
    return fenced_diff(line for line in lines if not line.startswith("@@"))


def _append_amendment(member: Member, text: str, amendment: str) -> str:
    assert member.form
    amended = outlines.append_amendment(member.form, text, amendment)
    if not outlines.keeps_seal(member.form, text, amended):
        raise Refusal(
            f"{member.path} ends inside a code fence or a comment, so nothing can be appended",
            "say it in a new document",
        )
    return amended
