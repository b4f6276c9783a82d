"""Renders a report for a terminal.

Each finding, or group of similar findings, is a block like a compiler's diagnostic:

    error[rule-id]: the message
      --> path:line
       | a line of the diff, or another file
       = fix: the hint
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from recursive_gate.gate.report import Report
from recursive_gate.report import Style, finding_groups, summary
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.wording import count

_MAX_DIFF_LINES = 8
_MAX_DIFF_LINES_AMONG_MANY = 2
_MAX_ERRORS_LISTED = 10
_MAX_WARNINGS_LISTED = 3
_MAX_COMMITS_LISTED = 6
_MAX_WIDTH = 150
_VERBOSE_HINT = "--verbose lists them"
_LABEL_COLOURS = {"waived": "cyan", ERROR: "red", WARNING: "yellow"}


def render(report: Report, style: Style, hidden: Container[str] = ()) -> str:
    """Return the findings, the notes and the verdict.

    `hidden` has the fingerprints of findings that the caller has shown. They are only counted.
    """
    paint = Palette(style.colour)
    findings = finding_groups.partition(report, style.verbose)
    shown = [finding for finding in findings.shown if finding.fingerprint not in hidden]
    lines = list(finding_block_lines(report, shown, style))

    for line in finding_groups.summarize_old_findings(findings.old):
        lines.append(paint(clean(line), "red"))
    only_counted = finding_groups.summarize_hidden_findings(report, findings)
    if only_counted:
        lines.append(paint(f"{only_counted}; {_VERBOSE_HINT}", "dim"))
    elif findings.old:
        lines.append(paint(f"{_VERBOSE_HINT}, each with its fix", "dim"))

    for note in summary.notes_with_advice(report):
        lines.append(f"{paint('note', 'bold')}: {clean(note)}")

    verdict = paint(summary.verdict_word(report), "bold", "green" if report.ok else "red")
    lines.append(f"{verdict}: {clean(summary.describe_range(report))}")
    outcomes = [_format_outcome(outcome, paint) for outcome in summary.group_outcomes(report)]
    lines.append("   ".join(outcomes))
    return "\n".join(lines) + "\n"


def finding_block_lines(report: Report, findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """Yield the lines of a block for each group of similar findings, with a blank line after it.

    New findings come before inherited ones. Among each, errors come last, where a terminal leaves
    them in view.
    """

    def sort_key(finding: Finding) -> tuple[bool, bool, bool]:
        return finding.inherited, not finding.waived, finding.severity == ERROR

    for group in finding_groups.group_similar(sorted(findings, key=sort_key), style.verbose):
        if len(group) == 1:
            yield from _finding_lines(group[0], style)
        else:
            yield from _group_lines(group, style)
        yield from _footer_lines(report, group, Palette(style.colour))
        yield ""


def diff_lines(
    diff: Sequence[str], style: Style, max_lines: int = _MAX_DIFF_LINES
) -> Iterator[str]:
    """Yield an excerpt of the diff's changed lines or, if the style is verbose, all of them."""
    # Imported here, so that a commit hook with no diff to show does not load difflib.
    from recursive_gate.report.excerpt import excerpt

    paint = Palette(style.colour)
    changed, omitted = excerpt(diff, None if style.verbose else max_lines, _MAX_WIDTH)
    for line in changed:
        sign = line[0]
        text = f"{sign} {clean(line[1:])}"
        if not style.verbose:
            text = shorten(text, _MAX_WIDTH)
        yield _detail_line(text, paint, "red" if sign == "-" else "green")
    if omitted:
        yield _detail_line(f"and {count(omitted, 'more changed line')}", paint)


def _finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    yield _title_line(finding, finding.message, paint)
    yield _location_line(finding, paint)
    if finding.diff:
        yield from diff_lines(finding.diff, style)

    files = finding_groups.other_files(finding)
    limit = _max_listed(finding)
    if style.verbose:
        limit = len(files)
    for file in files[:limit]:
        yield _detail_line(clean(file), paint)
    if len(files) > limit:
        yield _omitted_line(len(files) - limit, paint)


