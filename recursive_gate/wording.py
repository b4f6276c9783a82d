"""Phrases and shell commands that many messages use."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

# Stands in a printed command for words that only the user can supply.
PLACEHOLDER = "TEXT"


def quote(word: str) -> str:
    """Return `word` quoted as one shell argument, on one line, that cannot pass for an option."""
    if word.startswith("-"):
        word = f"./{word}"
    if word.isprintable():
        return shlex.quote(word)

    # Inside $'...' the shell reads octal escapes, so any byte can be written.
    escaped = []
    for byte in word.encode("utf-8", "surrogateescape"):
        if 32 <= byte < 127 and byte not in b"'\\":
            escaped.append(chr(byte))
        else:
            escaped.append(f"\\{byte:03o}")
    return "$'" + "".join(escaped) + "'"


def command(name: str, path: str, *options: str) -> str:
    """Return the command line that runs one of the gate's subcommands on `path`."""
    return " ".join(("recursive-gate", name, quote(path), *options))


def rename(old: str, new: str) -> str:
    """Return the command line that renames a file, even if git does not track it yet."""
    return f"git add -- {quote(old)} && git mv -- {quote(old)} {quote(new)}"


def waive(rule: str, path: str, reason: str = PLACEHOLDER) -> str:
    """Return the command line that waives a finding."""
    return f"recursive-gate waive {rule} {quote(path)} --reason {quote(reason)}"


def count(number: int, thing: str) -> str:
    """Return a number with its noun, such as "1 file" or "1,200 files"."""
    if number == 1:
        return f"1 {thing}"
    return f"{number:,} {plural(thing)}"


def plural(noun: str) -> str:
    """Return the plural of a regular noun, such as "files" or "stories"."""
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def list_first_few(names: Sequence[str], shown: int = 5) -> str:
    """Return the first few names and a count of the rest, such as "a, b and 3 more"."""
    text = ", ".join(names[:shown])
    if len(names) > shown:
        text += f" and {len(names) - shown} more"
    return text
