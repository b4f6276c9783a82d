"""Whether two texts speak of the same QA scenario."""

from __future__ import annotations

import re

from recursive_gate.documents import header
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.markdown import words

_ID = re.compile(r"(?:[a-z]{1,3}|scenario|case|test) ?\d+[a-z]?\b")
_RETRY = r"\b(?:re[ -]?(?:test|run|try|check)(?:ed)?|after (?:the )?fix|again|(?:attempt|round) \d+)\b"
_RETRY_REMARK = re.compile(rf"\([^()]{{0,80}}?{_RETRY}[^()]*+\)|{_RETRY}", re.IGNORECASE)
_ONLY_A_RETRY = re.compile(rf"(?:(?:fixed|repaired)\b.*)?{_RETRY}(?: {_RETRY}| results?| \d++)*+")
_SYSTEM = re.compile(
    r"(?:(?:chrome|chromium|edge|firefox|safari|webkit|android|ios|linux|macos|windows|desktop|mobile|tablet|\d++) ?)++"
)
_NOT_WORDS = re.compile(r"[\W_]+")
_DIFF = re.compile(r"\n`{3,}+diff(?:\n(?!```)[^\n]*+)*+")
_SENTENCE_END = re.compile(r"\n|[.;] ")
_STILL_FAILS = re.compile(
    r"(?i:\b(?:still (?:fails|failing|broken)|fails again|(?:not|n't) (?:yet |been )*+(?:fixed|repaired)))[.\s]*+$"
    r"|[:|][ *`]*+FAIL(?:ED)?[ *`|.]*+$"
)
_FIRST_PART = re.compile(r" / |[.:;] | [-\u2013\u2014] | \(")


def key_of(name: str) -> str:
    """The same for a scenario and its retest."""
    return words(_RETRY_REMARK.sub("", name)) or name


def is_only_a_retry(name: str) -> bool:
    """Whether a name such as "Retest" or "Fixed in 3f2a9c1, retested" leaves the scenario to be understood."""
    return bool(_ONLY_A_RETRY.fullmatch(words(name)))


def is_a_system(name: str) -> bool:
    """Whether a name such as "Safari" says only where the scenario above it was tried."""
    return bool(_SYSTEM.fullmatch(words(name)))


def _id_in(key: str) -> str:
    found = _ID.match(key)
    return found[0] if found else ""


def without_id(key: str) -> str:
    return key.removeprefix(_id_in(key)).strip() or key


def keys_of(scenario: Scenario) -> set[str]:
    """Two results are of one scenario if they share any of these."""
    key = key_of(scenario.name)
    return {without_id(key), _id_in(key) or key}


def phrases(text: str) -> str:
    """`text` as `is_named_in` takes it."""
    return f" {_NOT_WORDS.sub(' ', text.lower())} "


def said_in(addendum: str) -> str:
    """The phrases of a readable addendum's body that could answer a failure."""
    parsed = header.parse(addendum)
    text = parsed.markdown.visible
    body = _DIFF.sub(_added_lines, text[parsed.end :] or text)
    return phrases(" ".join(part for part in _SENTENCE_END.split(body) if not _STILL_FAILS.search(part)))


def _added_lines(diff: re.Match[str]) -> str:
    """The other lines of a quoted edit are the old document's words, which name every scenario near the edit."""
    return "\n".join(line for line in diff[0].split("\n") if line.startswith("+"))


def is_named_in(scenario: Scenario, text: str) -> bool:
    """By its name, the first part of its name, its id or its number."""
    parts = [key_of(part) for part in _FIRST_PART.split(scenario.name, 2)]
    first = parts[1] if len(parts) > 1 and _ID.fullmatch(parts[0]) else parts[0]
    names = {*keys_of(scenario), without_id(first)}
    if scenario.number:
        names.update(f"{word} {scenario.number}" for word in ("scenario", "case", "check"))
    return any(f" {name} " in text for name in names)
