"""A complete run's evidence stays as it is."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import quote


def _evidence(change: Change) -> Iterator[Finding]:
    altered = [delta for path, delta in change.deltas.items() if delta.old and "/evidence/" in path]
    arrived = {(basename(path), delta.new) for path, delta in change.deltas.items() if not delta.old} if altered else ()
    for path, old, new in altered:
        run = change.base.run_around(path)
        if run is None or run.next or not path.startswith(f"{run.folder}/evidence/"):
            continue
        if (new is None and (basename(path), old) in arrived) or (old and new and old.blob == new.blob):
            continue
        yield EVIDENCE_EDITED.finding(
            path,
            f"evidence of the complete run {run.id} was {'altered' if new else 'removed'}",
            f"put it back and add new evidence beside it; to see what it held, run: git log -p -- {quote(path)}",
            content=new.blob if new else "",
            run=run,
        )


EVIDENCE_EDITED = Rule(
    "evidence-edited",
    "record",
    Level.WARNING,
    "Evidence of a complete run is altered or removed",
    check_change=_evidence,
    is_plain=True,
    priority=1,
    plural="{} evidence files of complete runs were altered or removed",
)
