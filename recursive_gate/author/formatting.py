"""Formats the text that the commands write: file lists, diffs and line endings."""

from __future__ import annotations

import re
from collections.abc import Iterable

# Text that Markdown or the file list syntax gives a meaning to, as in "a#b.py" or "a - b.py".
_SPECIAL_IN_LIST = re.compile(r'[`"\\:#]| [-=]')
# A byte that is written as an octal escape in a quoted path, such as a space.
_UNSAFE_BYTE = re.compile(rb"[^A-Za-z0-9/._-]")
# A run of backticks, such as "```".
_BACKTICKS = re.compile(r"`+")


def with_line_ends_of(original: bytes | None, text: str) -> bytes:
    """Return `text`, which uses LF, as UTF-8 with the line ending that most of `original` uses."""
    if original is not None and _is_mostly_crlf(original):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8", "surrogateescape")


def _is_mostly_crlf(data: bytes) -> bool:
    line_count = data.count(b"\n")
    return line_count > 0 and 2 * data.count(b"\r") > line_count


def list_entry(path: str) -> str:
    r"""Return `path` as an entry of a file list.

    A name that would be misread is quoted as git quotes it: `a#b.py` becomes `"a\043b.py"`.
    """
    if path.isprintable() and path == path.strip() and not _SPECIAL_IN_LIST.search(path):
        return path
    escaped = _UNSAFE_BYTE.sub(_octal_escape, path.encode("utf-8", "surrogateescape"))
    return f'"{escaped.decode()}"'


def _octal_escape(match: re.Match[bytes]) -> bytes:
    return b"\\%03o" % ord(match[0])


def bullet_list(entries: Iterable[str]) -> str:
    """Return a Markdown list with each entry in a code span."""
    return "\n".join(f"- `{entry}`" for entry in entries)


def fenced_diff(lines: Iterable[str]) -> str:
    """Return the lines of a diff as a Markdown code block."""
    diff = "\n".join(line.rstrip() for line in lines)

    # The fence must be longer than any run of backticks inside it.
    length = 3
    for backticks in _BACKTICKS.findall(diff):
        length = max(length, len(backticks) + 1)
    fence = "`" * length
    return f"{fence}diff\n{diff}\n{fence}"
