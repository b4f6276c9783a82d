"""The memory notes about changed code were reviewed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import File, basename, join
from recursive_gate.model import globs
from recursive_gate.model.change import Change
from recursive_gate.model.readings import read_entry
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import explain_by_addendum
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import some

_HOW_TO_FOLDER = ".recursive/memory/skills/"


def _stale_notes(change: Change) -> Iterator[Finding]:
    for run, member in change.locks("memory"):
        yield from _memory(change, run, member)


def _memory(change: Change, run: Run, member: Member) -> Iterator[Finding]:
    texts = change.texts
    notes = [
        (path, watched)
        for path, file in change.head.tree.files_under(join(run.home, ".recursive/memory"))
        if path.endswith(".md") and (watched := texts.watched_paths(file))
    ]
    if not notes:
        return
    code = _code_of(change, run)
    index = globs.PathIndex(code)
    reviewed = "\n".join(texts.text(File(*review.version[:2])) for review in (member, *run.addenda_to(member.phase)))
    for note, watched in sorted(notes):
        if _names_note(reviewed, note) or change.changed_during(run, note):
            continue
        # A how-to note watches whatever its advice could be used on. Only what it owns can make it untrue.
        entries = [entry for entry in watched if entry.firm or _HOW_TO_FOLDER not in note]
        options = [path for entry in entries for path in read_entry(entry.text, run.home, run.folder).paths]
        taken_in = {*options, *(path for option in options for path in index.select(option))}
        files = [path for path in code if path in taken_in]
        if files:
            message = f"the note {basename(note)} is neither named here nor updated, and covers {some(files, 1)}"
            hint = f"update {note}, or {explain_by_addendum(member, 'why it still holds')}"
            yield MEMORY_STALE.about(run, member, message, hint, detail=note, gist=basename(note))


def _names_note(text: str, note: str) -> bool:
    """A one-word name such as `auth` also turns up in prose, so it needs its ending, its folder or backticks."""
    folder, stem = note.removesuffix(".md").split("/")[-2:]
    forms = (f"{stem}.md", f"{folder}/{stem}", f"`{stem}`") if stem.isalpha() else (stem,)
    return any(form in text and re.search(rf"(?<![\w-]){re.escape(form)}(?![\w-])", text) for form in forms)


def _code_of(change: Change, run: Run) -> list[str]:
    """The run's own code: not another run's in the same change, and also what landed before its closing phases."""
    code = [file.path for file in change.files_of(run)]
    summary = run.member_for("summary")
    if summary is None or (run, summary) in change.added_documents:
        return code
    entries = (entry for entry in change.head.listing(summary).entries if entry.firm)
    listed = (path for entry in entries for path in read_entry(entry.text, run.home, run.folder).paths)
    return code + [path for path in listed if "/.recursive/" not in f"/{path}" and change.changed_during(run, path)]


MEMORY_STALE = Rule(
    "memory-stale",
    "record",
    Level.WARNING,
    "A memory note covers changed code, and was not reviewed",
    check_change=_stale_notes,
)
