"""An addendum must say why the work changed course."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recursive_gate.errors import Unreadable
from recursive_gate.files import basename
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import PLACEHOLDER, command

if TYPE_CHECKING:
    from recursive_gate.documents.addendum_content import AddendumContent


def read_addendum_amendment(addendum: Member, texts: Texts) -> AddendumContent:
    """Return the reason and the correction that an addendum gives. An unreadable one gives none."""
    # Imported here, so that a commit with no addendum does not load the Markdown reader.
    from recursive_gate.documents.addendum_content import AddendumContent, read_addendum_content

    file = addendum.version.file
    try:
        return read_addendum_content(texts.text(file))
    except Unreadable:
        return AddendumContent(reason="", correction=(), is_generated=False)


def find_explaining_addendum(run: Run, addendum: Member, texts: Texts) -> Member | None:
    """Return another locked addendum that gives the reason for this one, if there is any.

    A sealed addendum cannot be edited to add a reason. A later one supplies it instead, by naming
    the first among its Inputs.
    """
    name = basename(addendum.name)
    for other in run.addenda:
        document = other.locked_document
        if other.name == addendum.name or document is None:
            continue
        if name in document.inputs and read_addendum_amendment(other, texts).reason:
            return other
    return None


def _check_addenda_give_reasons(change: Change) -> Iterator[Finding]:
    """Yield a finding for each new addendum that was generated, and locked with no reason."""
    for run, member in change.added_documents:
        if member not in run.addenda or not _lacks_reason(run, member, change.texts):
            continue

        final_run = change.final_runs.get(run.folder, run)
        explanation = find_explaining_addendum(final_run, member, change.texts)
        yield ADDENDUM_UNEXPLAINED.about_document(
            run,
            member,
            "this addendum gives no reason",
            _add_reason_hint(member),
            resolved_in=explanation.version.commit if explanation else None,
        )


def _lacks_reason(run: Run, addendum: Member, texts: Texts) -> bool:
    document = addendum.locked_document
    # Every generated addendum has this heading, so the others need not be parsed.
    if document is None or "addendum content" not in document.titles:
        return False
    amendment = read_addendum_amendment(addendum, texts)
    if amendment.reason or not amendment.is_generated:
        return False
    return find_explaining_addendum(run, addendum, texts) is None


def _add_reason_hint(addendum: Member) -> str:
    # Editing it is no fix: the commit hook only warns, so by the time this is read it is sealed.
    new_addendum = command("addendum", addendum.path, "--lock", "--message", PLACEHOLDER)
    return f"say why in another addendum: {new_addendum}"


ADDENDUM_UNEXPLAINED = Rule(
    id="addendum-unexplained",
    group="addenda",
    default=Level.WARNING,
    summary="An addendum gives no reason",
    check_change=_check_addenda_give_reasons,
    strict=True,
    summary_replaces_message=True,
    draft_hint="say why under its heading Addendum Content",
    plural="{} addenda give no reason",
)
