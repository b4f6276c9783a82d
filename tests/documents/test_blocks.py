"""Compares the block reader with markdown-it-py, the oracle.

That library follows the specification, but is too slow to be the gate's parser.
"""

import random
import re

import pytest
from markdown_it import MarkdownIt

from recursive_gate.documents.blocks import BlockKind, BlockReader
from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.markdown import Markdown

ORACLE = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
KINDS = {
    "paragraph_open": BlockKind.PARAGRAPH,
    "heading_open": BlockKind.HEADING,
    "fence": BlockKind.FENCE,
    "code_block": BlockKind.CODE,
    "html_block": BlockKind.COMMENT,
    "hr": BlockKind.RULE,
}
PREFIXES = ["", "", "", "", "- ", "- ", "  - ", "* ", "1. ", "2) ", "   ", "  ", "> ", "> - ", "- > ", "-\t", "-     "]
LINES = ["", "", "text", "more `a/b.py`", "[ ] open", "# One", "## Two ##", "#no", "---", "===", "* * *", "Key: value"]
# Each is put between blank lines, because the oracle differs from GitHub where a table or a
# definition touches another block.
MULTILINE_BLOCKS = [
    ["```", "# code", "", "- code", "```"],
    ["~~~~ text", "```", "~~~", "~~~~"],
    ["<!-- a", "# hidden", "-->"],
    ["<!-- one line -->"],
    ["| a | b |", "|---|:-:|", "| 1 | 2 |", "3 | 4"],
    ["a | b", "--- | ---", "1 | 2"],
    ["| a | b |", "|---|", "| 1 | 2 |"],
    ["[//]: # (`a/b.py`)"],
    ["[label]: <a b>", '"title"', "text"],
    ["    # indented", "    code"],
]


def oracle_lines(text):
    """Return the block kind and list depth of each line that is not blank."""
    lines = text.split("\n")
    kinds = {}
    depth = 0
    in_head = False
    for token in ORACLE.parse(text):
        depth += token.nesting if token.tag == "li" else 0
        in_head = token.nesting > 0 if token.tag == "thead" else in_head
        kind = KINDS.get(token.type)
        if token.type == "tr_open":
            kind = BlockKind.COLUMNS if in_head else BlockKind.ROW
        if kind:
            start, end = token.map
            end -= token.type == "heading_open" and token.markup in "=-"
            kinds.update((line + 1, (kind, depth)) for line in range(start, end) if lines[line].strip("> \t"))
    return kinds


def all_blocks(text):
    lines = ["", *text.split("\n")]
    reader = BlockReader(lines)
    start = 0
    while start < len(lines):
        blocks, start = reader.read(start)
        yield from blocks


def reader_lines(text):
    lines = ["", *text.split("\n")]
    kinds = {}
    leaf = None
    for block in all_blocks(text):
        leaf = leaf if block.kind is BlockKind.LAZY else block
        for line in range(block.line, block.line + len(block.lines)):
            if leaf.kind is not BlockKind.DEFINITION and lines[line].strip("> \t"):
                kinds[line] = (leaf.kind, leaf.depth)
    return kinds


def random_document(seed):
    rng = random.Random(seed)
    lines = []
    for _ in range(rng.randint(1, 12)):
        if rng.random() < 0.8:
            lines.append(rng.choice(PREFIXES) + rng.choice(LINES))
        else:
            first, rest = rng.choice([("", ""), ("", ""), ("- ", "  "), ("> ", "> "), ("1. ", "   ")])
            head, *tail = rng.choice(MULTILINE_BLOCKS)
            if "|" in head:
                # The oracle would take a bullet for a part of the first cell.
                head, tail = "text", ["", head, *tail]
            lines += ["", first + head, *(rest + line for line in tail), ""]
    return "\n".join(lines) + "\n"


def test_generated_documents_have_the_oracles_blocks():
    for seed in range(1500):
        text = random_document(seed)
        assert reader_lines(text) == oracle_lines(text), text


def test_passing_over_plain_stretches_loses_no_heading_and_no_block():
    for seed in range(500):
        text = random_document(seed)
        markdown = Markdown(text)
        lines = [section.line for section in markdown.sections]
        for section in (markdown.preamble, *markdown.sections):
            lines += [block.line for block in markdown.blocks(section)]
        assert sorted(lines) == [block.line for block in all_blocks(text)], text


def test_the_corpus_has_the_oracles_blocks(corpus):
    documents = list(corpus.path.glob(".recursive/run/**/*.md"))
    assert len(documents) > 200
    for document in documents:
        text = document.read_text(encoding="utf-8-sig")
        assert reader_lines(text) == oracle_lines(text), document


def test_generated_paragraphs_show_the_oracles_words():
    pieces = ["{}", "`{}`", "`` `{}` ``", "~~{}~~", "~~`{}`~~", "`~~{}~~`", "<!-- {} -->", "`<!-- {} -->`", "![{}](a)"]
    pieces += ['<span title="{}">a</span>', '[a](b "{}")', "[{}](b)", "**{}**", "\\<!-- {} -->"]
    for seed in range(500):
        rng = random.Random(seed)
        text = "a " + " ".join(rng.choice(pieces).format(f"w{number}") for number in range(6))
        page = re.sub(r"<s>.*?</s>|<!--.*?-->|<[^>]*>", "", ORACLE.renderInline(text))
        assert re.findall(r"w\d", visible_text(text)) == re.findall(r"w\d", page), text


@pytest.mark.parametrize("slip", ["```", "<!-- a note", "<details>"])
def test_a_slip_hides_no_heading(slip):
    assert [section.title for section in Markdown(f"{slip}\n## Approval Gate\n").sections] == ["approval gate"]
