"""Renders a report as Markdown, for a job summary or a pull request comment.

The report is first built as lists of bullets. Those are then laid out under ever stricter limits
on their length, until the text fits `Style.budget`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, brief_sections, finding_groups, summary
from recursive_gate.report.attention_bullets import attention_bullets
from recursive_gate.report.bullets import Bullet
from recursive_gate.report.excerpt import excerpt
from recursive_gate.report.finding_bullets import finding_bullets
from recursive_gate.report.finding_groups import PartitionedFindings
from recursive_gate.report.markdown_escaping import as_html, as_markdown, backtick_fence
from recursive_gate.report.terminal import clean
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

_MAX_DIFF_LINES = 12
_MAX_DIFF_LINES_AMONG_MANY = 4
_MAX_DIFF_WIDTH = 200


class _ListLimits(NamedTuple):
    """How many items a list may have."""

    visible: int
    collapsed: int  # For a list inside a <details> element.


# These are tried in order until the report fits. The collapsed lists shrink first.
_LIST_LIMITS = (
    _ListLimits(visible=10_000, collapsed=10_000),
    _ListLimits(visible=10_000, collapsed=1000),
    _ListLimits(visible=10_000, collapsed=300),
    _ListLimits(visible=10_000, collapsed=100),
    _ListLimits(visible=10_000, collapsed=30),
    _ListLimits(visible=1000, collapsed=10),
    _ListLimits(visible=300, collapsed=10),
    _ListLimits(visible=100, collapsed=10),
    _ListLimits(visible=30, collapsed=10),
    _ListLimits(visible=10, collapsed=10),
    _ListLimits(visible=3, collapsed=3),
    _ListLimits(visible=1, collapsed=1),
    _ListLimits(visible=0, collapsed=0),
)


class _ReportSections(NamedTuple):
    """The body of the report, before any list is shortened."""

    opening: str
    totals: str  # Only in the record of a long range, as are `unfinished` and `folded_runs`.
    errors: list[Bullet]
    unfinished: list[Bullet]
    attention: list[Bullet]
    runs: list[Bullet]
    folded_runs: list[Bullet]
    files_label: str
    files: list[Bullet]
    warnings_label: str
    warnings: list[Bullet]
    old_errors: list[Bullet]


def render(report: Report, style: Style) -> str:
    """Return the report with its brief. If no limits make it fit, return its shortest form."""
    findings = finding_groups.partition(report, style.verbose)
    heading = f"## recursive-gate {escape(summary.headline(report))}"
    sections = _build_sections(report, findings, style.verbose)
    footer = _footer(report, findings)

    for limits in _LIST_LIMITS:
        text = "\n\n".join([heading, *_paragraphs(sections, limits), *footer]) + "\n"
        if len(text.encode()) <= style.budget:
            break
    return text


def escape(text: str) -> str:
    """Return Markdown that shows the text as it is."""
    return as_markdown([text])


def _build_sections(
    report: Report, findings: PartitionedFindings, verbose: bool
) -> _ReportSections:
    errors = []
    warnings = []
    # The list of warnings is folded, so the minor ones cost the reader nothing there.
    for finding in sorted(findings.shown + findings.minor, key=lambda finding: finding.inherited):
        if blocks(finding, report.strict):
            errors.append(finding)
        else:
            warnings.append(finding)
    # A reviewer needs to know of a waiver that excuses this very change.
    if report.kind == "check":
        warnings += [finding for finding in findings.waived if not finding.inherited]

    review = report.review or Review()
    files = brief_sections.file_bullets(review)
    addenda = brief_sections.other_addenda_bullet(review)
    if addenda:
        files.append(addenda)

    old_lines = finding_groups.summarize_old_findings(findings.old)
    is_long = brief_sections.is_long(review) and not verbose
    runs = brief_sections.run_bullets(review)
    asides = brief_sections.aside_bullets(report)
    sections = _ReportSections(
        opening=brief_sections.headline(report, verbose),
        totals="",
        errors=finding_bullets(report, errors, verbose),
        unfinished=[],
        attention=attention_bullets(report, verbose, folded=is_long),
        runs=runs + asides,
        folded_runs=[],
        files_label=_files_label(review, addenda),
        files=files,
        warnings_label=_warnings_label(warnings),
        warnings=finding_bullets(report, warnings, verbose),
        old_errors=[Bullet([line]) for line in old_lines],
    )
    if not is_long:
        return sections
    return sections._replace(
        totals=brief_sections.totals(review),
        unfinished=brief_sections.unfinished_bullets(review) + asides,
        runs=[],
        folded_runs=runs,
    )


def _files_label(review: Review, addenda: Bullet | None) -> str:
    files = count(len({file.path for file in review.files}), "file")
    if addenda is None:
        return files
    if len(addenda.children) == 1:
        return f"{files} and 1 addendum"
    return f"{files} and {len(addenda.children):,} addenda"


def _warnings_label(findings: list[Finding]) -> str:
    warnings = [finding for finding in findings if not finding.waived]
    waived_count = len(findings) - len(warnings)

    parts = []
    if warnings:
        parts.append(f"{count(len(warnings), 'warning')}: {finding_groups.count_by_rule(warnings)}")
    if waived_count:
        parts.append(f"{waived_count:,} waived")
    return "; ".join(parts)


def _paragraphs(sections: _ReportSections, limits: _ListLimits) -> Iterator[str]:
    if sections.opening:
        yield f"**{sections.opening}.** {sections.totals}".rstrip()

    titled_lists = (
        ("Errors", sections.errors),
        ("Runs", sections.unfinished),
        ("To look at", sections.attention),
        ("Runs", sections.runs),
    )
    is_first = True
    for title, bullets in titled_lists:
        if not bullets:
            continue
        # The opening line serves as the title of the first list.
        if not is_first:
            yield f"### {title}"
        is_first = False
        yield "\n".join(_list_lines(bullets, limits.visible, limits.collapsed)).rstrip()

    if sections.folded_runs:
        yield _details("Each run", sections.folded_runs, limits.collapsed)
    if sections.files:
        yield _details(sections.files_label, sections.files, limits.collapsed)
    if sections.warnings:
        yield f"<details><summary>{sections.warnings_label}</summary>"
        yield "\n".join(_list_lines(sections.warnings, limits.collapsed, limits.collapsed)).rstrip()
        yield "</details>"
    if sections.old_errors:
        yield "### From before this change"
        yield "\n".join(_list_lines(sections.old_errors, limits.visible, limits.collapsed))


def _footer(report: Report, findings: PartitionedFindings) -> list[str]:
    """Return the closing paragraphs, which are never shortened."""
    paragraphs = [f"> {escape(note)}" for note in summary.notes_with_advice(report)]

    outcomes = [f"{outcome.group} {outcome.verdict}" for outcome in summary.group_outcomes(report)]
    spans = [f"Checks: {'; '.join(outcomes)}."]
    hidden = finding_groups.summarize_hidden_findings(report, findings)
    if hidden:
        spans.append(f" Also {hidden}.")
    if report.kind == "audit" and report.review:
        spans.append(" ")
        spans += brief_sections.provenance(report, report.review)

    paragraphs.append(as_markdown(spans))
    return paragraphs


def _list_lines(
    bullets: Sequence[Bullet], max_items: int, max_folded: int, indent: str = ""
) -> Iterator[str]:
    for bullet in bullets[:max_items]:
        yield f"{indent}- {as_markdown(bullet.spans)}"
        if bullet.diff:
            for line in _diff_block(bullet.diff, _max_diff_lines(bullets)):
                yield f"{indent}  {line}"
        yield from _list_lines(bullet.children, max_items, max_folded, f"{indent}  ")
        if bullet.folded:
            label = f"and {len(bullet.folded):,} more" if bullet.children else "the list"
            yield f"{indent}  - {_details(label, bullet.folded, max_folded)}"
        yield from _list_lines(bullet.footer, max_items, max_folded, f"{indent}  ")

    if len(bullets) > max_items:
        yield f"{indent}- {_omitted_item(len(bullets) - max_items)}"


def _details(label: str, bullets: Sequence[Bullet], max_items: int) -> str:
    """Return a folded list. It is one line, so that a comment's text is as short as it looks."""
    return f"<details><summary>{label}</summary>{_html_list(bullets, max_items)}</details>"


