"""The failures that the gate explains to its user."""

from __future__ import annotations

from collections.abc import Iterable


class GateError(Exception):
    """Something prevents a verdict. The command line exits 2."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} ({remedy})" if remedy else cause)
        self.cause = cause
        self.remedy = remedy


class Refusal(GateError):
    """A command that writes has declined to. The command line exits 1."""


class Unreadable(Exception):
    """A file is not text, is malformed, or is past a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:200].lower(), list(choices), 1, cutoff)), None)
