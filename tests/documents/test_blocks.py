"""The block model against markdown-it-py, which is too slow to be the parser but knows the specification."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from recursive_gate.documents.blocks import BlockKind, BlockReader
from recursive_gate.documents.inline import shown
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
# Each starts and ends at a blank line. Where a table or a definition meets other blocks, the oracle is not GitHub.
WHOLE = [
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


def theirs(text):
    """Each line that holds something: its kind, and how many list items it is inside."""
    lines = text.split("\n")
    found = {}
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
            found.update((line + 1, (kind, depth)) for line in range(start, end) if lines[line].strip("> \t"))
    return found


def all_blocks(text):
    lines = ["", *text.split("\n")]
    reader = BlockReader(lines)
    start = 0
    while start < len(lines):
        blocks, start = reader.read(start)
        yield from blocks


def ours(text):
    lines = ["", *text.split("\n")]
    found = {}
    whole = None
    for block in all_blocks(text):
        whole = whole if block.kind is BlockKind.LAZY else block
        for line in range(block.line, block.line + len(block.lines)):
            if whole.kind is not BlockKind.DEFINITION and lines[line].strip("> \t"):
                found[line] = (whole.kind, whole.depth)
    return found


def generated(seed):
    chance = random.Random(seed)
    lines = []
    for _ in range(chance.randint(1, 12)):
        if chance.random() < 0.8:
            lines.append(chance.choice(PREFIXES) + chance.choice(LINES))
        else:
            first, rest = chance.choice([("", ""), ("", ""), ("- ", "  "), ("> ", "> "), ("1. ", "   ")])
            head, *tail = chance.choice(WHOLE)
            if "|" in head:
                head, tail = "text", ["", head, *tail]  # The oracle would take a bullet for a part of the first cell.
            lines += ["", first + head, *(rest + line for line in tail), ""]
    return "\n".join(lines) + "\n"


def test_generated_documents_have_the_oracles_blocks():
    for seed in range(1500):
        text = generated(seed)
        assert ours(text) == theirs(text), text


def test_passing_over_plain_stretches_loses_no_heading_and_no_block():
    for seed in range(500):
        text = generated(seed)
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
        assert ours(text) == theirs(text), document


def test_generated_paragraphs_show_the_oracles_words():
    pieces = ["{}", "`{}`", "`` `{}` ``", "~~{}~~", "~~`{}`~~", "`~~{}~~`", "<!-- {} -->", "`<!-- {} -->`", "![{}](a)"]
    pieces += ['<span title="{}">a</span>', '[a](b "{}")', "[{}](b)", "**{}**", "\\<!-- {} -->"]
    for seed in range(500):
        chance = random.Random(seed)
        text = "a " + " ".join(chance.choice(pieces).format(f"w{number}") for number in range(6))
        page = re.sub(r"<s>.*?</s>|<!--.*?-->|<[^>]*>", "", ORACLE.renderInline(text))
        assert re.findall(r"w\d", shown(text)) == re.findall(r"w\d", page), text


@pytest.mark.parametrize("slip", ["```", "<!-- a note", "<details>"])
def test_a_slip_hides_no_heading(slip):
    assert [section.title for section in Markdown(f"{slip}\n## Approval Gate\n").sections] == ["approval gate"]