def _html_list(bullets: Sequence[Bullet], max_items: int) -> str:
    if not bullets:
        return ""

    items = []
    for bullet in bullets[:max_items]:
        items.append(f"<li>{as_html(bullet.spans)}{_html_list(bullet.children, max_items)}</li>")
    if len(bullets) > max_items:
        items.append(f"<li>{_omitted_item(len(bullets) - max_items)}</li>")
    return f"<ul>{''.join(items)}</ul>"


def _omitted_item(number: int) -> str:
    return f"{number:,} more did not fit here"


def _max_diff_lines(bullets: Sequence[Bullet]) -> int:
    """Return how long each diff in a list may be. Only the list's first ten items are looked at."""
    diff_count = sum(bool(bullet.diff) for bullet in bullets[:10])
    if diff_count > 2:
        return _MAX_DIFF_LINES_AMONG_MANY
    return _MAX_DIFF_LINES


def _diff_block(diff: Sequence[str], max_lines: int) -> list[str]:
    """Return the lines of a fenced code block that holds an excerpt of the diff."""
    changed, omitted = excerpt(diff, max_lines, _MAX_DIFF_WIDTH)
    lines = [f"{line[0]} {clean(line[1:])}" for line in changed]
    if omitted:
        lines.append(f"  and {count(omitted, 'more changed line')}")
    fence = backtick_fence("".join(lines), min_length=3)
    return [f"{fence}diff", *lines, fence]
