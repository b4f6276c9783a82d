"""The report for a person at a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.result import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.catalog import ERROR, RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.wording import count

_DIFF_LINES = 4
_ERRORS_LISTED = 10
_WARNINGS_LISTED = 3
_WIDTH = 150
_SAID_BY_THE_TITLE = ("diff-unlisted", "diff-no-run", "locked-deleted", "workflow-changed", "evidence-edited")
_MORE = "--verbose lists"


def render(report: Report, style: Style) -> str:
    paint = Palette(style.colour)
    shown = [found for found in report.findings if style.verbose or not report.is_background(found)]
    lines = list(blocks(report, shown, style))
    if hidden := len(report.findings) - len(shown):
        which = "that history resolved" if report.kind == "audit" else "about runs that this change does not touch"
        lines.append(paint(f"{count(hidden, 'warning')} {which}; {_MORE} them", "dim"))
    lines += [f"{paint('note', 'bold')}: {clean(note)}" for note in summary.advice(report)]
    verdict, _, subject = summary.headline(report).partition(": ")
    lines.append(f"{paint(verdict, 'bold', 'green' if report.ok else 'red')}: {clean(subject)}")
    lines.append("   ".join(_outcome(outcome, paint) for outcome in summary.outcomes(report)))
    return "\n".join(lines) + "\n"


def blocks(report: Report, findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """Errors come last, where a terminal leaves them in view."""
    groups: dict[object, list[Finding]] = {}
    for found in sorted(findings, key=lambda found: (not found.waived, found.severity == ERROR)):
        groups.setdefault(_group_of(found, style.verbose), []).append(found)
    for group in groups.values():
        yield from _single(report, group[0], style) if len(group) == 1 else _folded(report, group, style)
        yield ""


def _group_of(found: Finding, verbose: bool) -> object:
    if verbose or found.diff or found.path in (CONFIG_FILE, WAIVERS_FILE):
        return found.fingerprint
    if found.waived or found.severity != ERROR:
        return found.rule, found.waived
    return found.rule, found.folder, found.commit if found.group == "diff" else None, found.resolved_in, found.note


def _title(found: Finding, text: str, paint: Palette) -> str:
    label, colour = (
        ("waived", "cyan") if found.waived else (found.severity, "red" if found.severity == ERROR else "yellow")
    )
    return paint(f"{label}[{found.rule}]", "bold", colour) + paint(f": {clean(text)}", "bold")


def _place(found: Finding) -> str:
    return clean(found.path) + (f":{found.line}" if found.line else "")


def _single(report: Report, found: Finding, style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    yield _title(found, found.message, paint)
    yield f"  {paint('-->', 'blue')} {_place(found)}"
    bar = paint("   |", "blue")
    if found.diff:
        yield from (f"{bar} {line}" for line in _edit(found.diff, style))
    files = [file for file in found.files if file != found.path]
    limit = len(files) if style.verbose else _ERRORS_LISTED if found.severity == ERROR else _WARNINGS_LISTED
    yield from (f"{bar} {clean(file)}" for file in files[:limit])
    if len(files) > limit:
        yield f"{bar} {paint(f'and {len(files) - limit:,} more; {_MORE} them', 'dim')}"
    yield from _footer(report, [found], paint)


def _edit(diff: Sequence[str], style: Style) -> Iterator[str]:
    from recursive_gate.workflow.edits import changes

    paint = Palette(style.colour)
    changed = [text for _, text in changes(diff)]
    shown = changed if style.verbose else _sample(changed)
    # Long lines that differ late would look the same if both were cut at the end.
    common = _common_start(shown[0][1:], shown[1][1:]) if len(shown) > 1 and not style.verbose else 0
    for place, text in enumerate(shown):
        body = f"...{text[common - 30 :]}" if place < 2 and common > _WIDTH - 60 else text[1:]
        line = f"{text[0]} {clean(body)}"
        yield paint(line if style.verbose else shorten(line, _WIDTH), "red" if text[0] == "-" else "green")
    if len(changed) > len(shown):
        yield paint(f"and {count(len(changed) - len(shown), 'more changed line')}; {_MORE} them", "dim")


def _sample(changed: list[str]) -> list[str]:
    """The first few lines, with both sides of the edit among them."""
    if len(changed) <= _DIFF_LINES + 1:
        return changed
    changed = [text for text in changed if text[1:].strip()] or changed
    first = changed[:_DIFF_LINES]
    added = [text for text in changed if text[0] == "+"][: _DIFF_LINES // 2]
    return first[: _DIFF_LINES - len(added)] + added if all(text[0] == "-" for text in first) else first


def _common_start(one: str, other: str) -> int:
    return next(
        (place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
        min(len(one), len(other)),
    )


def _folded(report: Report, group: list[Finding], style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    first = group[0]
    gist = RULES[first.rule].summary
    same_run = first.run and all(found.folder == first.folder for found in group)
    where = f" in {first.run}" if same_run else ""
    yield _title(
        first, f"{gist if gist.startswith('QA') else gist[0].lower() + gist[1:]} ({len(group):,} times{where})", paint
    )
    limit = _ERRORS_LISTED if first.severity == ERROR and not first.waived else _WARNINGS_LISTED
    limit += len(group) == limit + 1
    for found in group[:limit]:
        yield f"  {paint('-->', 'blue')} {_place(found)}"
        if not found.waived and found.rule not in _SAID_BY_THE_TITLE:
            yield f"{paint('   |', 'blue')} {paint(shorten(clean(found.message), _WIDTH), 'dim')}"
    if len(group) > limit:
        yield f"{paint('   |', 'blue')} {paint(f'and {len(group) - limit:,} more; {_MORE} them', 'dim')}"
    yield from _footer(report, group, paint)


def _footer(report: Report, group: list[Finding], paint: Palette) -> Iterator[str]:
    first = group[0]
    mark = paint("   =", "blue")
    stories = {summary.custody(report, found) for found in group}
    if len(stories) == 1 and (story := stories.pop()):
        yield f"{mark} {clean(story)}"
    elif first.severity == ERROR and (commits := dict.fromkeys(found.commit for found in group if found.commit)):
        yield f"{mark} brought in {', '.join(commit[:7] for commit in list(commits)[:6] if commit)}"
    if first.waived:
        yield f"{mark} reason: {shorten(clean('; '.join(dict.fromkeys(found.reason for found in group))), _WIDTH)}"
    elif not all(found.resolved_in for found in group):
        label = "fix" if all(found.hint == first.hint for found in group) else "fix (and likewise the others)"
        yield f"{mark} {paint(label, 'bold')}: {clean(first.hint)}"
        if first.note:
            yield f"{mark} {clean(first.note)}"


def _outcome(outcome: summary.Outcome, paint: Palette) -> str:
    colour = (
        "dim"
        if outcome.verdict == "skipped"
        else "green"
        if outcome.verdict == "ok"
        else "yellow"
        if outcome.ok
        else "red"
    )
    return f"{outcome.group} {paint(outcome.verdict, colour)}" + (f" ({clean(outcome.scope)})" if outcome.scope else "")
