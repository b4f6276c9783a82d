"""Keeps the text of a document out of the brief once an edit of it has been waived.

The edit may have removed a secret. An earlier amendment's diff can still hold it, even in a line
of context, so no diff of that document is shown.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from recursive_gate.model.review import Attention
from recursive_gate.views.brief.addenda import describe_addendum
from recursive_gate.views.brief.context import AddedAddendum


def withhold_corrections(
    addenda: Iterable[AddedAddendum], redacted: Collection[str]
) -> list[AddedAddendum]:
    """Return the addenda, without the corrections that they make to `redacted` documents."""
    result = []
    for addendum in addenda:
        if describe_addendum(addendum).about in redacted:
            addendum = addendum._replace(correction=())
        result.append(addendum)
    return result


def withhold_diffs(items: Iterable[Attention], redacted: Collection[str]) -> list[Attention]:
    """Return the items, without the diffs of those about `redacted` documents."""
    result = []
    for item in items:
        if item.path in redacted:
            item = item._replace(diff=())
        result.append(item)
    return result
