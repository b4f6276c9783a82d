"""The failures that the gate explains to its user."""

from __future__ import annotations

import os
from collections.abc import Iterable


class GateError(Exception):
    """Something prevents a verdict. The command line exits 2."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} ({remedy})" if remedy else cause)
        self.cause = cause
        self.remedy = remedy


class Refusal(GateError):
    """A command that writes has declined to. The command line exits 1."""


class AlreadyDone(Exception):
    """A command has found its work done, and stops. The command line prints the lines and exits 0."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__(*lines)
        self.lines = lines


class Unreadable(Exception):
    """A file is not text, is malformed, or is past a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


def explain(error: Exception) -> tuple[str, str]:
    """The cause and remedy of any failure, so that none ends in a traceback."""
    if isinstance(error, GateError):
        return error.cause, error.remedy
    if isinstance(error, OSError):
        cause = f"{error.filename or 'input or output'}: {error.strerror or error}"
        return cause, "check the path, its permissions and the disk"
    if os.environ.get("RECURSIVE_GATE_DEBUG"):
        raise error
    return f"internal error: {error!r}", "please report it, with the output under RECURSIVE_GATE_DEBUG=1"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:200].lower(), list(choices), 1, cutoff)), None)
