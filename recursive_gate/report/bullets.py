"""Bulleted lists that are not yet in any output format, and short ways to list many paths.

`brief.py` renders bullets for a terminal, and `markdown.py` renders them for GitHub. Each escapes
the text as it does so.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_MAX_FOLDER_BULLETS = 8
_MAX_NAMES_PER_LINE = 4


class Code(str):
    """Text to set as code, such as a path or an id."""


class Bold(str):
    """Text to set in bold, such as the words that open a bullet."""


# One line of text, in pieces. Each is a `Code`, a `Bold` or a plain string.
Spans = Sequence[str]


class Bullet(NamedTuple):
    """An item of a list. Its diff is shown under its text, and then its children."""

    spans: Spans
    children: Sequence[Bullet] = ()
    diff: tuple[str, ...] = ()
    # More children, which Markdown folds away and a terminal only counts.
    folded: Sequence[Bullet] = ()
    footer: Sequence[Bullet] = ()  # The last children, such as a fix, which are always shown.


def with_children(spans: Spans, children: Sequence[Bullet], shown: int) -> Bullet:
    """Return a bullet that shows its first few children, and folds the others."""
    # One extra child takes no more room than saying that it was left out.
    if len(children) <= shown + 1:
        return Bullet(spans, children)
    return Bullet(spans, children[:shown], folded=children[shown:])


def abbreviated_list(names: list[str]) -> Spans:
    """Return the names as "a, b, c" or, if there are many, as "a, b, c and 9 more"."""
    if len(names) <= _MAX_NAMES_PER_LINE + 1:
        return _comma_separated(names)
    shown = names[: _MAX_NAMES_PER_LINE - 1]
    return [*_comma_separated(shown), f" and {len(names) - len(shown):,} more"]


def _comma_separated(names: Iterable[str]) -> Spans:
    spans: list[str] = []
    for name in names:
        if spans:
            spans.append(", ")
        spans.append(Code(name))
    return spans


def folder_bullets(paths: list[str]) -> list[Bullet]:
    """Return the paths as a few bullets, such as "in src/auth/: login.py, logout.py"."""
    return [Bullet(_describe_group(group)) for group in _group_by_folder(paths)]


def _group_by_folder(paths: list[str]) -> list[list[str]]:
    """Divide the paths by folder, as finely as there is room for. Large groups are split first."""
    pending = [paths]
    finished: list[list[str]] = []
    while pending:
        largest = max(pending, key=len)
        pending.remove(largest)
        subgroups = _split_by_subfolder(largest)

        is_worth_splitting = len(largest) > _MAX_NAMES_PER_LINE and len(subgroups) > 1
        has_room = len(pending) + len(finished) + len(subgroups) <= _MAX_FOLDER_BULLETS
        # The first split is made even if it gives too many groups.
        if is_worth_splitting and (has_room or largest is paths):
            pending += subgroups
        else:
            finished.append(largest)
    return sorted(finished)


def _split_by_subfolder(paths: list[str]) -> list[list[str]]:
    """Return a group for each subfolder of the common folder, and one for the files right in it."""
    common_folder = _common_folder(paths)
    groups: dict[str, list[str]] = {}
    for path in paths:
        relative = path[len(common_folder) :]
        subfolder = ""
        if "/" in relative:
            subfolder = relative.partition("/")[0]
        groups.setdefault(subfolder, []).append(path)
    return list(groups.values())


def _common_folder(paths: list[str]) -> str:
    """Return the deepest folder that holds all the paths, with a final slash. The top is ""."""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    if not folder:
        return ""
    return f"{folder}/"


def _describe_group(paths: list[str]) -> Spans:
    if len(paths) == 1:
        return [Code(paths[0])]
    folder = _common_folder(paths)
    names = abbreviated_list([path.removeprefix(folder) for path in paths])
    if not folder:
        return names
    return ["in ", Code(folder), ": ", *names]
