"""The two ways in which a document becomes sealed, behind one interface.

Every layout, phase, run and document has a `sealing`, which is one of the two objects below. A run
or a document goes in, and an answer or the words for a message come out. Read `strategy.py` first,
for the questions. `by_header.py` and `by_event.py` answer them, and leave the sealing of a commit
to `locks.py` and `triggers.py`.
"""

from __future__ import annotations

from recursive_gate.documents.forms import Form
from recursive_gate.runs.sealing.by_event import EventSealing
from recursive_gate.runs.sealing.by_header import HeaderSealing
from recursive_gate.runs.sealing.strategy import Sealing

BY_HEADER = HeaderSealing()
BY_EVENT = EventSealing()

# If a path could be in a run of either kind, the first strategy gets it.
STRATEGIES: tuple[Sealing, ...] = (BY_HEADER, BY_EVENT)


def sealing_for(form: Form | None) -> Sealing:
    """Return the strategy for a document. Only documents without a lock header have a form."""
    if form is None:
        return BY_HEADER
    return BY_EVENT
