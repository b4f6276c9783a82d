"""Parses Markdown with markdown-it-py, and reduces it to what a reader sees.

Importing the parser is slow, so only `comparison.py` imports this, once two texts differ.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from recursive_gate.documents import strict_yaml
from recursive_gate.documents.line_ranges import LineRanges
from recursive_gate.documents.normalization import without_boxes
from recursive_gate.errors import Unreadable

# The parser silently drops whatever is nested deeper than this.
_MAX_NESTING = 100


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Take `file:` links and the like for links too. Nothing here becomes a page."""
        return True


_PARSER = _Parser("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])

# Stands on both sides of the name of a piece of markup. No document has one, so none can fake it.
_MARK = "\0"

# Emphasis is written out, so that `_a_`, `*a*` and `\*a\*` are the same, but `2*3*4` is not `234`.
_INLINE_MARKUP = {
    "em_open": "*",
    "em_close": "*",
    "strong_open": "**",
    "strong_close": "**",
    "s_open": f"{_MARK}~{_MARK}",
    "s_close": f"{_MARK}/~{_MARK}",
    "softbreak": "\n",
    "hardbreak": "\n",
}

# White space that does not stand between two words. Scripts from U+2E80 on, such as Chinese, put
# none between words, and a formatter may wrap them anywhere.
_LETTER = r"[^\W_\u2e80-\U0010ffff]"
_OPTIONAL_SPACE = re.compile(rf"(?<!{_LETTER}) | (?!{_LETTER})")

# The "|---|:-:|" of a table whose head is not sealed, and which is therefore read as a paragraph.
_DELIMITER_ROW = re.compile(r"^(?=.*\|)(?=.*-)[-|: \t]++$", re.MULTILINE)

# The bar between two cells.
_CELL_BOUNDARY = re.compile(r"(?<!\\)\|")

# A comment in YAML, without its "#".
_YAML_COMMENT = re.compile(r"(?:^|\s)#(.*)")


class Rendering:
    """What one text says, without the choices that a formatter makes.

    `* [x] _Log in_` and `1. [ ] *Log in*` give the same `blocks`. Raise Unreadable if the text is
    nested too deeply to be parsed whole.
    """

    def __init__(self, text: str, *, with_link_targets: bool) -> None:
        # Each heading, paragraph, table row and piece of code, without boxes and spare white space.
        self.blocks: list[str] = []
        # Each piece of code and each table cell, with its boxes and white space.
        self.code_and_cells: list[str] = []
        # Each link to another site.
        self.external_links: list[str] = []
        # Text that no page shows: link definitions, and cells beyond a table's last column.
        self.hidden: set[str] = set()
        self._with_link_targets = with_link_targets

        ranges = LineRanges(unicodedata.normalize("NFC", text))
        if ranges.body_start:
            self._read_front_matter("\n".join(ranges.lines[1 : ranges.body_start - 1]))
        self._lines = ranges.lines[ranges.body_start :]
        self._read_body()

    @property
    def text(self) -> str:
        """All the blocks as one. A blank line is white space, so it may split a paragraph."""
        return _without_optional_space(" ".join(self.blocks))

    def _add_block(self, text: str) -> None:
        block = _without_optional_space(without_boxes(text))
        if block:
            self.blocks.append(block)

    def _read_front_matter(self, source: str) -> None:
        try:
            values = _flatten(strict_yaml.load(source))
        except Unreadable:
            values = source
        self._add_block(" ".join((values, *_YAML_COMMENT.findall(source))))

    def _read_body(self) -> None:
        definitions: dict[str, Any] = {}
        tokens = _PARSER.parse("\n".join(self._lines), definitions)
        if any(token.level >= _MAX_NESTING - 1 for token in tokens):
            raise Unreadable("it is nested too deeply")
        self._read_blocks(tokens)

        for label, definition in definitions.get("references", {}).items():
            target = definition["href"] if self._with_link_targets else ""
            self.hidden.add(f"{label} {target} {definition['title']}")
        for duplicate in definitions.get("duplicate_refs", ()):
            self.hidden.add(f"{duplicate['label']} {duplicate['href']} {duplicate['title']}")

    def _read_blocks(self, tokens: Sequence[Token]) -> None:
        prefix = ""  # The markup that opens the next block.
        cells: list[str] | None = None  # Those of the table row that is being read.
        row_source = ""
        for token in tokens:
            if token.type == "heading_open":
                prefix += _mark(token.tag)
            elif token.type == "list_item_open":
                prefix += _mark("item")
            elif token.type == "tr_open":
                cells = []
                assert token.map
                row_source = self._lines[token.map[0]]
            elif token.type == "tr_close":
                self._add_row(cells or [], row_source)
                cells = None
            elif token.type == "inline" and cells is not None:
                cells.append(self._inline(token.children or ()))
            elif token.content:
                self._add_block(f"{prefix} {self._leaf(token)}")
                prefix = ""

    def _add_row(self, cells: list[str], source: str) -> None:
        self._add_block(f"| {' | '.join(cells)} |")
        self.code_and_cells += [" ".join(cell.split()) for cell in cells]

        source_cells = _CELL_BOUNDARY.split(source.lstrip("> \t").removeprefix("|"))
        surplus = "".join("".join(source_cells[len(cells) :]).split())
        if surplus:
            self.hidden.add(surplus)

    def _leaf(self, token: Token) -> str:
        if token.type == "inline":
            return _DELIMITER_ROW.sub("", self._inline(token.children or ()))
        if token.type == "html_block":
            return token.content
        return self._code(f"{token.info}\n{token.content}")

    def _code(self, source: str) -> str:
        lines = [line.rstrip() for line in source.rstrip().split("\n")]
        self.code_and_cells.append("\n".join(lines))
        characters = "".join(without_boxes(source).split())
        return f"{_mark('code')}{characters}{_mark('/code')}"

    def _inline(self, tokens: Sequence[Token]) -> str:
        pieces = []
        for token in tokens:
            if token.type in _INLINE_MARKUP:
                pieces.append(_INLINE_MARKUP[token.type])
            elif token.type == "code_inline":
                pieces.append(self._code(token.content))
            elif token.type in ("link_open", "image"):
                pieces.append(self._link_target(token))
                pieces.append(self._inline(token.children or ()))
            else:
                pieces.append(token.content)
        return "".join(pieces)

    def _link_target(self, token: Token) -> str:
        target = str(token.attrGet("href") or token.attrGet("src") or "")
        if "://" in target:
            self.external_links.append(target)

        pieces = []
        if self._with_link_targets and token.markup != "autolink":
            pieces.append(_mark(target))
        if token.attrGet("title"):
            pieces.append(_mark(str(token.attrGet("title"))))
        return "".join(pieces)


def _mark(name: str) -> str:
    return f"{_MARK}{name}{_MARK}"


def _without_optional_space(text: str) -> str:
    return _OPTIONAL_SPACE.sub("", " ".join(text.split()))


def _flatten(value: object) -> str:
    """Return the keys and values of parsed YAML in order, without quotes or indentation."""
    if isinstance(value, dict):
        pairs = [f"{key}: {_flatten(item)}" for key, item in value.items()]
        return _mark("{") + _mark(",").join(pairs) + _mark("}")
    if isinstance(value, list):
        return _mark("[") + _mark(",").join(_flatten(item) for item in value) + _mark("]")
    return str(value or "")
