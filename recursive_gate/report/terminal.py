"""Makes text from a repository safe to print, and adds colour."""

from __future__ import annotations

_ANSI_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "cyan": "36",
}


def clean(text: str) -> str:
    """Return the text as one line, with control characters and invisible ones escaped."""
    if not text.isprintable():
        text = "".join(_escape(char) for char in text)
    # An Actions runner obeys a line such as "::error::text", also after spaces.
    if text.lstrip().startswith("::") and text.count("::") > 1:
        text = text.replace("::", "\\::", 1)
    # CI runners take "##[" and "##vso[" in a log for the start of a command.
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def _escape(char: str) -> str:
    if char.isprintable():
        return char
    if char == "\t":
        return "    "
    # These surrogates stand for the bytes of a name that is not UTF-8.
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return ascii(char)[1:-1]


def shorten(text: str, width: int) -> str:
    """Return the text cut to `width` characters. If it was cut, it ends with "..."."""
    if len(text) <= width:
        return text
    return f"{text[: width - 3]}..."


class Palette:
    """Colours text, if colour is enabled. Example: `Palette(True)("failed", "bold", "red")`."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled

    def __call__(self, text: str, *styles: str) -> str:
        if not self._enabled:
            return text
        codes = ";".join(_ANSI_CODES[style] for style in styles)
        return f"\x1b[{codes}m{text}\x1b[0m"
