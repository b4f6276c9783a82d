"""Checks the limits on a document's file lists, in most cases without reading the lists.

Lists are normally read only when they are needed. But a list that is past a limit has to be
reported with the document's other faults, or it would silently list nothing. So a quick look at the
raw text picks out the few documents that might be past one, and only their lists are read.
"""

from __future__ import annotations

import re

from recursive_gate.documents import braces
from recursive_gate.errors import Unreadable

# How many different claimed entries with `*` or `?` a document may have. Each one is compared with
# many paths, so this bounds the time that matching takes.
WILDCARD_LIMIT = 1000
# How many paths its lists may name, counting repeats. The words around each one have to be read.
PATH_LIMIT = 20_000

# A brace pattern needs this many commas to pass its limit, because 2 ** 10 is over 1,000.
_MIN_COMMAS_PAST_LIMIT = 10
# The rest of a line, from its first opening brace.
_FROM_FIRST_BRACE = re.compile(r"\{[^\n]*+")


def may_be_past_a_limit(text: str) -> bool:
    """Return False if the document's file lists are surely within the limits."""
    brace_lines = _FROM_FIRST_BRACE.findall(text)
    if any(map(_has_many_brace_options, brace_lines)):
        return True
    return _may_have_too_many_wildcards(text, brace_lines) or _may_have_too_many_paths(text)


def too_many_paths(line: int | None = None) -> Unreadable:
    """Return the error for lists that are past PATH_LIMIT."""
    return Unreadable(f"its file lists go past the limit of {PATH_LIMIT:,} paths", line)


def _may_have_too_many_paths(text: str) -> bool:
    if len(text) < PATH_LIMIT:
        return False
    # Each path has one of these marks in it or beside it, and one span can give two entries.
    return 2 * sum(map(text.count, "`./\\],\n\t")) > PATH_LIMIT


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
