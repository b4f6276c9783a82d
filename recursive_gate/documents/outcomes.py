"""Decides whether the result of a gate or scenario is a pass or a failure, however it is put."""

from __future__ import annotations

import re

from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# "[ ] FAIL"
_UNTICKED_CHOICE = re.compile(
    rf"(?:\[ ?\]|[{vocabulary.OPEN_BOXES}]) ?(?:pass|fail)(?:ed)?\b", re.IGNORECASE
)
# The box in "[x] PASS".
_TICKED_BOX = re.compile(r"\[x\] ?(?=pass|fail)", re.IGNORECASE)

# The word is all that there is, or an explanation follows it.
_STANDS_ALONE = r"(?=[*_`.]*+\s*+(?:$|[:(\u2013\u2014]|- |because))"
# A result at the start of a text: "Passed", "OK", "Partial FAIL" or "did not pass".
_RESULT = re.compile(
    rf"\W*+(?:(?P<passed>pass(?:ed)?\b|{any_of(vocabulary.PASSES_IF_ALONE)}{_STANDS_ALONE})"
    r"|(?:partial(?:ly)? )?fail(?:ed)?\b"
    rf"|{any_of(vocabulary.FAILURES_IF_ALONE)}{_STANDS_ALONE})"
    # "PASS / FAIL" is a template's, and "fail-closed" describes the product.
    r"(?![ \t]*+/\W*+(?:pass|fail)|-\w)",
    re.IGNORECASE,
)
# What turns a failure into a pass.
_LATER_PASS = re.compile(
    r"\bPASS"
    rf"|(?i:{any_of(vocabulary.LEADS_TO_PASS)}\W{{1,4}}(?:pass|ok\b)"  # "retested OK"
    r"|pass(?:e[sd])? after"  # "passes after the fix"
    r"|(?:^\W*+|[,(] ?)as expected"  # "Fails, as expected"
    r"|(?:^\W*+|\()expected\))"  # "FAIL (expected)"
)
# What comes before a PASS that is a hope or a count: "should PASS" or "2 of 3 PASS".
_BEFORE_UNREAL_PASS = re.compile(
    rf"(?:\b{any_of(vocabulary.BEFORE_UNREAL_PASS)}|\b\d++)\W*+$", re.IGNORECASE
)
# After a PASS: " on Safari", but not " on retest".
_ON_ANOTHER_SYSTEM = re.compile(
    rf"\w*+ (?:on|in) (?!(?:the |a )?{any_of(vocabulary.RETRY_PREFIXES)})"
)
# What turns a pass into a failure: " -> FAIL" or ", FAIL on Safari". Not ", FAIL on the first try".
_LATER_FAILURE = re.compile(
    rf"(?:^ *+(?:->|\u2192)|[,;]|\b{any_of(vocabulary.LEADS_TO_FAILURE)})\W{{1,4}}"
    r"(?:[A-Z]\w++:? )?FAIL(?:ED)?"
    r"(?:\W*+$| (?:on|in) (?!(?:the )?first))"
)


def spell_out_marks(text: str) -> str:
    """Replace ticks and crosses with PASS and FAIL, and drop the choices that are not ticked."""
    if "[" in text or not text.isascii():
        text = _UNTICKED_CHOICE.sub("", text)
        text = _TICKED_BOX.sub("", text)
    if text.count(":") > 1 or not text.isascii():
        for mark in vocabulary.FAIL_MARKS:
            text = text.replace(mark, "FAIL ")
        for mark in vocabulary.PASS_MARKS:
            text = text.replace(mark, "PASS ")
    return text


def has_passed(text: str) -> bool | None:
    """Return whether a result is a pass, or None if the text does not start with a result.

    The last result counts, so "FAIL, then PASS" is a pass.
    """
    result = _RESULT.match(text)
    if result is None:
        return None
    rest = text[result.end() :]
    if result["passed"]:
        failure = _LATER_FAILURE.search(rest)
        if failure is None:
            return True
        rest = rest[failure.end() :]
    return _passes_later(rest)


def _passes_later(after_failure: str) -> bool:
    failed_on_one_system = after_failure.startswith((" on ", " in "))
    for later in _LATER_PASS.finditer(after_failure):
        before = after_failure[max(later.start() - 20, 0) : later.start()]
        if later[0] == "PASS" and _BEFORE_UNREAL_PASS.search(before):
            continue
        if failed_on_one_system and _ON_ANOTHER_SYSTEM.match(after_failure, later.end()):
            continue  # "FAIL on Chrome, PASS on Safari"
        return True
    return False
