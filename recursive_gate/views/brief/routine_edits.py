"""Recognizes the edits that tools make to policy files, which change no rule."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.files import Delta
from recursive_gate.views.brief.context import BriefContext

_CI_SUFFIXES = (".yml", ".yaml")
_NOTE_SUFFIXES = (".md", ".mdc", "/feature.json")

# What spec-kit's scripts rewrite for each feature, in an agent's instructions and in feature.json.
_FEATURE_NOTE = re.compile(
    r"""
      ^-\ .+\ \(\d{3,}-[\w-]+\)$                # - Python 3.12 + Flask (001-login)
    | ^-\ \d{3,}-[\w-]+:\ Added\b.*             # - 001-login: Added Python 3.12 + Flask
    | (?<=Last\ updated:\ )\d{4}-\d\d-\d\d      # Last updated: 2026-01-31
    | \bspecs/\d{3,}-[\w-]+/plan\.md            # read the current plan at specs/001-login/plan.md
    | "specs/\d{3,}-[\w-]+"                     # {"feature_directory": "specs/001-login"}
    """,
    re.VERBOSE,
)
# A step that runs a released version of an action: "- uses: actions/checkout@v4.2".
_ACTION_STEP = re.compile(r"(?P<action>[ \t-]*uses: [\w./-]+)@v(?P<version>\d{1,9}(?:\.\d{1,9})*)")


def routinely_edited_paths(context: BriefContext, deltas: Sequence[Delta]) -> set[str]:
    """Return the files that only note a run of the range, or only move to newer actions."""
    run_ids = [run.id for run in context.runs]
    versions = {}
    blobs = []
    for path, old, new in deltas:
        may_be_routine = path.endswith(_CI_SUFFIXES) or (run_ids and path.endswith(_NOTE_SUFFIXES))
        if may_be_routine and old and new and old.is_regular and old.mode == new.mode:
            versions[path] = (old, new)
            blobs += [old.blob, new.blob]

    objects = context.head.tree.repo.objects
    objects.prefetch(objects.without_unstored(blobs))

    routine = set()
    for path, (old, new) in versions.items():
        old_lines = context.texts.text(old).splitlines()
        new_lines = context.texts.text(new).splitlines()
        if path.endswith(_CI_SUFFIXES):
            is_routine = _only_updates_actions(old_lines, new_lines)
        else:
            is_routine = _only_notes_a_run(old_lines, new_lines, run_ids)
        if is_routine:
            routine.add(path)
    return routine


def _only_notes_a_run(old_lines: list[str], new_lines: list[str], run_ids: list[str]) -> bool:
    if _without_feature_notes(old_lines) != _without_feature_notes(new_lines):
        return False

    added_lines = set(new_lines) - set(old_lines)
    for line in added_lines:
        is_about_a_run = any(run_id in line for run_id in run_ids)
        if line and not is_about_a_run and "Last updated: " not in line:
            return False
    return bool(added_lines)


def _without_feature_notes(lines: list[str]) -> list[str]:
    remainders = [_FEATURE_NOTE.sub("", line) for line in lines]
    return [line for line in remainders if line]


def _only_updates_actions(old_lines: list[str], new_lines: list[str]) -> bool:
    if old_lines == new_lines or len(old_lines) != len(new_lines):
        return False
    pairs = zip(old_lines, new_lines, strict=True)
    return all(old == new or _is_update(old, new) for old, new in pairs)


def _is_update(old_line: str, new_line: str) -> bool:
    """Return whether a step moves to a later release of the same action, other than the gate.

    A commit id is never one, because it may be a fork's.
    """
    old = _ACTION_STEP.fullmatch(old_line)
    new = _ACTION_STEP.fullmatch(new_line)
    if not old or not new or old["action"] != new["action"] or "recursive-gate" in new_line:
        return False
    return _numbers(new["version"]) > _numbers(old["version"])


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
