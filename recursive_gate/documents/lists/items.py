"""Finds the paths in one list item or paragraph, each with what the text says about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from recursive_gate.documents.braces import LONGEST_PATH
from recursive_gate.documents.list_limits import PATH_LIMIT, too_many_paths
from recursive_gate.documents.lists import paths, sentences, tokens
from recursive_gate.documents.lists.pasted import paths_in_pasted_line
from recursive_gate.documents.lists.paths import (
    PLAIN_PATH,
    Certainty,
    PathReference,
    PathReferences,
    looks_like_file,
)
from recursive_gate.documents.lists.sentences import CONTEXT_LENGTH
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import file_lists as vocabulary

# "`a.py`, `b.py` and `c.py`."
_ONLY_PLAIN_PATHS = re.compile(rf"`{PLAIN_PATH}`(?:(?:,|, and| and) `{PLAIN_PATH}`)*+\.?")
# What agents put before a changed path: a tick, a pencil, a page or a similar emoji, or a tag such
# as "[MODIFY]" or "(A)".
_BADGE_EMOJI = (
    r"[\u2705\u270f\u2713\u2714\u2728\u2795\U0001f195\U0001f4c4\U0001f4dd\U0001f527\U0001f5d1]"
)
_BADGE = re.compile(
    rf"{_BADGE_EMOJI}\ufe0f?+ *+|[\[(](?P<verb>[MAD]|(?i:{any_of(vocabulary.TAG_VERBS)}))[\])] ++"
)
# What separates a name from its description: ": ", " - " or " (".
_DESCRIPTION_START = re.compile(r": | [-\u2013\u2014] | \(")
# "`a.py`: " or "**`a.py`** - "
_PATH_THEN_DESCRIPTION = re.compile(r"[*_]*+`[^`]++`[*_]*+(?::| [-\u2013\u2014]) ")
# "New: `a.py`", "2. **Modified file:** `a.py`" or "Deleted: `a.py` (unused)"
_STATED_CHANGE = re.compile(
    r"[\W\d]{0,10}+(?P<verb>[A-Za-z]++)(?: [a-z]++){0,2}+[*_]*+:[*_]*+ "
    r"(?P<paths>.{1,4096}?)(?: \(.*| [-\u2013\u2014] .*)?",
    re.IGNORECASE,
)
# An arrow anywhere, or "Renamed" at the start.
_RENAME = re.compile(rf"->|=>|\u2192|^\W*+{any_of(vocabulary.RENAME_VERBS)}\b", re.IGNORECASE)


def paths_in_item(text: str) -> PathReferences:
    """Return the paths in a list item, a table cell or a label's value."""
    if len(text) < LONGEST_PATH:
        return _read_item_cached(text)
    return _read_long_item_cached(text)


def paths_in_paragraph(text: str) -> PathReferences:
    """Return the paths in a paragraph.

    A paragraph of nothing but paths lists them, as an item does. But if a sentence starts with a
    path, that does not yet mean that the file changed.
    """
    if "`" not in text and not text.startswith("**") and paths.looks_like_path(text):
        pasted = paths_in_pasted_line(text)
        if pasted:
            return pasted

    references = paths_in_item(text)
    if not references or not text.startswith(("`", "[")) or tokens.is_only_paths(text):
        return references
    if _PATH_THEN_DESCRIPTION.match(text):
        return tuple(map(_without_claim, references))
    return tuple(_find_references(text, has_head=False))


def paths_in_stated_change(heading: str) -> PathReferences:
    """Return the files in a heading that only says what happened to them: "New: `a.py`"."""
    match = _STATED_CHANGE.fullmatch(heading)
    if not match or not sentences.action_of_verb(match["verb"]):
        return ()
    if not tokens.is_only_paths(match["paths"]):
        return ()
    references = paths_in_item(f"{match['verb']} {heading[match.start('paths') :]}")
    # In "New: `retry()`", the heading is about a part of a file.
    return tuple(reference for reference in references if looks_like_file(reference.path))


