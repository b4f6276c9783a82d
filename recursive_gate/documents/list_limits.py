"""Checks the limits on a document's file lists, in most cases without reading the lists.

Lists are normally read only when they are needed. But a list that is past a limit has to be
reported when the document is locked, while the lock can still be repaired. So a quick look at the
raw text picks out the few documents that might be past one, and only their lists are read.
"""

from __future__ import annotations

import re

from recursive_gate.documents import braces
from recursive_gate.documents.header import ParsedDocument

# How many different claimed entries with `*` or `?` a document may have. Each one is compared with
# many paths, so this bounds the time that matching takes.
WILDCARD_LIMIT = 1000

# A brace pattern needs this many commas to pass its limit, because 2 ** 10 is over 1,000.
_MIN_COMMAS_PAST_LIMIT = 10
# The rest of a line, from its first opening brace.
_FROM_FIRST_BRACE = re.compile(r"\{[^\n]*+")


def check_list_limits(text: str, parsed: ParsedDocument) -> None:
    """Raise Unreadable if the document's file lists are past a limit."""
    brace_lines = _FROM_FIRST_BRACE.findall(text)
    may_have_too_many_paths = any(map(_has_many_brace_options, brace_lines))
    if may_have_too_many_paths or _may_have_too_many_wildcards(text, brace_lines):
        # The list reader compiles many patterns, so it is imported only when it is needed.
        from recursive_gate.documents.file_lists import read_listing

        read_listing(parsed)


def _has_many_brace_options(line: str) -> bool:
    if line.count(",") < _MIN_COMMAS_PAST_LIMIT or "}" not in line:
        return False
    depth = 0
    commas = 0
    for mark in braces.BRACE_OR_COMMA.findall(line):
        if mark == "{":
            depth += 1
        elif mark == "}":
            depth = max(depth - 1, 0)
        elif depth:
            commas += 1
    return commas >= _MIN_COMMAS_PAST_LIMIT


def _may_have_too_many_wildcards(text: str, brace_lines: list[str]) -> bool:
    estimate = text.count("*") + text.count("?")
    if not estimate:
        return False
    # Braces turn one pattern into many.
    for line in brace_lines:
        if "," in line:
            estimate += braces.count(line)
    # One span can give two entries: `gen/*.py (new)` is kept both with and without its remark.
    return 2 * estimate > WILDCARD_LIMIT
