"""What a subagent says that it wrote has changed."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import File
from recursive_gate.model import claims
from recursive_gate.model.change import Change
from recursive_gate.model.readings import read_entry
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import quote


def _false_claims(change: Change) -> Iterator[Finding]:
    for path, delta in change.deltas.items():
        if delta.new and "/subagents/" in path and path.endswith(".md"):
            yield from _subagent(change, path, delta.new)


def _subagent(change: Change, path: str, file: File) -> Iterator[Finding]:
    run = change.run_around(path)
    moved = any(delta.old == file and not delta.new for delta in change.deltas.values())
    if run is None or moved or not path.startswith(f"{run.folder}/subagents/"):
        return
    for entry in change.texts.subagent_claims(file):
        reading = read_entry(entry.text, run.home, f"{run.folder}/subagents")
        if reading.outside or not claims.names_a_file(entry.text):
            continue
        options = [*reading.paths, *filter(None, [claims.existing(change, run, reading)])]
        if any(change.changed_during(run, option) for option in options) or claims.is_ignored(change, reading):
            continue
        yield SUBAGENT_CLAIM.finding(
            path,
            f"the subagent claims to have written `{entry.text}`, which did not change",
            f"check its work and correct the record, then run: git add -- {quote(path)}",
            content=entry.text,
            run=run,
            line=entry.line,
        )


SUBAGENT_CLAIM = Rule(
    "subagent-claim",
    "record",
    Level.WARNING,
    "A subagent claims a file that did not change",
    check_change=_false_claims,
)
