"""`why` as text or JSON."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from recursive_gate.model.change import FileStatus
from recursive_gate.repo.lineage import Touch
from recursive_gate.report import Style
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.why import Answer, Origin

_WIDTH = 110
_SHOWN = 5
# What is said in place of a list entry.
_UNLISTED = {
    FileStatus.UNDER_WAY: "not listed yet: the run is under way",
    FileStatus.UNSUMMARISED: "not listed: the run had no summary",
    FileStatus.UNLISTED: "not listed by the run",
}
_RUNLESS = {FileStatus.IMPORTED: "no run (the first commit)", FileStatus.BACKPORTED: "no run (a backport)"}


def render_json(answer: Answer) -> str:
    from recursive_gate.report.json import dump

    changes = [_fields(answer, origin) for origin in answer.origins]
    return dump({"schema": 1, "path": answer.path, "line": answer.line, "changes": changes, "notes": answer.notes})


def _fields(answer: Answer, origin: Origin) -> dict[str, Any]:
    newest = origin.touches[0]
    signature = answer.commits.get(newest.commit)
    return {
        "run": origin.run.id if origin.run else None,
        "folder": origin.run.folder if origin.run else None,
        "commit": newest.commit or None,
        "author": signature.author if signature else None,
        "date": signature.date if signature else None,
        "subject": signature.subject if signature else None,
        "path": newest.path,
        "commits": [touch.commit for touch in origin.touches if touch.commit],
        "landed_in": origin.landed_in or None,
        "requirements": [requirement._asdict() for requirement in origin.requirements],
        "agreed_in": origin.agreed_in,
        "entry": origin.entry._asdict() if origin.entry else None,
        "resolved_in": origin.resolved_in,
    }


def render_text(answer: Answer, style: Style) -> str:
    paint = Palette(style.colour)
    lines = [paint(clean(answer.path) + (f":{answer.line}" if answer.line else ""), "bold")]
    for title, group in groupby(answer.origins, key=lambda origin: _title(origin, paint)):
        origins = list(group)
        lines += ["", title]
        if origins[0].run is None:
            lines += _commits(answer, origins, style)
            continue
        for origin in origins:
            lines += [*_commits(answer, [origin], style), *_reasons(origin, style)]
    if answer.notes:
        lines += ["", *(f"note: {note}" for note in answer.notes)]
    return "\n".join([*lines, ""])


def _title(origin: Origin, paint: Palette) -> str:
    if origin.run:
        return paint(clean(origin.run.id or origin.run.folder), "bold", "green")
    if not origin.landed_in:
        return paint("not committed yet", "bold", "yellow")
    return paint(_RUNLESS.get(origin.status, "no run"), "bold", "yellow")


def _commits(answer: Answer, origins: list[Origin], style: Style) -> list[str]:
    touches = [touch for origin in origins for touch in origin.touches if touch.commit]
    return _some([_commit(answer, touch) for touch in touches], style)


def _commit(answer: Answer, touch: Touch) -> str:
    author, date, subject = answer.commits[touch.commit]
    line = f"  {touch.commit[:7]}  {date[:10]}  {clean(author)}: {shorten(clean(subject), 72)}"
    return line if touch.path == answer.path else f"{line} (as {clean(touch.path)})"


def _reasons(origin: Origin, style: Style) -> Iterator[str]:
    wanted = [shorten(clean(f"  {name}  {title}".rstrip()), _WIDTH) for name, title in origin.requirements]
    yield from _some(wanted, style)
    if origin.agreed_in and not wanted:
        yield f"  agreed in {clean(origin.agreed_in)}"
    if origin.entry:
        yield f"  listed in {clean(origin.entry.path)}:{origin.entry.line}"
        text = clean(origin.entry.text)
        yield Palette(style.colour)(f"  | {text if style.verbose else shorten(text, 2 * _WIDTH)}", "dim")
    elif origin.resolved_in:
        yield f"  listed only later, in {origin.resolved_in[:7]}"
    elif origin.status in _UNLISTED:
        yield f"  {_UNLISTED[origin.status]}"


def _some(lines: list[str], style: Style) -> list[str]:
    if style.verbose or len(lines) <= _SHOWN + 1:
        return lines
    return [*lines[:_SHOWN], f"  and {len(lines) - _SHOWN:,} more; --verbose lists them"]
