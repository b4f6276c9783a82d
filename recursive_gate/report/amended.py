"""`show` as text or JSON."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.model.story import State
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.views.show import Part

_STATES = {
    State.SEALED: ("sealed", "green"),
    State.DRAFT: ("a draft", "yellow"),
    State.EDITABLE: ("never sealed", "yellow"),
    State.FAULTY: ("its lock is faulty", "red"),
    State.ALTERED: ("changed after it was sealed", "red"),
    State.DELETED: ("sealed, and no longer here", "red"),
}


def render_json(parts: Sequence[Part]) -> str:
    document, *addenda = parts
    return dump({"schema": 1, **document._asdict(), "addenda": [addendum._asdict() for addendum in addenda]})


def render_text(parts: Sequence[Part], style: Style) -> str:
    paint = Palette(style.colour)
    lines = []
    for place, part in enumerate(parts):
        state, colour = _STATES[part.state]
        label = f"addendum {place} of {len(parts) - 1}: " if place else ""
        lines += [paint(f"==> {label}{clean(part.path)} ({state})", "bold", colour), ""]
        if part.text:
            lines += [*map(clean, part.text.rstrip("\n").split("\n")), ""]
    return "\n".join(lines)
