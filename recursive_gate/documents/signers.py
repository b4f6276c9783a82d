"""Decides whether the signer of a sign-off is a person, a program or a placeholder."""

from __future__ import annotations

import re

from recursive_gate.documents.inline import visible_text
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import results as vocabulary

MAX_SIGNER_LENGTH = 200

# These three match text in lower case and without punctuation.
# "n a" or "your name here"
_NOBODY = re.compile(any_of(vocabulary.NOBODY))
# "pending" or "to be confirmed"
_NOT_SIGNED_YET = re.compile(any_of(vocabulary.NOT_SIGNED_YET))
# "the user did not sign off"
_NO_SIGN_OFF = re.compile(any_of(vocabulary.NO_SIGN_OFF))

# What divides "Dana, QA lead (pending)" into three parts.
_PART_SEPARATOR = re.compile(r"[,;:()]| [-\u2013\u2014] ")
# The comma in "Dana, after the demo", or the "for" in "the agent for Dana".
_END_OF_NAME = re.compile(rf"[,;]| [-\u2013\u2014] |\b{any_of(vocabulary.AFTER_A_NAME)}\b")
# "(QA lead)". The group is what is inside.
_REMARK = re.compile(r"\(([^()]*+)\)?")
_WORD = re.compile(r"[^\W\d_]+")
# "the agent has approved". The group is the subject.
_SUBJECT_AND_VERB = re.compile(rf"(.{{1,60}}?) (?:has )?{any_of(vocabulary.SIGNING_VERBS)}\b")


def denies_sign_off(text: str) -> bool:
    """Return whether a text says that there was no sign-off."""
    return bool(_NO_SIGN_OFF.search(normalize_words(text)))


def has_signed(signer: str) -> bool:
    """Return False for a placeholder such as "<name>" or "N/A", and for "Dana (pending)"."""
    is_in_brackets = signer.strip(" \t`*").startswith(("<", "[", "{"))
    is_link_or_address = "](" in signer or "@" in signer
    if is_in_brackets and not is_link_or_address:
        return False
    if _NOBODY.match(normalize_words(signer)) or denies_sign_off(signer):
        return False
    parts = _PART_SEPARATOR.split(signer[:MAX_SIGNER_LENGTH])
    return not any(_NOT_SIGNED_YET.match(normalize_words(part)) for part in parts)


def is_program(signer: str) -> bool:
    """Return whether the signer is an agent or another program.

    "Claude Code" and "the agent, for the user" are. "Claude Dupont" and "Claude (product owner)"
    are not.
    """
    name, description = _split_name(signer)
    name_words = set(_WORD.findall(name))
    if not name_words or not name_words <= vocabulary.PROGRAMS | vocabulary.PROGRAM_NAME_PARTS:
        return False

    has_version = any(char.isdigit() for char in name)
    if has_version or not name_words <= vocabulary.AMBIGUOUS_NAMES:
        return bool(name_words & vocabulary.PROGRAMS)

    # The name could be a person's, so the description decides.
    description_words = set(_WORD.findall(description))
    if description_words & vocabulary.PROGRAMS or "behalf" in description_words:
        return True
    return name_words == {"claude"} and not description_words & vocabulary.HUMAN_ROLES


def _split_name(signer: str) -> tuple[str, str]:
    """Return the signer's name, and what else is said about the signer, in lower case."""
    signer = visible_text(signer[:MAX_SIGNER_LENGTH]).lower()
    sentence = _SUBJECT_AND_VERB.match(signer)
    if sentence:
        signer = sentence[1]
    remarks = _REMARK.findall(signer)
    name, *rest = _END_OF_NAME.split(_REMARK.sub("", signer), 1)
    return name, " ".join(remarks + rest)