def paths_in_heading(text: str) -> PathReferences:
    """Return the paths in a heading inside a list.

    A heading such as "Retries in `a.py`" says what its section changed, so even a mention counts.
    """
    if tokens.is_only_paths(text):
        return paths_in_item(text)
    references = []
    for reference in paths_in_item(text):
        if reference.certainty is not Certainty.DENIED:
            reference = reference._replace(certainty=Certainty.LISTED)
        references.append(reference)
    return tuple(references)


def _without_claim(reference: PathReference) -> PathReference:
    return reference._replace(certainty=min(reference.certainty, Certainty.LISTED))


def _read_item(text: str) -> PathReferences:
    if _ONLY_PLAIN_PATHS.fullmatch(text):
        in_backticks = text.split("`")[1::2]
        return tuple(map(_claimed, in_backticks))
    return tuple(_find_references(text, has_head=True))


# These are cached because later phases repeat the summary's list, line for line or path for
# path.
_read_item_cached = lru_cache(maxsize=PATH_LIMIT)(_read_item)
# A list that may be past a limit is read twice. No document has more long items than this.
_read_long_item_cached = lru_cache(maxsize=256)(_read_item)


@lru_cache(maxsize=8192)
def _claimed(path: str) -> PathReference:
    return PathReference(path, Certainty.CLAIMED)


def _find_references(text: str, has_head: bool) -> Iterator[PathReference]:
    verb, text = _read_prefix(text)
    if "`" not in text:
        for name in _possible_file_names(text):
            yield PathReference(name, Certainty.LISTED, is_quoted=False)

    is_rename = _RENAME.search(text, 0, LONGEST_PATH)
    has_subject = False  # Whether a file has been named, which the rest of the text describes.
    groups = tokens.group_paths(text, has_head)
    if len(groups) > PATH_LIMIT:
        raise too_many_paths()  # Before the slow part, which is reading the words around each.
    for group in groups:
        after = text[group.end : group.end + CONTEXT_LENGTH]
        if group.is_head:
            certainty, action = sentences.classify_head(verb, after)
        else:
            before = text[max(group.start - CONTEXT_LENGTH, 0) : group.start]
            certainty, action = sentences.classify_in_sentence(before, after, has_subject)
        if is_rename:
            action = ""

        for path, is_quoted in group.paths:
            if _is_surely_a_path(path, is_quoted, group, has_subject):
                yield PathReference(path, certainty, action, is_quoted)
            else:
                yield PathReference(path, min(certainty, Certainty.LISTED), action, is_quoted)

        if not has_subject and any(looks_like_file(path) for path, _ in group.paths):
            has_subject = True
            verb = ""  # The verb applies only up to the first file.


def _read_prefix(text: str) -> tuple[str, str]:
    """Return what may be the item's verb, and its text without a badge or git status."""
    verb = ""
    badge = _BADGE.match(text)
    if badge:
        verb = badge["verb"]
        text = text[badge.end() :]
    status = paths.GIT_STATUS.match(text)
    if status:
        return paths.git_status_word(status[0]), text[status.end() :]
    return verb or text.partition(" ")[0].strip("*_:"), text


def _possible_file_names(text: str) -> list[str]:
    """Return the names that do not look like paths: one with spaces, or one such as Makefile."""
    name = _DESCRIPTION_START.split(text[:LONGEST_PATH], 1)[0].strip()
    if sentences.denies_change(text[len(name) : len(name) + CONTEXT_LENGTH]):
        return []
    names = []
    if " " in name:
        names.extend(paths.paths_in_span(name))
    word = tokens.first_plain_word(text)
    if word:
        names.append(word)
    return names


def _is_surely_a_path(
    path: str, is_quoted: bool, group: tokens.PathGroup, has_subject: bool
) -> bool:
    """Return False for what might be an ordinary word, such as "and/or" or "e.g."."""
    if group.is_head:
        return is_quoted or "/" in path or group.start == 0 or has_subject
    return looks_like_file(path) and (is_quoted or "/" in path)
