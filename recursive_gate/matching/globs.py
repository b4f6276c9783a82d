"""The patterns that documents use: `gen/**/*.json`, `assets/`."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or text.endswith("/")


def says_nothing(pattern: str) -> bool:
    """`*`, `/`, `**/*.py`, `*/**`: a pattern that would fit any project lists no file."""
    first = pattern.partition("/")[0]
    outside_brackets = "".join(piece.rpartition("]")[2] for piece in first.split("["))
    return first.startswith("**") or not outside_brackets.strip("*?.")


def select(pattern: str, paths: Iterable[str]) -> list[str]:
    """The `paths` that a pattern or a folder takes in."""
    pattern = pattern if is_pattern(pattern) else f"{pattern}/"
    start = pattern.partition("*")[0].partition("?")[0]
    candidates = [path for path in paths if path.startswith(start)]
    if pattern in (start, f"{start}**") and start.endswith("/"):
        return candidates
    return [path for path in candidates if matches(pattern, path)]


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
