"""The evidence that a run cites must exist, and must not change once the run is complete."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Document
from recursive_gate.files import File, basename, join
from recursive_gate.model import entry_paths
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import list_first_few, quote


def _check_cited_evidence_exists(change: Change) -> Iterator[Finding]:
    """Yield a finding for each newly locked document that cites evidence which is not there."""
    for run, member in change.added_documents:
        document = member.locked_document
        if document is None:
            continue
        lines_by_name = _missing_citations(change, run, document)
        if not lines_by_name:
            continue

        noun = member.sealing.noun(member)
        yield EVIDENCE_MISSING.about_document(
            run,
            member,
            f"{noun} cites evidence that does not exist: {list_first_few(list(lines_by_name), 3)}",
            f"add the missing evidence under {run.folder}/",
            line=min(lines_by_name.values()),
        )


def _missing_citations(change: Change, run: Run, document: Document) -> dict[str, int]:
    """Return each missing file, such as "evidence/test.log", and a line that cites it."""
    lines_by_name = {}
    for citation, line in document.evidence:
        folder, _, rest = f"/{citation}".partition("/evidence/")
        name = f"evidence/{rest}"
        belongs_to_run = basename(folder) in ("", ".", run.id, document.declared_run_id)
        if belongs_to_run and _is_missing(change, run, name):
            lines_by_name[name] = line
    return lines_by_name


def _is_missing(change: Change, run: Run, name: str) -> bool:
    path = join(run.folder, name)
    if path in change.deltas and change.deltas[path].new:
        return False
    # An abbreviated path cannot be checked.
    if "..." in name:
        return False
    if change.head.tree.file(path):
        return False
    # The project may have an `evidence/` of its own.
    if change.head.tree.file(join(run.home, name)):
        return False
    # Logs are often kept out of git on purpose.
    return not entry_paths.git_ignores(change, path)


EVIDENCE_MISSING = Rule(
    id="evidence-missing",
    group="record",
    default=Level.WARNING,
    summary="A phase cites an evidence file that does not exist",
    check_change=_check_cited_evidence_exists,
    plural="{} phases cite evidence files that do not exist",
    draft_hint="add the file, or take the citation out",
)


def _check_finished_evidence_is_unchanged(change: Change) -> Iterator[Finding]:
    """Yield a finding for each evidence file of a complete run that was altered or removed."""
    changed = [delta for path, delta in change.deltas.items() if delta.old and "/evidence/" in path]
    if not changed:
        return
    added_files = _added_files(change)
    restore = f"git restore --source {(change.base.tree.commit or 'HEAD')[:12]}"

    for path, old, new in changed:
        run = _complete_run_with_evidence(change, path)
        if run is None:
            continue

        if new is None:
            was_moved = (basename(path), old) in added_files
            if was_moved:
                continue
            verb, content = "removed", ""
        else:
            only_mode_changed = old is not None and old.blob == new.blob
            if only_mode_changed:
                continue
            verb, content = "altered", new.blob

        yield EVIDENCE_EDITED.finding(
            path,
            f"this evidence was {verb} after run {run.id} was finished",
            f"save new evidence under another name, and put this back: {restore} -- {quote(path)}",
            content=content,
            run=run,
        )


def _added_files(change: Change) -> set[tuple[str, File | None]]:
    """Return the base name and the content of each file that the change adds."""
    return {(basename(path), delta.new) for path, delta in change.deltas.items() if not delta.old}


def _complete_run_with_evidence(change: Change, path: str) -> Run | None:
    """Return the run whose `evidence/` holds `path`, if that run was complete at the base."""
    run = change.base.run_around(path)
    if run is None or run.next or not path.startswith(f"{run.folder}/evidence/"):
        return None
    return run


EVIDENCE_EDITED = Rule(
    id="evidence-edited",
    group="record",
    default=Level.WARNING,
    summary="Evidence of a finished run was altered or removed",
    check_change=_check_finished_evidence_is_unchanged,
    summary_replaces_message=True,
    priority=1,
    plural="{} evidence files of finished runs were altered or removed",
)
