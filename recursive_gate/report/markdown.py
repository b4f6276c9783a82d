"""The report as Markdown, for a job summary or a comment. It leads with the brief."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style, folding, points, summary
from recursive_gate.report.excerpt import excerpt
from recursive_gate.report.markup import as_html, as_markdown, fence
from recursive_gate.report.points import Name, Point, Strong, Words
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

_COMMAND = re.compile(r"(?:^|(?<=: ))(?:recursive-gate|git) ")
_ALIKE_LISTED = 10
_DIFF_LINES = 12
_DIFF_LINES_AMONG_MANY = 4
_DIFF_WIDTH = 200


class _Room(NamedTuple):
    """How many items a list may have."""

    in_view: int
    in_a_fold: int


# Tried in turn until the report fits: what is folded gives way first.
_ROOMS = [_Room(10_000, folded) for folded in (10_000, 1000, 300, 100, 30)]
_ROOMS += [_Room(in_view, min(in_view, 10)) for in_view in (1000, 300, 100, 30, 10, 3, 1, 0)]


class _Parts(NamedTuple):
    blocking: list[Point]
    old: list[Point]
    attention: list[Point]
    runs: list[Point]
    files: list[Point]
    warnings: list[Point]
    opening: str
    files_label: str
    warnings_label: str


def render(report: Report, style: Style) -> str:
    folded = folding.fold(report, style.verbose)
    parts = _parts(report, folded, style.verbose)
    ending = list(_ending(report, folded))
    for room in _ROOMS:
        text = "\n\n".join([*_paragraphs(report, parts, room), *ending]) + "\n"
        if len(text.encode()) <= style.budget:
            break
    return text


def escape(text: str) -> str:
    return as_markdown([text])


def _parts(report: Report, folded: folding.Folded, verbose: bool) -> _Parts:
    review = report.review or Review()
    shown = sorted(folded.shown, key=lambda found: found.inherited)
    blocking = [found for found in shown if blocks(found, report.strict)]
    others = [found for found in shown if not blocks(found, report.strict)]
    # A waiver that excuses this very change is news to its reviewer.
    excused = [found for found in folded.waived if report.kind == "check" and not found.inherited]
    addenda = list(points.other_addenda(review))
    files_label = count(len({file.path for file in review.files}), "file")
    if addenda:
        number = len(addenda[0].details)
        files_label += f" and {number:,} {'addendum' if number == 1 else 'addenda'}"
    return _Parts(
        blocking=list(_findings(report, blocking, verbose)),
        old=[Point((line,)) for line in folding.old_runs(folded.old)],
        attention=list(points.attention(report, review)),
        runs=list(points.runs(review)),
        files=[*points.files(review), *addenda],
        warnings=list(_findings(report, [*others, *excused], verbose)),
        opening=_opening(report),
        files_label=files_label,
        warnings_label=_label([*others, *excused]),
    )


def _opening(report: Report) -> str:
    said = []
    noun = "finding" if report.strict else "error"
    old = sum(found.inherited for found in report.blocking)
    for number, name in ((len(report.blocking) - old, noun), (old, f"old {noun}")):
        if number:
            said.append(count(number, name))
    if report.review and (report.review.attention or not said):
        said.append(points.things_to_look_at(report.review))
    return ", ".join(said).capitalize()


def _label(findings: list[Finding]) -> str:
    warnings = [found for found in findings if not found.waived]
    waived = len(findings) - len(warnings)
    said = [f"{count(len(warnings), 'warning')}: {folding.tally(warnings)}"] if warnings else []
    return "; ".join([*said, f"{waived:,} waived"] if waived else said)


def _paragraphs(report: Report, parts: _Parts, room: _Room) -> Iterator[str]:
    yield f"## recursive-gate {escape(summary.headline(report))}"
    if parts.opening:
        yield f"**{parts.opening}.**"
    sections = {"Errors": parts.blocking, "To look at": parts.attention, "Runs": parts.runs}
    for place, (title, items) in enumerate(section for section in sections.items() if section[1]):
        if place:
            yield f"### {title}"
        yield "\n".join(_list(items, room.in_view)).rstrip()
    if parts.files:
        # On one line, so that the text of a comment stays as short as it looks.
        inside = _html_list(parts.files, room.in_a_fold)
        yield f"<details><summary>{parts.files_label}</summary>{inside}</details>"
    if parts.warnings:
        yield f"<details><summary>{parts.warnings_label}</summary>"
        yield "\n".join(_list(parts.warnings, room.in_a_fold)).rstrip()
        yield "</details>"
    if parts.old:
        yield "### From before this change"
        yield "\n".join(_list(parts.old, room.in_view))


def _ending(report: Report, folded: folding.Folded) -> Iterator[str]:
    for note in summary.advice(report):
        yield f"> {escape(note)}"
    outcomes = [f"{outcome.group} {outcome.verdict}" for outcome in summary.outcomes(report)]
    words = [f"Checks: {'; '.join(outcomes)}."]
    if hidden := folding.not_shown(report, folded):
        words.append(f" Also {hidden}.")
    if report.kind == "audit" and report.review:
        words += [" ", *points.provenance(report, report.review)]
    yield as_markdown(words)


def _list(items: Sequence[Point], most: int, indent: str = "") -> Iterator[str]:
    for item in items[:most]:
        yield f"{indent}- {as_markdown(item.words)}"
        if item.diff:
            lines = _DIFF_LINES if sum(bool(other.diff) for other in items[:10]) <= 2 else _DIFF_LINES_AMONG_MANY
            yield from (f"{indent}  {line}" for line in _fenced(item.diff, lines))
        yield from _list(item.details, most, f"{indent}  ")
    if len(items) > most:
        yield f"{indent}- {_left_out(items, most)}"


def _html_list(items: Sequence[Point], most: int) -> str:
    rows = [as_html(item.words) + _html_list(item.details, most) for item in items[:most]]
    if len(items) > most:
        rows.append(_left_out(items, most))
    return f"<ul>{''.join(f'<li>{row}</li>' for row in rows)}</ul>" if rows else ""


def _left_out(items: Sequence[Point], most: int) -> str:
    return f"{len(items) - most:,} more did not fit here"


def _fenced(diff: Sequence[str], most: int) -> list[str]:
    changed, left_out = excerpt(diff, most, _DIFF_WIDTH)
    lines = [f"{line[0]} {clean(line[1:])}" for line in changed]
    if left_out:
        lines.append(f"  and {count(left_out, 'more changed line')}")
    ticks = fence("".join(lines), 3)
    return [f"{ticks}diff", *lines, ticks]


def _findings(report: Report, findings: list[Finding], verbose: bool) -> Iterator[Point]:
    looked_at = {item.path for item in report.review.attention} if report.review and not verbose else set()
    for group in folding.alike(findings, verbose):
        first = group[0]
        rule = Strong(f"{first.rule}, waived" if first.waived else first.rule)
        footer = [Point(words) for words in _footer(report, group)]
        if len(group) == 1:
            files = [Point((Name(file),)) for file in first.files if file != first.path and not first.entry]
            words = (rule, " ", _place(first), f": {first.message}")
            yield Point(words, [*_first_few(files, verbose), *footer], first.diff)
        elif not blocks(first, report.strict) and looked_at.issuperset(found.path for found in group):
            yield Point((rule, f": {folding.title(group)}, as above"), footer)
        else:
            yield Point((rule, f": {folding.title(group)}"), [*_first_few(_members(group), verbose), *footer])


def _members(group: list[Finding]) -> list[Point]:
    """A line for each finding, or for each list that many of them are entries of."""
    by_list: dict[str, list[Finding]] = {}
    for found in group:
        by_list.setdefault(found.path if found.entry else found.fingerprint, []).append(found)
    members = []
    for first, *others in by_list.values():
        if others:
            entries = points.a_few([found.entry for found in (first, *others)])
            members.append(Point((Name(first.path), " names ", *entries)))
        elif RULES[first.rule].is_plain:
            members.append(Point((_place(first),), diff=first.diff))
        else:
            members.append(Point((_place(first), f": {first.gist or first.message}"), diff=first.diff))
    return members


def _first_few(items: list[Point], verbose: bool) -> list[Point]:
    if verbose or len(items) <= _ALIKE_LISTED + 1:
        return items
    return [*items[:_ALIKE_LISTED], Point((f"and {len(items) - _ALIKE_LISTED:,} more",))]


def _place(found: Finding) -> Name:
    return Name(f"{found.path}:{found.line}" if found.line else found.path)


def _footer(report: Report, group: list[Finding]) -> Iterator[Words]:
    first = group[0]
    stories = {summary.custody(report, found) for found in group}
    if len(stories) == 1 and (story := stories.pop()):
        yield (story,)
    if first.waived:
        yield ("reason: ", "; ".join(dict.fromkeys(found.reason for found in group)))
    elif not all(found.resolved_in for found in group):
        yield (f"{folding.fix_label(group)}: ", *_with_its_command(first.hint))
        if first.note:
            yield _with_its_command(first.note)


def _with_its_command(advice: str) -> Words:
    """The command that it ends with is set as code, so that it can be copied."""
    start = _COMMAND.search(advice)
    return (advice[: start.start()], Name(advice[start.start() :])) if start else (advice,)
