"""The number in an addendum's name."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"(?<=addendum[-_.])\d{1,9}", re.IGNORECASE)


def unnumbered(name: str) -> str:
    """The same for two names that differ only in their number."""
    return _NUMBER.sub("#", name)


def next_free(name: str, taken: Iterable[str]) -> str | None:
    """`name` with a number above those of its like. None if it has no number."""
    own = _NUMBER.search(name)
    if own is None:
        return None
    alike = [other for other in (name, *taken) if unnumbered(other) == unnumbered(name)]
    highest = max(int(number) for other in alike for number in _NUMBER.findall(other))
    return _NUMBER.sub(str(highest + 1).zfill(len(own[0])), name, count=1)
