"""The brief for a person at a terminal: what `review` prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, points, text
from recursive_gate.report.points import Point, Strong
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.wording import count

_FILES_LISTED = 20


def render(report: Report, style: Style) -> str:
    review = report.review or Review()
    paint = Palette(style.colour)
    paragraphs = [
        [paint(points.things_to_look_at(review).capitalize(), "bold")],
        list(_lines(points.attention(report, review), style)),
        list(_lines(points.runs(review), style)),
    ]
    if style.verbose or len(review.files) <= _FILES_LISTED:
        paragraphs.append(list(_lines([*points.files(review), *points.other_addenda(review)], style)))
    else:
        paragraphs.append([paint(f"{count(len(review.files), 'file')}; --verbose lists them", "dim")])
    brief = "".join("\n".join(lines) + "\n\n" for lines in paragraphs if lines)
    # Warnings are only counted: those that matter to a reviewer are things to look at.
    counted = {found.fingerprint for found in report.findings if not blocks(found, report.strict)}
    return brief + text.render(report, style, () if style.verbose else counted)


def _lines(items: Iterable[Point], style: Style, indent: str = "") -> Iterator[str]:
    paint = Palette(style.colour)
    for item in items:
        pieces = (paint(clean(piece), "bold") if isinstance(piece, Strong) else clean(piece) for piece in item.words)
        yield f"{indent}- {''.join(pieces)}"
        if item.diff:
            yield from (indent + line for line in text.edit(item.diff, style))
        yield from _lines(item.details, style, f"{indent}  ")
