"""Describes the net change of each code file: its run, its file list, and if it was planned."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import Delta, join, net_change
from recursive_gate.model.change import OwnedFile, Texts
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.model.review import RENAMED, ReviewedFile
from recursive_gate.repo.renames import find_renames
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.plans import added_to_plan, planned_files
from recursive_gate.views.brief.runs import FilesByRun


def describe_files(files_by_run: FilesByRun, head: StoredSide, texts: Texts) -> list[ReviewedFile]:
    """Return an entry for each run and each file that it changes."""
    described: list[ReviewedFile] = []
    for run, files in files_by_run.items():
        deltas = net_change([file.delta] for file in files)
        entries = _describe_deltas(deltas, head)
        if run is None:
            described.extend(entries)
            continue

        listed_in = _listing_documents(run, files, head)
        planned_paths = _planned_paths(run, deltas, head, texts)
        for entry in entries:
            described.append(_add_run(entry, run, listed_in, planned_paths))
    return described


def _describe_deltas(deltas: list[Delta], head: StoredSide) -> Iterator[ReviewedFile]:
    """Yield an entry without a run for each change. The two halves of a rename make one entry."""
    old_names = find_renames(head.tree.repo, deltas).old_names
    rename_sources = set(old_names.values())
    for delta in deltas:
        if delta.path in rename_sources:
            continue
        entry = ReviewedFile(delta.path, delta.action, run=None, listed_in=None, planned=None)
        if delta.path in old_names:
            entry = entry._replace(change=RENAMED, old_path=old_names[delta.path])
        yield entry


def _add_run(
    entry: ReviewedFile, run: Run, listed_in: dict[str, str], planned_paths: set[str] | None
) -> ReviewedFile:
    """Fill in what the run says about a file. A renamed file may appear under either name."""
    document = listed_in.get(entry.path)
    if document is None and entry.old_path:
        document = listed_in.get(entry.old_path)

    planned = None
    if planned_paths is not None:
        planned = entry.path in planned_paths or entry.old_path in planned_paths
    return entry._replace(run=run.id, folder=run.folder, listed_in=document, planned=planned)


def _listing_documents(run: Run, files: Sequence[OwnedFile], head: StoredSide) -> dict[str, str]:
    """Return, by path, the first of the run's documents that lists the file's latest change.

    A document that names the file is preferred to one that covers it with a broad entry.
    """
    final_folder = functools.cache(head.final_folder)
    documents = {}
    for file in files:
        claims = [claim for claim in file.claims if final_folder(claim.run) == run.folder]
        if claims:
            best_claim = min(claims, key=lambda claim: claim.is_broad)
            documents[file.path] = join(run.folder, best_claim.member.name)
    return documents


def _planned_paths(
    run: Run, deltas: list[Delta], head: StoredSide, texts: Texts
) -> set[str] | None:
    """Return the changed paths that the plan or its addenda name, or None if the plan has none."""
    claims = planned_files(run, head, texts)
    plan = run.member_for("plan")
    if plan is None or not claims:
        return None

    claims += [Claim(run, plan, entry) for entry in head.listing(plan).entries]
    claims += added_to_plan(run, head)

    changed_paths = [delta.path for delta in deltas]
    return set(Coverage(claims, changed_paths, head.tree).claims)
