"""Points out changes to what was agreed, in layouts without lock headers.

Such layouts have no addenda. Their requirements, plans and decisions are instead edited or deleted
along with the code, or gain an entry under Amendments.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents import edits
from recursive_gate.documents.forms import Comparison
from recursive_gate.files import REGULAR, STEM, File, basename, join
from recursive_gate.model.change import Change
from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.diff.file_kinds import is_prose
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.changed_requirements import changed_requirements
from recursive_gate.views.brief.context import BriefContext

_AGREED_ROLES = ("requirements", "plan", "decisions")
_MAX_REASON_LENGTH = 2000

# The next four patterns match what the `addendum` command writes around a reason.

# A fenced block that starts with "```diff".
_DIFF_BLOCK = re.compile(
    r"^(?P<fence>`{3,})diff\n(?P<lines>.*?)^(?P=fence)$", re.MULTILINE | re.DOTALL
)
# "2025-03-14: " at the start of a line.
_DATE_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d: ", re.MULTILINE)
# "Files changed:" or "Files not changed:", followed by lines such as "- `src/app.py`".
_FILE_LIST = re.compile(r"^Files (?:not )?changed:\s*+(?:- `[^\n]*+\s*+)++", re.MULTILINE)
# What stands in place of the reason if none was given.
_STOCK_SENTENCE = re.compile(
    r"Read the text above with these lines changed\.|This corrects the file list\."
)


def changes_to_agreed_text(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each agreed document that was rewritten, amended or deleted."""
    for change in context.changes:
        items = list(_items_in_change(change))

        # One item for a document is enough, unless it is only about an entry under Amendments.
        shown = {item.path for item in items if not item.source}
        items += [item for item in changed_requirements(context, change) if item.path not in shown]

        # If no code changed, a revised draft cannot have been rewritten to match the code.
        is_only_prose = all(is_prose(path) for path in change.code)
        broken_seals = {member.path for _, member in change.added_documents if member.altered}
        for item in items:
            amends_or_breaks_seal = item.source or item.path in broken_seals
            if is_only_prose and item.folder and not amends_or_breaks_seal:
                item = item._replace(is_minor=True)
            yield item


def _items_in_change(change: Change) -> Iterator[Attention]:
    surviving_paths = set()  # The paths at the base of the documents that the head still has.
    for run, member in change.added_documents:
        old_member = _agreed_version_at_base(change, run, member)
        if old_member is None:
            continue

        surviving_paths.add(old_member.path)
        comparison = _compare(change, old_member, member)
        if change.files and not comparison.keeps_text:
            yield _rewritten_item(change, run, old_member, member)
        elif not member.altered and _gains_amendment(comparison, old_member, member):
            yield _amended_item(change, run, old_member, member)

    if change.files:
        yield from _deleted_items(change, surviving_paths)


def _compare(change: Change, old_member: Member, member: Member) -> Comparison:
    location = change.locator.locate(member.path)
    assert location
    return change.texts.compare(location, old_member.version.blob, member.version.file)


def _gains_amendment(comparison: Comparison, old_member: Member, member: Member) -> bool:
    is_only_formatted = comparison.keeps_amendments and not comparison.adds_amendments
    return not is_only_formatted and bool(_amendments(member) - _amendments(old_member))


def _agreed_version_at_base(change: Change, run: Run, member: Member) -> Member | None:
    """Return the document as it was at the base, if it is of a kind with agreed text."""
    if member.sealing.uses_addenda or member.role not in _AGREED_ROLES or not member.document:
        return None

    old_member = _member_at_base(change, run, member)
    if old_member and old_member.document and old_member.document.outline.has_sealed_part:
        return old_member
    return None


def _member_at_base(change: Change, run: Run, member: Member) -> Member | None:
    folders = [run.folder]
    if change.deltas[member.path].old is None:
        # The run may have moved, and gained a date or another number.
        slug = _slug(run.folder)
        folders = [old.folder for old in _deleted_locations(change) if _slug(old.folder) == slug]

    for folder in dict.fromkeys(folders):
        old_run = change.base.run(folder)
        if old_run is None:
            continue
        for old_member in old_run.members:
            if old_member.name == member.name:
                return old_member
    return None


