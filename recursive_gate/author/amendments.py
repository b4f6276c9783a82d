"""`addendum` where git alone seals: it appends to the document itself, under Amendments."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence

from recursive_gate.author import restore
from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.documents import edits, outlines
from recursive_gate.documents.text import to_text
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.files import REGULAR, File
from recursive_gate.runs.run import Member, Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, some


def amend(
    workspace: Workspace,
    plan: Plan,
    run: Run,
    member: Member,
    *,
    message: str,
    from_edit: bool,
    listed: Sequence[str],
    retracted: Sequence[str],
) -> None:
    """`listed` and `retracted` are entries as a list would have them."""
    form = member.form
    assert form
    if (listed or retracted) and not form.lists:
        raise Refusal(f"a {form.called} keeps no file list", "name the document that does")
    if member.seal is None:
        raise Refusal(f"{member.path} is not sealed yet", "edit it directly")
    if not (message or from_edit or listed or retracted):
        raise Refusal("an amendment needs something to say", "say it with --message")
    if member.altered and not from_edit:
        keep, drop = command("addendum", member.path, "--from-edit"), command("restore", member.path)
        raise Refusal(f"{member.path} has been rewritten", f"keep the edit with `{keep}`, or drop it with `{drop}`")
    data = plan.read(member.path)
    try:
        text = to_text(data or b"")
    except Unreadable as error:
        remedy = f"run `{command('restore', member.path)}`"
        raise Refusal(f"{member.path} cannot be read: {error.cause}", remedy) from None

    parts = [f"{time.strftime('%Y-%m-%d')}: {_inert(message) or _default_message(from_edit)}"]
    if from_edit:
        restored = _without_the_edit(workspace, run, member, text)
        parts.append(_correction(restored, text))
        text = restored
    for label, entries in (("Files changed", listed), ("Files not changed", retracted)):
        if entries:
            parts.append(f"{label}:\n\n" + "\n".join(f"- `{entry}`" for entry in entries))
    amended = outlines.amended(form, text, "\n\n".join(parts))
    if not outlines.keeps_seal(form, text, amended):
        cause = f"{member.path} ends inside a code fence or a comment, so nothing can be appended"
        raise Refusal(cause, "say it in a new document")
    plan.write(member.path, with_line_ends_of(data, amended))
    if from_edit:
        plan.said.append(f"put the sealed text of {member.path} back, and moved the edit to its Amendments")
    else:
        plan.said.append(f"added to the Amendments of {member.path}" + (f": {some(listed)}" if listed else ""))


def _without_the_edit(workspace: Workspace, run: Run, member: Member, text: str) -> str:
    assert member.form
    if not member.altered or not text.strip():
        state = "is empty or gone" if member.altered else "holds its sealed text"
        raise Refusal(f"{member.path} {state}, so there is no edit to keep", f"see `{command('restore', member.path)}`")
    if restore.is_waived(workspace, run, member):
        cause = f"a waiver approves this text of {member.path}, and an amendment would repeat what it removed"
        raise Refusal(cause, "land the waiver; or delete it, and run this again")
    blob, _ = restore.approved_text(workspace, run, member)
    return outlines.restore_sealed_parts(member.form, workspace.session.texts.text(File(REGULAR, blob)), text)


def _correction(sealed: str, edited: str) -> str:
    diff = "\n".join(line.rstrip() for line in edits.unified(sealed, edited) if not line.startswith("@@"))
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", diff))])
    return f"{fence}diff\n{diff}\n{fence}"


def _inert(message: str) -> str:
    """On one line, so that no heading in it ends the Amendments."""
    return " ".join(message.split())


def _default_message(from_edit: bool) -> str:
    return "Read the text above with these lines changed." if from_edit else "This corrects the file list."
