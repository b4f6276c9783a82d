"""Recognises the marks of Markdown blocks. `blocks.py` keeps track of how the blocks nest."""

from __future__ import annotations

import re

_TAB_WIDTH = 4

# "- " or "12. ". The groups are the marker and the spaces after it.
BULLET = re.compile(r"([-*+]|[0-9]{1,9}+[.)])( ++|$)")
# "## ". The group is the marks.
HEADING = re.compile(r"(#{1,6}+)(?:[ \t]++|$)")
# "---" or "* * *"
RULE = re.compile(r"([-*_])(?:[ \t]*+\1){2,}+[ \t]*+$")
# "===" or "---", which makes a heading of the paragraph above.
UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+$")
# "```" or "~~~". With more backticks on the line, "```" starts a code span instead.
FENCE = re.compile(r"`{3,}+(?![^`]*+`)|~{3,}+")
# The start of HTML that is never displayed: "<!--", "<?php", "<![CDATA[" or "<!DOCTYPE".
COMMENT = re.compile(r"<(?:!--|\?|!\[CDATA\[|!(?=[A-Z]))")
COMMENT_CLOSERS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>", "<!": ">"}
# "<details>" or "</table>"
BLOCK_TAG = re.compile(
    r"</?(?:blockquote|center|d[dlt]|details|div|h[1-6r]|li|[ou]l|p|pre|section|summary|table"
    r"|t[dhr]|tbody|thead)(?:[\s>]|/>|$)",
    re.IGNORECASE,
)

# All the indentation, quote marks and bullets that start a line: "> 1. - ".
_CONTAINER_MARKS = re.compile(r"(?:[ \t>]++|(?:[-*+]|[0-9]{1,9}+[.)])(?=[ \t]))*+")
# "|---|:-:|" or "--- | ---"
_DIVIDER_CELL = r"[ \t]*+:?-++:?[ \t]*+"
_TABLE_DIVIDER = re.compile(rf"(?!- )\|?+{_DIVIDER_CELL}(?:\|{_DIVIDER_CELL})*+\|?[ \t]*+$")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")

# [label]: target "title"
_LINK_LABEL = r"\[(?!\^|\s*+\])(?:[^\[\]\\]|\\.){1,999}+\]"  # Not a footnote, and not empty.
_LINK_TARGET = r"(?:<[^<>\n]*+>|[^\s<]\S*+)"
_LINK_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_LINK_DEFINITION = re.compile(
    rf"{_LINK_LABEL}:\s*+{_LINK_TARGET}(?:\s++{_LINK_TITLE})?[ \t]*+(?:\n|\Z)"
)


def split_cells(row: str) -> list[str]:
    """Return the cells of a table's row. An escaped bar does not end a cell."""
    pieces = _UNESCAPED_BAR.split(row) if "\\|" in row else row.split("|")
    cells = [piece.strip() for piece in pieces]
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return cells


def is_table_divider(line: str, line_above: str) -> bool:
    """Return whether `line` makes the line above it the first row of a table."""
    if "|" not in line_above or not _TABLE_DIVIDER.match(line):
        return False
    return len(split_cells(line)) == len(split_cells(line_above))


def heading_text(after_marks: str) -> str:
    """Return a heading without its closing marks: "Two ##" is "Two", but "C#" stays."""
    text = after_marks.strip()
    without_marks = text.rstrip("#")
    if without_marks[-1:] in ("", " ", "\t"):
        return without_marks.rstrip()
    return text


def expand_leading_tabs(line: str) -> str:
    """Replace the tabs among a line's container marks with spaces, and keep those in its text."""
    marks = _CONTAINER_MARKS.match(line)
    if not marks:
        return line
    return marks[0].expandtabs(_TAB_WIDTH) + line[marks.end() :]


def strip_quote_mark(line: str) -> tuple[int, str]:
    """Return the indentation and the text inside the quote that `line` starts with."""
    text = line[1:].lstrip(" ")
    indent = len(line) - len(text) - len("> ")
    return max(indent, 0), text


def closes_fence(opening: str, line: str) -> bool:
    """Return whether the line holds only fence marks, and at least as many as `opening`."""
    marks = line.strip(" \t")
    return marks.startswith(opening) and not marks.strip(opening[0])


def count_definition_lines(paragraph: list[str]) -> int:
    """Return how many lines at the start of a paragraph are link definitions."""
    text = "\n".join(paragraph)
    end = 0
    while definition := _LINK_DEFINITION.match(text, end):
        end = definition.end()
    if not end:
        return 0
    return text.count("\n", 0, end - 1) + 1
