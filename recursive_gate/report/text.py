"""The report for a person at a terminal."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.wording import count

_DIFF_LINES = 8
_ERRORS_LISTED = 10
_WARNINGS_LISTED = 3
_WIDTH = 150
_MORE = "--verbose lists"


def render(report: Report, style: Style, told: Container[str] = ()) -> str:
    """`told` has the fingerprints of findings that the caller has shown: they are only counted."""
    paint = Palette(style.colour)
    shown = [found for found in report.findings if style.verbose or not report.is_background(found)]
    lines = list(blocks(report, [found for found in shown if found.fingerprint not in told], style))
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
    if verbose or found.path in (CONFIG_FILE, WAIVERS_FILE):
        return found.fingerprint
    if found.waived or found.severity != ERROR:
        return found.rule, found.waived
    return (
        found.rule,
        found.folder,
        found.commit if found.diff or found.group == "diff" else None,
        found.resolved_in,
        found.note,
    )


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
    if found.diff:
        yield from _edit(found.diff, None if style.verbose else _DIFF_LINES, paint)
    files = [file for file in found.files if file != found.path and not found.entry]
    limit = len(files) if style.verbose else _ERRORS_LISTED if found.severity == ERROR else _WARNINGS_LISTED
    yield from (_barred(clean(file), paint) for file in files[:limit])
    if len(files) > limit:
        yield _barred(f"and {len(files) - limit:,} more; {_MORE} them", paint)
    yield from _footer(report, [found], paint)


def _edit(diff: Sequence[str], most: int | None, paint: Palette) -> Iterator[str]:
    from recursive_gate.report.excerpt import excerpt

    lines, left_out = excerpt(diff, most, _WIDTH)
    for text in lines:
        line = f"{text[0]} {clean(text[1:])}"
        yield _barred(line if most is None else shorten(line, _WIDTH), paint, "red" if text[0] == "-" else "green")
    if left_out:
        yield _barred(f"and {count(left_out, 'more changed line')}", paint)


def _barred(text: str, paint: Palette, colour: str = "dim") -> str:
    return f"{paint('   |', 'blue')} {paint(text, colour)}"


def _folded(report: Report, group: list[Finding], style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    first = group[0]
    gist = RULES[first.rule].summary
    gist = gist if gist.startswith("QA") else gist[0].lower() + gist[1:]
    where = f" in {first.run}" if first.run and all(found.folder == first.folder for found in group) else ""
    yield _title(first, f"{gist} ({len(group):,} times{where})", paint)
    limit = _ERRORS_LISTED if first.severity == ERROR and not first.waived else _WARNINGS_LISTED
    limit += len(group) == limit + 1
    for found in group[:limit]:
        place = f"  {paint('-->', 'blue')} {_place(found)}"
        if found.waived or RULES[found.rule].is_plain:
            yield place + (paint(f" and {count(len(found.files) - 1, 'other')}", "dim") if found.files[1:] else "")
        elif found.gist:
            yield place + paint(f"  {clean(found.gist)}", "dim")
        else:
            yield from (place, _barred(shorten(clean(found.message), _WIDTH), paint))
        yield from _edit(found.diff, 2 if len(group) > 2 else _DIFF_LINES, paint) if found.diff else ()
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