def _deleted_locations(change: Change) -> Iterator[PathLocation]:
    for path, delta in change.deltas.items():
        if delta.new:
            continue
        location = change.locator.locate(path)
        if location:
            yield location


def _slug(folder: str) -> str:
    """Return a run's name without its leading number or date, unless that is all there is."""
    name = basename(folder).removesuffix(STEM)
    return name.lstrip("0123456789.-") or name


def _amendments(member: Member) -> set[str]:
    assert member.document
    return set(member.document.outline.amendments)


def _read_text(change: Change, member: Member) -> str:
    return change.texts.text(File(REGULAR, member.version.blob))


def _rewritten_item(change: Change, run: Run, old_member: Member, member: Member) -> Attention:
    # Imported here, so that a brief with no such item does not load the parsers.
    from recursive_gate.documents.parts import Parts

    assert member.form
    diff: list[str] = []
    # The edit of a sealed text is left to its finding, which hides it if it is a redaction.
    if not member.altered:
        old_text = Parts(_read_text(change, old_member), member.form).sealed_text
        new_text = Parts(_read_text(change, member), member.form).sealed_text
        diff = edits.unified_diff(old_text, new_text)

    message = f"the {member.form.called} of {run.id} changed beside code"
    # A proposal is meant to be revised, and the code is not held to it as it is to a spec.
    is_proposal = member.role == "decisions" and not old_member.seal
    return Attention(
        Kind.AMENDED, member.path, message, run.folder, diff=tuple(diff), is_minor=is_proposal
    )


def _amended_item(change: Change, run: Run, old_member: Member, member: Member) -> Attention:
    # Imported here, so that a brief with no such item does not load the parsers.
    from recursive_gate.documents.normalization import normalize
    from recursive_gate.documents.parts import Parts

    assert member.form
    old_amendments = _amendments(old_member)
    blocks = Parts(_read_text(change, member), member.form).amendment_blocks
    new_text = "\n".join(block for block in blocks if normalize(block) not in old_amendments)

    diff: list[str] = []
    for match in _DIFF_BLOCK.finditer(new_text):
        diff.extend(match["lines"].splitlines())

    return Attention(
        kind=Kind.AMENDED,
        path=member.path,
        message=f"the {member.form.called} of {run.id} gained an amendment",
        folder=run.folder,
        source=member.path,
        reason=_extract_reasons(new_text),
        diff=tuple(diff),
    )


def _extract_reasons(amendments: str) -> str:
    """Return the amendments on one line, without their dates, diffs and file lists."""
    prose = _DIFF_BLOCK.sub("", amendments)
    prose = _FILE_LIST.sub("", prose)

    reasons = []
    for entry in _DATE_PREFIX.split(prose):
        words = entry.split()
        if words and not _STOCK_SENTENCE.fullmatch(" ".join(words)):
            reasons.append(" ".join(words))
    return " / ".join(reasons)[:_MAX_REASON_LENGTH]


def _deleted_items(change: Change, surviving_paths: set[str]) -> Iterator[Attention]:
    """Yield an item for each draft that is deleted from a run which goes on.

    Deleting a sealed document is a finding instead.
    """
    for location in _deleted_locations(change):
        path = join(location.folder, location.name)
        if location.sealing.uses_addenda or location.role not in _AGREED_ROLES:
            continue
        if path in surviving_paths:
            continue

        run = change.head.run(location.folder)
        if run and run.exists and run.member_at(path) is None and not _was_moved(change, path):
            assert location.form
            message = f"the {location.form.called} of {run.id} was deleted beside code"
            yield Attention(Kind.AMENDED, path, message, run.folder)


def _was_moved(change: Change, deleted_path: str) -> bool:
    return any(delta.new == change.deltas[deleted_path].old for delta in change.deltas.values())
