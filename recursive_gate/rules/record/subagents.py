"""A file that a subagent's report claims to have written must have changed."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Entry
from recursive_gate.files import File
from recursive_gate.model import entry_paths
from recursive_gate.model.change import Change
from recursive_gate.model.readings import read_entry
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import quote


def _check_subagent_claims_are_true(change: Change) -> Iterator[Finding]:
    """Yield a finding for each unchanged file that a new or edited subagent report claims."""
    for run, path, file in _changed_reports(change):
        for entry in change.texts.subagent_claims(file):
            if _is_false_claim(change, run, entry):
                yield SUBAGENT_CLAIM.finding(
                    path,
                    f"the subagent claims to have written `{entry.text}`, which did not change",
                    f"check its work and correct this report, then run: git add -- {quote(path)}",
                    content=entry.text,
                    run=run,
                    line=entry.line,
                )


def _changed_reports(change: Change) -> Iterator[tuple[Run, str, File]]:
    """Yield the run, the path and the content of each report that the change writes."""
    for path, delta in change.deltas.items():
        if delta.new is None or "/subagents/" not in path or not path.endswith(".md"):
            continue
        run = change.run_around(path)
        if run is None or not path.startswith(f"{run.folder}/subagents/"):
            continue
        if not _was_moved(change, delta.new):
            yield run, path, delta.new


def _was_moved(change: Change, file: File) -> bool:
    """Return whether the change deletes the same content from another path."""
    return any(delta.old == file and not delta.new for delta in change.deltas.values())


def _is_false_claim(change: Change, run: Run, entry: Entry) -> bool:
    reading = read_entry(entry.text, run.home, f"{run.folder}/subagents")
    if reading.outside or not entry_paths.names_a_file(entry.text):
        return False

    possible_paths = list(reading.paths)
    existing_path = entry_paths.existing_path(change, run, reading)
    if existing_path:
        possible_paths.append(existing_path)
    if any(change.changed_during(run, path) for path in possible_paths):
        return False
    return not entry_paths.is_ignored(change, reading)


SUBAGENT_CLAIM = Rule(
    id="subagent-claim",
    group="record",
    default=Level.WARNING,
    summary="A subagent's report names a file that did not change",
    check_change=_check_subagent_claims_are_true,
)
