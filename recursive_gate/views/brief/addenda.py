"""Finds the addenda that a range adds, and points out those that correct what was agreed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.documents import edits
from recursive_gate.files import basename
from recursive_gate.model.change import Change, Texts
from recursive_gate.model.review import Addendum, Attention, Kind
from recursive_gate.rules.addenda.reasons import find_explaining_addendum, read_addendum_amendment
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.runs.sealing.strategy import ABANDONED_LABEL
from recursive_gate.views.brief.context import AddedAddendum, BriefContext
from recursive_gate.views.brief.runs import FinalRuns

# The roles whose corrections deserve attention, and how the message about one begins.
_SUBJECT_BY_ROLE = {"requirements": "the requirements were", "plan": "the plan was"}

# A longer quotation is cut, and starts a little before the first character that differs.
_MAX_QUOTE_LENGTH = 600
_CONTEXT_LENGTH = 60


def find_added_addenda(
    changes: Sequence[Change], final_runs: FinalRuns, texts: Texts
) -> list[AddedAddendum]:
    """Return the addenda that the changes add, as they are at the end of the range."""
    # Since it was added, an addendum may have been edited as a draft, or renumbered. So it is
    # recognized by either its name or its digest.
    names_and_digests: dict[Run, set[str]] = {}
    for change in changes:
        for run, member in change.added_documents:
            added = names_and_digests.setdefault(final_runs.final(run), set())
            added.update((member.name, member.version.digest))

    addenda = []
    for run, added in names_and_digests.items():
        for member in run.addenda:
            if member.document and (member.name in added or member.version.digest in added):
                addenda.append(_read_addendum(run, member, texts))
    return addenda


def _read_addendum(run: Run, member: Member, texts: Texts) -> AddedAddendum:
    reason, correction, _ = read_addendum_amendment(member, texts)
    if not reason:
        later_addendum = find_explaining_addendum(run, member, texts)
        if later_addendum:
            reason = read_addendum_amendment(later_addendum, texts).reason
    if member.sealing.abandons_run(member):
        reason = f"{ABANDONED_LABEL}: {reason}"
    return AddedAddendum(run, member, reason, correction)


def describe_addendum(addendum: AddedAddendum) -> Addendum:
    """Return an addendum's entry in `Review.addenda`."""
    about = None
    phase = addendum.member.corrected_phase or addendum.member.phase
    if phase:
        about = addendum.run.path_of(phase)
    return Addendum(addendum.member.path, about, addendum.reason, addendum.run.folder)


def corrections_by_addenda(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each addendum to the requirements or the plan."""
    for addendum in context.addenda:
        member = addendum.member
        phase = member.corrected_phase or member.phase
        if phase is None or phase.role not in _SUBJECT_BY_ROLE:
            continue
        if _only_explains_another(addendum, context.addenda):
            continue

        summary = f"{_SUBJECT_BY_ROLE[phase.role]} corrected by {basename(member.name)}"
        yield Attention(
            kind=Kind.AMENDED,
            path=addendum.run.path_of(phase),
            message=_correction_message(summary, addendum.reason, addendum.correction),
            folder=addendum.run.folder,
            source=member.path,
            reason=addendum.reason,
            diff=addendum.correction,
        )


def _only_explains_another(addendum: AddedAddendum, added: Sequence[AddedAddendum]) -> bool:
    """Return whether all that an addendum says is shown as the reason of an earlier one."""
    assert addendum.member.document
    if addendum.correction or not addendum.reason:
        return False
    for other in added:
        is_input = basename(other.member.name) in addendum.member.document.inputs
        if is_input and other.correction and other.reason == addendum.reason:
            return True
    return False


def _correction_message(summary: str, reason: str, diff: tuple[str, ...]) -> str:
    """Return the whole correction on one line, for programs. A brief shows the diff itself."""
    parts = [summary]
    if reason:
        parts.append(f'reason: "{reason}"')
    else:
        parts.append("no reason is given")

    before, after = _removed_and_added_text(diff)
    start = _quote_start(before, after)
    if before:
        parts.append(f'before: "{_excerpt(before, start)}"')
    if after:
        parts.append(f'after: "{_excerpt(after, start)}"')
    return "; ".join(parts)


def _removed_and_added_text(diff: tuple[str, ...]) -> tuple[str, str]:
    removed = []
    added = []
    for _, line in edits.changed_lines(diff):
        text = line[1:].strip()
        if not text:
            continue
        if line.startswith("-"):
            removed.append(text)
        elif line.startswith("+"):
            added.append(text)
    return " / ".join(removed), " / ".join(added)


def _quote_start(before: str, after: str) -> int:
    """Return the index from which to quote both texts, so that their difference is in view."""
    if max(len(before), len(after)) <= _MAX_QUOTE_LENGTH:
        return 0

    common_length = 0
    for old, new in zip(before, after, strict=False):
        if old != new:
            break
        common_length += 1
    return max(common_length - _CONTEXT_LENGTH, 0)


def _excerpt(text: str, start: int) -> str:
    end = start + _MAX_QUOTE_LENGTH
    excerpt = text[start:end]
    if start > 0:
        excerpt = f"...{excerpt}"
    if end < len(text):
        excerpt = f"{excerpt}..."
    return excerpt
