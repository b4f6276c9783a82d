"""Matches the entries of file lists with the files that changed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.documents.document import Entry
from recursive_gate.files import FOLDER, basename, by_name, join
from recursive_gate.matching import globs
from recursive_gate.matching.change import Brought, Change
from recursive_gate.runs.run import Member, Run

_OUTSIDE = re.compile(r"[A-Za-z]:/|~/|//|/(?:home|Users|tmp|mnt|root|private|workspaces?|work|var|opt|srv)/")
_IN_A_WORKTREE = re.compile(r"(?:^|/)\.worktrees/[^/]++/")


class Claim(NamedTuple):
    run: Run
    member: Member
    entry: Entry


class Reading(NamedTuple):
    """What an entry may mean: paths from the top, likeliest first."""

    paths: tuple[str, ...]
    tail: str = ""  # It may also be the end of a longer path.
    outside: bool = False  # An absolute path on the author's machine.


def read_entry(text: str, run: Run, folder: str) -> Reading:
    """`folder` holds the document that the entry stands in."""
    text = text.replace("\\", "/")
    if worktree := _IN_A_WORKTREE.search(text):
        text = "/" + text[worktree.end() :]
    if _OUTSIDE.match(text):
        names = text.lstrip("/").split("/")[-40:]
        return Reading(tuple("/".join(names[start:]) for start in range(len(names))), outside=True)
    slash = "/" if text.endswith("/") else ""
    if text.startswith(".../"):
        return Reading((), text[4:])
    path = posixpath.normpath(text.lstrip("/") or ".")
    if path.startswith("../"):
        stripped = "/".join(name for name in path.split("/") if name != "..")
        options = [posixpath.normpath(join(start, path)) for start in (folder, run.home)]
        return Reading((*(option + slash for option in options if not option.startswith("../")), stripped + slash))
    options = [path, join(run.home, path)] if text.startswith("/") else [join(run.home, path), path]
    return Reading(tuple(dict.fromkeys(option + slash for option in options)), "" if text.startswith("/") else path)


class Coverage:
    """`exact` maps a changed path to the documents that name it, `broad` to the pattern that takes it in."""

    def __init__(self, change: Change, lists: Iterable[Brought], changed: Iterable[str] | None = None) -> None:
        self._change = change
        self._changed = dict.fromkeys(change.deltas if changed is None else changed)
        self._by_name = by_name(self._changed)
        self.exact: dict[str, list[Member]] = {}
        self.broad: dict[str, Claim] = {}
        self.unmatched: list[tuple[Claim, Reading]] = []

        claims: dict[tuple[str, str], list[Claim]] = {}
        for run, member in lists:
            for entry in change.listing(member).entries:
                claims.setdefault((run.folder, entry.text), []).append(Claim(run, member, entry))
        readings = [(same, self.reading(same[0])) for same in claims.values()]
        # An entry that fits two changed files goes last, and takes the one that nothing else names.
        for same, reading in sorted(readings, key=lambda pair: len(self._named(pair[1])) > 1):
            self._match(same, reading)
        # A file may really be called `{a,b}.py`. Then the entry's other readings claim nothing.
        odd = {
            (claim.member, claim.entry.line)
            for same, reading in readings
            if ("{" in same[0].entry.text or ", " in same[0].entry.text) and self._named(reading)
            for claim in same
        }
        self.unmatched = [pair for pair in self.unmatched if (pair[0].member, pair[0].entry.line) not in odd]

    def covers(self, path: str) -> bool:
        return path in self.exact or path in self.broad

    @staticmethod
    def reading(claim: Claim) -> Reading:
        return read_entry(claim.entry.text, claim.run, posixpath.dirname(claim.member.path))

    def _match(self, claims: list[Claim], reading: Reading) -> None:
        literal = [text for text in (claims[0].entry.text.lstrip("/"),) if "\\" in text and text in self._changed]
        named = self._named(reading) or literal or self._shortened(reading) or self._lengthened(reading)
        if named:
            path = next((path for path in named if path not in self.exact), named[0])
            self.exact.setdefault(path, []).extend(claim.member for claim in claims)
            return
        firm = [claim for claim in claims if claim.entry.firm]
        if not firm:
            return
        beneath = self._beneath(firm[0].entry.text, reading)
        for path in beneath:
            self.broad.setdefault(path, firm[0])
        if not beneath:
            self.unmatched += [(claim, reading) for claim in firm]

    def _named(self, reading: Reading) -> list[str]:
        return [path for path in reading.paths if path in self._changed]

    def _shortened(self, reading: Reading) -> list[str]:
        ends = [path for path in self._by_name.get(basename(reading.tail), ()) if path.endswith(f"/{reading.tail}")]
        if len(ends) != 1:
            return []
        files = (self._change.head.tree.file(path) for path in reading.paths)
        return [] if any(file and file.mode != FOLDER for file in files) else ends

    def _lengthened(self, reading: Reading) -> list[str]:
        """`/app/src/a.py`, from a machine where the checkout was in /app."""
        if reading.tail or reading.outside or not reading.paths:
            return []
        path = reading.paths[0]
        ends = [end for end in self._by_name.get(basename(path), ()) if "/" in end and path.endswith(f"/{end}")]
        return ends[:1] if ends and not self._change.head.tree.file(path.partition("/")[0]) else []

    def _beneath(self, text: str, reading: Reading) -> list[str]:
        written = posixpath.normpath(text.replace("\\", "/")).lstrip("/")
        if globs.says_nothing(written) or ("/" not in text and "\\" not in text and not globs.is_pattern(text)):
            return []
        for option in reading.paths:
            if not globs.says_nothing(option) and (found := globs.select(option, self._changed)):
                return found
        return []
