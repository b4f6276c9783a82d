"""Narrows an audit of a whole history to the part that concerns its runs."""

from __future__ import annotations

from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.ranges import Focus
from recursive_gate.store.runs import RunStore


def focus_on_runs(store: RunStore, tip: str) -> Focus | None:
    """Return the folders and commits that concern runs, or None if documents may be anywhere."""
    scope = store.scopes.with_earlier_roots(store.scopes.scope_for([tip]), tip)
    if scope is None:
        return None
    store.for_scope(scope).history.document_commits(tip)
    since_first_run = store.repo.walks.search([tip], scope).parents

    # The first run's list may cover the commits just before it, so keep those too.
    older_commits = 0
    for commit in store.repo.first_parents(tip):
        if commit.id in since_first_run:
            continue
        if older_commits == LOOK_BACK:
            return Focus(scope, commit.id)
        older_commits += 1
    return Focus(scope, None)
