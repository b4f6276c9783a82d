"""Sorts the lines of a document with no lock header: what seals, what may change, and what is appended."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from recursive_gate.documents.forms import Form
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, words
from recursive_gate.documents.statuses import PROGRESS, is_progress, is_undecided, status_among, status_word
from recursive_gate.files import basename

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*+\n.*?\n\1[ \t]*+(?=\n|\Z)", re.DOTALL)  # YAML or TOML.
_KEY = re.compile(r"[\"']?([A-Za-z][\w -]{0,60}+)[\"']?[:=]")
# A field may be a row of a table.
_FIELD = re.compile(rf"(?:\|[ \t]*+)?{LEAD}([A-Za-z][A-Za-z _-]{{0,30}}?)(?:{COLON}|[*_ \t]*+\|)")
# The status may share its line with other fields.
_STATUS = re.compile(
    rf"(?:^{LEAD}|[|·][ \t]*+[*_]{{0,3}}+|[ \t]\*\*)status(?:{COLON}|[*_ \t]*+(?:\||$))([^|·]*+)", re.IGNORECASE
)
_STATUS_HEADING = re.compile(r"[\W\d_]*+status[*_\s]*+(?::(.*)|#*+\s*+)$", re.IGNORECASE)
_MAY_HAVE_PARTS = re.compile(r"amendment|status(?![^\S\n]*+[a-z])")
_REMARK = re.compile(r"\(| [-\u2013\u2014] ")

_PROGRESS_LINE = re.compile(rf"^{LEAD}status{COLON}[^\w\n]*+({PROGRESS})[^\w\n]*+$", re.IGNORECASE | re.MULTILINE)
_RULE_LINE = re.compile(r"^[-*_=|: \t]++$", re.MULTILINE)  # Also the line under a table's head.
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[ \t>]*+", re.MULTILINE)
_STAR_BULLET = re.compile(r"^[ \t]*+\*(?=[ \t])", re.MULTILINE)
_BOX = re.compile(r"\[(?<![^\s|]\[)[ xX~/-]\](?![(\[])")
_TICKS = "\u2705\u2713\u2714\u2611\u2610\u2b1c\ufe0f"  # Boxes that are drawn with one character.
_EMPHASIS = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")  # An underscore that is not inside a word.
# Kiro marks a task that may be left out with a star after its box.
_TASK = re.compile(r"\n[ \t>]*+(?:[-*+]|\d{1,9}[.)])[ \t]++\[([ xX~/-])\](?![(\[])(\\?\*(?!\*))?")

_BLOCK_END = re.compile(r"\n[ \t]*+(?=\n|[-*+][ \t]|\d{1,9}[.)][ \t]|#)")
_PLACEHOLDER = re.compile(r"[\W_]*+(?:none|n/a|tbd|noamendments)(?:yet)?[\W_]*+$|<!--.*-->$", re.IGNORECASE)

_LINK_OR_NAME = re.compile(r"\[([^\[\]\n]{0,300}+)\]\(([^()\s]{1,300}+)\)|\b([A-Za-z]{2,8}[-_ ]?\d{1,6})\b")
_RELATION = (
    r"(?:partly |partially )?(?:(?:superseded|amended|replaced|extended|refined|deprecated|updated|clarified) by"
    r"|supersedes|amends|replaces|extends|refines|updates|clarifies|(?:related|relates)(?: to)?|see(?: also)?)"
)
# \0 stands for a reference to another run. A title may follow the last one.
_POINTER = re.compile(
    r"[\W_]{0,12}?(?:(?:note|update|warning)[\W_]{1,8}?)?(?:this (?:adr|decision|record) (?:is|was|has been) )?"
    rf"[*_]{{0,3}}(?P<relation>{_RELATION}[\W_]{{0,8}}?)?\0(?:[\W_]|and)*?(?P<title>[:(\u2013\u2014-][^\n]{{0,100}})??$",
    re.IGNORECASE,
)
_ALERT = re.compile(r"[ \t]*+>[ \t]*+\[![A-Za-z]++\][ \t]*+$")
_STATUS_TAG = re.compile(rf"[(\[](?:{PROGRESS})[)\]]", re.IGNORECASE)
_OWN_NUMBER = re.compile(r"^[# ]*+(?:[A-Z]{2,8}[-_ ]?)?\d{1,6}(?=[.:)]| [-\u2013\u2014])")
_POINTER_LENGTH = 600
_ABOVE_LINKS = ("links", "references", "related", "see also", "more information")


def normalize(text: str) -> str:
    """A text without what may always change: boxes, status lines, white space, and how a formatter draws things."""
    if "status" in text.lower():
        text = _PROGRESS_LINE.sub("", text)
    for pattern in (_QUOTE_MARKS, _RULE_LINE, _BOX):
        text = pattern.sub("", text)
    if not text.isascii():
        for tick in _TICKS:
            text = text.replace(tick, "")
    text = _STAR_BULLET.sub("-", text).replace("\\_", "_").replace("\\*", "*")
    return "".join(_EMPHASIS.sub("*", text).split())


class Parts:
    """Lines are numbered from 0. `sealed[n]` is what seals of line n, or None if nothing does."""

    def __init__(self, text: str, form: Form) -> None:
        self.form = form
        self.lines = text.split("\n")
        self._text = text
        front_matter = _FRONT_MATTER.match(text)
        self._front_matter_end = front_matter.end() if front_matter else 0
        self._body_start = front_matter[0].count("\n") + 1 if front_matter else 0
        self.status = ""
        self.sealed: list[str | None] = list(self.lines)
        self.amendments: list[range] = []
        self._sections: list[tuple[str, range]] = []
        # Most specs seal whole and have neither a status nor amendments, so their structure is not needed.
        if form.sections or form.may_change or form.links_to or form.lists or _MAY_HAVE_PARTS.search(text.lower()):
            self._sort_lines()

    def _sort_lines(self) -> None:
        self._sections = list(self._read_sections())
        self.amendments = self._outermost([lines for title, lines in self._sections if _is_amendments(title)])
        if self.form.sections:
            self._free(range(len(self.lines)))
            for lines in self._named_parts():
                self.sealed[lines.start : lines.stop] = self.lines[lines.start : lines.stop]
        self._free_front_matter()
        self._free_the_header(self._header)
        self._free_sections()
        if not self.status and self._sections and self._has_progress(self._own_lines[0]):
            self._free_the_header(self._own_lines[0])  # It stands under a heading such as Metadata.
        if self.form.links_to:
            self._free_pointers()
        if not self.status and (line := _PROGRESS_LINE.search(self._markdown.prose)):
            self.status = status_word(line[1])

    @cached_property
    def _markdown(self) -> Markdown:
        return Markdown(self._text, self._front_matter_end)

    @cached_property
    def _prose(self) -> list[str]:
        """The lines, with code and comments blanked."""
        return self._markdown.prose.split("\n")[1:]

    @property
    def sealed_text(self) -> str:
        return "\n".join(line for line in self.sealed if line is not None)

    @cached_property
    def amendment_blocks(self) -> list[str]:
        """As written, without the heading that they stand under."""
        blocks = []
        titles = {lines.start: title for title, lines in self._sections}
        for lines in self.amendments:
            start = lines.start + (titles[lines.start] == "amendments")
            blocks += _BLOCK_END.split("\n".join(self.lines[start : lines.stop]))
        return [block for block in blocks if normalize(block) and not _PLACEHOLDER.match(normalize(block))]

    @property
    def is_ticked(self) -> bool:
        if "[x]" not in self._text and "[X]" not in self._text:
            return False
        boxes = [box for box, is_optional in _TASK.findall(self._markdown.prose) if not is_optional]
        return bool(boxes) and all(box in "xX" for box in boxes)

    @cached_property
    def lists(self) -> list[range]:
        wanted = {words(title) for title in self.form.lists}
        return [lines for title, lines in (*self._keys, *self._sections) if title in wanted]

    def only_lists(self) -> str:
        """The text with all but its file lists and amendments blanked, so that each line keeps its number."""
        kept = [""] * len(self.lines)
        for lines in (*self.lists, *self.amendments):
            kept[lines.start : lines.stop] = self.lines[lines.start : lines.stop]
            if kept[lines.start].startswith("#"):
                kept[lines.start] = f"## {kept[lines.start].lstrip('# ')}"
        if any(kept[: self._body_start]):
            kept[0] = kept[self._body_start - 1] = "---"
        return "\n".join(kept)

    def _read_sections(self) -> Iterator[tuple[str, range]]:
        """Each title, less any remark after it, with its lines. The document's own title heads no part of it."""
        markdown = self._markdown
        starts = [markdown.line_at(section.start) - 1 for section in markdown.sections]
        line_of = {section.start: line for section, line in zip(markdown.sections, starts, strict=True)}
        for number, (section, start) in enumerate(zip(markdown.sections, starts, strict=True)):
            if number > 0 or section.level > 1:
                title = words(_REMARK.split(self.lines[start])[0]) or section.title
                yield title, range(start, line_of.get(section.end, len(self.lines)))

    @cached_property
    def _keys(self) -> list[tuple[str, range]]:
        """Each key of the front matter, with its lines."""
        end = self._body_start - 1
        keys = [(words(key[1]), line) for line in range(1, end) if (key := _KEY.match(self.lines[line]))]
        stops = [*(line for _, line in keys[1:]), end]
        return [(key, range(line, stop)) for (key, line), stop in zip(keys, stops, strict=False)]

    @cached_property
    def _own_lines(self) -> list[range]:
        """For each section, the lines before the next heading of any level."""
        stops = [*(lines.start for _, lines in self._sections[1:]), len(self.lines)]
        return [range(lines.start, stop) for (_, lines), stop in zip(self._sections, stops, strict=False)]

    @staticmethod
    def _outermost(nested: list[range]) -> list[range]:
        found: list[range] = []
        for lines in nested:
            if not found or lines.start >= found[-1].stop:
                found.append(lines)
        return found

    def _named_parts(self) -> Iterator[range]:
        wanted = {words(title) for title in self.form.sections}
        yield from self._outermost([lines for title, lines in self._sections if title in wanted])
        for tag in self.form.sections:
            start = None
            for number, line in enumerate(self._prose if f"</{tag}>" in self._text else ()):
                if start is None and line.lstrip().startswith((f"<{tag}>", f"<{tag} ")):
                    start = number
                if start is not None and f"</{tag}>" in line:
                    yield range(start, number + 1)
                    start = None

    def _free(self, lines: range) -> None:
        self.sealed[lines.start : lines.stop] = [None] * len(lines)

    @cached_property
    def _may_change(self) -> set[str]:
        return {words(title) for title in self.form.may_change}

    @property
    def _header(self) -> range:
        end = self._sections[0][1].start if self._sections else len(self.lines)
        return range(self._body_start, end)

    def _free_front_matter(self) -> None:
        for key, lines in self._keys:
            if key == "status":
                value = _KEY.sub("", self.lines[lines.start], count=1).partition(" #")[0]
                self._note_status(value, value)
            if key == "status" or key in self._may_change:
                self._free(lines)

    def _note_status(self, value: str, line: str) -> None:
        if not self.status and not is_undecided(line):
            self.status = status_word(value)

    def _has_progress(self, lines: range) -> bool:
        found = (_STATUS.search(self._prose[number]) for number in lines)
        return any(status and is_progress(status[1]) for status in found)

    def _free_the_header(self, lines: range) -> None:
        has_status = False
        for number in lines:
            line = self._prose[number]
            status = None if has_status else _STATUS.search(line)
            if status:
                has_status = True
                if self._free_status_column(number):
                    continue
                self._free_status_field(number, status, lines.stop)
                line = self.sealed[number] or ""
            if (field := _FIELD.match(line)) and words(field[1]) in self._may_change:
                self.sealed[number] = None

    def _free_status_field(self, number: int, status: re.Match[str], end: int) -> None:
        line = self._prose[number]
        rest = line[: status.start()] + line[status.end() :]
        self.sealed[number] = rest if self.sealed[number] and words(rest) else None
        if words(status[1]):
            self._note_status(status[1], line)
            return
        # The label stands alone, above its value.
        below = next((below for below in range(number + 1, end) if self._prose[below].strip()), number)
        if is_progress(self._prose[below]):
            self._note_status(self._prose[below], self._prose[below])
            self.sealed[below] = None

    def _free_status_column(self, number: int) -> bool:
        """Whether this line is the head of a table that has the status below it."""
        table = self._prose[number : number + 3]
        if len(table) < 3 or "|" not in table[1] or not _RULE_LINE.match(table[1]):
            return False
        head, _, row = (line.strip().strip("|").split("|") for line in table)
        cells = list(zip(map(words, head), row, strict=False))
        value = dict(cells).get("status", "")
        if not is_progress(value) or len(row) > len(head):
            return False
        self._note_status(value, value)
        if self.sealed[number + 2] is not None:
            kept = [cell for name, cell in cells if name != "status" and name not in self._may_change]
            self.sealed[number + 2] = "|".join(kept)
        return True

    def _free_sections(self) -> None:
        # A list that counts only from some status on is written after the rest was agreed.
        for lines in (*self.amendments, *(self.lists if self.form.lists_when else ())):
            self._free(lines)
        for (title, lines), own in zip(self._sections, self._own_lines, strict=True):
            if title in self._may_change:
                self._free(lines)
            elif title.startswith("status") and (heading := _STATUS_HEADING.match(self.lines[own.start])):
                self._free_status_section(heading[1], own)

    def _free_status_section(self, in_heading: str | None, lines: range) -> None:
        if in_heading and in_heading.strip():
            self.status = self.status or status_word(in_heading)
            self.sealed[lines.start] = None
            return
        prose = self._prose[lines.start + 1 : lines.stop]
        self.status = self.status or status_among(prose, self.form)
        self._free(lines)

    def _free_pointers(self) -> None:
        # A record that must make way for another of its number keeps its seal.
        for section in self._markdown.sections[:1]:
            first = self._markdown.line_at(section.start) - 1
            if line := self.sealed[first]:
                self.sealed[first] = _OWN_NUMBER.sub("", _STATUS_TAG.sub("", line))
        among_links: set[int] = set()
        for title, lines in self._sections:
            if title.startswith(_ABOVE_LINKS):
                among_links.update(lines)
        for number, line in enumerate(self.sealed):
            if not line or len(line) > _POINTER_LENGTH or line.startswith("#"):
                continue
            if self._is_pointer(line, number in among_links):
                self.sealed[number] = None
                if number and _ALERT.match(self.lines[number - 1]):
                    self.sealed[number - 1] = None
            else:
                self.sealed[number] = _LINK_OR_NAME.sub(self._without_target, line)
        # A heading that holds nothing else comes and goes with its links.
        for (title, _), own in zip(self._sections, self._own_lines, strict=True):
            is_empty = not any(line and line.strip() for line in self.sealed[own.start + 1 : own.stop])
            if is_empty and title.startswith(_ABOVE_LINKS):
                self._free(own)

    def _is_pointer(self, line: str, is_among_links: bool) -> bool:
        """Elsewhere, the words after a bare reference are no title: they say something about it."""
        pointer = _POINTER.match(_LINK_OR_NAME.sub(self._as_reference, line))
        if pointer is None:
            return False
        return is_among_links or bool(pointer["relation"]) or not words(pointer["title"] or "")

    def _names_a_run(self, found: re.Match[str]) -> bool:
        name = found[3].replace(" ", "-") if found[3] else basename(found[2].partition("#")[0])
        is_local = bool(found[3]) or ("://" not in found[2] and name.endswith(".md"))
        is_beside = not found[3] and "/" not in found[2].removeprefix("./")  # Such as the index of them all.
        return is_local and (is_beside or any(fnmatchcase(name.lower(), pattern) for pattern in self.form.links_to))

    def _as_reference(self, found: re.Match[str]) -> str:
        return "\0" if self._names_a_run(found) else found[0]

    def _without_target(self, found: re.Match[str]) -> str:
        return found[1] if found[2] and self._names_a_run(found) else found[0]


def _is_amendments(title: str) -> bool:
    """Also "Amendment 2: ...", as decision records often have it."""
    return title == "amendments" or f"{title} ".startswith("amendment ")
