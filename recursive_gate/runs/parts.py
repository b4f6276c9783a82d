"""Sorts the lines of a document with no lock header: what seals, what may change, and what is appended."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from recursive_gate.documents.markdown import COLON, LEAD, Markdown, words
from recursive_gate.files import basename
from recursive_gate.runs.forms import Form

_FRONT_MATTER = re.compile(r"---[ \t]*+\n.*?\n---[ \t]*+(?=\n|\Z)", re.DOTALL)
_KEY = re.compile(r"[\"']?([A-Za-z][\w -]{0,60}+)[\"']?:")
_FIELD = re.compile(rf"{LEAD}([A-Za-z][A-Za-z _-]{{0,30}}?){COLON}")
# The status may share its line with other fields, or be a row of a table.
_STATUS = re.compile(rf"(?:^{LEAD}|[|·][ \t]*+[*_]{{0,3}}+)status(?:{COLON}|[*_ \t]*+\|)([^|·]*+)", re.IGNORECASE)
_STATUS_HEADING = re.compile(r"[#\s\d.*_]*+status[*_\s]*+(?::(.*)|#*+\s*+)$", re.IGNORECASE)
_MAY_HAVE_PARTS = re.compile(r"amendment|status(?![^\S\n]*+[a-z])")
_STRUCK = re.compile(r"~~[^~]*+~~")
_NOT_A_WORD = re.compile(r"[\W_]+")

# Below the header, `Status: 404` is content. Only a word of progress makes a status line there.
_PROGRESS = (
    "draft|proposed|pending|planned|backlog|to.?do|open|ready(?:.for.(?:dev|review))?|in.(?:progress|review)|review"
    "|blocked|accepted|approved|implemented|done|complete|completed|superseded|deprecated"
)
_PROGRESS_LINE = re.compile(rf"^{LEAD}status{COLON}[^\w\n]*+({_PROGRESS})[^\w\n]*+$", re.IGNORECASE | re.MULTILINE)
_RULE_LINE = re.compile(r"^[-*_=|: \t]++$", re.MULTILINE)  # Also the line under a table's head.
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[ \t>]*+", re.MULTILINE)
_STAR_BULLET = re.compile(r"^[ \t]*+\*(?=[ \t])", re.MULTILINE)
_BOX = re.compile(r"\[(?<![^\s|]\[)[ xX~/-]\](?![(\[])")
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
    rf"[\W_]{{0,12}}?(?:{_RELATION}[\W_]{{0,8}}?)?\0(?:[\W_]|and)*?(?:[:(\u2013\u2014-][^\n]{{0,100}})?$", re.IGNORECASE
)
_OWN_NUMBER = re.compile(r"^[# ]*+(?:[A-Z]{2,8}[-_ ]?)?\d{1,6}(?=[.:)]| [-\u2013\u2014])")
_POINTER_LENGTH = 600
_ABOVE_LINKS = ("links", "references", "related", "see also", "more information")


def essence(text: str) -> str:
    """A text without what may always change: boxes, status lines, white space, and how a formatter draws things."""
    if "status" in text.lower():
        text = _PROGRESS_LINE.sub("", text)
    for pattern in (_QUOTE_MARKS, _RULE_LINE, _BOX):
        text = pattern.sub("", text)
    return "".join(_STAR_BULLET.sub("-", text).split())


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
        self._free_the_header()
        self._free_sections()
        if self.form.links_to:
            self._free_pointers()
        if not self.status and (line := _PROGRESS_LINE.search(self._markdown.prose)):
            self.status = _status_word(line[1])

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
        return [block for block in blocks if essence(block) and not _PLACEHOLDER.match(essence(block))]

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
        """Each title, less any remark in brackets, with its lines. The document's own title heads no part of it."""
        markdown = self._markdown
        starts = [markdown.line_at(section.start) - 1 for section in markdown.sections]
        line_of = {section.start: line for section, line in zip(markdown.sections, starts, strict=True)}
        for number, (section, start) in enumerate(zip(markdown.sections, starts, strict=True)):
            if number > 0 or section.level > 1:
                title = words(self.lines[start].partition("(")[0])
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

    def _free_the_header(self) -> None:
        may_change = {words(title) for title in self.form.may_change}
        for key, lines in self._keys:
            if key == "status":
                value = self.lines[lines.start].partition(":")[2].partition(" #")[0]
                self.status = self.status or _status_word(value)
            if key == "status" or key in may_change:
                self._free(lines)
        end = self._sections[0][1].start if self._sections else len(self.lines)
        prose = self._prose
        has_status_line = False
        for number in range(self._body_start, end):
            field = _FIELD.match(prose[number])
            status = None if has_status_line else _STATUS.search(prose[number])
            if status:
                has_status_line = True
                self.status = self.status or _status_word(status[1])
                rest = prose[number][: status.start()] + prose[number][status.end() :]
                self.sealed[number] = rest if self.sealed[number] and words(rest) else None
            elif field and words(field[1]) in may_change:
                self.sealed[number] = None

    def _free_sections(self) -> None:
        may_change = {words(title) for title in self.form.may_change}
        # A list that counts only from some status on is written after the rest was agreed.
        for lines in (*self.amendments, *(self.lists if self.form.lists_when else ())):
            self._free(lines)
        for (title, lines), own in zip(self._sections, self._own_lines, strict=True):
            if title in may_change:
                self._free(lines)
            elif title.startswith("status") and (heading := _STATUS_HEADING.match(self.lines[own.start])):
                self._free_status_section(heading[1], own)

    def _free_status_section(self, in_heading: str | None, lines: range) -> None:
        if in_heading and in_heading.strip():
            self.status = self.status or _status_word(in_heading)
            self.sealed[lines.start] = None
            return
        prose = self._prose[lines.start + 1 : lines.stop]
        self.status = self.status or next(filter(None, map(_status_word, prose)), "")
        self._free(lines)

    def _free_pointers(self) -> None:
        # A record that must make way for another of its number keeps its seal.
        for section in self._markdown.sections[:1]:
            first = self._markdown.line_at(section.start) - 1
            if line := self.sealed[first]:
                self.sealed[first] = _OWN_NUMBER.sub("", line)
        for number, line in enumerate(self.sealed):
            if line and len(line) <= _POINTER_LENGTH and not line.startswith("#"):
                is_pointer = _POINTER.match(_LINK_OR_NAME.sub(self._as_reference, line))
                self.sealed[number] = None if is_pointer else _LINK_OR_NAME.sub(self._without_target, line)
        # A heading that holds nothing else comes and goes with its links.
        for (title, _), own in zip(self._sections, self._own_lines, strict=True):
            is_empty = not any(line and line.strip() for line in self.sealed[own.start + 1 : own.stop])
            if is_empty and title.startswith(_ABOVE_LINKS):
                self._free(own)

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


def _status_word(value: str) -> str:
    return _NOT_A_WORD.sub("-", _STRUCK.sub("", value[:200]).lower()).strip("-").lstrip("0123456789-")[:40]
