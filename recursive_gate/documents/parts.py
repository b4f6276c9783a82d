"""The parts of a document without a lock header: what seals, its amendments and its file lists.

`line_ranges.py` finds the document's structure, and `sealed_lines.py` decides which lines seal.
`comparison.py` decides whether two sealed texts are the same.
"""

from __future__ import annotations

import re
from functools import cached_property

from recursive_gate.documents.forms import Form
from recursive_gate.documents.line_ranges import LineRanges, TitledRange, outermost
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.normalization import normalize
from recursive_gate.documents.sealed_lines import find_sealed_lines
from recursive_gate.documents.words.statuses import PLACEHOLDER_WORDS

# A quick test, on lower-case text. It matches "status:" and "## status", but not "status code".
_MAY_HAVE_STATUS_OR_AMENDMENTS = re.compile(r"amendment|status(?![^\S\n]*+[a-z])")

# An item of a task list, such as "- [x] Add the form".
_TASK = re.compile(
    r"""
    \n [ \t>]*+ (?: [-*+] | \d{1,9}[.)] ) [ \t]++   # A bullet or a number.
    \[ (?P<mark>[ xX~/-]) \] (?![(\[])              # A checkbox, and not the text of a link.
    (?P<optional> \\? \* (?!\*) )?                  # Kiro stars a task that may be left out.
    """,
    re.VERBOSE,
)

# The line break before a blank line, a list item or a heading.
_BLOCK_BOUNDARY = re.compile(r"\n[ \t]*+(?=\n|[-*+][ \t]|\d{1,9}[.)][ \t]|#)")

# A normalized block that only holds a place, such as "*Noneyet.*" or an HTML comment.
_PLACEHOLDER = re.compile(
    rf"[\W_]*+(?:{'|'.join(PLACEHOLDER_WORDS)})(?:yet)?[\W_]*+$|<!--.*-->$", re.IGNORECASE
)


class Parts:
    """One text, divided as its `Form` says. Lines are numbered from 0."""

    def __init__(self, text: str, form: Form) -> None:
        self.form = form
        self.ranges = LineRanges(text)
        self._amendment_sections: list[TitledRange] = []
        self._appended_sections: list[TitledRange] = []

        self.lines = self.ranges.lines
        self.status = ""
        # For each line, the part of it that seals, or None if nothing does.
        self.sealed: list[str | None] = list(self.lines)
        self._digested = self.sealed
        # The lines of each section of amendments.
        self.amendments: list[range] = []
        # The lines of those, and of the sections that `may-append` names.
        self.appended: list[range] = []

        if _needs_parsing(text, form):
            self._amendment_sections = self.ranges.amendment_sections()
            self._appended_sections = self._find_appended_sections()
            self.amendments = [section.lines for section in self._amendment_sections]
            self.appended = [section.lines for section in self._appended_sections]
            self.sealed, self._digested, self.status = find_sealed_lines(
                self.ranges, form, self.amendments, self.appended
            )

    def _find_appended_sections(self) -> list[TitledRange]:
        titles = tuple(normalize_words(title) for title in self.form.may_append)
        sections = [section for section in self.ranges.sections if section.title.startswith(titles)]
        sections += self._amendment_sections
        return outermost(sorted(sections, key=lambda section: section.lines.start))

    @property
    def sealed_text(self) -> str:
        """The text that may not change."""
        return "\n".join(line for line in self.sealed if line is not None)

    @property
    def digest_text(self) -> str:
        """The text that the document's digest is a hash of."""
        return normalize("\n".join(line for line in self._digested if line is not None))

    @property
    def appended_text(self) -> str:
        """The text of the amendments, and of the sections that `may-append` names."""
        return "\n\n".join(self._text_of(section) for section in self._appended_sections)

    @cached_property
    def appended_blocks(self) -> list[str]:
        """Each paragraph, list item and heading of `appended_text`, as it was written."""
        return self._blocks_in(self._appended_sections)

    @cached_property
    def amendment_blocks(self) -> list[str]:
        """Each paragraph, list item and heading of the amendments, as it was written."""
        return self._blocks_in(self._amendment_sections)

    def _text_of(self, section: TitledRange) -> str:
        start = section.lines.start
        # The heading "Amendments" says nothing, unlike "Amendment 2: Use SQLite".
        if section.title == "amendments":
            start += 1
        return "\n".join(self.lines[start : section.lines.stop])

    def _blocks_in(self, sections: list[TitledRange]) -> list[str]:
        blocks = []
        for section in sections:
            for block in _BLOCK_BOUNDARY.split(self._text_of(section)):
                if not is_placeholder(block):
                    blocks.append(block)
        return blocks

    @property
    def is_ticked(self) -> bool:
        """Whether the document has required tasks, and all of them are ticked."""
        text = self.ranges.text
        if "[x]" not in text and "[X]" not in text:
            return False

        has_required_task = False
        for task in _TASK.finditer(self.ranges.markdown.prose):
            if task["optional"]:
                continue
            if task["mark"] not in "xX":
                return False
            has_required_task = True
        return has_required_task

    @cached_property
    def file_lists(self) -> list[range]:
        """The lines of each file list."""
        return self.ranges.titled(self.form.lists)

    def file_lists_text(self) -> str:
        """Return the text with everything but its file lists and amendments blanked out.

        Each line keeps its number, so that a finding can point at it.
        """
        kept = [""] * len(self.lines)
        for lines in (*self.file_lists, *self.amendments):
            kept[lines.start : lines.stop] = self.lines[lines.start : lines.stop]
            first_line = kept[lines.start]
            # All headings get the same level, so that no list ends up inside another.
            if first_line.startswith("#"):
                kept[lines.start] = f"## {first_line.lstrip('# ')}"

        # A list in the front matter needs the delimiters around it.
        body_start = self.ranges.body_start
        if any(kept[:body_start]):
            kept[0] = "---"
            kept[body_start - 1] = "---"
        return "\n".join(kept)


def is_placeholder(block: str) -> bool:
    """Return whether a block of amendments says nothing, as "None yet." does."""
    normalized = normalize(block)
    return not normalized or _PLACEHOLDER.match(normalized) is not None


def _needs_parsing(text: str, form: Form) -> bool:
    if form.sections or form.may_change or form.links_to or form.lists:
        return True
    if form.may_append or form.status_names:
        return True
    # Most specs seal whole and have neither a status nor amendments, so parsing can be skipped.
    return _MAY_HAVE_STATUS_OR_AMENDMENTS.search(text.lower()) is not None
