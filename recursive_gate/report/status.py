"""Renders the result of `status`: as a table of runs and phases, in detail, or as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from recursive_gate.files import STEM
from recursive_gate.model.approval import ApprovalState
from recursive_gate.model.story import MemberRow, State
from recursive_gate.report import Style
from recursive_gate.report.json import dump, finding_fields
from recursive_gate.report.sign_offs import (
    approval_fields,
    describe_approval,
    describe_sign_off,
    sign_off_fields,
)
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.rules.finding import Finding
from recursive_gate.views.status import ProjectStatus, RunStatus, Stage
from recursive_gate.wording import count, list_first_few

# The symbol and the colour for each state of a document. Any other state is shown as broken.
_SYMBOLS = {
    State.SEALED: ("#", "green"),
    State.DRAFT: ("o", "yellow"),
    State.EDITABLE: ("-", "dim"),
    State.MISSING: (".", "dim"),
    State.OPTIONAL: (" ", "dim"),
}
_BROKEN_SYMBOL = ("!", "red")
_LEGEND = "# sealed   o draft   . to come   ! broken"
_COLUMN_TITLE_BY_ROLE = {"requirements": "req", "worktree": "wt"}
_VALID_APPROVAL_STATES = (ApprovalState.SIGNED, ApprovalState.RETIRED)

# With more runs than this, only the most urgent are listed. The others are counted.
_MAX_ROWS = 25
# In such a shortened list, complete runs only fill it up to this many rows.
_MIN_ROWS = 5
_MAX_NAME_WIDTH = 40
_MAX_SIGN_OFF_WIDTH = 50


class _TableKey(NamedTuple):
    """What the runs in one table have in common."""

    worktree: str | None
    root: str
    layout: str


def render_json(status: ProjectStatus) -> str:
    """Return the status of every run as JSON."""
    runs = [_run_fields(run) for run in status.runs]
    return dump({"schema": 1, "runs": runs, "notes": status.notes})


def _run_fields(run: RunStatus) -> dict[str, Any]:
    phases = []
    for row in run.phases:
        phases.append({"file": row.name, "role": row.role, "state": row.state})
    addenda = []
    for row in run.addenda:
        addenda.append({"file": row.name, "phase": row.phase or None, "state": row.state})

    return {
        "id": run.id,
        "folder": run.folder,
        "layout": run.layout,
        "state": run.stage,
        "next": run.next,
        "action": run.action or None,
        "reverted": run.is_reverted,
        "in_play": run.is_active,
        "worktree": run.worktree,
        "qa": sign_off_fields(run.sign_off),
        "approvals": [approval_fields(approval) for approval in run.approvals],
        "phases": phases,
        "addenda": addenda,
        "blockers": [finding_fields(finding) for finding in run.errors],
        "warnings": [finding_fields(finding) for finding in run.warnings],
    }


def render_text(status: ProjectStatus, style: Style, *, detailed: bool = False) -> str:
    """Return a table with a row for each run or, if `detailed`, a paragraph for each."""
    lines: list[str] = []
    if not status.runs and status.archived_count:
        lines.append(f"No run is under way; {status.archived_count:,} archived.")
    elif not status.runs:
        lines.append(f"No runs yet. One starts with {clean(' or '.join(status.first_files))}")
    elif detailed:
        for run in status.runs:
            if lines:
                lines.append("")
            lines += _run_details(run, Palette(style.colour))
    else:
        lines += _overview(status, style)

    for note in status.notes:
        lines.append(f"note: {clean(note)}")
    return "\n".join(lines) + "\n"


def _overview(status: ProjectStatus, style: Style) -> Iterator[str]:
    paint = Palette(style.colour)
    shown = status.runs
    if not style.verbose and len(shown) > _MAX_ROWS:
        shown = _most_urgent(shown)

    tables: dict[_TableKey, list[RunStatus]] = {}
    for run in shown:
        tables.setdefault(_TableKey(run.worktree, _root_folder(run), run.layout), []).append(run)

    name_width = _name_column_width(tables)
    for key, runs in tables.items():
        if key.worktree:
            yield paint(f"in the worktree {clean(key.worktree)}", "bold")
        yield from _table(key.root, runs, name_width, paint)

    yield _totals(status, len(shown))
    yield paint(f"{_legend(shown)}   details: recursive-gate status RUN", "dim")


def _most_urgent(runs: Sequence[RunStatus]) -> list[RunStatus]:
    """Return the runs that most need attention, in their original order."""

    def urgency(run: RunStatus) -> tuple[bool, bool, bool, bool, str]:
        is_under_way = run.stage is Stage.UNDER_WAY
        return run.is_active, bool(run.worktree), bool(run.errors), is_under_way, run.folder

    ranked = sorted(runs, key=urgency, reverse=True)
    chosen = ranked[:_MIN_ROWS]
    for run in ranked[_MIN_ROWS:_MAX_ROWS]:
        if run.stage not in (Stage.COMPLETE, Stage.ABANDONED):
            chosen.append(run)
    return [run for run in runs if run in chosen]


def _root_folder(run: RunStatus) -> str:
    """Return the folder that heads the run's table."""
    # In GSD a run is a pair of files, and each folder holds only a few pairs. Go up one more
    # level, so that they all share one table.
    if run.folder.endswith(STEM) and len(run.phases) > 1:
        return run.folder.rsplit("/", 2)[0]
    return run.folder.rsplit("/", 1)[0]


