"""What a tool call is about to do, as far as the guard cares. Paths include the folder that they start from."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Write(NamedTuple):
    path: str
    # The file's next text from its present one, where the call shows it.
    revise: Callable[[str], str] | None = None


class Remove(NamedTuple):
    path: str  # A file or a folder.


class Move(NamedTuple):
    path: str
    destination: str


class Reopen(NamedTuple):
    path: str


class SkipHooks(NamedTuple):
    folder: str
    by: str  # The words of the command that do it.


Effect = Write | Remove | Move | Reopen | SkipHooks
