"""The report as Markdown, for a job summary or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.terminal import clean, shorten
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

# GitHub drops a step summary of more than 1 MiB.
_BUDGET = 900_000
_DIFF_LINES = 40
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# What GitHub would turn into a link, a mention or an emoji even when it is escaped.
_LIVE = re.compile(r"(`[^`]++`|(?<!\S)(?=\S{0,300}?(?:[@#]|://|www\.|:\w+:))\S++)")


def render(report: Report, style: Style) -> str:
    lines = [
        f"## recursive-gate {escape(summary.headline(report))}",
        "",
        "| Check | Result | Compared |",
        "|---|---|---|",
    ]
    for outcome in summary.outcomes(report):
        verdict = outcome.verdict if outcome.ok else f"**{outcome.verdict}**"
        lines.append(f"| {outcome.group} | {verdict} | {_plain(clean(outcome.scope))} |")
    lines += ["", *(f"> {escape(note)}\n" for note in summary.advice(report))]
    warnings = [found for found in report.warnings if style.verbose or not report.is_background(found)]
    room = _BUDGET
    for title, findings in (("Errors", report.errors), ("Warnings", warnings), ("Waived", report.waived)):
        lines += [f"### {title}", ""] if findings else []
        for place, finding in enumerate(findings):
            item = "\n".join(_item(report, finding))
            room -= len(item.encode()) + 1
            if room < 0:
                lines += [f"{count(len(findings) - place, 'more finding')} did not fit here.", ""]
                break
            lines.append(item)
    if hidden := len(report.warnings) - len(warnings):
        lines.append(f"Not shown: {count(hidden, 'warning')} already resolved, or about runs that were not touched.")
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    pieces = _LIVE.split(clean(text))
    return "".join(_code(piece.strip("`")) if place % 2 else _plain(piece) for place, piece in enumerate(pieces))


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(lambda mark: mark[0] if mark[0] in ",;'()/-.:" else f"\\{mark[0]}", text)


def _code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"{fence}{text}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _item(report: Report, finding: Finding) -> Iterator[str]:
    place = clean(finding.path) + (f":{finding.line}" if finding.line else "")
    yield f"- **{finding.rule}** {_code(place)}: {escape(finding.message)}"
    if story := summary.custody(report, finding):
        yield f"  - {escape(story)}"
    if finding.waived:
        yield f"  - reason: {escape(finding.reason)}"
    elif not finding.resolved_in:
        yield f"  - fix: {_code(clean(finding.hint))}"
    if finding.diff:
        diff = [f"  {shorten(clean(line), 400)}" for line in finding.diff[:_DIFF_LINES]]
        fence = _fence("".join(diff), 3)
        yield from ("", f"  {fence}diff", *diff, f"  {fence}")
    yield ""
