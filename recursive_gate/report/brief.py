"""Renders the brief for a terminal. This is what `review` prints."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, brief_sections, finding_groups, text
from recursive_gate.report.attention_bullets import attention_bullets
from recursive_gate.report.bullets import Bold, Bullet
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.wording import count

_MAX_FILES_LISTED = 20


def render(report: Report, style: Style) -> str:
    """Return a headline, the errors, the brief, and then the rest of the text report."""
    review = report.review or Review()
    paint = Palette(style.colour)
    is_long = brief_sections.is_long(review) and not style.verbose

    findings = finding_groups.partition(report, style.verbose)
    errors = [finding for finding in findings.shown if blocks(finding, report.strict)]
    runs = brief_sections.run_bullets(review)
    opening = [paint(brief_sections.headline(report, style.verbose), "bold")]
    if is_long:
        opening.append(brief_sections.totals(review))
        runs = brief_sections.unfinished_bullets(review)

    paragraphs = [
        opening,
        list(text.finding_block_lines(report, errors, style))[:-1],
        _bullet_lines(attention_bullets(report, style.verbose, folded=False), style),
        _bullet_lines([*runs, *brief_sections.aside_bullets(report)], style),
        _file_lines(review, style),
    ]
    brief = ""
    for lines in paragraphs:
        if lines:
            brief += "\n".join(lines) + "\n\n"

    # Warnings are only counted. Those that matter to a reviewer are already in the brief.
    already_shown = errors if style.verbose else report.findings
    return brief + text.render(report, style, {finding.fingerprint for finding in already_shown})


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
        if bullet.folded:
            more = f"and {len(bullet.folded):,} more; --verbose lists them"
            lines.append(f"{indent}  - {paint(more, 'dim')}")
    return lines
