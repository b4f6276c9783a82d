"""Finds the evidence files that a document cites."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import Markdown

# "evidence/logs/test.txt" at the end of a code span or link. The pattern starts with the literal
# because the engine finds that far faster than the start of a path.
_EVIDENCE_PATH = re.compile(r"evidence/[\w./-]{1,300}\.[A-Za-z]\w{0,7}+(?=[`)])")
# The folders before it, back to the start of the span or link: "`.recursive/run/07/".
_LEADING_FOLDERS = re.compile(r"[`(]([\w./-]*+)$")
_MAX_FOLDERS_LENGTH = 200


def cited_evidence(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Return each cited path as written, with the first line that cites it."""
    prose = markdown.prose
    citations: dict[str, int] = {}
    seen = set()
    for match in _EVIDENCE_PATH.finditer(prose):
        if match[0] in seen:
            continue
        seen.add(match[0])
        start = match.start()
        folders = _LEADING_FOLDERS.search(prose, max(start - _MAX_FOLDERS_LENGTH, 0), start)
        if folders:
            citations[folders[1] + match[0]] = markdown.line_at(start)
    return tuple(citations.items())
