"""Path patterns in .gitignore syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

WILDCARD_LIMIT = 6


class Pattern(NamedTuple):
    """Kept as a regular expression, so that a cached configuration is used without importing pathspec."""

    text: str
    regex: str
    includes: bool


def translate(text: str) -> Pattern | None:
    """None for a comment or a blank. Raises ValueError for a pattern that git would not accept."""
    from pathspec import GitIgnoreSpec

    # The regular expression backtracks, at a cost that grows with each wildcard.
    if len(re.findall(r"\*+", text)) > WILDCARD_LIMIT:
        raise ValueError(f"it has more wildcards than the limit of {WILDCARD_LIMIT}")

    for pattern in GitIgnoreSpec.from_lines([text]).patterns:
        regex = getattr(pattern, "regex", None)
        if regex is not None and pattern.include is not None:
            return Pattern(text, regex.pattern, pattern.include)
    return None


def decide(patterns: Iterable[Pattern], path: str) -> bool | None:
    """What the last pattern that matches says, if any does."""
    verdict = None
    for pattern in patterns:
        if _compiled(pattern.regex).search(path):
            verdict = pattern.includes
    return verdict


def matches(patterns: tuple[Pattern, ...], path: str) -> bool:
    return bool(patterns and decide(patterns, path))


@lru_cache(maxsize=4096)
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.DOTALL)
