"""The evidence files that a document cites."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import Markdown

# The literal comes first, which the engine finds far faster than the start of a path.
_CITED = re.compile(r"evidence/[\w./-]{1,300}\.[A-Za-z]\w{0,7}+(?=[`)])")
_FOLDER = re.compile(r"[`(]([\w./-]*+)$")
_LONGEST_FOLDER = 200


def evidence(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Each path as written, with its first line."""
    found: dict[str, int] = {}
    prose = markdown.prose
    seen = set()
    for cited in _CITED.finditer(prose):
        if cited[0] not in seen:
            seen.add(cited[0])
            if folder := _FOLDER.search(prose, max(cited.start() - _LONGEST_FOLDER, 0), cited.start()):
                found[folder[1] + cited[0]] = markdown.line_at(cited.start())
    return tuple(found.items())
