"""Finds the paths in a field or a task."""

from __future__ import annotations

import re

from recursive_gate.documents.lists.paths import looks_like_path, paths_in_span, strip_punctuation

_TOKEN = re.compile(
    r"""
      `(?P<code>[^`]++)`                          # `src/a.py`
    | \[[^\[\]]{0,300}+\]\((?P<target>[^\s()]++)\)  # [a.py](src/a.py)
    | (?P<word>(?:[^\s`,;{]++|\{[^{}`]{0,4096}+\})++)  # src/a.py or src/{a, b}.py
    """,
    re.VERBOSE,
)


def possible_paths(text: str) -> list[str]:
    """Return the words that may be paths. Only the repository can tell which of them are."""
    paths = []
    for token in _TOKEN.finditer(text):
        if token["word"]:
            span = strip_punctuation(token["word"])
            # Without backticks, a word such as "docs" is more likely English than a path.
            if not looks_like_path(span) and span != text.strip():
                continue
        else:
            span = token["code"] or token["target"]
        paths += paths_in_span(span)
    return paths
