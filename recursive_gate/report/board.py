"""`status` as a board of runs against phases, or as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.commands.status import Standing
from recursive_gate.report import Style
from recursive_gate.report.json import dump, finding_fields
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.wording import count, some

_MARKS = {
    "sealed": ("#", "green"),
    "draft": ("o", "yellow"),
    "missing": (".", "dim"),
    "optional": (" ", "dim"),
}
_BROKEN = ("!", "red")
_LEGEND = "# locked   o draft   . to come   ! broken"
# With more runs than this, the quiet ones are counted, not listed.
_ROWS = 25
_NAME_WIDTH = 40


def render_json(runs: Sequence[Standing]) -> str:
    described = [
        {
            "id": run.id,
            "folder": run.folder,
            "layout": run.layout,
            "next": run.next,
            "action": run.action or None,
            "in_play": run.in_play,
            "phases": [column._asdict() for column in run.phases],
            "addenda": [
                {"file": paper.name, "phase": paper.phase or None, "state": paper.state} for paper in run.addenda
            ],
            "blockers": list(map(finding_fields, run.errors)),
            "warnings": list(map(finding_fields, run.warnings)),
        }
        for run in runs
    ]
    return dump({"schema": 1, "runs": described})


def render_text(runs: Sequence[Standing], style: Style, *, detailed: bool = False) -> str:
    paint = Palette(style.colour)
    if not runs:
        return "No runs yet. One starts with .recursive/run/<id>/00-requirements.md.\n"
    if detailed:
        return "\n".join(line for run in runs for line in _details(run, paint))
    shown = list(runs) if style.verbose or len(runs) <= _ROWS else _most_pressing(runs)
    groups: dict[tuple[str, str], list[Standing]] = {}
    for run in shown:
        groups.setdefault((run.folder.rpartition("/")[0], run.layout), []).append(run)
    width = min(
        max(
            len(clean(name))
            for (root, _), group in groups.items()
            for name in (f"{root}/", *(f"  {run.id}" for run in group))
        ),
        _NAME_WIDTH,
    )
    lines = [line for (root, _), group in groups.items() for line in _table(root, group, width, paint)]
    blocked = sum(bool(run.errors) for run in runs)
    complete = sum(not run.next and not run.errors for run in runs)
    totals = (
        f"{count(len(runs), 'run')}: {complete} complete, {len(runs) - complete - blocked} under way, {blocked} blocked"
    )
    if len(shown) < len(runs):
        totals += f"; {len(runs) - len(shown)} not shown, --all lists them"
    return "\n".join([*lines, totals, paint(f"{_LEGEND}   details: recursive-gate status RUN", "dim"), ""])


def _most_pressing(runs: Sequence[Standing]) -> list[Standing]:
    urgent = sorted(runs, key=lambda run: (run.in_play, bool(run.errors), bool(run.next), run.folder), reverse=True)
    chosen = {run.folder for place, run in enumerate(urgent[:_ROWS]) if run.next or run.errors or place < 5}
    return [run for run in runs if run.folder in chosen]


def _table(root: str, runs: list[Standing], width: int, paint: Palette) -> Iterator[str]:
    titles = [_abbreviate(column.file, column.role) for column in runs[0].phases]
    yield paint(f"{shorten(clean(root) + '/', width):<{width}}  {' '.join(titles)}  next", "bold")
    for run in runs:
        marks = (_MARKS.get(column.state, _BROKEN) for column in run.phases)
        cells = " ".join(
            paint(mark.ljust(len(title)), colour) for (mark, colour), title in zip(marks, titles, strict=True)
        )
        step = clean(run.next) if run.next else "" if run.errors else paint("complete", "dim")
        if run.errors:
            rules = some(list(dict.fromkeys(error.rule for error in run.errors)), 2)
            step = f"{step} {paint(f'blocked by {rules}', 'red')}".lstrip()
        yield f"{shorten('  ' + clean(run.id), width):<{width}}  {cells}  {step}"
    yield ""


def _abbreviate(file: str, role: str) -> str:
    number = file.partition("-")[0]
    if role in ("requirements", "worktree"):
        return {"requirements": "req", "worktree": "wt"}[role]
    return number.removeprefix("0").ljust(2) if number[:1].isdigit() else clean(file.removesuffix(".md")[:6])


def _details(run: Standing, paint: Palette) -> Iterator[str]:
    yield paint(clean(run.folder), "bold") + f" ({clean(run.layout)})"
    rows = [(column.file, column.state) for column in run.phases if column.state != "optional"]
    for name, state in rows + [(paper.name, paper.state) for paper in run.addenda]:
        mark, colour = _MARKS.get(state, _BROKEN)
        yield f"  {paint(mark, colour)} {clean(name)}" + ("" if state in ("sealed", "missing") else f" ({state})")
    for finding in (*run.errors, *run.warnings):
        label = paint(f"{finding.severity}[{finding.rule}]", "red" if finding in run.errors else "yellow")
        yield f"{label} {clean(finding.path.removeprefix(f'{run.folder}/'))}: {clean(finding.message)}"
        yield f"   = fix: {clean(finding.hint)}"
    yield f"next: {clean(run.action)}" if run.action else "every required phase is locked"
    yield ""
