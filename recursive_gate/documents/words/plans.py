"""The words with which a plan names a file without promising to write it."""

# fmt: off

from __future__ import annotations

# Anywhere on the file's line.
CONDITIONS = (
    r"\b(?:if|as|where|when) (?:needed|required|necessary|useful|any)\b", r"\bonly if\b",
    r"\boptionally\b", r"\(optional\b", r"\b(?:possibly|probably|likely|perhaps)\b",
    r"\bor (?:an? )?(?:equivalent|similar)\b",
)
# Right after the file: "`tests/test_api.py` or the nearest test file".
ALTERNATIVES = (r"`,? \(?(?:or|and/or) ",)
