"""Collects everything that deserves a reviewer's attention."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.finding import Finding
from recursive_gate.views.brief.addenda import corrections_by_addenda
from recursive_gate.views.brief.agreed_text import changes_to_agreed_text
from recursive_gate.views.brief.context import BriefContext
from recursive_gate.views.brief.follow_ups import follow_ups
from recursive_gate.views.brief.not_done import unwritten_files
from recursive_gate.views.brief.policy_files import changed_policy_files
from recursive_gate.views.brief.requirements import unmet_requirements
from recursive_gate.views.brief.results import failed_tests, failed_verifications
from recursive_gate.views.brief.subtle_edits import subtle_edits
from recursive_gate.views.brief.testing import removed_tests, untested_files
from recursive_gate.views.brief.unplanned import files_without_run, unplanned_files
from recursive_gate.views.brief.warnings import other_warnings
from recursive_gate.views.brief.weakened_tests import weakened_tests

# The order of this list only breaks ties between items of one kind about one path.
SOURCES: tuple[Callable[[BriefContext], Iterable[Attention]], ...] = (
    unmet_requirements,
    failed_tests,
    failed_verifications,
    weakened_tests,
    unwritten_files,
    corrections_by_addenda,
    changes_to_agreed_text,
    subtle_edits,
    removed_tests,
    follow_ups,
    changed_policy_files,
    untested_files,
    unplanned_files,
    files_without_run,
)

_KIND_ORDER = {kind: index for index, kind in enumerate(Kind)}


def collect_attention(context: BriefContext, warnings: Sequence[Finding]) -> list[Attention]:
    """Return the items from every source and for the other warnings, by kind, run and path."""
    items: list[Attention] = []
    for source in SOURCES:
        items.extend(source(context))
    items += list(other_warnings(warnings, items, context.deltas))
    return sorted(items, key=_sort_key)


def _sort_key(item: Attention) -> tuple[int, str, str]:
    return _KIND_ORDER[item.kind], item.folder or "", item.path
