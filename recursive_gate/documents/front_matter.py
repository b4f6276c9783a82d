"""Reads a document's YAML front matter."""

from __future__ import annotations

import re
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from recursive_gate.documents import strict_yaml
from recursive_gate.errors import Unreadable


class _StrictHandler(YAMLHandler):
    """Makes python-frontmatter use `strict_yaml`.

    The library's own loader turns hashes into numbers, and follows aliases without limit.
    """

    # "---". The library's pattern also takes the blank lines below, which would shift line numbers.
    FM_BOUNDARY = re.compile(r"^-{3,}+[ \t]*+$", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> Any:
        return strict_yaml.load(fm)


def read(text: str) -> tuple[dict[Any, Any], int]:
    """Return the front matter's fields, and the offset at which it ends.

    The lines between two rules need not be YAML: a value in backticks is not. Then there is no
    front matter, and they are read as a plain header. Raise Unreadable if they are past a limit.
    """
    handler = _StrictHandler()
    if not handler.detect(text):
        return {}, 0
    try:
        fields, body = frontmatter.parse(text, handler=handler)
    except strict_yaml.YamlLimitError as error:
        raise Unreadable(f"its front matter cannot be read: {error.cause}", error.line) from None
    except Unreadable:
        return {}, 0
    if not fields:
        return {}, 0
    # The library strips the body, so its start has to be found from the end of the text.
    front_matter = text.rstrip().removesuffix(body).rstrip()
    return fields, len(front_matter)
