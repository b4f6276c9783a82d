"""The part of a whole history that bears on its runs."""

from __future__ import annotations

from itertools import islice

from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.ranges import Focus
from recursive_gate.store.runs import RunStore


def focus_on_runs(store: RunStore, tip: str) -> Focus | None:
    """None if documents may be anywhere."""
    scope = store.scopes.with_past(store.scopes.around([tip]), tip)
    if scope is None:
        return None
    store.within(scope).history.eventful(tip)
    since = store.repo.walks.search([tip], scope).parents
    # A run may answer for the steps just before it.
    before = (commit.id for commit in store.repo.first_parents(tip) if commit.id not in since)
    return Focus(scope, next(islice(before, LOOK_BACK, None), None))
