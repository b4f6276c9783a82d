"""`status` as a board of runs against phases, or as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from recursive_gate.files import STEM
from recursive_gate.model.approval import ApprovalState
from recursive_gate.model.story import MemberRow, State
from recursive_gate.report import Style
from recursive_gate.report.json import dump, finding_fields
from recursive_gate.report.sign_offs import approval_fields, approval_words, sign_off_fields, sign_off_words
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.status import Board, RunStatus, Stage
from recursive_gate.wording import count, some

_MARKS = {
    State.SEALED: ("#", "green"),
    State.DRAFT: ("o", "yellow"),
    State.EDITABLE: ("-", "dim"),
    State.MISSING: (".", "dim"),
    State.OPTIONAL: (" ", "dim"),
}
_HOLDING = (ApprovalState.SIGNED, ApprovalState.RETIRED)
_BROKEN = ("!", "red")
_LEGEND = "# sealed   o draft   . to come   ! broken"
_SHORT_TITLES = {"requirements": "req", "worktree": "wt"}
# With more runs than this, the quiet ones are counted, not listed.
_ROWS = 25
_NAME_WIDTH = 40
_SIGN_OFF_WIDTH = 50


def render_json(board: Board) -> str:
    return dump({"schema": 1, "runs": [_fields(run) for run in board.runs], "notes": board.notes})


def _fields(run: RunStatus) -> dict[str, Any]:
    return {
        "id": run.id,
        "folder": run.folder,
        "layout": run.layout,
        "state": run.stage,
        "next": run.next,
        "action": run.action or None,
        "in_play": run.is_active,
        "worktree": run.worktree,
        "qa": sign_off_fields(run.sign_off),
        "approvals": list(map(approval_fields, run.approvals)),
        "phases": [{"file": row.name, "role": row.role, "state": row.state} for row in run.phases],
        "addenda": [{"file": row.name, "phase": row.phase or None, "state": row.state} for row in run.addenda],
        "blockers": list(map(finding_fields, run.errors)),
        "warnings": list(map(finding_fields, run.warnings)),
    }


def render_text(board: Board, style: Style, *, detailed: bool = False) -> str:
    paint = Palette(style.colour)
    if not board.runs and board.archived:
        lines = [f"No run is under way; {board.archived:,} archived."]
    elif not board.runs:
        lines = [f"No runs yet. One starts with {clean(' or '.join(board.starts))}"]
    elif detailed:
        lines = [line for run in board.runs for line in ("", *_details(run, paint))][1:]
    else:
        lines = list(_overview(board, style))
    return "\n".join([*lines, *(f"note: {clean(note)}" for note in board.notes), ""])


def _overview(board: Board, style: Style) -> Iterator[str]:
    runs, paint = board.runs, Palette(style.colour)
    shown = list(runs) if style.verbose or len(runs) <= _ROWS else _most_pressing(runs)
    groups: dict[tuple[str | None, str, str], list[RunStatus]] = {}
    for run in shown:
        groups.setdefault((run.worktree, _root(run), run.layout), []).append(run)
    names = [*(f"{root}/" for _, root, _ in groups), *(f"  {run.id}" for run in shown)]
    width = min(max(len(clean(name)) for name in names), _NAME_WIDTH)
    for (worktree, root, _), group in groups.items():
        if worktree:
            yield paint(f"in the worktree {clean(worktree)}", "bold")
        yield from _table(root, group, width, paint)

    stages = Counter(run.stage for run in runs)
    told = [stage for stage in Stage if stages[stage] or stage is not Stage.UNSEALED]
    totals = f"{count(len(runs), 'run')}: " + ", ".join(f"{stages[stage]} {stage}" for stage in told)
    if len(shown) < len(runs):
        totals += f"; {len(runs) - len(shown)} not shown, --all lists them"
    yield totals + (f"; {board.archived:,} more archived" if board.archived else "")
    has_editable = any(row.state is State.EDITABLE for run in shown for row in run.phases)
    legend = f"{_LEGEND}   - never sealed" if has_editable else _LEGEND
    yield paint(f"{legend}   details: recursive-gate status RUN", "dim")


def _root(run: RunStatus) -> str:
    """Pairs, as GSD keeps them, stand a few to a folder. One table takes in all those folders."""
    is_pair = run.folder.endswith(STEM) and len(run.phases) > 1
    return run.folder.rsplit("/", 2 if is_pair else 1)[0]


def _most_pressing(runs: Sequence[RunStatus]) -> list[RunStatus]:
    def urgency(run: RunStatus) -> tuple[bool, bool, bool, bool, str]:
        return run.is_active, bool(run.worktree), bool(run.errors), run.stage is Stage.UNDER_WAY, run.folder

    urgent = sorted(runs, key=urgency, reverse=True)[:_ROWS]
    chosen = [run for place, run in enumerate(urgent) if run.stage is not Stage.COMPLETE or place < 5]
    return [run for run in runs if run in chosen]


def _table(root: str, runs: list[RunStatus], width: int, paint: Palette) -> Iterator[str]:
    titles = [_abbreviate(row) for row in runs[0].phases]
    yield paint(f"{shorten(clean(root) + '/', width):<{width}}  {' '.join(titles)}  next", "bold")
    for run in runs:
        cells = []
        for row, title in zip(run.phases, titles, strict=True):
            mark, colour = _MARKS.get(row.state, _BROKEN)
            cells.append(paint(mark.ljust(len(title)), colour))
        yield f"{shorten('  ' + clean(run.id), width):<{width}}  {' '.join(cells)}  {_outlook(run, paint)}"
    yield ""


def _outlook(run: RunStatus, paint: Palette) -> str:
    if run.stage is Stage.BLOCKED:
        rules = some(list(dict.fromkeys(error.rule for error in run.errors)), 2)
        upcoming = "" if run.by_git else clean(run.next or "")
        return f"{upcoming} {paint(f'blocked by {rules}', 'red')}".lstrip()
    if run.stage is Stage.UNSEALED:
        faulty = sum(row.state is State.FAULTY for row in run.phases)
        return paint(f"unsealed: {count(faulty, 'faulty lock')}", "yellow")
    outlook = paint("complete", "dim")
    if run.next:
        outlook = clean(run.action if run.by_git else run.next)
    if run.sign_off:
        outlook += paint(f"; {shorten(clean(sign_off_words(run.sign_off)), _SIGN_OFF_WIDTH)}", "dim")
    if waiting := sum(approval.is_fault for approval in run.approvals):
        return outlook + paint(f"; {count(waiting, 'approval')} wanted", "yellow")
    if approvers := dict.fromkeys(approval.by for approval in run.approvals if approval.state in _HOLDING):
        return outlook + paint(f"; approved by {clean(some(list(approvers), 2))}", "green")
    return outlook


def _abbreviate(row: MemberRow) -> str:
    if row.called:
        return clean(row.called.partition(" ")[0])
    if row.role in _SHORT_TITLES:
        return _SHORT_TITLES[row.role]
    number = row.name.partition("-")[0]
    if number[:1].isdigit():
        return number.removeprefix("0").ljust(2)
    return clean(row.name.removesuffix(".md")[:6])


def _details(run: RunStatus, paint: Palette) -> Iterator[str]:
    where = f", in the worktree {run.worktree}" if run.worktree else ""
    yield paint(clean(run.folder.removesuffix(STEM)), "bold") + clean(f" ({run.layout}){where}")
    for row in (*run.phases, *run.addenda):
        if row.state is not State.OPTIONAL:
            mark, colour = _MARKS.get(row.state, _BROKEN)
            remark = "" if row.state in (State.SEALED, State.MISSING) else f" ({row.state})"
            yield f"  {paint(mark, colour)} {clean(row.name)}{remark}"
    if run.sign_off:
        yield clean(sign_off_words(run.sign_off))
    yield from (clean(approval_words(approval)) for approval in run.approvals)
    for finding in (*run.errors, *run.warnings):
        label = paint(f"{finding.severity}[{finding.rule}]", "red" if finding in run.errors else "yellow")
        yield f"{label} {clean(finding.path.removeprefix(f'{run.folder}/'))}: {clean(finding.message)}"
        yield f"   = fix: {clean(finding.hint)}"
    if run.action:
        yield f"next: {clean(run.action)}"
    else:
        yield "no document is still to be written or sealed" if run.by_git else "every required phase is locked"
