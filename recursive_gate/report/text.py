"""Renders a report for a terminal.

Each cause, which is one finding or several, is a block like a compiler's diagnostic:

    error[rule-id]: the message
      --> path:line
       | a line of the diff, or another file
       = fix: the hint

Errors come first. In an audit, a warning's cause gets only one line.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, finding_groups, summary
from recursive_gate.report.fixes import fix_for
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.wording import count

_MAX_DIFF_LINES = 8
_MAX_DIFF_LINES_AMONG_MANY = 2
_MAX_ERRORS_LISTED = 10
_MAX_WARNINGS_LISTED = 3
_MAX_ERRORS_LISTED_IN_AUDIT = 4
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
    minor = [finding for finding in findings.minor if finding.fingerprint not in hidden]
    if minor:
        lines.append(paint(clean(finding_groups.summarize_minor_findings(report, minor)), "dim"))
    only_counted = finding_groups.summarize_hidden_findings(report, findings)
    if only_counted:
        lines.append(paint(f"{only_counted}; {_VERBOSE_HINT}", "dim"))
    elif findings.old or _has_short_lines(report, [*shown, *minor], style):
        lines.append(paint(f"{_VERBOSE_HINT}, each with its fix", "dim"))

    for note in summary.notes_with_advice(report):
        lines.append(f"{paint('note', 'bold')}: {clean(note)}")

    verdict = paint(summary.verdict_word(report), "bold", "green" if report.ok else "red")
    lines.append(f"{verdict}: {clean(summary.describe_range(report))}")
    outcomes = [_format_outcome(outcome, paint) for outcome in summary.group_outcomes(report)]
    lines.append("   ".join(outcomes))
    return "\n".join(lines) + "\n"


def _has_short_lines(report: Report, shown: Sequence[Finding], style: Style) -> bool:
    return any(_gets_one_line(report, finding, style) for finding in shown)


def _gets_one_line(report: Report, finding: Finding, style: Style) -> bool:
    return report.kind == "audit" and not style.verbose and not blocks(finding, report.strict)


def finding_block_lines(report: Report, findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """Yield the lines of a block for each cause, errors first, with a blank line after it."""
    if not findings:
        return
    # Imported here, so that a commit hook with nothing to report does not load it.
    from recursive_gate.report import causes

    paint = Palette(style.colour)
    short_lines = []
    for cause in causes.finding_causes(report, findings, style.verbose):
        first = cause[0]
        title = first.message if len(cause) == 1 else causes.title(cause)
        if _gets_one_line(report, first, style):
            short_lines.append(_one_line(report, cause, title, paint))
            continue

        yield _title_line(first, title, paint)
        if len(cause) == 1:
            yield from _finding_lines(first, style)
        else:
            yield from _group_lines(report, cause, style)
        yield from _footer_lines(report, cause, paint)
        yield ""
    yield from short_lines


def _one_line(report: Report, cause: list[Finding], title: str, paint: Palette) -> str:
    """Return a cause's title with the place of one of its findings."""
    place = finding_groups.path_and_line(cause[0])
    if cause[0].rule == "diff-no-run":
        # The latest commit shows whether work still bypasses the workflow. A file would not.
        place = summary.latest_commit(report, cause) or place
    elif len(cause) > 1:
        place = f"such as {place}"
    return f"{_title_line(cause[0], title, paint)}  {paint(clean(place), 'dim')}"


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


def _group_lines(report: Report, group: list[Finding], style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    limit = _max_listed(group[0])
    if report.kind == "audit":
        limit = min(limit, _MAX_ERRORS_LISTED_IN_AUDIT)
    # One extra finding takes no more room than saying that it was left out.
    if len(group) == limit + 1:
        limit += 1
    max_diff_lines = _MAX_DIFF_LINES
    if len(group) > 2:
        max_diff_lines = _MAX_DIFF_LINES_AMONG_MANY

    origins = finding_groups.origins(group)
    for finding, origin in zip(group[:limit], origins, strict=False):
        yield from _group_item_lines(finding, origin, paint)
        if finding.diff:
            yield from diff_lines(finding.diff, style, max_diff_lines)
    if len(group) > limit:
        yield _omitted_line(len(group) - limit, paint)


def _group_item_lines(finding: Finding, origin: str, paint: Palette) -> list[str]:
    """Return the location of one finding in a group, with what sets it apart from the others."""
    location = _location_line(finding, paint)
    replaces_message = RULES[finding.rule].summary_replaces_message
    if replaces_message and len(finding.files) > 1:
        location += paint(f" and {count(len(finding.files) - 1, 'other')}", "dim")
    if origin:
        location += paint(f" ({clean(origin)})", "dim")
    if replaces_message:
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

    if first.waived:
        reasons = clean(finding_groups.waiver_reasons(group))
        yield f"{prefix} reason: {shorten(reasons, _MAX_WIDTH)}"
    elif not all(finding.resolved_in for finding in group):
        fix = fix_for(group)
        if fix.hint:
            yield f"{prefix} {paint(fix.label, 'bold')}: {clean(fix.hint)}"
        if fix.note:
            yield f"{prefix} {clean(fix.note)}"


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
