"""The two ways in which a document becomes sealed, behind the interface in `strategy.py`."""

from __future__ import annotations

from recursive_gate.documents.forms import Form
from recursive_gate.runs.sealing.by_event import EventSealing
from recursive_gate.runs.sealing.by_header import HeaderSealing
from recursive_gate.runs.sealing.strategy import Sealing

BY_HEADER = HeaderSealing()
BY_EVENT = EventSealing()


def sealing_for(form: Form | None) -> Sealing:
    """Return the strategy for a document. Only documents without a lock header have a form."""
    if form is None:
        return BY_HEADER
    return BY_EVENT
