"""Points out the files that a finished run planned, and that nobody wrote."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.documents.document import DELETED
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words.plans import ALTERNATIVES, CONDITIONS
from recursive_gate.files import basename
from recursive_gate.model import entry_paths
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.model.review import Attention, Kind
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.context import BriefContext, is_complete
from recursive_gate.views.brief.plans import planned_files

_HEDGE = re.compile(any_of((*CONDITIONS, *ALTERNATIVES)), re.IGNORECASE)


def unwritten_files(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each file that a plan names, and that neither exists nor was deleted."""
    missing: dict[tuple[str, str], Claim] = {}  # By the run's folder and the file's path.
    for folder, run in context.runs_at_head.items():
        if is_complete(run) and not context.was_complete(folder):
            for claim in _missing_from_head(context, run):
                missing.setdefault((folder, claim.reading.paths[0]), claim)

    # History is asked last and once, because that is slow.
    deleted = context.head.deleted_earlier({path for _, path in missing})
    for (folder, path), claim in missing.items():
        if path not in deleted:
            message = f"the plan of {claim.run.id} names this file, but it was never written"
            yield Attention(Kind.NOT_DONE, path, message, folder)


def _missing_from_head(context: BriefContext, run: Run) -> Iterator[Claim]:
    last_change = context.changes[-1]
    claims = planned_files(run, context.head, context.texts)
    # A file that was written in another folder than planned is already shown as unplanned.
    unplanned_names = set()
    for file in context.files_of(run.folder):
        if not file.planned:
            unplanned_names.add(basename(file.path))

    for claim in Coverage(claims, context.deltas, context.head.tree).unmatched:
        reading = claim.reading
        if not _promises_a_file(claim) or basename(reading.paths[0]) in unplanned_names:
            continue
        if entry_paths.existing_path(last_change, run, reading) or _is_hedged(context, claim):
            continue
        if matches(last_change.settings.ignored, reading.paths[0]):
            continue
        if not entry_paths.is_ignored(last_change, reading):
            yield claim


def _is_hedged(context: BriefContext, claim: Claim) -> bool:
    """Return whether the plan's line leaves open if the file is needed, or offers another."""
    text = context.texts.text(claim.member.version.file)
    line = text.split("\n")[claim.entry.line - 1 : claim.entry.line]
    return bool(_HEDGE.search("".join(line)))


def _promises_a_file(claim: Claim) -> bool:
    entry = claim.entry
    if entry.is_mention or entry.action == DELETED or entry_paths.is_personal_path(entry.text):
        return False
    if claim.reading.outside or not claim.reading.paths:
        return False
    return entry_paths.names_a_file(entry.text)
