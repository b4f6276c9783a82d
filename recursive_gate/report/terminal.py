"""Text from a repository, made safe to print; and colour."""

from __future__ import annotations

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}


def clean(text: str) -> str:
    """One line with no control characters, no invisible ones, and nothing that a CI runner takes for a command."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else _escape(char) for char in text)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"  # A byte of a name that is not UTF-8.
    return "    " if char == "\t" else ascii(char)[1:-1]


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


class Palette:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled

    def __call__(self, text: str, *styles: str) -> str:
        return f"\x1b[{';'.join(_CODES[style] for style in styles)}m{text}\x1b[0m" if self._enabled else text
