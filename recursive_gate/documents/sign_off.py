"""Whether QA that needs a person has been signed by one."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import COLON, LEAD, Markdown, words

_TITLES = tuple(f"{whose}sign{gap}off" for whose in ("", "user ", "qa ", "human ") for gap in ("", " "))
_MODE = re.compile(
    rf"\n(?:(?:#++[ \t]++)?{LEAD}QA Execution Mode{COLON}|#++[ \t]++QA Execution Mode\s++)([^\n]*+)", re.IGNORECASE
)
_SIGNER = re.compile(
    rf"\n{LEAD}(?:(?:approved|signed(?:[ -]off)?|accepted|confirmed|tested) by|approver|name|user|tester)"
    rf"{COLON}([^\n]*+)",
    re.IGNORECASE,
)
_ABOUT_SOMETHING_ELSE = re.compile(rf"{LEAD}(?:date|notes?|qa execution mode){COLON}|[ \t]*+(?:[-*+] \[ \]|#)", re.I)
_NOBODY = re.compile(r"^(?:n a\b|na$|none\b|no one\b|nobody\b|not \w|$)|\b(?:pending|awaiting|tbd|todo|not yet)\b")


def unsigned(markdown: Markdown) -> int | None:
    """The line that asks for a person, if none has signed."""
    # The template's own line offers every mode, and chooses none.
    modes = ((match, words(match[1])) for match in _MODE.finditer(markdown.prose))
    asking = (match for match, said in modes if said.startswith(("human", "hybrid")) and not _offers_all(said))
    mode = next(asking, None)
    if mode is None:
        return None
    for section in markdown.under(*_TITLES):
        body = markdown.prose[section.start + 1 : section.end].partition("\n")[2]
        if any(map(_is_someone, _SIGNER.findall(f"\n{body}") or _statements(body))):
            return None
    return markdown.line_at(mode.start())


def _offers_all(said: str) -> bool:
    return all(mode in said for mode in ("human", "agent operated", "hybrid"))


def _statements(body: str) -> list[str]:
    """Without a field for the signer, any sentence or filled table row may be the sign-off."""
    lines = [line for line in body.split("\n") if not _ABOUT_SOMETHING_ELSE.match(line)]
    rows = [line.strip(" |").partition("|")[0] for line in lines if line.lstrip().startswith("|")]
    return [line for line in lines if not line.lstrip().startswith("|")] + rows[1:]


def _is_someone(signer: str) -> bool:
    placeholder = signer.strip(" \t`*").startswith(("<", "[")) and not any(mark in signer for mark in ("](", "@"))
    return not placeholder and not _NOBODY.search(words(signer))
