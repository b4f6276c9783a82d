"""Points out the warnings that a range brings, where no other item says the same."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.finding import Finding

# The kind of item that says what a rule's warning says, if it is about the same file.
_KIND_BY_RULE = {
    "addendum-unexplained": Kind.AMENDED,
    "diff-no-run": Kind.NO_RUN,
    "diff-untested": Kind.UNTESTED,
    "locked-deleted": Kind.AMENDED,
    "locked-edited": Kind.AMENDED,
    "requirement-untraced": Kind.REQUIREMENT,
    "workflow-changed": Kind.POLICY,
}


def other_warnings(warnings: Sequence[Finding], items: Sequence[Attention]) -> Iterator[Attention]:
    """Yield an item for each new warning that none of `items` covers."""
    covered: set[tuple[Kind, str | None]] = set()
    for item in items:
        covered.update([(item.kind, item.path), (item.kind, item.source)])
        # A requirement is one thing, whichever of its run's documents is pointed at.
        if item.kind is Kind.REQUIREMENT:
            covered.add((item.kind, item.folder))

    for warning in warnings:
        if warning.inherited or warning.resolved_in:
            continue
        kind = _KIND_BY_RULE.get(warning.rule)
        if (kind, warning.path) in covered or (kind, warning.folder) in covered:
            continue
        yield Attention(
            kind=Kind.WARNING,
            path=warning.path,
            message=warning.message,
            folder=warning.folder,
            line=warning.line,
            fingerprint=warning.fingerprint,
        )
