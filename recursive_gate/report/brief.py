"""Renders the brief for a terminal. This is what `review` prints."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, brief_sections, text
from recursive_gate.report.bullets import Bold, Bullet
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.wording import count

_MAX_FILES_LISTED = 20


def render(report: Report, style: Style) -> str:
    """Return the brief, followed by the text report."""
    review = report.review or Review()
    paint = Palette(style.colour)
    paragraphs = [
        [paint(brief_sections.attention_count(review).capitalize(), "bold")],
        _bullet_lines(brief_sections.attention_bullets(report, review), style),
        _bullet_lines(brief_sections.run_bullets(review), style),
        _file_lines(review, style),
    ]
    brief = ""
    for lines in paragraphs:
        if lines:
            brief += "\n".join(lines) + "\n\n"

    # Warnings are only counted. Those that matter to a reviewer are already in the brief.
    hidden = set()
    if not style.verbose:
        for finding in report.findings:
            if not blocks(finding, report.strict):
                hidden.add(finding.fingerprint)
    return brief + text.render(report, style, hidden)


def _file_lines(review: Review, style: Style) -> list[str]:
    if not style.verbose and len(review.files) > _MAX_FILES_LISTED:
        paint = Palette(style.colour)
        return [paint(f"{count(len(review.files), 'file')}; --verbose lists them", "dim")]

    bullets = brief_sections.file_bullets(review)
    addenda = brief_sections.other_addenda_bullet(review)
    if addenda:
        bullets.append(addenda)
    return _bullet_lines(bullets, style)


def _bullet_lines(bullets: Iterable[Bullet], style: Style, indent: str = "") -> list[str]:
    paint = Palette(style.colour)
    lines = []
    for bullet in bullets:
        line = f"{indent}- "
        for span in bullet.spans:
            if isinstance(span, Bold):
                line += paint(clean(span), "bold")
            else:
                line += clean(span)
        lines.append(line)

        if bullet.diff:
            for diff_line in text.diff_lines(bullet.diff, style):
                lines.append(indent + diff_line)
        lines += _bullet_lines(bullet.children, style, f"{indent}  ")
    return lines
