"""A row for each file and run: the net change over a range."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import Delta, join, net_change
from recursive_gate.model.change import Owned
from recursive_gate.model.review import RENAMED, ReviewedFile
from recursive_gate.repo.renames import find_renames
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.plans import planned_among


def rows_of(run: Run | None, files: Sequence[Owned], head: StoredSide) -> Iterator[ReviewedFile]:
    """`run` is as it stands at the end of the range, and `files` are its changes, oldest first."""
    deltas = net_change([file.delta] for file in files)
    old_names = find_renames(head.tree.repo, deltas).old_names
    moved = set(old_names.values())
    lists = dict(_lists(run, files, head)) if run else {}
    planned = planned_among(run, [delta.path for delta in deltas], head) if run else None
    for delta in deltas:
        if delta.path not in moved:
            yield _row(run, delta, old_names.get(delta.path), lists, planned)


def _row(
    run: Run | None, delta: Delta, old_path: str | None, lists: dict[str, str], planned: set[str] | None
) -> ReviewedFile:
    names = [delta.path, old_path] if old_path else [delta.path]
    return ReviewedFile(
        path=delta.path,
        change=RENAMED if old_path else delta.action,
        run=run.id if run else None,
        listed_in=next((lists[name] for name in names if name in lists), None),
        planned=None if planned is None else not planned.isdisjoint(names),
        folder=run.folder if run else None,
        old_path=old_path,
    )


def _lists(run: Run, files: Iterable[Owned], head: StoredSide) -> Iterator[tuple[str, str]]:
    """For each change, the first document that lists it, by name if any does."""
    for file in files:
        own = [claim for claim in file.claims if head.final_folder(claim.run) == run.folder]
        if own:
            first = min(own, key=lambda claim: claim.is_broad)
            yield file.path, join(run.folder, first.member.name)
