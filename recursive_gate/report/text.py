"""The report for a person at a terminal."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from recursive_gate.gate.report import Report
from recursive_gate.report import Style, folding, summary
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.wording import count

_DIFF_LINES = 8
_ERRORS_LISTED = 10
_WARNINGS_LISTED = 3
_WIDTH = 150
_MORE = "--verbose lists"
_COLOURS = {"waived": "cyan", ERROR: "red", WARNING: "yellow"}


def render(report: Report, style: Style, told: Container[str] = ()) -> str:
    """`told` has the fingerprints of findings that the caller has shown: they are only counted."""
    paint = Palette(style.colour)
    folded = folding.fold(report, style.verbose)
    lines = list(blocks(report, [found for found in folded.shown if found.fingerprint not in told], style))
    lines += [paint(clean(line), "red") for line in folding.old_runs(folded.old)]
    if hidden := folding.not_shown(report, folded):
        lines.append(paint(f"{hidden}; {_MORE} them", "dim"))
    elif folded.old:
        lines.append(paint(f"{_MORE} them, each with its fix", "dim"))
    lines += [f"{paint('note', 'bold')}: {clean(note)}" for note in summary.advice(report)]
    verdict, _, subject = summary.headline(report).partition(": ")
    lines.append(f"{paint(verdict, 'bold', 'green' if report.ok else 'red')}: {clean(subject)}")
    lines.append("   ".join(_outcome(outcome, paint) for outcome in summary.outcomes(report)))
    return "\n".join(lines) + "\n"


def blocks(report: Report, findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """What the change brought comes first. Of that, errors come last, where a terminal leaves them in view."""
    in_order = sorted(findings, key=lambda found: (found.inherited, not found.waived, found.severity == ERROR))
    for group in folding.alike(in_order, style.verbose):
        yield from _single(report, group[0], style) if len(group) == 1 else _folded(report, group, style)
        yield ""


def _title(found: Finding, text: str, paint: Palette) -> str:
    label = "waived" if found.waived else found.severity
    colour = _COLOURS[label]
    return paint(f"{label}[{found.rule}]", "bold", colour) + paint(f": {clean(text)}", "bold")


def _place(found: Finding) -> str:
    return clean(found.path) + (f":{found.line}" if found.line else "")


def _single(report: Report, found: Finding, style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    yield _title(found, found.message, paint)
    yield f"  {paint('-->', 'blue')} {_place(found)}"
    if found.diff:
        yield from edit(found.diff, style)
    files = [file for file in found.files if file != found.path and not found.entry]
    limit = len(files) if style.verbose else _listed(found)
    yield from (_barred(clean(file), paint) for file in files[:limit])
    if len(files) > limit:
        yield _barred(f"and {len(files) - limit:,} more; {_MORE} them", paint)
    yield from _footer(report, [found], paint)


def _listed(found: Finding) -> int:
    return _ERRORS_LISTED if found.severity == ERROR else _WARNINGS_LISTED


def edit(diff: Sequence[str], style: Style, most: int = _DIFF_LINES) -> Iterator[str]:
    from recursive_gate.report.excerpt import excerpt

    paint = Palette(style.colour)
    lines, left_out = excerpt(diff, None if style.verbose else most, _WIDTH)
    for text in lines:
        line = f"{text[0]} {clean(text[1:])}"
        if not style.verbose:
            line = shorten(line, _WIDTH)
        yield _barred(line, paint, "red" if text[0] == "-" else "green")
    if left_out:
        yield _barred(f"and {count(left_out, 'more changed line')}", paint)


def _barred(text: str, paint: Palette, colour: str = "dim") -> str:
    return f"{paint('   |', 'blue')} {paint(text, colour)}"


def _folded(report: Report, group: list[Finding], style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    first = group[0]
    yield _title(first, folding.title(group), paint)
    limit = _listed(first)
    limit += len(group) == limit + 1
    for found in group[:limit]:
        place = f"  {paint('-->', 'blue')} {_place(found)}"
        if RULES[found.rule].is_plain:
            yield place + (paint(f" and {count(len(found.files) - 1, 'other')}", "dim") if found.files[1:] else "")
        elif found.gist or found.entry:
            yield place + paint(f"  {clean(found.gist or found.entry)}", "dim")
        else:
            yield from (place, _barred(shorten(clean(found.message), _WIDTH), paint))
        if found.diff:
            yield from edit(found.diff, style, 2 if len(group) > 2 else _DIFF_LINES)
    if len(group) > limit:
        yield _barred(f"and {len(group) - limit:,} more; {_MORE} them", paint)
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
        yield f"{mark} {paint(folding.fix_label(group), 'bold')}: {clean(first.hint)}"
        if first.note:
            yield f"{mark} {clean(first.note)}"


def _outcome(outcome: summary.GroupOutcome, paint: Palette) -> str:
    usual = "yellow" if outcome.ok else "red"
    colour = {"skipped": "dim", "ok": "green"}.get(outcome.verdict, usual)
    return f"{outcome.group} {paint(outcome.verdict, colour)}" + (f" ({clean(outcome.scope)})" if outcome.scope else "")
