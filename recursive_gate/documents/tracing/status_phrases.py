"""Reads a requirement's status from a phrase such as "verified" or "deferred until May"."""

from __future__ import annotations

import re

from recursive_gate.documents.markdown import PUNCTUATION, normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import requirements as vocabulary

UNREADABLE = "unreadable"
DONE = ("verified", "implemented")

# What separates a title from a status, and a status from its reason: ": ", " -> ", " - " or " (".
CLAUSE_BREAK = re.compile(r"[:;(),]|\.(?!\S)|-?[-=]>|\u2192|\u2014| [-\u2013] ")
# What stands before the first word of a remark.
_LEADING_MARKS = " *:.,;->\u2013\u2014\u2192"

# For each status, its words at the start of a text, after any words that may lead up to them.
_STATUS_WORDS = {
    status: re.compile(rf"(?:{any_of(vocabulary.BEFORE_STATUS)} )*+{any_of(words)}\b")
    for status, words in vocabulary.STATUS_WORDS.items()
}
_AFTER_STATUS = re.compile(rf"$|{any_of(vocabulary.AFTER_STATUS)}\b")
_CAVEAT = re.compile(rf"\b{any_of(vocabulary.CAVEATS)}\b")


def has_caveat(text: str) -> bool:
    """Return whether a text has a word such as "partly", which puts a claim in doubt."""
    return bool(_CAVEAT.search(PUNCTUATION.sub(" ", text.lower())))


def labelled_status(value: str) -> tuple[str, str]:
    """Return the status that the value of a status field gives, or UNREADABLE, and a remark.

    The remark is the whole value if that says more than the status, and else "".
    """
    status, rest = _leading_status(value)
    status = _status_with_marks(value, status, rest)
    if status in DONE and (has_caveat(value) or _starts_with_other_status(rest)):
        status = ""  # "verified, but not on Windows", or a template's "implemented / deferred".

    plain_value = value.strip("`* ")
    if not status:
        return UNREADABLE, f'its status is "{plain_value}"'
    if not rest:
        return status, ""
    return status, plain_value


def _status_with_marks(value: str, status: str, rest: str) -> str:
    """Return the status once any tick or cross in the value is taken into account.

    A mark without words is a status by itself. A cross beside "done" leaves none, which is "".
    """
    has_cross = not set(value).isdisjoint(vocabulary.FAILED_MARKS)
    has_tick = not set(value).isdisjoint(vocabulary.DONE_MARKS)
    has_words = bool(status or rest)
    if has_cross and not has_words:
        return "failed"
    if has_cross and status in DONE:
        return ""
    if has_tick and not has_words:
        return "implemented"
    return status


def _starts_with_other_status(text: str) -> bool:
    """Return whether one of the first two words is a status that does not mean done."""
    for word in text.split()[:2]:
        status, _ = _leading_status(word)
        if status and status not in DONE:
            return True
    return False


def unlabelled_status(texts: list[str]) -> tuple[str, str]:
    """Return the status with which a text starts, or which follows its title, and the remark."""
    for text in texts:
        clauses = [clause for clause in CLAUSE_BREAK.split(text) if PUNCTUATION.sub("", clause)]
        for clause in clauses[:2]:
            status, rest = _leading_status(clause)
            if not status or not _AFTER_STATUS.match(rest):
                continue
            remark = text[text.index(clause) :]
            if status in DONE and has_caveat(remark):
                return "", ""
            if not rest:
                remark = remark.removeprefix(clause)
            return status, remark.lstrip(_LEADING_MARKS)
    return "", ""


def _leading_status(text: str) -> tuple[str, str]:
    """Return the status with which a text starts, or "", and the words that follow it."""
    words = normalize_words(text)
    for status, pattern in _STATUS_WORDS.items():
        match = pattern.match(words)
        if match:
            return status, words[match.end() :].strip()
    return "", words
