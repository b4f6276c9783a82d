"""Matches the entries of file lists with the files that changed."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.documents.document import Entry
from recursive_gate.files import FOLDER, Tree, basename, by_name
from recursive_gate.model import globs
from recursive_gate.model.readings import Reading, read_entry
from recursive_gate.runs.run import Member, Run


class Claim(NamedTuple):
    """One entry of one document."""

    run: Run
    member: Member
    entry: Entry
    by_pattern: bool = False

    @property
    def reading(self) -> Reading:
        text = self.entry.text
        # Other readings are the same in every document, and are remembered once.
        folder = self.member.path.rpartition("/")[0] if ".." in text else ""
        return read_entry(text, self.run.home, folder)

    @property
    def is_broad(self) -> bool:
        """Whether it covers a file without listing it by name."""
        return self.by_pattern or self.entry.in_passing


class Coverage:
    """`claims` maps a changed path to the entries that cover it. `unmatched` are firm ones that cover nothing."""

    def __init__(self, claims: Iterable[Claim], changed: Iterable[str], tree: Tree) -> None:
        self._tree = tree
        self._changed = dict.fromkeys(changed)
        self._by_name = by_name(self._changed)
        self._index = globs.PathIndex(self._changed)
        self._named: set[str] = set()
        self.claims: dict[str, list[Claim]] = {}
        self.unmatched: list[Claim] = []

        alike: dict[tuple[str, str], list[Claim]] = {}
        for claim in claims:
            alike.setdefault((claim.run.folder, claim.entry.text), []).append(claim)
        readings = [(same, same[0].reading) for same in alike.values()]
        # An entry that fits two changed files goes last, and takes the one that nothing else names.
        for same, reading in sorted(readings, key=self._fits_several):
            self._match(same, reading)
        self._spare_odd_names(readings)

    def names(self, path: str) -> bool:
        return any(not claim.is_broad for claim in self.claims.get(path, ()))

    def _fits_several(self, entry: tuple[list[Claim], Reading]) -> bool:
        _, reading = entry
        return len(reading.paths) > 1 and len(self._in_full(reading)) > 1

    def _match(self, claims: list[Claim], reading: Reading) -> None:
        text = claims[0].entry.text
        named = self._in_full(reading) or self._literally(text) or self._shortened(reading) or self._lengthened(reading)
        if named:
            path = next((path for path in named if path not in self._named), named[0])
            self._named.add(path)
            self.claims.setdefault(path, []).extend(claims)
            return
        firm = [claim for claim in claims if claim.entry.firm]
        beneath = self._beneath(text, reading) if firm else []
        patterns = [claim._replace(by_pattern=True) for claim in firm] if beneath else []
        for path in beneath:
            self.claims.setdefault(path, []).extend(patterns)
        # A short name that fits several changed files covers none of them, and is no false claim either.
        if not beneath and len(self._ending_so(reading)) < 2:
            self.unmatched += firm

    def _spare_odd_names(self, readings: list[tuple[list[Claim], Reading]]) -> None:
        """A file may really be called `{a,b}.py`. Then the entry's other readings claim nothing."""
        lines: set[tuple[str, int]] = set()
        for same, reading in readings:
            text = same[0].entry.text
            if ("{" in text or ", " in text) and self._in_full(reading):
                lines.update((claim.member.path, claim.entry.line) for claim in same)
        self.unmatched = [claim for claim in self.unmatched if (claim.member.path, claim.entry.line) not in lines]

    def _in_full(self, reading: Reading) -> list[str]:
        return [path for path in reading.paths if path in self._changed]

    def _literally(self, text: str) -> list[str]:
        """A backslash may be part of a name."""
        path = text.lstrip("/")
        return [path] if "\\" in path and path in self._changed else []

    def _ending_so(self, reading: Reading) -> list[str]:
        return [path for path in self._by_name.get(basename(reading.tail), ()) if path.endswith(f"/{reading.tail}")]

    def _shortened(self, reading: Reading) -> list[str]:
        ends = self._ending_so(reading)
        if len(ends) != 1:
            return []
        files = (self._tree.file(path) for path in reading.paths)
        return [] if any(file and file.mode != FOLDER for file in files) else ends

    def _lengthened(self, reading: Reading) -> list[str]:
        """`/app/src/a.py`, from a machine where the checkout was in /app."""
        if reading.tail or reading.outside or not reading.paths:
            return []
        path = reading.paths[0]
        ends = [end for end in self._by_name.get(basename(path), ()) if "/" in end and path.endswith(f"/{end}")]
        return ends[:1] if ends and not self._tree.file(path.partition("/")[0]) else []

    def _beneath(self, text: str, reading: Reading) -> list[str]:
        written = posixpath.normpath(text.replace("\\", "/")).lstrip("/")
        is_one_word = "/" not in text and "\\" not in text and not globs.is_pattern(text)
        if is_one_word or globs.says_nothing(written):
            return []
        for option in reading.paths:
            if not globs.says_nothing(option) and (found := self._index.select(option)):
                return found
        return []
