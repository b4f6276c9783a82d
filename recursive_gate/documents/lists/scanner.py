"""Walks a document's sections, and keeps track of the heading or label that each line is under.

A *label* is a title inside the text, such as "**Files changed:**". It applies to what is nested
in it, or, if nothing follows it on its line, to the list below it.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.documents.block_syntax import split_cells
from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.lists import items, sentences, titles
from recursive_gate.documents.lists.collector import EntryCollector
from recursive_gate.documents.lists.pasted import paths_in_pasted_line
from recursive_gate.documents.lists.paths import Certainty, looks_like_file
from recursive_gate.documents.lists.tables import TableReader
from recursive_gate.documents.lists.titles import (
    IGNORED_MODES,
    IN_EXCLUSIONS,
    IN_PROSE,
    ListContext,
    ListMode,
)
from recursive_gate.documents.lists.tokens import is_only_paths
from recursive_gate.documents.logical_lines import LABEL, LogicalLine, logical_lines
from recursive_gate.documents.markdown import Markdown, Section, normalize_words
from recursive_gate.documents.words import file_lists as vocabulary

# What could be a label in raw text, such as "- [x] **Files changed". The group is its name.
_POSSIBLE_LABEL = re.compile(r"\n[^A-Za-z`\n]*+(?:[xX]\][ *_]*+)?([A-Za-z][\w ,/'-]{1,80}+)[(*:]")
# A bar that starts a line, or follows a part of a table's divider: "-|" or "- |".
_TABLE_BAR = re.compile(r"\|(?:(?<=[-:\n].)|(?<=[-:] .))")
# "`src/a.py`"
_ONE_PLAIN_PATH = re.compile(r"`([\w./@*$-]++)`")
# A top-level heading with more words than this is the document's title.
_MAX_WORDS_IN_TOP_HEADING = 3
_TEXT_KINDS = (BlockKind.PARAGRAPH, BlockKind.HEADING)


class _OpenLabel(NamedTuple):
    """A label that may still apply to the next line."""

    context: ListContext
    depth: int
    is_item: bool
    awaits_items: bool  # Its list may follow at its own depth.
    has_groups: bool = False  # Its list is divided by further labels, such as "**Backend**".


class ListScanner:
    """Passes the paths in a document's lists to a collector, each with its context."""

    def __init__(self, collector: EntryCollector, extra_titles: tuple[str, ...]) -> None:
        self._collector = collector
        self._extra_titles = extra_titles
        self._tables = TableReader(collector, extra_titles)
        self._title_hints = list(vocabulary.LIST_TITLE_HINTS)
        for title in extra_titles:
            self._title_hints.append(title.partition(" ")[0])

        self._section_context = IN_PROSE
        self._labels: list[_OpenLabel] = []  # Outermost first.
        # The depth of the last item that named a file. What is nested in it describes that file.
        self._file_depth: int | None = None

    def scan(self, markdown: Markdown, default: ListContext) -> None:
        """Read the document. `default` is the context under a heading with no special meaning."""
        self._read_section(markdown, markdown.preamble)

        # The enclosing sections, outermost first.
        levels = [0]
        contexts = [default]
        for section in markdown.sections:
            while levels[-1] >= section.level:
                levels.pop()
                contexts.pop()
            outer = contexts[-1]
            context = self._context_of_section(section, outer)
            self._read_heading(markdown, section, outer, starts_context=context is not None)
            levels.append(section.level)
            contexts.append(context or outer)
            self._section_context = context or outer
            self._read_section(markdown, section)

    def _read_heading(
        self, markdown: Markdown, section: Section, outer: ListContext, starts_context: bool
    ) -> None:
        """Collect the paths in a heading that is itself an entry, as "### `src/a.py`" is."""
        text = visible_text(section.heading)
        context = outer
        references = items.paths_in_stated_change(text)
        if references:
            # "### New: `src/a.py`" lists its file even where no list has begun.
            if outer.mode < ListMode.LIST:
                context = titles.IN_LIST
        elif not starts_context and outer.mode not in IGNORED_MODES:
            references = items.paths_in_heading(text)

        if references and not _is_only_a_denial(markdown, section):
            self._collector.add(context, references, section.line)

    def _context_of_section(self, section: Section, outer: ListContext) -> ListContext | None:
        # A title such as "# Changes made for sign-in" does not start a list.
        if section.level == 1 and len(section.title.split()) > _MAX_WORDS_IN_TOP_HEADING:
            return None
        # A feature called "Inputs" does not end one.
        if outer.mode is ListMode.LIST and section.title == "inputs":
            return None
        return titles.context_under(section.title, outer, self._extra_titles)

    def _context_of_label(self, name: str, outer: ListContext) -> ListContext | None:
        return titles.context_under(normalize_words(name), outer, self._extra_titles)

    def _current_context(self) -> ListContext:
        if self._labels:
            return self._labels[-1].context
        return self._section_context

    def _read_section(self, markdown: Markdown, section: Section) -> None:
        if self._section_context.mode in IGNORED_MODES:
            text = markdown.prose[section.start : section.own_end]
            if not self._may_start_a_list(text):
                return

        self._labels.clear()
        self._file_depth = None
        for line in logical_lines(markdown.blocks(section)):
            if line.kind in _TEXT_KINDS:
                if line.is_item and not line.is_unticked:
                    path = _ONE_PLAIN_PATH.fullmatch(line.text)
                    if path:
                        self._read_plain_path(line, path[1])
                        continue
                self._read_text(line)
            elif line.is_code:
                self._read_code(line)
            else:
                # For the labels above it, a row is like an item of their list.
                self._close_labels(line._replace(depth=line.depth + 1, is_item=True), None)
                self._tables.read_row(line, self._current_context())

    def _may_start_a_list(self, text: str) -> bool:
        """Return whether prose has a label or table that could start a list.

        Most sections have none, and their blocks are never read.
        """
        has_table = "|" in text and _TABLE_BAR.search(text)
        has_html = "<" in text and "</" in text
        if has_table or has_html:
            text = text.lower()
            return any(hint in text for hint in self._title_hints)

        for name in _POSSIBLE_LABEL.findall(text.replace("|", "\n")):
            context = self._context_of_label(name, IN_PROSE)
            if context is not None and context != IN_EXCLUSIONS:
                return True
        return False

    def _read_code(self, code: LogicalLine) -> None:
        """Read a code block inside a list as pasted output."""
        context = self._current_context()
        if context.mode < ListMode.LIST:
            return
        lines = code.text.split("\n")
        first_number = code.number
        if code.kind is BlockKind.FENCE:
            language = normalize_words(lines.pop(0).lstrip("`~"))
            if language not in vocabulary.PLAIN_FENCE_LANGUAGES:
                return
            first_number += 1

        may_claim = self._file_depth is None
        for number, text in enumerate(lines, first_number):
            if text.startswith(("```", "~~~")):
                continue
            if code.kind is BlockKind.CODE and text.startswith(("- ", "* ")):
                references = items.paths_in_item(text[2:])  # The list is indented too far.
            else:
                references = paths_in_pasted_line(text)
            self._collector.add(context, references, number, may_claim)

    def _read_plain_path(self, line: LogicalLine, path: str) -> None:
        """Read an item that is one path in backticks. Most items are, so this is a fast path."""
        if self._labels:
            self._close_labels(line, None)
        self._collector.add_plain_path(self._current_context(), path, line.number)
        if self._file_depth is None or line.depth <= self._file_depth:
            has_extension = "." in path.rpartition("/")[2]
            self._file_depth = line.depth if has_extension else None

    def _read_text(self, line: LogicalLine) -> None:
        text = line.text
        if line.kind is BlockKind.HEADING:
            # A heading inside an item or quote starts no section, and is read as a label.
            text = text.removesuffix(":") + ":"
        label = None if text[:1] == "`" else LABEL.match(text)
        if self._labels:
            self._close_labels(line, label)
        if self._file_depth is not None and line.outer_depth < self._file_depth:
            self._file_depth = None

        context = self._current_context()
        if line.is_unticked and context.mode is not ListMode.PLANNED:
            # The task is not done, and neither is anything that is nested in it.
            self._labels.append(_OpenLabel(IN_EXCLUSIONS, line.depth, True, awaits_items=False))
            return
        if "|" in text and ":" in text and self._read_fields(text, line.number, context):
            return

        if label:
            label_context = self._context_of_label(label[1], context)
            if label_context:
                context = label_context
                text = text[label.end() :].strip()
                self._labels.append(_OpenLabel(context, line.depth, line.is_item, not text))
        if context.mode not in IGNORED_MODES:
            self._collect_paths(line, text, context, has_label=label is not None)

    def _collect_paths(
        self, line: LogicalLine, text: str, context: ListContext, has_label: bool
    ) -> None:
        if context.mode is ListMode.MENTION and "`" not in text:
            return
        if line.is_item or has_label:
            references = items.paths_in_item(text)
        else:
            references = items.paths_in_paragraph(text)
        if context.action and titles.overrules_action(text, context.action):
            context = ListContext(context.mode)

        # The description of one file makes no claims about others.
        may_claim = self._file_depth is None or is_only_paths(text)
        self._collector.add(context, references, line.number, may_claim)

        if line.is_item and self._file_depth is None:
            for reference in references:
                if reference.certainty is Certainty.CLAIMED and looks_like_file(reference.path):
                    self._file_depth = line.depth
                    break

    def _read_fields(self, text: str, number: int, outer: ListContext) -> bool:
        """Read a line like "R1 | Status: done | Changed Files: a.py". Return False for others."""
        fields = split_cells(text)
        if not any(map(LABEL.match, fields[1:])):
            return False
        for field in fields:
            label = LABEL.match(field)
            if label and (context := self._context_of_label(label[1], outer)):
                # Evidence shows that something works. It need not have changed.
                may_claim = "evidence" not in label[1].lower()
                references = items.paths_in_item(field[label.end() :].strip())
                self._collector.add(context, references, number, may_claim)
            elif outer.mode not in IGNORED_MODES:
                self._collector.add(outer, items.paths_in_paragraph(field), number)
        return True

    def _close_labels(self, line: LogicalLine, label: re.Match[str] | None) -> None:
        """Drop the labels that do not apply to `line`. `label` is the one that it starts with."""
        while self._labels:
            last = self._labels[-1]
            if line.depth > last.depth or (last.is_item and line.outer_depth == last.depth):
                # The label's list is nested in it, so no more is expected at its own depth.
                if last.awaits_items:
                    self._labels[-1] = last._replace(awaits_items=False)
                return
            if line.depth == last.depth:
                if label is None:
                    if last.awaits_items and (line.is_item or is_only_paths(line.text)):
                        return
                elif _starts_group(line, label, last):
                    self._labels[-1] = last._replace(has_groups=True)
                    return
            self._labels.pop()


def _starts_group(line: LogicalLine, label: re.Match[str], outer: _OpenLabel) -> bool:
    """Return whether a label, such as "**Backend**", divides the list of the label above it."""
    if line.is_item or not (outer.awaits_items or outer.has_groups):
        return False
    is_whole_line = label.end() == len(label.string)
    return is_whole_line and not titles.is_other_subject(normalize_words(label[1]))


def _is_only_a_denial(markdown: Markdown, section: Section) -> bool:
    """Return whether a section holds nothing but a line such as "No changes."."""
    if section.end - section.start > len(section.heading) + sentences.CONTEXT_LENGTH:
        return False
    text = markdown.prose[section.start + 1 : section.end]
    body = text.partition("\n")[2].strip()
    return "\n" not in body and sentences.denies_change(body)
