"""A document's YAML front matter."""

from __future__ import annotations

from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from recursive_gate.documents import strict_yaml
from recursive_gate.errors import Unreadable


class _StrictHandler(YAMLHandler):
    def load(self, fm: str, **kwargs: object) -> Any:
        return strict_yaml.load(fm)


def read(text: str) -> tuple[dict[Any, Any], int]:
    """The fields and the offset at which they end.

    Lines between two rules need not be YAML (backticks are not), and are then read as a plain header.
    """
    first, _, rest = text.partition("\n")
    end = f"\n{rest}".find("\n---")
    if first.rstrip() != "---" or end < 0:
        return {}, 0
    try:
        # The leading comment keeps line numbers true when the block starts with blank lines.
        fields, _ = frontmatter.parse(f"---\n#\n{rest[:end]}---\n", handler=_StrictHandler())
    except strict_yaml.PastLimit as error:
        raise Unreadable(f"its front matter cannot be read: {error.cause}", error.line and error.line - 1) from None
    except Unreadable:
        return {}, 0
    return (fields, len(first) + end + 4) if fields else ({}, 0)


def line_of(key: strict_yaml.Scalar) -> int:
    return key.line - 1