def _group_lines(group: list[Finding], style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    yield _title_line(group[0], finding_groups.group_title(group), paint)

    limit = _max_listed(group[0])
    # One extra finding takes no more room than saying that it was left out.
    if len(group) == limit + 1:
        limit += 1
    max_diff_lines = _MAX_DIFF_LINES
    if len(group) > 2:
        max_diff_lines = _MAX_DIFF_LINES_AMONG_MANY

    for finding in group[:limit]:
        yield from _group_item_lines(finding, paint)
        if finding.diff:
            yield from diff_lines(finding.diff, style, max_diff_lines)
    if len(group) > limit:
        yield _omitted_line(len(group) - limit, paint)


def _group_item_lines(finding: Finding, paint: Palette) -> list[str]:
    """Return the location of one finding in a group, with what sets it apart from the others."""
    location = _location_line(finding, paint)
    if RULES[finding.rule].summary_replaces_message:
        if len(finding.files) > 1:
            location += paint(f" and {count(len(finding.files) - 1, 'other')}", "dim")
        return [location]

    detail = finding.gist or finding.entry
    if detail:
        return [location + paint(f"  {clean(detail)}", "dim")]
    return [location, _detail_line(shorten(clean(finding.message), _MAX_WIDTH), paint)]


def _footer_lines(report: Report, group: list[Finding], paint: Palette) -> Iterator[str]:
    """Yield the lines that end a block: its commits, and its waiver's reason or its fix."""
    first = group[0]
    prefix = paint("   =", "blue")

    history = summary.shared_history(report, group)
    if history:
        yield f"{prefix} {clean(history)}"
    elif first.severity == ERROR:
        commits = list(dict.fromkeys(finding.commit for finding in group if finding.commit))
        if commits:
            short_ids = ", ".join(commit[:7] for commit in commits[:_MAX_COMMITS_LISTED])
            yield f"{prefix} brought in {short_ids}"

    if first.waived:
        reasons = clean(finding_groups.waiver_reasons(group))
        yield f"{prefix} reason: {shorten(reasons, _MAX_WIDTH)}"
    elif not all(finding.resolved_in for finding in group):
        yield f"{prefix} {paint(finding_groups.fix_label(group), 'bold')}: {clean(first.hint)}"
        if first.note:
            yield f"{prefix} {clean(first.note)}"


def _max_listed(finding: Finding) -> int:
    if finding.severity == ERROR:
        return _MAX_ERRORS_LISTED
    return _MAX_WARNINGS_LISTED


def _title_line(finding: Finding, title: str, paint: Palette) -> str:
    label = "waived" if finding.waived else finding.severity
    tag = paint(f"{label}[{finding.rule}]", "bold", _LABEL_COLOURS[label])
    return tag + paint(f": {clean(title)}", "bold")


def _location_line(finding: Finding, paint: Palette) -> str:
    return f"  {paint('-->', 'blue')} {clean(finding_groups.path_and_line(finding))}"


def _detail_line(text: str, paint: Palette, colour: str = "dim") -> str:
    return f"{paint('   |', 'blue')} {paint(text, colour)}"


def _omitted_line(number: int, paint: Palette) -> str:
    return _detail_line(f"and {number:,} more; {_VERBOSE_HINT}", paint)


def _format_outcome(outcome: summary.GroupOutcome, paint: Palette) -> str:
    if outcome.verdict == "skipped":
        colour = "dim"
    elif outcome.verdict == "ok":
        colour = "green"
    elif outcome.ok:
        colour = "yellow"
    else:
        colour = "red"

    text = f"{outcome.group} {paint(outcome.verdict, colour)}"
    if outcome.scope:
        text += f" ({clean(outcome.scope)})"
    return text
