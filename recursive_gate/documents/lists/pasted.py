"""Finds the paths in pasted output, such as that of `git status --short` or `tree`."""

from __future__ import annotations

import re

from recursive_gate.documents.lists import paths, sentences
from recursive_gate.documents.lists.paths import Certainty, PathReference, PathReferences

_DIFF_HEADER = "diff --git a/"
_NEW_FILE_HEADER = "+++ b/"
# What follows the path in `git diff --stat`: " | 12 +++--" or " | Bin 0 -> 9 bytes".
_STAT_SUFFIX = re.compile(r"[ \t]\|[ \t]++(?:\d++[ \t]*+[-+]*+|Bin\b.*+)$")
# What comes before the path in `--numstat` and `--summary`: "3\t1\t" or "create mode 100644 ".
_NUMSTAT_PREFIX = re.compile(r"(?:\d++|-)\t(?:\d++|-)\t|(?:create|delete) mode \d++ ")
# The start of a remark that the author added: " # why", " (new)", " - why", " <- why" or " +12".
_REMARK_START = re.compile(r" (?:[#(]|[-\u2013\u2014] | (?=[^\W\d])|(?:<-|\u2190) |\+\d)")
# The lines that `tree` draws before a name: "|   `-- ", or the same in box-drawing characters.
_TREE_BRANCH = re.compile(r"[\s|\u2502]*+(?:[\u251c\u2514]\u2500++|[|`+]--) ?")


def paths_in_pasted_line(line: str) -> PathReferences:
    """Return the paths in a line of git's output or of a tree, or in a line that is one path."""
    line = line.strip()
    if len(line) > paths.LONGEST_BRACE_PATTERN:
        return ()
    if line.startswith(_DIFF_HEADER):
        old_and_new = line.removeprefix(_DIFF_HEADER).split(" b/", 1)
        return tuple(PathReference(path, Certainty.CLAIMED) for path in old_and_new)
    if line.startswith(_NEW_FILE_HEADER):
        path = line.removeprefix(_NEW_FILE_HEADER).partition("\t")[0]
        return (PathReference(path, Certainty.LISTED),)

    branch = _TREE_BRANCH.match(line)
    if branch:
        # A tree may also show files that did not change.
        return _paths_in_status_line(line[branch.end() :], Certainty.LISTED)

    name, colon, remark = line.partition(": ")
    if colon and _is_bare_file_path(name):
        if sentences.denies_change(remark[: sentences.CONTEXT_LENGTH]):
            return ()
        # This is no claim, because the line may be a compiler's complaint about the file.
        return (PathReference(name, Certainty.LISTED),)
    return _paths_in_status_line(line, Certainty.CLAIMED)


def _is_bare_file_path(name: str) -> bool:
    return " " not in name and "/" in name and ":" not in name and paths.looks_like_file(name)


def _paths_in_status_line(line: str, certainty: Certainty) -> PathReferences:
    names, action = _split_status_line(line)
    references = []
    for name in names:
        for path in paths.paths_in_span(paths.unquote_c_string(name.strip())):
            references.append(PathReference(path, certainty, action))
    return tuple(references)


def _split_status_line(line: str) -> tuple[list[str], str]:
    """Return the file names in a line, and the action that git's status gives them."""
    prefix = paths.GIT_STATUS.match(line) or _NUMSTAT_PREFIX.match(line)
    if prefix:
        action = sentences.action_of_verb(paths.git_status_word(prefix[0]))
        return line[prefix.end() :].split("\t"), action
    suffix = _STAT_SUFFIX.search(line)
    if suffix:
        return [line[: suffix.start()]], ""

    name, *remarks = _REMARK_START.split(line.removeprefix("- "), 1)
    name = name.strip(" `")
    if " " in paths.RENAME_ARROW.sub("", name) or name.endswith(('"', "'", ",", ";")):
        return [], ""  # It is a sentence, or a line of code.
    if remarks and sentences.denies_change(remarks[0]):
        return [], ""
    return [name], ""
