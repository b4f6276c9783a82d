"""Matches the patterns that documents use, such as `gen/**/*.json` and `assets/`.

They are not git's patterns: they always start at the top, and brackets are plain characters.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property


def is_pattern(text: str) -> bool:
    """Return whether the text has a wildcard, or a trailing slash that makes it a folder."""
    return _has_wildcard(text) or text.endswith("/")


def is_too_broad(pattern: str) -> bool:
    """Return whether a pattern would fit any project, as `*`, `/`, `**/*.py` and `*/**` do."""
    first_name = pattern.partition("/")[0]
    if first_name.startswith("**"):
        return True

    # `[a-z]*` says no more than `*`, so leave out whatever a bracket closes.
    outside_brackets = ""
    for piece in first_name.split("["):
        outside_brackets += piece.rpartition("]")[2]
    return not outside_brackets.strip("*?.")


class PathSelector:
    """A set of paths from which patterns select."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = paths

    def select(self, pattern: str) -> list[str]:
        """Return the paths that a pattern or a folder covers, in the order they were given."""
        if not is_pattern(pattern):
            pattern += "/"

        prefix, _, rest = pattern.replace("?", "*").partition("*")
        paths = self._starting_with(prefix)
        is_whole_folder = prefix.endswith("/") and pattern in (prefix, f"{prefix}**")
        if not is_whole_folder:
            # Searching for the pattern's plain text rules out most paths far quicker than matching.
            for literal in rest.replace("/", "*").split("*"):
                if literal:
                    paths = [path for path in paths if literal in path]
            paths = [path for path in paths if matches(pattern, path)]
        return sorted(paths, key=self._indexes.__getitem__)

    def _starting_with(self, prefix: str) -> list[str]:
        # Every entry that names no changed file is tried as a folder, and there may be thousands.
        # A binary search keeps that from being quadratic.
        start = bisect_left(self._sorted_paths, prefix)
        end = bisect_right(self._sorted_paths, prefix, key=lambda path: path[: len(prefix)])
        return self._sorted_paths[start:end]

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {path: index for index, path in enumerate(self._paths)}

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self._indexes)


def matches(pattern: str, path: str) -> bool:
    """Return whether a pattern covers a path.

    `*` stays within one name, `**` spans folders, and a folder covers everything beneath it.
    """
    parts = pattern.rstrip("/").split("/")
    if pattern.endswith("/"):
        parts += ["*", "**"]
    names = path.split("/")

    # After a mismatch, the latest `**` takes one more name and matching resumes behind it. Earlier
    # ones are never tried again, so the time does not multiply with each `**`.
    part_index = name_index = 0
    resume_part = None
    resume_name = 0
    while name_index < len(names):
        has_part = part_index < len(parts)
        if has_part and parts[part_index] == "**":
            part_index += 1
            resume_part, resume_name = part_index, name_index
        elif has_part and _matches_name(parts[part_index], names[name_index]):
            part_index += 1
            name_index += 1
        elif resume_part is not None:
            resume_name += 1
            part_index, name_index = resume_part, resume_name
        else:
            return False
    return all(part == "**" for part in parts[part_index:])


def _matches_name(part: str, name: str) -> bool:
    if part == name:
        return True
    # Brackets are far more often a route's name, `[id]`, than a set of characters.
    return _has_wildcard(part) and fnmatchcase(name, part.replace("[", "[[]"))


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text
