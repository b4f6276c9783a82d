"""Whether a gate's or a scenario's result is a pass or a failure, however it is marked."""

from __future__ import annotations

import re

FAIL_MARKS = ("\u274c", "\u2716", "\u2717", "\u2718", ":x:")
PASS_MARKS = ("\u2705", "\u2713", "\u2714", ":white_check_mark:", ":heavy_check_mark:")
# As drawn, for want of a Markdown box.
OPEN_BOXES = "\u2610\u2b1c\u25a1"

_NOT_CHOSEN = re.compile(rf"(?:\[ ?\]|[{OPEN_BOXES}]) ?(?:pass|fail)(?:ed)?\b", re.IGNORECASE)
_CHOSEN = re.compile(r"\[x\] ?(?=pass|fail)", re.IGNORECASE)
_ALONE = r"(?=[*_`.]*+\s*+(?:$|[:(\u2013\u2014]|- |because))"
# "Failure message shown" and "fail-closed" describe the product. "PASS / FAIL" is a template's.
_RESULT = re.compile(
    rf"\W*+(?:(?P<passed>pass(?:ed)?\b|(?:passes|passing|ok){_ALONE})"
    r"|(?:partial(?:ly)? )?fail(?:ed)?\b"
    rf"|(?:fails|failing|failure|broken|nok|(?:did |does )?not (?:pass(?:ed|ing)?|ok)){_ALONE})"
    r"(?![ \t]*+/\W*+(?:pass|fail)|-\w)",
    re.IGNORECASE,
)
_LATER_PASS = re.compile(
    r"\bPASS|(?i:(?:->|\u2192|then|now|re-?test(?:ed)?)\W{1,4}(?:pass|ok\b)|pass(?:e[sd])? after"
    r"|(?:^\W*+|[,(] ?)as expected|(?:^\W*+|\()expected\))"
)
_ONLY_HOPED_FOR = re.compile(r"(?:\b(?:should|will|must|would|expected|to|not|never)|\b\d++)\W*+$", re.IGNORECASE)
_ON_ANOTHER_SYSTEM = re.compile(r"\w*+ (?:on|in) (?!(?:the |a )?(?:re|second|2nd|third|next|run|attempt|round|commit))")
_LATER_FAILURE = re.compile(
    r"(?:(?:^ *+(?:->|\u2192)|[,;]|\b(?:but|now|actually))\W{1,4}(?:[A-Z]\w++:? )?)FAIL(?:ED)?"
    r"(?:\W*+$| (?:on|in) (?!(?:the )?first))"
)


def in_words(text: str) -> str:
    """With its marks spelt out, and without the choices that are not ticked."""
    if "[" in text or not text.isascii():
        text = _CHOSEN.sub("", _NOT_CHOSEN.sub("", text))
    if text.count(":") > 1 or not text.isascii():
        for marks, word in ((FAIL_MARKS, "FAIL "), (PASS_MARKS, "PASS ")):
            for mark in marks:
                text = text.replace(mark, word)
    return text


def has_passed(result: str) -> bool | None:
    """By its last word on the matter, as in "FAIL, then PASS". None if it starts with no result."""
    stated = _RESULT.match(result)
    if stated is None:
        return None
    rest = result[stated.end() :]
    if stated["passed"]:
        failure = _LATER_FAILURE.search(rest)
        return failure is None or _ends_well(rest[failure.end() :])
    return _ends_well(rest)


def _ends_well(rest: str) -> bool:
    for later in _LATER_PASS.finditer(rest):
        before = rest[max(later.start() - 20, 0) : later.start()]
        is_hope = later[0] == "PASS" and _ONLY_HOPED_FOR.search(before)
        is_elsewhere = rest.startswith((" on ", " in ")) and _ON_ANOTHER_SYSTEM.match(rest, later.end())
        if not is_hope and not is_elsewhere:
            return True
    return False
