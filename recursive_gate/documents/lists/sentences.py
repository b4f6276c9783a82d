"""Decides what the words around a path say: that it changed and how, that it did not, or nothing.

`before` and `after` are always the text on either side of the path.
"""

from __future__ import annotations

import re

from recursive_gate.documents.lists.paths import Certainty
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import file_lists as vocabulary

# How many characters are read on each side of a path.
CONTEXT_LENGTH = 160

# The punctuation between a path and a remark on it: ": ", " (" or " - ".
_SEPARATOR = r"[\s*_:,(\[|\u2013\u2014-]*+"
# Ignoring case in such wide ranges would take longer to compile than all the other patterns.
_EMOJI = r"(?-i:[\u2300-\u2bff\ufe0f\U0001f300-\U0001faff])"
# "was deliberately left "
_LINKING_WORDS = rf"(?:{any_of(vocabulary.LINKING_WORDS)} )*+"

# A denial counts only if its clause ends there, or goes on to say when or why. So "no changes
# were needed" counts, but "no changes to the API" and "unchanged, except for imports" do not.
_END_OF_DENIAL = (
    rf"(?: (?:were |was |is |are )?{any_of(vocabulary.DENIAL_ENDINGS)})*+[*_]*+"
    rf"(?=(?:\s|{_EMOJI})*+(?:$|[.;,:()|\]\u2013\u2014]|- )| {any_of(vocabulary.WHEN_OR_WHY)}\b)"
    rf"(?!\W*+{any_of(vocabulary.EXCEPTIONS)}\b)"
)
_DENIALS = (
    any_of(vocabulary.DENIALS) + _END_OF_DENIAL,
    any_of(vocabulary.DENIALS_IF_ALONE) + r"\W*+$",
    *vocabulary.POSTPONEMENTS,
)
# ": unchanged", " (skipped)" or ": reviewed, but left as is"
_DENIAL_AFTER = re.compile(
    rf"{_SEPARATOR}(?:{_EMOJI}++ ?)?"
    rf"(?:{any_of(vocabulary.LOOKED_AT)}(?: only)?\W++(?:but |and )?)?"
    rf"{_LINKING_WORDS}{any_of(_DENIALS)}",
    re.IGNORECASE,
)
# "No changes were made to " or "I did not touch the file "
_DENIAL_BEFORE = re.compile(
    r"(?:^|\b(?=\w)|(?=n['\u2019]t))"  # Only for speed: every denial starts at one of these.
    rf"{any_of(vocabulary.DENIALS_BEFORE_PATH)}[*_:]*+ (?:the |any of )?(?:files? )?$",
    re.IGNORECASE,
)

# Everything up to the start of the last clause.
_EARLIER_CLAUSES = re.compile(
    r".*(?:[.;!?] |, (?:but|which|so|because|while) | (?:because|so that|which|that) )"
)
# "Added tests in ", where the preposition is "in", or "Added a helper ", where the noun is
# " a helper".
_CHANGE_BEFORE = re.compile(
    rf"\b{any_of(vocabulary.CHANGE_VERBS)}\b"
    rf"(?:(?P<object> [^;]*?)?? (?P<preposition>{any_of(vocabulary.PLACE_PREPOSITIONS)})"
    rf"|[*_:]*+(?P<noun>(?: (?!{any_of(vocabulary.OTHER_PREPOSITIONS)}\b)[\w-]++){{0,3}}?))"
    r"[*_:]*+ \(?$",
    re.IGNORECASE,
)
# " was also updated" or " now retries"
_CHANGE_AFTER = re.compile(
    rf"[*_]*+ (?:(?:{any_of(vocabulary.AUXILIARIES)} )++"
    rf"(?P<verb>{any_of(vocabulary.CHANGE_PARTICIPLES)})"
    rf"|(?:also )?{any_of(vocabulary.IMPLIES_CHANGE)})\b",
    re.IGNORECASE,
)
# " (new)" or ": deleted because it was unused", but not ": removed the retry".
_ACTION_AFTER = re.compile(
    rf"{_SEPARATOR}{_LINKING_WORDS}({any_of(vocabulary.ACTIONS_AFTER_PATH)})"
    r"(?: file| entirely)?[*_]*+"
    r"(?:\s*+(?:$|[.;,()|\]\u2013\u2014]|- )| (?:as|because|since|in favou?r)\b)",
    re.IGNORECASE,
)
# "see" or "defined in"
_REFERENCE_BEFORE = re.compile(rf"\b{any_of(vocabulary.REFERENCES)}\b", re.IGNORECASE)
# "Backend: " or "`retry()` in "
_INTRODUCTION_BEFORE = re.compile(
    r"(?:[:\u2013\u2014]|^[*_]*+`[^`]++`.{0,40} in| -|->|\u2192)[*_]*+\s*+\(?$"
)
# " route" or " imports"
_NOT_A_FILE_AFTER = re.compile(rf" {any_of(vocabulary.NOT_FILES)}s?\b", re.IGNORECASE)
_SIGN_OF_REMOVAL = re.compile(any_of(vocabulary.SIGNS_OF_REMOVAL), re.IGNORECASE)


