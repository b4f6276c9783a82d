"""The parts of a document without a lock header: what seals, its amendments and its file lists.

`line_ranges.py` finds the document's structure, and `sealed_lines.py` decides which lines seal.
`normalization.py` decides whether two sealed texts are the same.
"""

from __future__ import annotations

import re
from functools import cached_property

from recursive_gate.documents.forms import Form
from recursive_gate.documents.line_ranges import LineRanges, TitledRange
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
        self._form = form
        self._ranges = LineRanges(text)
        self._amendment_sections: list[TitledRange] = []

        self.lines = self._ranges.lines
        self.status = ""
        # For each line, the part of it that seals, or None if nothing does.
        self.sealed: list[str | None] = list(self.lines)
        # The lines of each section of amendments.
        self.amendments: list[range] = []

        if _needs_parsing(text, form):
            self._amendment_sections = self._ranges.amendment_sections()
            self.amendments = [section.lines for section in self._amendment_sections]
            self.sealed, self.status = find_sealed_lines(self._ranges, form, self.amendments)

    @property
    def sealed_text(self) -> str:
        return "\n".join(line for line in self.sealed if line is not None)

    @cached_property
    def amendment_blocks(self) -> list[str]:
        """Each paragraph, list item and heading of the amendments, as it was written."""
        blocks = []
        for section in self._amendment_sections:
            start = section.lines.start
            # The heading "Amendments" says nothing, unlike "Amendment 2: Use SQLite".
            if section.title == "amendments":
                start += 1
            text = "\n".join(self.lines[start : section.lines.stop])
            for block in _BLOCK_BOUNDARY.split(text):
                normalized = normalize(block)
                if normalized and not _PLACEHOLDER.match(normalized):
                    blocks.append(block)
        return blocks

    @property
    def is_ticked(self) -> bool:
        """Whether the document has required tasks, and all of them are ticked."""
        text = self._ranges.text
        if "[x]" not in text and "[X]" not in text:
            return False

        has_required_task = False
        for task in _TASK.finditer(self._ranges.markdown.prose):
            if task["optional"]:
                continue
            if task["mark"] not in "xX":
                return False
            has_required_task = True
        return has_required_task

    @cached_property
    def file_lists(self) -> list[range]:
        """The lines of each file list."""
        return self._ranges.titled(self._form.lists)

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
        body_start = self._ranges.body_start
        if any(kept[:body_start]):
            kept[0] = "---"
            kept[body_start - 1] = "---"
        return "\n".join(kept)


def _needs_parsing(text: str, form: Form) -> bool:
    if form.sections or form.may_change or form.links_to or form.lists:
        return True
    # Most specs seal whole and have neither a status nor amendments, so parsing can be skipped.
    return _MAY_HAVE_STATUS_OR_AMENDMENTS.search(text.lower()) is not None
