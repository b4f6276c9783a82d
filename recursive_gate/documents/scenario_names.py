"""Decides whether two texts speak of the same QA scenario."""

from __future__ import annotations

import re

from recursive_gate.documents import header
from recursive_gate.documents.document import Scenario
from recursive_gate.documents.markdown import PUNCTUATION, normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

# "s1", "qa 12b" or "scenario 3"
_ID = re.compile(r"(?:[a-z]{1,3}|scenario|case|test) ?\d+[a-z]?\b")
_RETRY = rf"\b{any_of(vocabulary.RETRIES)}\b"
# "(retest on build 42)", or just "retest"
_RETRY_REMARK = re.compile(rf"\([^()]{{0,80}}?{_RETRY}[^()]*+\)|{_RETRY}", re.IGNORECASE)
# "retest 2" or "fixed in 3f2a9c1 retested"
_ONLY_A_RETRY = re.compile(rf"(?:(?:fixed|repaired)\b.*)?{_RETRY}(?: {_RETRY}| results?| \d++)*+")
# "mobile safari 17"
_SYSTEM = re.compile(rf"(?:{any_of(vocabulary.SYSTEMS)} ?)++")
# What separates the parts of a name: " / ", ": ", " - " or " (".
_PART_SEPARATOR = re.compile(r" / |[.:;] | [-\u2013\u2014] | \(")

# A fenced diff, without its closing fence.
_FENCED_DIFF = re.compile(r"\n`{3,}+diff(?:\n(?!```)[^\n]*+)*+")
_SENTENCE_END = re.compile(r"\n|[.;] ")
# A sentence that ends in "still fails" or ": FAIL".
_STILL_FAILS = re.compile(
    rf"(?i:\b{any_of(vocabulary.STILL_FAILS)})[.\s]*+$|[:|][ *`]*+FAIL(?:ED)?[ *`|.]*+$"
)


def key_of(name: str) -> str:
    """Return a form of the name that is the same for a scenario and its retest."""
    return normalize_words(_RETRY_REMARK.sub("", name)) or name


def without_id(key: str) -> str:
    """Return a key without its leading id, unless that is all: "s1 open" becomes "open"."""
    return key.removeprefix(_leading_id(key)).strip() or key


def keys_of(scenario: Scenario) -> set[str]:
    """Return the scenario's id, and its name without the id. Sharing either makes a match."""
    key = key_of(scenario.name)
    return {without_id(key), _leading_id(key) or key}


def _leading_id(key: str) -> str:
    match = _ID.match(key)
    return match[0] if match else ""


def has_id(name: str) -> bool:
    """Return whether a name starts with an id, as "Scenario 2: Sign out" does. "Run 2" has none."""
    leading_id = _leading_id(normalize_words(name))
    return bool(leading_id) and not leading_id.startswith(("run", "try", "day"))


def is_only_a_retry(name: str) -> bool:
    """Return whether a name, such as "Retest", refers to the scenario before it."""
    return bool(_ONLY_A_RETRY.fullmatch(normalize_words(name)))


def is_a_system(name: str) -> bool:
    """Return whether a name, such as "Safari", says only where a scenario was tried."""
    return bool(_SYSTEM.fullmatch(normalize_words(name)))


def to_searchable(text: str) -> str:
    """Return a text in the form that `is_named_in` searches: lower-case words between spaces."""
    return f" {PUNCTUATION.sub(' ', text.lower())} "


def resolving_text(addendum: str) -> str:
    """Return the sentences of an addendum that could resolve a failure, ready for `is_named_in`.

    The addendum must be readable.
    """
    parsed = header.parse(addendum)
    text = parsed.markdown.visible
    body = text[parsed.header_end :] or text
    body = _FENCED_DIFF.sub(_added_lines, body)
    sentences = [part for part in _SENTENCE_END.split(body) if not _STILL_FAILS.search(part)]
    return to_searchable(" ".join(sentences))


def _added_lines(diff: re.Match[str]) -> str:
    # The other lines are the old document's words, which name every scenario near the edit.
    return "\n".join(line for line in diff[0].split("\n") if line.startswith("+"))


def is_named_in(scenario: Scenario, text: str) -> bool:
    """Return whether a text has the scenario's name, the first part of it, its id or its number."""
    names = keys_of(scenario)

    parts = _PART_SEPARATOR.split(scenario.name, 2)
    first_part = key_of(parts[0])
    if len(parts) > 1 and _ID.fullmatch(first_part):
        first_part = key_of(parts[1])
    names.add(without_id(first_part))

    if scenario.number:
        for noun in vocabulary.SCENARIO_NOUNS:
            names.add(f"{noun} {scenario.number}")
    return any(f" {name} " in text for name in names)
