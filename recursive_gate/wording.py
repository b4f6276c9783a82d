"""The phrases and commands that messages share."""

from __future__ import annotations

import shlex
from collections.abc import Sequence


def quote(word: str) -> str:
    """One shell word that fits on one line, whatever it holds."""
    word = f"./{word}" if word.startswith("-") else word
    if word.isprintable():
        return shlex.quote(word)
    raw = word.encode("utf-8", "surrogateescape")
    return (
        "$'" + "".join(chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}" for byte in raw) + "'"
    )


def command(name: str, path: str, *options: str) -> str:
    return " ".join(("recursive-gate", name, quote(path), *options))


def rename(old: str, new: str) -> str:
    return f"git add -- {quote(old)} && git mv -- {quote(old)} {quote(new)}"


def waive(rule: str, path: str, reason: str = "TEXT") -> str:
    return f"recursive-gate waive {rule} {quote(path)} --reason {quote(reason)}"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def some(names: Sequence[str], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
