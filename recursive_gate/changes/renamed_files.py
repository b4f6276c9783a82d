"""Lets a file list cover a file under another name, whether the run or its base renamed it."""

from __future__ import annotations

from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple

from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta, basename
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.repo.lineage import names_in_renamed_folders
from recursive_gate.repo.renames import find_renames
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot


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


def follow_base_renames(steps: Sequence[Step], coverage: Coverage) -> dict[str, str]:
    r"""Return the new name of each listed path that the base branch has renamed.

        ───A───R───────M      R renames old.py to new.py
            \         /
             C───────S        C edits old.py, and S locks a list that names old.py

    git carries the edit over to new.py at M, and the sealed list still has to cover it. If R
    renames a folder, the files that C adds to it move too.
    """
    unlisted = {}
    for step in steps:
        for path in step.code:
            if path not in coverage.claims:
                unlisted[path] = step.deltas[path]
    if not unlisted or not coverage.unmatched:
        return {}

    unmatched: set[str] = set()
    for claim in coverage.unmatched:
        unmatched.update(claim.reading.paths)

    base = steps[0].base
    new_names = {}
    if any(delta.old for delta in unlisted.values()):
        for old_name, new_name in base.later_names(unmatched).items():
            if new_name in unlisted and unlisted[new_name].old:
                new_names[old_name] = new_name

    return _follow_renamed_folders(base.tree, unmatched - new_names.keys(), unlisted) | new_names


def _follow_renamed_folders(
    base: Snapshot, paths: set[str], unlisted: Collection[str]
) -> dict[str, str]:
    """Return the new names of listed files, folders and patterns that may cover `unlisted`."""
    if not base.commit:
        return {}

    # Asking git is slow, and a file keeps its own name when its folder is renamed.
    unlisted_names = {basename(path) for path in unlisted}
    candidates = [path for path in paths if _is_broad(path) or basename(path) in unlisted_names]

    new_names = {}
    for old_name, new_name in names_in_renamed_folders(base.repo, base.commit, candidates).items():
        if new_name in unlisted or _is_broad(old_name):
            new_names[old_name] = new_name
    return new_names


def _is_broad(path: str) -> bool:
    return path.endswith("/") or "*" in path


def under_new_name(claim: Claim, new_names: Mapping[str, str]) -> Claim:
    """Return an entry as it would read if it had been written after these renames."""
    for path in claim.reading.paths:
        if path in new_names:
            return claim._replace(entry=claim.entry._replace(text=new_names[path]))
    return claim
