"""The text of a new addendum, with the header and gates that recursive-mode expects."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Run


def render_addendum(
    run: Run,
    phase: Phase,
    path: str,
    *,
    source: str,
    scope: str,
    sections: dict[str, str],
    is_complete: bool,
    more_fields: Sequence[str] = (),
) -> str:
    """Return a draft addendum to `phase`, to be saved at `path`.

    `source` is the path of the document that it is about. `sections` maps titles to bodies, and
    empty bodies are left out. An incomplete addendum has failing gates, so it cannot be locked
    until someone finishes it. `more_fields` are lines to add to the header.
    """
    if is_complete:
        checkbox, verdict = "[x]", "PASS"
    else:
        checkbox, verdict = "[ ]", "FAIL"

    all_sections = {
        "TODO": f"- {checkbox} Record the correction",
        **sections,
        "Coverage Gate": f"Coverage: {verdict}",
        "Approval Gate": f"Approval: {verdict}",
    }
    lines = [*_header_lines(run, phase, path, source, scope), *more_fields]
    for title, body in all_sections.items():
        if body:
            lines += ["", f"## {title}", "", body]
    return "\n".join(lines) + "\n"


def _header_lines(run: Run, phase: Phase, path: str, source: str, scope: str) -> list[str]:
    lines = [f"Run: `/{run.folder}/`", f"Phase: `{phase.stem}`", "Status: `DRAFT`"]
    if run.profile:
        lines.append(f"Workflow version: `{run.profile}`")

    lines += ["Inputs:", f"- `/{source}`"]
    if phase.file in run.phases and run.path_of(phase) != source:
        lines.append(f"- `/{run.path_of(phase)}`")

    lines += ["Outputs:", f"- `/{path}`", f"Scope note: {scope}"]
    return lines
