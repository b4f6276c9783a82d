"""Group `record`, for one change: what a run's claims and closing phases say against what really changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import File, basename, join
from recursive_gate.matching import claims, globs
from recursive_gate.matching.coverage import Coverage, read_entry
from recursive_gate.rules.change import Change
from recursive_gate.rules.finding import Finding, about, finding
from recursive_gate.rules.wording import explain_by_addendum
from recursive_gate.runs.locator import PHASE
from recursive_gate.runs.paths import LEDGERS
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote, some


def in_change(change: Change) -> Iterator[Finding]:
    if change.merge and change.code:
        yield from filter(None, map(_incomplete, change.in_play))
    for run, member in change.brought:
        role = member.phase.role if member.phase and member.kind == PHASE and member.sound else ""
        if role in LEDGERS:
            yield from _ledger(change, run, member, LEDGERS[role])
        elif role == "memory":
            yield from _memory(change, run, member)
    for path, delta in change.deltas.items():
        if delta.new and "/subagents/" in path and path.endswith(".md"):
            yield from _subagent(change, path, delta.new)
    yield from _evidence(change)


def _incomplete(run: Run) -> Finding | None:
    waiting = [phase for phase in run.sequence if run.requires(phase)][-1:]
    last = run.phases.get(waiting[0].file) if waiting else None
    if not waiting or not run.has_locked("summary") or (last and last.locked):
        return None
    path = run.path_of(waiting[0])
    upcoming = run.path_of(run.next or waiting[0])
    message = f"{run.id} lands code before {waiting[0].file} is locked"
    return finding("run-incomplete", path, message, f"finish the run; next: {command('lock', upcoming)}", run=run)


def _ledger(change: Change, run: Run, member: Member, name: str) -> Iterator[Finding]:
    assert run.site and run.id
    # A package's runs may keep to the ledgers at the top.
    beside = run.site.root.partition("/")[0]
    folders = [join(run.home, beside), beside] + ([run.home, ""] if not beside.startswith(".") else [])
    ledgers = list(dict.fromkeys(join(folder, name) for folder in folders))
    changed = [
        (path, file) for path in ledgers if (file := change.head.tree.file(path)) and change.changed_during(run, path)
    ]
    if not changed:
        path = next((path for path in ledgers if change.head.tree.file(path)), ledgers[0])
        problem = "did not change"
    elif name == LEDGERS["decisions"] and not any(
        _names_run(change.context.texts.text(file), run.id) for _, file in changed
    ):
        path, problem = changed[0][0], f"does not mention {run.id}"
    else:
        return
    hint = f"add this run's entry, then run: git add -- {quote(path)}"
    yield about(run, member, "ledger-stale", f"this phase is locked, but {path} {problem}", hint)


def _names_run(text: str, run_id: str) -> bool:
    number = run_id.partition("-")[0]
    by_number = number.isdigit() and re.search(rf"(?i)\brun[ `*#-]{{0,3}}0*{number.lstrip('0') or '0'}(?![\w-])", text)
    return run_id in text or bool(by_number)


def _memory(change: Change, run: Run, member: Member) -> Iterator[Finding]:
    texts = change.context.texts
    notes = [
        (path, watched)
        for path, file in change.head.tree.files_under(join(run.home, ".recursive/memory"))
        if path.endswith(".md") and (watched := texts.watched_paths(file))
    ]
    if not notes:
        return
    code = _code_of(change, run)
    reviewed = "\n".join(texts.text(File(*review.held[:2])) for review in (member, *run.addenda_to(member.phase)))
    for note, watched in sorted(notes):
        if _names_note(reviewed, note) or change.changed_during(run, note):
            continue
        options = [path for entry in watched for path in read_entry(entry.text, run, run.folder).paths]
        taken_in = {*options, *(path for option in options for path in globs.select(option, code))}
        files = [path for path in code if path in taken_in]
        if files:
            message = f"the note {basename(note)} is neither named here nor updated, and covers {some(files, 1)}"
            hint = f"update {note}, or {explain_by_addendum(member, 'why it still holds')}"
            yield about(run, member, "memory-stale", message, hint, detail=note)


def _names_note(text: str, note: str) -> bool:
    """A one-word name such as `auth` also turns up in prose, so it needs its ending, its folder or backticks."""
    folder, stem = note.removesuffix(".md").split("/")[-2:]
    forms = (f"{stem}.md", f"{folder}/{stem}", f"`{stem}`") if stem.isalpha() else (stem,)
    return any(form in text and re.search(rf"(?<![\w-]){re.escape(form)}(?![\w-])", text) for form in forms)


def _code_of(change: Change, run: Run) -> list[str]:
    """The run's own code: not another run's in the same change, and also what landed before its closing phases."""
    lists = [(run, member) for member in run.lists]
    code = change.code
    if len(change.in_play) > 1:
        code = list(filter(Coverage(change, lists).covers, code))
    summary = run.member_for("summary")
    if summary is None or (run, summary) in change.brought:
        return code
    entries = (entry for entry in change.listing(summary).entries if entry.firm)
    listed = (path for entry in entries for path in read_entry(entry.text, run, run.folder).paths)
    return code + [path for path in listed if "/.recursive/" not in f"/{path}" and change.changed_during(run, path)]


def _subagent(change: Change, path: str, file: File) -> Iterator[Finding]:
    run = change.run_around(path)
    moved = any(delta.old == file and not delta.new for delta in change.deltas.values())
    if run is None or moved or not path.startswith(f"{run.folder}/subagents/"):
        return
    for entry in change.context.texts.subagent_claims(file):
        reading = read_entry(entry.text, run, f"{run.folder}/subagents")
        if reading.outside or not claims.names_a_file(entry.text):
            continue
        options = [*reading.paths, *filter(None, [claims.existing(change, run, reading)])]
        if any(change.changed_during(run, option) for option in options) or claims.is_ignored(change, reading):
            continue
        yield finding(
            "subagent-claim",
            path,
            f"the subagent claims to have written `{entry.text}`, which did not change",
            f"check its work and correct the record, then run: git add -- {quote(path)}",
            content=entry.text,
            run=run,
            line=entry.line,
        )


def _evidence(change: Change) -> Iterator[Finding]:
    altered = [delta for path, delta in change.deltas.items() if delta.old and "/evidence/" in path]
    arrived = {(basename(path), delta.new) for path, delta in change.deltas.items() if not delta.old} if altered else ()
    for path, old, new in altered:
        run = change.run_around(path, at_base=True)
        if run is None or run.next or not path.startswith(f"{run.folder}/evidence/"):
            continue
        if (new is None and (basename(path), old) in arrived) or (old and new and old.blob == new.blob):
            continue
        yield finding(
            "evidence-edited",
            path,
            f"evidence of the complete run {run.id} was {'altered' if new else 'removed'}",
            f"put it back and add new evidence beside it; to see what it held, run: git log -p -- {quote(path)}",
            content=new.blob if new else "",
            run=run,
        )
