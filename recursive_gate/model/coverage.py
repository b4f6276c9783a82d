"""Matches the entries of file lists with the files that changed.

An entry covers the changed file `src/api/user.py` in the first of these ways that fits:

    its full path                     src/api/user.py
    an end that only this file has    api/user.py
    its path under an unknown root    /app/src/api/user.py
    a pattern or a folder             src/api/*.py, src/api/
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.documents.document import Entry
from recursive_gate.files import FOLDER, Tree, basename, group_by_basename
from recursive_gate.model import globs
from recursive_gate.model.readings import Reading, read_entry
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run


class Claim(NamedTuple):
    """One entry of a file list, with the document and the run that it is in."""

    run: Run
    member: Member
    entry: Entry
    by_pattern: bool = False  # It covers a file as a pattern or a folder.

    @property
    def reading(self) -> Reading:
        """Return the paths that the entry may mean."""
        # Only ".." depends on the document's folder. Without it, documents share one cached result.
        folder = ""
        if ".." in self.entry.text:
            folder = self.member.path.rpartition("/")[0]
        return read_entry(self.entry.text, self.run.home, folder)

    @property
    def is_broad(self) -> bool:
        """Return whether it covers a file without listing it by name."""
        return self.by_pattern or self.entry.is_mention


class _ClaimGroup(NamedTuple):
    """The claims of one run that have the same text, and so are matched only once."""

    text: str
    reading: Reading
    claims: list[Claim]


class Coverage:
    """The result of matching claims with changed paths. `tree` holds the files after the change."""

    def __init__(self, claims: Iterable[Claim], changed: Iterable[str], tree: Tree) -> None:
        # For each changed path that is covered, the entries that cover it.
        self.claims: dict[str, list[Claim]] = {}
        # The firm entries that cover nothing.
        self.unmatched: list[Claim] = []

        self._tree = tree
        self._changed = dict.fromkeys(changed)
        self._changed_by_name = group_by_basename(self._changed)
        self._matcher = globs.PathSelector(self._changed)
        self._taken: set[str] = set()  # The paths that some entry has matched by name.

        groups = _group_claims(claims)
        # An entry that fits two changed files goes last, and takes the one that nothing else names.
        for group in sorted(groups, key=self._is_ambiguous):
            self._match(group)
        self._drop_false_expansions(groups)

    def named_paths(self) -> list[str]:
        """Return the changed paths that some entry lists by name."""
        paths = []
        for path, claims in self.claims.items():
            if not all(claim.is_broad for claim in claims):
                paths.append(path)
        return paths

    def _is_ambiguous(self, group: _ClaimGroup) -> bool:
        return len(group.reading.paths) > 1 and len(self._match_full_path(group.reading)) > 1

    def _match(self, group: _ClaimGroup) -> None:
        candidates = (
            self._match_full_path(group.reading)
            or self._match_with_backslash(group.text)
            or self._match_unique_end(group.reading)
            or self._match_under_unknown_root(group.reading)
        )
        if candidates:
            path = self._first_not_taken(candidates)
            self._taken.add(path)
            self.claims.setdefault(path, []).extend(group.claims)
            return

        firm_claims = [claim for claim in group.claims if claim.entry.is_claimed]
        if not firm_claims:
            return
        paths = self._match_pattern(group)
        if paths:
            pattern_claims = [claim._replace(by_pattern=True) for claim in firm_claims]
            for path in paths:
                self.claims.setdefault(path, []).extend(pattern_claims)
            return

        # A short name that fits several changed files covers none, but is no false claim either.
        if len(self._paths_with_end(group.reading)) < 2:
            self.unmatched += firm_claims

    def _first_not_taken(self, paths: list[str]) -> str:
        for path in paths:
            if path not in self._taken:
                return path
        return paths[0]

    def _match_full_path(self, reading: Reading) -> list[str]:
        return [path for path in reading.paths if path in self._changed]

    def _match_with_backslash(self, text: str) -> list[str]:
        """Match a backslash as part of a name. A reading takes it for a Windows separator."""
        path = text.lstrip("/")
        if "\\" in path and path in self._changed:
            return [path]
        return []

    def _paths_with_end(self, reading: Reading) -> list[str]:
        same_name = self._changed_by_name.get(basename(reading.tail), ())
        return [path for path in same_name if path.endswith(f"/{reading.tail}")]

    def _match_unique_end(self, reading: Reading) -> list[str]:
        """Match `api/user.py` with `src/api/user.py`, unless it is another file's full path."""
        paths = self._paths_with_end(reading)
        if len(paths) != 1:
            return []
        for full_path in reading.paths:
            file = self._tree.file(full_path)
            if file and file.mode != FOLDER:
                return []
        return paths

    def _match_under_unknown_root(self, reading: Reading) -> list[str]:
        """Match `/app/src/a.py`, from a machine with the checkout in /app, with `src/a.py`."""
        if reading.tail or reading.outside or not reading.paths:
            return []

        written = reading.paths[0]
        for path in self._changed_by_name.get(basename(written), ()):
            if "/" in path and written.endswith(f"/{path}"):
                # If the repository has a folder `app` itself, the entry means a file in there.
                if self._tree.file(written.partition("/")[0]):
                    return []
                return [path]
        return []

    def _match_pattern(self, group: _ClaimGroup) -> list[str]:
        """Return the changed paths that an entry covers as a pattern or a folder."""
        text = group.text.replace("\\", "/")
        is_one_word = "/" not in text and not globs.is_pattern(text)
        if is_one_word or globs.is_too_broad(posixpath.normpath(text).lstrip("/")):
            return []

        for pattern in group.reading.paths:
            if globs.is_too_broad(pattern):
                continue
            paths = self._matcher.select(pattern)
            if paths:
                return paths
        return []

    def _drop_false_expansions(self, groups: list[_ClaimGroup]) -> None:
        """Forget the unmatched parts of a name that only looks like several.

        `{a,b}.py` also gives the entries `a.py` and `b.py`. If a file is really called `{a,b}.py`,
        those two claim nothing.
        """
        lines: set[tuple[str, int]] = set()
        for group in groups:
            looks_like_several = "{" in group.text or ", " in group.text
            if looks_like_several and self._match_full_path(group.reading):
                lines.update(_line_of(claim) for claim in group.claims)
        self.unmatched = [claim for claim in self.unmatched if _line_of(claim) not in lines]


def _group_claims(claims: Iterable[Claim]) -> list[_ClaimGroup]:
    groups: dict[tuple[str, str], _ClaimGroup] = {}
    for claim in claims:
        key = (claim.run.folder, claim.entry.text)
        if key in groups:
            groups[key].claims.append(claim)
        else:
            groups[key] = _ClaimGroup(claim.entry.text, claim.reading, [claim])
    return list(groups.values())


def _line_of(claim: Claim) -> tuple[str, int]:
    return claim.member.path, claim.entry.line
