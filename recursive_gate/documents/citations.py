"""Finds the evidence files that a document cites."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import Markdown

# "evidence/logs/test.txt", where a path can end. The pattern starts with the literal because the
# engine finds that far faster than the start of a path.
_EVIDENCE_PATH = re.compile(
    r"evidence/[\w./-]{1,300}\.[A-Za-z]\w{0,7}+(?=[`),;]| \||\.?$)", re.MULTILINE
)
# The folders before it, back to the start of a span or link: "`.recursive/run/07/".
_FOLDERS_IN_SPAN = re.compile(r"[`(]([\w./-]*+)$")
# The same in a field such as "| Verification Evidence: a.log, .recursive/run/07/".
_FOLDERS_IN_FIELD = re.compile(r"Evidence: (?:[\w./-]++[,;] )*+([\w./-]*+)$")
_MAX_FOLDERS_LENGTH = 200


def cited_evidence(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Return each cited path as written, with the first line that cites it."""
    prose = markdown.prose
    citations: dict[str, int] = {}
    cited = set()
    for match in _EVIDENCE_PATH.finditer(prose):
        if match[0] in cited:
            continue
        start = match.start()
        earliest = max(start - _MAX_FOLDERS_LENGTH, 0)
        folders = _FOLDERS_IN_FIELD.search(prose, earliest, start)
        if not folders and prose.startswith(("`", ")"), match.end()):
            folders = _FOLDERS_IN_SPAN.search(prose, earliest, start)
        if folders:
            cited.add(match[0])
            citations[folders[1] + match[0]] = markdown.line_at(start)
    return tuple(citations.items())