def _name_column_width(tables: dict[_TableKey, list[RunStatus]]) -> int:
    """Return the width of the first column, which is the same in every table."""
    width = 0
    for key, runs in tables.items():
        width = max(width, len(clean(f"{key.root}/")))
        for run in runs:
            width = max(width, len(clean(f"  {run.id}")))
    return min(width, _MAX_NAME_WIDTH)


def _totals(status: ProjectStatus, shown_count: int) -> str:
    """Return a line such as "3 runs: 2 complete, 1 under way, 0 blocked"."""
    runs_by_stage = Counter(run.stage for run in status.runs)
    counts = []
    for stage in Stage:
        if runs_by_stage[stage] or stage not in (Stage.UNSEALED, Stage.ABANDONED):
            counts.append(f"{runs_by_stage[stage]} {stage}")

    line = f"{count(len(status.runs), 'run')}: {', '.join(counts)}"
    if shown_count < len(status.runs):
        line += f"; {len(status.runs) - shown_count} not shown, --all lists them"
    if status.archived_count:
        line += f"; {status.archived_count:,} more archived"
    return line


def _legend(runs: list[RunStatus]) -> str:
    for run in runs:
        if any(row.state is State.EDITABLE for row in run.phases):
            return f"{_LEGEND}   - never sealed"
    return _LEGEND


def _table(root: str, runs: list[RunStatus], name_width: int, paint: Palette) -> Iterator[str]:
    def name_cell(name: str) -> str:
        return shorten(clean(name), name_width).ljust(name_width)

    titles = [_column_title(row) for row in runs[0].phases]
    yield paint(f"{name_cell(root + '/')}  {' '.join(titles)}  next", "bold")

    for run in runs:
        cells = []
        for row, title in zip(run.phases, titles, strict=True):
            symbol, colour = _SYMBOLS.get(row.state, _BROKEN_SYMBOL)
            cells.append(paint(symbol.ljust(len(title)), colour))
        yield f"{name_cell('  ' + run.id)}  {' '.join(cells)}  {_next_cell(run, paint)}"
    yield ""


def _column_title(row: MemberRow) -> str:
    """Return a short title for a phase's column. Example: "3.5" for "03.5-code-review.md"."""
    if row.called:
        return clean(row.called.partition(" ")[0])
    if row.role in _COLUMN_TITLE_BY_ROLE:
        return _COLUMN_TITLE_BY_ROLE[row.role]
    number = row.name.partition("-")[0]
    if number[:1].isdigit():
        return number.removeprefix("0").ljust(2)
    return clean(row.name.removesuffix(".md")[:6])


