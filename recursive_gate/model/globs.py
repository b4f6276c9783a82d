"""The patterns that documents use: `gen/**/*.json`, `assets/`."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from recursive_gate.wildcards import windows

_FEW_PATHS = 32  # Trying this many costs less than looking them up.
_SHORT_CLUE, _LONG_CLUE = 3, 6


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or text.endswith("/")


def says_nothing(pattern: str) -> bool:
    """`*`, `/`, `**/*.py`, `*/**`: a pattern that would fit any project lists no file."""
    first = pattern.partition("/")[0]
    if first.startswith("**"):
        return True
    if "]" in first or "[" in first:
        first = "".join(piece.rpartition("]")[2] for piece in first.split("["))
    return not first.strip("*?.")


class PathIndex:
    """Paths, kept so that each of many patterns is tried only on those that may fit it."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._given = paths
        self._by_clue: dict[int, dict[str, list[str]]] = {}

    def select(self, pattern: str) -> list[str]:
        """The paths that a pattern or a folder takes in, in the order in which they were given."""
        if not is_pattern(pattern):
            pattern += "/"
        start = _plain_pieces(pattern)[0]
        first = bisect_left(self._sorted, start)
        if first == len(self._sorted) or not self._sorted[first].startswith(start):
            return []
        end = bisect_right(self._sorted, start, key=lambda path: path[: len(start)])
        if start.endswith("/") and pattern in (start, f"{start}**"):
            found = self._sorted[first:end]
        else:
            candidates = self._narrowed(pattern, first, end)
            found = [path for path in candidates if path.startswith(start) and matches(pattern, path)]
        return sorted(found, key=self._places.__getitem__)

    def _narrowed(self, pattern: str, first: int, end: int) -> list[str]:
        """The paths that start as the pattern does, or those that hold its rarest bit of plain text, if fewer."""
        if end - first <= _FEW_PATHS:
            return self._sorted[first:end]
        pieces = _plain_pieces(f"/{pattern.rstrip('/')}/")
        holders = [self._holding(clue) for piece in pieces for clue in _clues(piece)]
        fewer = [paths for paths in holders if len(paths) < end - first]
        if not fewer:
            return self._sorted[first:end]
        return [path for path in min(fewer, key=len) if _holds_all(f"/{path}/", pieces)]

    def _holding(self, clue: str) -> list[str]:
        length = len(clue)
        if length not in self._by_clue:
            holders = self._by_clue[length] = defaultdict(list)
            for path in self._sorted:
                for window in windows(f"/{path}/", length):
                    holders[window].append(path)
        return self._by_clue[length].get(clue, [])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {path: place for place, path in enumerate(self._given)}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._places)


def _plain_pieces(pattern: str) -> list[str]:
    return pattern.replace("?", "*").split("*")


def _clues(piece: str) -> set[str]:
    """Of two lengths only, since each length needs an index of its own."""
    return windows(piece, _LONG_CLUE) or windows(piece, _SHORT_CLUE)


def _holds_all(text: str, pieces: list[str]) -> bool:
    return all(piece in text for piece in pieces)


def matches(pattern: str, path: str) -> bool:
    """`*` stays within a name, `**` spans folders, and a folder covers everything beneath it."""
    parts = [*pattern.rstrip("/").split("/"), *(["*", "**"] if pattern.endswith("/") else [])]
    names = path.split("/")
    part = name = 0
    retry: tuple[int, int] | None = None
    while name < len(names):
        if part < len(parts) and parts[part] == "**":
            part += 1
            retry = (part, name)
        elif part < len(parts) and _fits(parts[part], names[name]):
            part, name = part + 1, name + 1
        elif retry:
            part, name = retry = (retry[0], retry[1] + 1)
        else:
            return False
    return all(rest == "**" for rest in parts[part:])


def _fits(part: str, name: str) -> bool:
    if part == name:
        return True
    # Brackets are far more often a route's name, `[id]`, than a set of characters.
    return ("*" in part or "?" in part) and fnmatchcase(name, part.replace("[", "[[]"))