def action_of_verb(verb: str) -> str:
    """Return ADDED, MODIFIED, DELETED or "" for a verb, or for one of git's status letters."""
    return vocabulary.ACTION_OF_VERB.get(verb.lower(), "")


def denies_change(after: str) -> bool:
    """Return whether the text after a path says that the file did not change."""
    return bool(_DENIAL_AFTER.match(after))


def action_after(after: str) -> str:
    """Return the action that the text after a path states, as "(new)" does, or else ""."""
    match = _ACTION_AFTER.match(after)
    if not match:
        return ""
    return action_of_verb(match[1])


def suggests_removal(description: str) -> bool:
    """Return whether an item's own words might overrule a heading such as "Files Modified"."""
    return bool(_SIGN_OF_REMOVAL.search(description))


def classify_head(verb: str, after: str) -> tuple[Certainty, str]:
    """Return the certainty and action for paths that start an item, or follow its first verb."""
    if not after:
        return Certainty.CLAIMED, action_of_verb(verb)
    if denies_change(after):
        return Certainty.DENIED, ""
    if _NOT_A_FILE_AFTER.match(after):
        return Certainty.LISTED, ""
    if after.startswith((" from ", "'s")):
        # "Removed `a.py` from the build" leaves the file where it is.
        return Certainty.CLAIMED, ""
    return Certainty.CLAIMED, action_after(after) or action_of_verb(verb)


def classify_in_sentence(before: str, after: str, has_subject: bool) -> tuple[Certainty, str]:
    """Return the certainty and action for paths in the middle of a sentence.

    `has_subject` means that the sentence describes another file, which came earlier.
    """
    earlier_clauses = _EARLIER_CLAUSES.match(before)
    if earlier_clauses:
        before = before[earlier_clauses.end() :]

    if denies_change(after) or _DENIAL_BEFORE.search(before):
        return Certainty.DENIED, ""
    change = _CHANGE_AFTER.match(after)
    if change:
        return _classify_change_after(change["verb"], before, after)
    if _REFERENCE_BEFORE.search(before) or _NOT_A_FILE_AFTER.match(after):
        return Certainty.MENTIONED, ""

    change = _CHANGE_BEFORE.search(before)
    if change:
        # Things are added "to" and removed "from" a file, but so are redirects and imports.
        preposition = (change["preposition"] or "in").lower()
        if preposition == "in" and not change["noun"] and not has_subject:
            return Certainty.CLAIMED, ""
        return Certainty.LISTED, ""

    action = action_after(after)
    if action:
        return Certainty.LISTED, action
    if not has_subject and _INTRODUCTION_BEFORE.search(before):
        return Certainty.LISTED, ""
    return Certainty.MENTIONED, ""


def _classify_change_after(verb: str | None, before: str, after: str) -> tuple[Certainty, str]:
    """Only a clause that starts with the path makes a claim, as "`a.py` was deleted" does."""
    if not verb or before.strip(" *_"):
        return Certainty.LISTED, ""
    if " from " in after:
        return Certainty.CLAIMED, ""  # "`a.py` was removed from the build"
    return Certainty.CLAIMED, action_of_verb(verb)
