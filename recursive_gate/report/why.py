"""Renders the result of `why` as text or as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from recursive_gate.model.change import FileStatus
from recursive_gate.repo.lineage import FileCommit
from recursive_gate.report import Style
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.why import FileOrigins, Origin

_MAX_LINES_LISTED = 5
_MAX_SUBJECT_WIDTH = 72
_MAX_REQUIREMENT_WIDTH = 110
_MAX_ENTRY_WIDTH = 220

# What to say of a file that its run has no list entry for.
_UNLISTED_REASONS = {
    FileStatus.UNDER_WAY: "not listed yet: the run is under way",
    FileStatus.UNSUMMARISED: "not listed: the run had no summary",
    FileStatus.UNLISTED: "not listed by the run",
}
_NO_RUN_TITLES = {
    FileStatus.IMPORTED: "no run (the first commit)",
    FileStatus.BACKPORTED: "no run (a backport)",
}


def render_json(result: FileOrigins) -> str:
    """Return the file's origins as JSON."""
    # Imported here, so that the text output does not pay for loading the rules.
    from recursive_gate.report.json import dump

    return dump(
        {
            "schema": 1,
            "path": result.path,
            "line": result.line,
            "changes": [_origin_fields(result, origin) for origin in result.origins],
            "notes": result.notes,
        }
    )


def _origin_fields(result: FileOrigins, origin: Origin) -> dict[str, Any]:
    newest = origin.touches[0]
    fields: dict[str, Any] = {
        "run": None,
        "folder": None,
        "commit": newest.commit or None,
        "author": None,
        "date": None,
        "subject": None,
        "path": newest.path,
        "commits": [touch.commit for touch in origin.touches if touch.commit],
        "landed_in": origin.landed_in or None,
        "requirements": [{"id": one.id, "title": one.title} for one in origin.requirements],
        "serves": [requirement.id for requirement in origin.serves],
        "agreed_in": origin.agreed_in,
        "entry": None,
        "resolved_in": origin.resolved_in,
    }
    if origin.run:
        fields.update(run=origin.run.id, folder=origin.run.folder)
    author = result.authors.get(newest.commit)
    if author:
        fields.update(author=author.author, date=author.date, subject=author.subject)
    if origin.entry:
        fields["entry"] = origin.entry._asdict()
    return fields


def render_text(result: FileOrigins, style: Style) -> str:
    """Return a paragraph for each run: its commits, its requirements and its list entry."""
    paint = Palette(style.colour)
    heading = clean(result.path)
    if result.line:
        heading += f":{result.line}"
    lines = [paint(heading, "bold")]

    for title, group in groupby(result.origins, key=lambda origin: _title(origin, paint)):
        origins = list(group)
        lines += ["", title]
        if origins[0].run is None:
            lines += _commit_lines(result, origins, style)
        else:
            for origin in origins:
                lines += _commit_lines(result, [origin], style)
                lines += _requirement_lines(origin, style)
                lines += _list_entry_lines(origin, style)

    if result.notes:
        lines.append("")
    for note in result.notes:
        lines.append(f"note: {note}")
    return "\n".join(lines) + "\n"


def _title(origin: Origin, paint: Palette) -> str:
    if origin.run:
        name = clean(origin.run.id or origin.run.folder)
        if origin.is_reverted:
            return paint(f"{name} (reverted)", "bold", "yellow")
        return paint(name, "bold", "green")
    if not origin.landed_in:
        return paint("not committed yet", "bold", "yellow")
    return paint(_NO_RUN_TITLES.get(origin.status, "no run"), "bold", "yellow")


def _commit_lines(result: FileOrigins, origins: list[Origin], style: Style) -> list[str]:
    lines = []
    for origin in origins:
        for touch in origin.touches:
            if touch.commit:
                lines.append(_commit_line(result, touch))
    return _truncate(lines, style)


def _commit_line(result: FileOrigins, touch: FileCommit) -> str:
    author = result.authors[touch.commit]
    subject = shorten(clean(author.subject), _MAX_SUBJECT_WIDTH)
    line = f"  {touch.commit[:7]}  {author.date[:10]}  {clean(author.author)}: {subject}"
    if touch.path != result.path:
        line += f" (as {clean(touch.path)})"
    return line


def _requirement_lines(origin: Origin, style: Style) -> list[str]:
    """List the requirements that name the file, or else all, or else the run's first document."""
    lines = []
    for requirement in origin.serves or origin.requirements:
        line = f"  {requirement.id}  {requirement.title}".rstrip()
        lines.append(shorten(clean(line), _MAX_REQUIREMENT_WIDTH))
    if not lines and origin.agreed_in:
        return [f"  agreed in {clean(origin.agreed_in)}"]
    return _truncate(lines, style)


def _list_entry_lines(origin: Origin, style: Style) -> Iterator[str]:
    """Quote the list entry that names the file, or say why there is none."""
    if origin.entry:
        paint = Palette(style.colour)
        text = clean(origin.entry.text)
        if not style.verbose:
            text = shorten(text, _MAX_ENTRY_WIDTH)
        yield f"  listed in {clean(origin.entry.path)}:{origin.entry.line}"
        yield paint(f"  | {text}", "dim")
    elif origin.resolved_in:
        yield f"  listed only later, in {origin.resolved_in[:7]}"
    elif origin.status in _UNLISTED_REASONS:
        yield f"  {_UNLISTED_REASONS[origin.status]}"


def _truncate(lines: list[str], style: Style) -> list[str]:
    # One extra line takes no more room than saying that it was left out.
    if style.verbose or len(lines) <= _MAX_LINES_LISTED + 1:
        return lines
    omitted = len(lines) - _MAX_LINES_LISTED
    return [*lines[:_MAX_LINES_LISTED], f"  and {omitted:,} more; --verbose lists them"]
