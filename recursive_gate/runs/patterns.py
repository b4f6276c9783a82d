"""Path patterns that mean what they mean in a .gitignore file. A path that ends in a slash is a folder."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.wildcards import bytewise, to_regex, windows

_FEW_PATTERNS = 32  # Trying this many costs less than looking them up.
_CLUE_LENGTH = 8
_LISTS_KEPT = 128


class Pattern(NamedTuple):
    text: str
    regex: str
    includes: bool  # False after a `!`.
    folders_only: bool
    pieces: tuple[str, ...]  # Every path that it matches holds these, once put between slashes.


def translate(text: str) -> Pattern | None:
    """None for a comment or a blank. Raises ValueError for a pattern that cannot be read."""
    glob = _without_trailing_spaces(text.rstrip("\r\n"))
    if not glob or glob.startswith("#"):
        return None
    includes = not glob.startswith("!")
    folders_only = glob.endswith("/")
    glob = glob.removeprefix("!")
    if not glob:
        raise ValueError("nothing follows the `!`; in YAML, put the whole pattern in quotes")
    glob = glob.removesuffix("/")
    from_the_top = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    regex, pieces = to_regex(bytewise(from_the_top))
    return Pattern(text, regex, includes, folders_only, pieces)


def decide(patterns: tuple[Pattern, ...], path: str) -> bool | None:
    """What the last pattern that matches this very path says, if any does. The folders above it play no part."""
    return _matcher(patterns).decide(path.removesuffix("/"), is_folder=path.endswith("/"))


def matches(patterns: tuple[Pattern, ...], path: str) -> bool:
    """Whether git would ignore `path`. No `!` takes back what lies in a folder that matches."""
    if not patterns:
        return False
    matcher = _matcher(patterns)
    folder, _, name = path.rpartition("/")
    return matcher.takes_in(folder) or bool(name and matcher.decide(path, is_folder=False))


def matches_all_in(patterns: tuple[Pattern, ...], folder: str) -> bool:
    """Whether the folder matches, or whatever it may hold does, as with `folder/**`."""
    if not patterns:
        return False
    matcher = _matcher(patterns)
    if matcher.takes_in(folder):
        return True
    # Only a name that is all stars matches the empty name.
    return all(matcher.decide(f"{folder}/", is_folder=is_folder) for is_folder in (False, True))


def idle_exceptions(patterns: tuple[Pattern, ...]) -> list[str]:
    """The `!` patterns that do not free the files which they seem to name, judged by one such file."""
    exceptions = [pattern for pattern in patterns if not pattern.includes]
    frees_files = any(not pattern.folders_only for pattern in exceptions)
    idle = []
    for pattern in exceptions:
        # Freeing a folder is the usual first step towards freeing some of its files.
        if pattern.folders_only and frees_files:
            continue
        sample = re.sub(r"[*?]+", "_", pattern.text[1:].replace("**/", "")).lstrip("/")
        file = f"{sample}_" if pattern.folders_only else sample
        if decide(patterns, sample) is False and matches(patterns, file):
            idle.append(pattern.text)
    return idle


def _without_trailing_spaces(text: str) -> str:
    bare = text.rstrip(" ")
    backslashes = len(bare) - len(bare.rstrip("\\"))
    return text[: len(bare) + backslashes % 2]


class _Matcher:
    """One list of patterns. In a long list each is filed under a clue, so that a path meets only a few."""

    def __init__(self, patterns: tuple[Pattern, ...]) -> None:
        self._patterns = patterns
        self._compiled: dict[int, re.Pattern[str]] = {}
        self._folders = {"": False}
        self._by_clue = _file_by_clue(patterns) if len(patterns) > _FEW_PATTERNS else {}
        self._clue_lengths = {len(clue) for clue in self._by_clue}

    def decide(self, path: str, *, is_folder: bool) -> bool | None:
        path = bytewise(path)
        for number in self._candidates(path):
            pattern = self._patterns[number]
            if pattern.folders_only and not is_folder:
                continue
            if number not in self._compiled:
                self._compiled[number] = re.compile(pattern.regex)
            if self._compiled[number].fullmatch(path):
                return pattern.includes
        return None

    def takes_in(self, folder: str) -> bool:
        """Whether this folder matches, or one above it."""
        unknown = []
        while folder not in self._folders:
            unknown.append(folder)
            folder = folder.rpartition("/")[0]
        taken = self._folders[folder]
        for deeper in reversed(unknown):
            taken = taken or bool(self.decide(deeper, is_folder=True))
            self._folders[deeper] = taken
        return taken

    def _candidates(self, path: str) -> Iterable[int]:
        """The places in the list of the patterns that may match, last first."""
        if not self._by_clue:
            return reversed(range(len(self._patterns)))
        numbers = []
        for length in self._clue_lengths:
            for clue in self._by_clue.keys() & windows(f"/{path}/", length):
                numbers += self._by_clue[clue]
        return sorted(numbers, reverse=True)


def _file_by_clue(patterns: tuple[Pattern, ...]) -> dict[str, list[int]]:
    """A pattern's clue is the bit of its plain text that the fewest others share."""
    clues = [_clues(pattern) for pattern in patterns]
    sharers = Counter(clue for own in clues for clue in own)
    filed: dict[str, list[int]] = {}
    for number, own in enumerate(clues):
        rarest = min(own, key=lambda clue: (sharers[clue], -len(clue)), default="/")
        filed.setdefault(rarest, []).append(number)
    return filed


def _clues(pattern: Pattern) -> set[str]:
    return {clue for piece in pattern.pieces for clue in windows(piece, min(len(piece), _CLUE_LENGTH))}


# By identity, since hashing a long list for each path would cost as much as trying it.
# A matcher keeps its list alive, so the id cannot pass to another.
_matchers: dict[int, _Matcher] = {}


def _matcher(patterns: tuple[Pattern, ...]) -> _Matcher:
    matcher = _matchers.get(id(patterns))
    if matcher is None:
        if len(_matchers) >= _LISTS_KEPT:
            _matchers.clear()
        matcher = _matchers[id(patterns)] = _Matcher(patterns)
    return matcher