def _next_cell(run: RunStatus, paint: Palette) -> str:
    """Return the run's cell in the column "next"."""
    if run.stage is Stage.BLOCKED:
        rules = list(dict.fromkeys(error.rule for error in run.errors))
        cell = paint(f"blocked by {list_first_few(rules, 2)}", "red")
        if run.has_lock_headers and run.next:
            return f"{clean(run.next)} {cell}".lstrip()
        return cell

    if run.stage is Stage.UNSEALED:
        faulty_count = sum(row.state is State.FAULTY for row in run.phases)
        return paint(f"unsealed: {count(faulty_count, 'faulty lock')}", "yellow")

    if run.is_reverted:
        return paint("its code was reverted", "dim")

    if not run.next:
        cell = paint(run.stage, "dim")
    elif run.has_lock_headers:
        cell = clean(run.next)
    else:
        cell = clean(run.action)

    if run.sign_off:
        sign_off = shorten(clean(describe_sign_off(run.sign_off)), _MAX_SIGN_OFF_WIDTH)
        cell += paint(f"; {sign_off}", "dim")
    return cell + _approvals_suffix(run, paint)


def _approvals_suffix(run: RunStatus, paint: Palette) -> str:
    missing_count = sum(approval.is_fault for approval in run.approvals)
    if missing_count:
        return paint(f"; {count(missing_count, 'approval')} wanted", "yellow")

    approvers = []
    for approval in run.approvals:
        if approval.state in _VALID_APPROVAL_STATES and approval.by not in approvers:
            approvers.append(approval.by)
    if approvers:
        return paint(f"; approved by {clean(list_first_few(approvers, 2))}", "green")
    return ""


def _run_details(run: RunStatus, paint: Palette) -> Iterator[str]:
    description = f" ({run.layout})"
    if run.worktree:
        description += f", in the worktree {run.worktree}"
    yield paint(clean(run.folder.removesuffix(STEM)), "bold") + clean(description)

    for row in (*run.phases, *run.addenda):
        if row.state is not State.OPTIONAL:
            yield _document_line(row, paint)

    if run.sign_off:
        yield clean(describe_sign_off(run.sign_off))
    for approval in run.approvals:
        yield clean(describe_approval(approval))

    for finding in run.errors:
        yield from _finding_lines(run, finding, "red", paint)
    for finding in run.warnings:
        yield from _finding_lines(run, finding, "yellow", paint)
    yield _closing_line(run)


def _document_line(row: MemberRow, paint: Palette) -> str:
    symbol, colour = _SYMBOLS.get(row.state, _BROKEN_SYMBOL)
    line = f"  {paint(symbol, colour)} {clean(row.name)}"
    if row.state not in (State.SEALED, State.MISSING):
        line += f" ({row.state})"
    return line


def _finding_lines(run: RunStatus, finding: Finding, colour: str, paint: Palette) -> Iterator[str]:
    label = paint(f"{finding.severity}[{finding.rule}]", colour)
    name = finding.path.removeprefix(f"{run.folder}/")
    yield f"{label} {clean(name)}: {clean(finding.message)}"
    if finding.hint:
        yield f"   = fix: {clean(finding.hint)}"


def _closing_line(run: RunStatus) -> str:
    if run.is_abandoned:
        return "abandoned: it covers no more code"
    if run.action:
        return f"next: {clean(run.action)}"
    if run.is_reverted:
        return "its code was reverted, and its documents are kept as a record"
    if run.errors:
        return f"no phase is still to be written, but the run has {count(len(run.errors), 'error')}"
    if run.has_lock_headers:
        return "every required phase is locked"
    return "no document is still to be written or sealed"
