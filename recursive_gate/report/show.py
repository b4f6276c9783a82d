"""Renders the result of `show` as text or as JSON."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.model.story import State
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import Palette, clean
from recursive_gate.views.show import ShownDocument

# The description and the colour for each state.
_STATE_LABELS = {
    State.SEALED: ("sealed", "green"),
    State.DRAFT: ("a draft", "yellow"),
    State.EDITABLE: ("never sealed", "yellow"),
    State.FAULTY: ("its lock is invalid", "red"),
    State.ALTERED: ("changed after it was sealed", "red"),
    State.DELETED: ("sealed, and no longer here", "red"),
}


def render_json(documents: Sequence[ShownDocument]) -> str:
    """Return the first document as a JSON object, with the others as its addenda."""
    addenda = [addendum._asdict() for addendum in documents[1:]]
    return dump({"schema": 1, **documents[0]._asdict(), "addenda": addenda})


def render_text(documents: Sequence[ShownDocument], style: Style) -> str:
    """Return the text of a document and of its addenda, each under a heading."""
    paint = Palette(style.colour)
    lines = []
    for index, document in enumerate(documents):
        state, colour = _STATE_LABELS[document.state]
        title = f"{clean(document.path)} ({state})"
        if index > 0:
            title = f"addendum {index} of {len(documents) - 1}: {title}"
        lines.append(paint(f"==> {title}", "bold", colour))
        lines.append("")

        if document.text:
            for line in document.text.rstrip("\n").split("\n"):
                lines.append(clean(line))
            lines.append("")
    return "\n".join(lines)
