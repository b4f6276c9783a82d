"""Lets a file list cover a file under another name, whether the run or its base renamed it."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.repo.renames import find_renames
from recursive_gate.repo.repository import Repository


class OtherNames(NamedTuple):
    """The two names of each file that a run renames."""

    by_path: dict[str, str]  # The old name by the new, and the new name by the old.
    cut_short: bool = False  # There were too many files for git to find every rename.


def find_other_names(
    repo: Repository, deltas: Mapping[str, Delta], listed: Container[str]
) -> OtherNames:
    """Return the renames among `deltas`, apart from those with both names in `listed`."""
    if not _may_list_half_a_rename(deltas, listed):
        return OtherNames({})

    # Pair listed files with each other first. A file whose text went to another listed name must
    # not also cover an unlisted copy.
    listed_deltas = [delta for path, delta in deltas.items() if path in listed]
    listed_renames = find_renames(repo, listed_deltas).old_names
    paired = {*listed_renames, *listed_renames.values()}

    renames = find_renames(repo, [delta for path, delta in deltas.items() if path not in paired])
    by_path = dict(renames.old_names)
    for new_name, old_name in renames.old_names.items():
        by_path[old_name] = new_name
    return OtherNames(by_path, renames.hit_limit)


def _may_list_half_a_rename(deltas: Mapping[str, Delta], listed: Container[str]) -> bool:
    """Return whether it is worth asking git, which has to read the files to find renames."""
    added = [path in listed for path, delta in deltas.items() if not delta.old]
    deleted = [path in listed for path, delta in deltas.items() if not delta.new]
    only_new_name_listed = True in added and False in deleted
    only_old_name_listed = False in added and True in deleted
    return only_new_name_listed or only_old_name_listed


def follow_base_renames(steps: Sequence[Step], coverage: Coverage) -> dict[Claim, Claim]:
    r"""Return replacements for the entries whose file the base branch has renamed.

        ───A───R───────M      R renames old.py to new.py
            \         /
             C───────S        C edits old.py, and S locks a list that names old.py

    git carries the edit over to new.py at M, and the sealed list still has to cover it.
    """
    unlisted_edits = set()
    for step in steps:
        for path in step.code:
            if path not in coverage.claims and step.deltas[path].old:
                unlisted_edits.add(path)
    if not unlisted_edits:
        return {}

    unmatched_by_path = {}
    for claim in coverage.unmatched:
        for path in claim.reading.paths:
            unmatched_by_path[path] = claim

    replacements = {}
    for old_name, new_name in steps[0].base.later_names(unmatched_by_path).items():
        if new_name in unlisted_edits:
            claim = unmatched_by_path[old_name]
            replacements[claim] = claim._replace(entry=claim.entry._replace(text=new_name))
    return replacements
