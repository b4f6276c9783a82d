"""Renders the result of `trace` as text, as JSON, or as a Markdown matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from recursive_gate.files import basename
from recursive_gate.model.requirements import RequirementStatus, TracedRequirement, TracedRun
from recursive_gate.report import Style
from recursive_gate.report.bullets import Code
from recursive_gate.report.json import dump
from recursive_gate.report.markdown_escaping import as_markdown
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.trace import ProjectTrace
from recursive_gate.wording import count, list_first_few

_MAX_TITLE_WIDTH = 44
_MAX_REASON_WIDTH = 100
_MAX_PATHS_SHOWN = 2


def render_json(result: ProjectTrace) -> str:
    """Return every run's requirements as JSON."""
    runs = []
    for run in result.runs:
        requirements = [requirement.to_json() for requirement in run.requirements]
        runs.append({"id": run.id, "folder": run.folder, "requirements": requirements})
    return dump({"schema": 1, "runs": runs, "notes": result.notes})


def render_text(result: ProjectTrace, style: Style) -> str:
    """Return a line for each requirement. Of several runs, all that is unfinished comes first."""
    runs = [run for run in result.runs if run.requirements]
    paragraphs = []
    if len(result.runs) == 1:
        for run in runs:
            paragraphs.append("\n".join(_rows(run, run.requirements, style)))
    else:
        paragraphs += _titled_paragraphs(runs, style)

    last_lines = [*_totals(result.runs), *(f"note: {note}" for note in result.notes)]
    paragraphs.append("\n".join(map(clean, last_lines)))
    return "\n\n".join(paragraphs) + "\n"


def _titled_paragraphs(runs: Sequence[TracedRun], style: Style) -> list[str]:
    """Return a paragraph for each run's unfinished requirements, and then one for its others."""
    first = []
    last = []
    for run in runs:
        unfinished = [one for one in run.requirements if one.needs_attention]
        others = [one for one in run.requirements if not one.needs_attention]
        if unfinished:
            first.append(_paragraph(f"{run.id}: unfinished", run, unfinished, style))
        if others:
            last.append(_paragraph(run.id, run, others, style))
    return first + last


def _paragraph(
    title: str, run: TracedRun, requirements: Sequence[TracedRequirement], style: Style
) -> str:
    paint = Palette(style.colour)
    lines = [paint(clean(title), "bold")]
    for row in _rows(run, requirements, style):
        lines.append(f"  {row}")
    return "\n".join(lines)


def _rows(run: TracedRun, requirements: Sequence[TracedRequirement], style: Style) -> Iterator[str]:
    """Yield the requirements in aligned columns: id, title, status, and then the details."""
    paint = Palette(style.colour)
    ids = [clean(requirement.id) for requirement in requirements]
    titles = [_cut(requirement.title, _MAX_TITLE_WIDTH, style) for requirement in requirements]
    id_width = min(max(map(len, ids)), _MAX_TITLE_WIDTH)
    title_width = min(max(map(len, titles)), _MAX_TITLE_WIDTH)
    status_width = max(len(requirement.status) for requirement in requirements)

    for requirement, requirement_id, title in zip(requirements, ids, titles, strict=True):
        status = paint(requirement.status, _colour(requirement))
        padding = " " * (status_width - len(requirement.status))
        details = "   ".join(_details(run, requirement, style))
        name = f"{requirement_id:{id_width}}  {title:{title_width}}"
        yield f"{name}   {status}{padding}   {details}".rstrip()


def _colour(requirement: TracedRequirement) -> str:
    if requirement.status.is_done:
        return "green"
    return "yellow" if requirement.needs_attention else "dim"


def _details(run: TracedRun, requirement: TracedRequirement, style: Style) -> Iterator[str]:
    """Yield why a requirement is not done, or else its files and its evidence."""
    if not requirement.status.is_done:
        reason = _cut(requirement.reason, _MAX_REASON_WIDTH, style)
        if reason and requirement.status.is_stated:
            reason = f'"{reason}"'
        yield f"{reason} ({clean(_place(requirement))})".lstrip()
        if not style.verbose:
            return

    evidence = [path for path in requirement.evidence if path not in requirement.files]
    # The run's own documents say the least, so its logs and tests come before them.
    evidence.sort(key=lambda path: path.endswith(".md"))
    for paths in (requirement.files, evidence):
        names = [clean(path.removeprefix(f"{run.folder}/")) for path in paths]
        if names:
            yield list_first_few(names, len(names) if style.verbose else _MAX_PATHS_SHOWN)


def _cut(text: str, width: int, style: Style) -> str:
    if style.verbose:
        return clean(text)
    return shorten(clean(text), width)


def _place(requirement: TracedRequirement) -> str:
    return f"{basename(requirement.path)}:{requirement.line}"


def _totals(runs: Sequence[TracedRun]) -> Iterator[str]:
    """Yield how many requirements have each status, and which runs have none."""
    if not runs:
        yield "no run with requirements was found"

    traced = [run for run in runs if run.requirements]
    statuses = Counter(requirement.status for run in traced for requirement in run.requirements)
    if traced:
        counts = [f"{statuses[one]:,} {one}" for one in RequirementStatus if statuses[one]]
        where = traced[0].id if len(traced) == 1 else count(len(traced), "run")
        yield f"{count(statuses.total(), 'requirement')} in {where}: {', '.join(counts)}"

    without = [run.id for run in runs if not run.requirements]
    if without:
        yield f"no requirement was found in {list_first_few(without, 3)}"


def render_markdown(result: ProjectTrace) -> str:
    """Return a table for each run, which leaves nothing out, so that it can be kept as a record."""
    paragraphs = ["# Requirements"]
    paragraphs += [as_markdown((line,)) for line in (*_totals(result.runs), *result.notes)]
    for run in result.runs:
        if not run.requirements:
            continue
        rows = [
            "| Id | Requirement | Status | Files | Evidence | Source |",
            "|---|---|---|---|---|---|",
        ]
        rows += [_markdown_row(requirement) for requirement in run.requirements]
        paragraphs += [f"## {as_markdown((run.id,))}", "\n".join(rows)]
    return "\n\n".join(paragraphs) + "\n"


def _markdown_row(requirement: TracedRequirement) -> str:
    status = str(requirement.status)
    if requirement.needs_attention:
        status = f"**{status}**"
    if requirement.reason:
        status += f": {_markdown_cell(requirement.reason)}"
    cells = (
        _markdown_cell(requirement.id),
        _markdown_cell(requirement.title),
        status,
        ", ".join(_markdown_cell(Code(path)) for path in requirement.files),
        ", ".join(_markdown_cell(Code(path)) for path in requirement.evidence),
        _markdown_cell(Code(f"{requirement.path}:{requirement.line}")),
    )
    return f"| {' | '.join(cells)} |"


def _markdown_cell(text: str) -> str:
    # A bar ends a cell even inside code, unless it is escaped. Outside code it is escaped already.
    return as_markdown((text,)).replace("\\|", "|").replace("|", "\\|")
