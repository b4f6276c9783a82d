"""Reads and changes the number in an addendum's file name."""

from __future__ import annotations

import re
from collections.abc import Iterable

# The 02 in `02-to-be-plan.addendum-02.md` that follows "addendum".
_ADDENDUM_NUMBER = re.compile(r"(?<=addendum[-_.])\d{1,9}", re.IGNORECASE)


def unnumbered(name: str) -> str:
    """Return a key that is equal for two names which differ only in their number."""
    return _ADDENDUM_NUMBER.sub("#", name)


def next_free_name(name: str, taken: Iterable[str]) -> str | None:
    """Return `name` renumbered to follow every name in its series, or None if it has no number."""
    match = _ADDENDUM_NUMBER.search(name)
    if match is None:
        return None

    series = unnumbered(name)
    highest = 0
    for other in (name, *taken):
        if unnumbered(other) == series:
            for number in _ADDENDUM_NUMBER.findall(other):
                highest = max(highest, int(number))

    new_number = str(highest + 1).zfill(len(match[0]))
    return _ADDENDUM_NUMBER.sub(new_number, name, count=1)
