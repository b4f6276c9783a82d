"""Path patterns with the same meaning as in a .gitignore file.

A path that ends in a slash is a folder.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.wildcards import bytewise, to_regex

_MAX_CACHED_MATCHERS = 128

# A run of wildcards, such as the `*` in `*.md`.
_WILDCARDS = r"[*?]+"


class Pattern(NamedTuple):
    """One line of a list of patterns."""

    text: str
    regex: str
    includes: bool  # False for an exception, which starts with `!`.
    folders_only: bool  # True if it ends in a slash.


def parse_pattern(text: str) -> Pattern | None:
    """Parse one line. Return None for a comment or a blank, and raise ValueError if malformed."""
    glob = _strip_trailing_spaces(text.rstrip("\r\n"))
    if not glob or glob.startswith("#"):
        return None

    includes = not glob.startswith("!")
    folders_only = glob.endswith("/")
    glob = glob.removeprefix("!")
    if not glob:
        raise ValueError("nothing follows the `!`; in YAML, put the whole pattern in quotes")
    glob = glob.removesuffix("/")

    # A slash at the start or in the middle anchors a pattern. Without one it matches at any depth.
    is_anchored = "/" in glob
    glob = glob.removeprefix("/")
    if not is_anchored:
        glob = f"**/{glob}"
    return Pattern(text, to_regex(bytewise(glob)), includes, folders_only)


def _strip_trailing_spaces(text: str) -> str:
    """Return `text` without its trailing spaces, except for one that a backslash escapes."""
    stripped = text.rstrip(" ")
    backslashes = len(stripped) - len(stripped.rstrip("\\"))
    if backslashes % 2 == 1:
        return text[: len(stripped) + 1]
    return stripped


def last_match_includes(patterns: tuple[Pattern, ...], path: str) -> bool | None:
    """Return whether the last pattern that matches `path` includes it, or None if none matches.

    Unlike `matches`, this does not look at the folders above the path.
    """
    return _matcher_for(patterns).decide(path.removesuffix("/"), is_folder=path.endswith("/"))


def matches(patterns: tuple[Pattern, ...], path: str) -> bool:
    """Return whether git would ignore `path`. As in git, `!` cannot undo a parent's match."""
    if not patterns:
        return False
    matcher = _matcher_for(patterns)
    folder, _, name = path.rpartition("/")
    if matcher.matches_folder(folder):
        return True
    if not name:
        return False
    return matcher.decide(path, is_folder=False) is True


def matches_all_in(patterns: tuple[Pattern, ...], folder: str) -> bool:
    """Return whether the folder matches, or everything that it could hold does (`folder/**`)."""
    if not patterns:
        return False
    matcher = _matcher_for(patterns)
    if matcher.matches_folder(folder):
        return True

    # Only a name that is all stars matches the empty name, so that name stands for every other.
    any_child = f"{folder}/"
    if not matcher.decide(any_child, is_folder=False):
        return False
    return matcher.decide(any_child, is_folder=True) is True


def ineffective_exceptions(patterns: tuple[Pattern, ...]) -> list[str]:
    """Return the `!` patterns that have no effect on the files which they seem to name.

    Each is tested on one made-up file. For example, `!docs/api.md` does nothing after `docs/`.
    """
    exceptions = [pattern for pattern in patterns if not pattern.includes]
    has_exception_for_files = any(not pattern.folders_only for pattern in exceptions)

    ineffective = []
    for pattern in exceptions:
        # An exception for a folder is the usual first step towards one for some of its files.
        if pattern.folders_only and has_exception_for_files:
            continue
        glob = pattern.text[1:].replace("**/", "")
        sample_path = re.sub(_WILDCARDS, "_", glob).lstrip("/")
        sample_file = sample_path
        if pattern.folders_only:
            sample_file += "_"
        if last_match_includes(patterns, sample_path) is False and matches(patterns, sample_file):
            ineffective.append(pattern.text)
    return ineffective


class _PatternMatcher:
    """Tries one list of patterns on paths, and caches the result for each folder."""

    def __init__(self, patterns: tuple[Pattern, ...]) -> None:
        self._patterns = patterns
        # The last pattern that matches wins, so they are tried in reverse.
        self._compiled = [(pattern, re.compile(pattern.regex)) for pattern in reversed(patterns)]
        self._folder_cache = {"": False}

    def decide(self, path: str, *, is_folder: bool) -> bool | None:
        path = bytewise(path)
        for pattern, regex in self._compiled:
            if pattern.folders_only and not is_folder:
                continue
            if regex.fullmatch(path):
                return pattern.includes
        return None

    def matches_folder(self, folder: str) -> bool:
        """Return whether this folder matches, or any folder above it."""
        uncached = []
        while folder not in self._folder_cache:
            uncached.append(folder)
            folder = folder.rpartition("/")[0]

        is_match = self._folder_cache[folder]
        for subfolder in reversed(uncached):
            if not is_match:
                is_match = self.decide(subfolder, is_folder=True) is True
            self._folder_cache[subfolder] = is_match
        return is_match


# The key is the list's id, because hashing a long list for each path would cost as much as trying
# it. A matcher keeps its list alive, so the id cannot be reused while it is in here.
_matchers: dict[int, _PatternMatcher] = {}


def _matcher_for(patterns: tuple[Pattern, ...]) -> _PatternMatcher:
    matcher = _matchers.get(id(patterns))
    if matcher is None:
        if len(_matchers) >= _MAX_CACHED_MATCHERS:
            _matchers.clear()
        matcher = _PatternMatcher(patterns)
        _matchers[id(patterns)] = matcher
    return matcher
