"""The failures that the gate explains to its user."""

from __future__ import annotations

import os
from collections.abc import Iterable


class GateError(Exception):
    """Something prevents a verdict. The command line exits with 2."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        message = cause
        if remedy:
            message += f" ({remedy})"
        super().__init__(message)
        self.cause = cause
        self.remedy = remedy


class Refusal(GateError):
    """A command refuses to write what it was asked to. The command line exits with 1."""


class AlreadyDone(Exception):
    """A command has nothing left to do. The command line prints `lines` and exits with 0."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__(*lines)
        self.lines = lines


class Unreadable(Exception):
    """A file is not text, is malformed, or exceeds a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


def explain(error: Exception) -> tuple[str, str]:
    """Return the cause and the remedy of any failure, so that none ends in a traceback.

    If RECURSIVE_GATE_DEBUG is set, an unexpected error is raised again instead.
    """
    if isinstance(error, GateError):
        return error.cause, error.remedy

    if isinstance(error, OSError):
        subject = error.filename or "input or output"
        reason = error.strerror or error
        return f"{subject}: {reason}", "check the path, its permissions and the disk"

    if os.environ.get("RECURSIVE_GATE_DEBUG"):
        raise error
    remedy = "please report it, with the output under RECURSIVE_GATE_DEBUG=1"
    return f"internal error: {error!r}", remedy


def closest_match(word: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    """Return the choice that `word` most likely misspells, or None if none scores `cutoff`."""
    # Imported here, because only an error message needs it and every command loads this module.
    from difflib import get_close_matches

    close_matches = get_close_matches(word[:200].lower(), list(choices), n=1, cutoff=cutoff)
    if not close_matches:
        return None
    return close_matches[0]
