"""Points out the warnings that a range brings, where no other item says the same."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.diff.workflow_files import IGNORE_FILES
from recursive_gate.rules.finding import Finding

# The kind of item that says what a rule's warning says, if it is about the same file.
_KIND_BY_RULE = {
    "addendum-unexplained": Kind.AMENDED,
    "diff-after-lock": Kind.UNTESTED,
    "diff-untested": Kind.UNTESTED,
    "locked-deleted": Kind.AMENDED,
    "locked-edited": Kind.AMENDED,
    "requirement-untraced": Kind.REQUIREMENT,
    "workflow-changed": Kind.POLICY,
}
# These are about the upkeep of a workflow's own files, and say nothing about the work.
_MINOR_RULES = ("memory-stale", "workflow-changed")


def other_warnings(
    warnings: Sequence[Finding], items: Sequence[Attention], changed_paths: Container[str]
) -> Iterator[Attention]:
    """Yield an item for each new warning that none of `items` covers."""
    covered: set[tuple[Kind, str | None]] = set()
    for item in items:
        covered.update([(item.kind, item.path), (item.kind, item.source)])
        # An item about a requirement covers such warnings in any document of its run.
        if item.kind is Kind.REQUIREMENT:
            covered.add((item.kind, item.folder))

    for warning in warnings:
        if warning.inherited or warning.resolved_in or _is_routine(warning, changed_paths):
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
            is_minor=warning.rule in _MINOR_RULES,
        )


def _is_routine(warning: Finding, changed_paths: Container[str]) -> bool:
    """Return whether a warning only says that a file changed, and needs no item of its own."""
    if warning.rule == "diff-no-run":
        return True  # The items of the kind NO_RUN name every such file that still differs.
    if warning.rule != "workflow-changed":
        return False
    return warning.path in IGNORE_FILES or warning.path not in changed_paths
