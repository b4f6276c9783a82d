"""A run's memory phase must review each memory note that watches code which the run changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recursive_gate.documents.document import Entry
from recursive_gate.files import basename, join
from recursive_gate.model import globs
from recursive_gate.model.change import Change
from recursive_gate.model.readings import read_entry
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.member import Member
from recursive_gate.runs.paths import is_in_recursive_folder
from recursive_gate.runs.run import Run
from recursive_gate.wording import list_first_few

_MEMORY_FOLDER = ".recursive/memory"
_HOW_TO_FOLDER = ".recursive/memory/skills/"

# A name that is not part of a longer one: "auth.md" in "see auth.md", but not in "oauth.md".
_WHOLE_NAME_TEMPLATE = r"(?<![\w-]){name}(?![\w-])"


def _check_memory_notes_are_reviewed(change: Change) -> Iterator[Finding]:
    """Yield a finding for each note about changed code that the run neither names nor updates."""
    for run, member in change.added_locked_phases("memory"):
        yield from _stale_note_findings(change, run, member)


def _stale_note_findings(change: Change, run: Run, member: Member) -> Iterator[Finding]:
    entries_by_note = _watching_notes(change, run)
    if not entries_by_note:
        return
    code_paths = _code_changed_by(change, run)
    code_index = globs.PathSelector(code_paths)
    review_text = _text_with_addenda(change, run, member)

    for note_path, entries in sorted(entries_by_note.items()):
        if _mentions_note(review_text, note_path) or change.changed_during(run, note_path):
            continue
        watched = _watched_paths(run, note_path, entries, code_index)
        covered = [path for path in code_paths if path in watched]
        if not covered:
            continue

        name = basename(note_path)
        explain = member.sealing.correction_hint(member, f"why {name} is still true")
        yield MEMORY_STALE.about_document(
            run,
            member,
            f"the memory note {name} is about {list_first_few(covered, 1)}, "
            "but this run neither updates nor mentions it",
            f"update {note_path}, or {explain}",
            detail=note_path,
            gist=name,
        )


def _watching_notes(change: Change, run: Run) -> dict[str, Sequence[Entry]]:
    """Return the path of each memory note that watches files, and the entries that name them."""
    entries_by_note = {}
    for path, file in change.head.tree.files_under(join(run.home, _MEMORY_FOLDER)):
        if not path.endswith(".md"):
            continue
        entries = change.texts.watched_paths(file)
        if entries:
            entries_by_note[path] = entries
    return entries_by_note


def _watched_paths(
    run: Run, note_path: str, entries: Sequence[Entry], code_index: globs.PathSelector
) -> set[str]:
    """Return the paths that a note's entries name, and the changed code that they match."""
    is_how_to = _HOW_TO_FOLDER in note_path
    watched = set()
    for entry in entries:
        # A how-to note watches whatever its advice could be used on. Only a change to the files
        # that it owns can make it untrue.
        if is_how_to and not entry.is_claimed:
            continue
        for pattern in read_entry(entry.text, run.home, run.folder).paths:
            watched.add(pattern)
            watched.update(code_index.select(pattern))
    return watched


def _text_with_addenda(change: Change, run: Run, member: Member) -> str:
    parts = []
    for document in (member, *run.addenda_to(member.phase)):
        parts.append(change.texts.text(document.version.file))
    return "\n".join(parts)


def _mentions_note(text: str, note_path: str) -> bool:
    """Return whether the text names the note.

    A one-word name such as "auth" also turns up in prose, so it counts only as "auth.md", as
    "domains/auth" or in backticks.
    """
    folder, stem = note_path.removesuffix(".md").split("/")[-2:]
    spellings = [stem]
    if stem.isalpha():
        spellings = [f"{stem}.md", f"{folder}/{stem}", f"`{stem}`"]

    for spelling in spellings:
        # The substring test spares most notes the cost of compiling a pattern.
        if spelling not in text:
            continue
        if re.search(_WHOLE_NAME_TEMPLATE.format(name=re.escape(spelling)), text):
            return True
    return False


def _code_changed_by(change: Change, run: Run) -> list[str]:
    """Return the run's own code, without that of other runs in the same change."""
    paths = [file.path for file in change.files_of(run)]
    summary = run.member_for("summary")
    if summary is None or (run, summary) in change.added_documents:
        return paths

    # The summary and its code landed before the closing phases, so take the files from its list.
    for entry in change.head.listing(summary).entries:
        if not entry.is_claimed:
            continue
        for path in read_entry(entry.text, run.home, run.folder).paths:
            if not is_in_recursive_folder(path) and change.changed_during(run, path):
                paths.append(path)
    return paths


MEMORY_STALE = Rule(
    id="memory-stale",
    group="record",
    default=Level.WARNING,
    summary="A memory note about changed code was not reviewed",
    check_change=_check_memory_notes_are_reviewed,
)
