"""The things that a tool call can do which matter to the guard.

Every path is already joined to the folder in which the call runs.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Write(NamedTuple):
    """A file is created or changed."""

    path: str
    # Computes the file's new text from its current text, and raises ValueError if the edit does
    # not apply. None if the call does not show what it will write.
    apply: Callable[[str], str] | None = None
    appends: bool = False  # Whether the call only adds text at the end.


class Remove(NamedTuple):
    """A file or folder is deleted."""

    path: str


class Move(NamedTuple):
    """A file or folder is moved or renamed."""

    path: str
    destination: str


class Reopen(NamedTuple):
    """The workflow's lock tool turns a locked document back into a draft."""

    path: str


class RemoveExecute(NamedTuple):
    """A file loses its permission to be executed."""

    path: str


class SetHooksPath(NamedTuple):
    """core.hooksPath is changed in the repository that contains `folder`."""

    folder: str
    value: str | None  # None if it is unset.
    words: str  # The command that does it.


class SkipHooks(NamedTuple):
    """The git hooks of the repository that contains `folder` are skipped or turned off."""

    folder: str
    words: str  # The part of the command that does it, such as "git commit --no-verify".


FileEffect = Write | Remove | Move | Reopen | RemoveExecute
Effect = FileEffect | SetHooksPath | SkipHooks
