"""A document's YAML front matter."""

from __future__ import annotations

import re
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from recursive_gate.documents import strict_yaml
from recursive_gate.errors import Unreadable


class _Handler(YAMLHandler):
    """The library's own loader turns hashes into numbers, and follows aliases without limit."""

    # The library's pattern also takes the blank lines after a rule, which would shift line numbers.
    FM_BOUNDARY = re.compile(r"^-{3,}+[ \t]*+$", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> Any:
        return strict_yaml.load(fm)


def read(text: str) -> tuple[dict[Any, Any], int]:
    """The fields and the offset at which they end.

    Lines between two rules need not be YAML (backticks are not), and are then read as a plain header.
    """
    handler = _Handler()
    if not handler.detect(text):
        return {}, 0
    try:
        fields, body = frontmatter.parse(text, handler=handler)
    except strict_yaml.PastLimit as error:
        raise Unreadable(f"its front matter cannot be read: {error.cause}", error.line) from None
    except Unreadable:
        return {}, 0
    if not fields:
        return {}, 0
    # The library strips the body, so it is found again from the end.
    return fields, len(text.rstrip().removesuffix(body).rstrip())
