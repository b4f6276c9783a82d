"""Finds the documents that a file could be meant as, although it belongs to no run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import STEM, basename
from recursive_gate.runs.layouts import Layout, Phase
from recursive_gate.runs.locator import Locator

# A file whose name has one of these only shows how documents are written, or lists them.
_NOT_A_DOCUMENT = ("template", "readme", "index")


def lookalike_phases(locator: Locator, path: str) -> Iterator[tuple[Layout, Phase]]:
    """Yield each phase that a file in no run is named like, if it is under that layout's root.

    Example: `.planning/phases/01-login/PLAN.md` is named like GSD's `*-PLAN.md`.
    """
    if not path.endswith(".md") or locator.locate(path):
        return
    name = basename(path)
    if any(word in name.lower() for word in _NOT_A_DOCUMENT):
        return

    for layout in locator.settings.layouts:
        if layout.sealing.has_lock_header:
            continue  # `phase-unknown` reports those, as part of their run.
        for phase in layout.phases:
            if _is_named_like(name, phase) and _is_under_root(path, layout):
                yield layout, phase


def _is_named_like(name: str, phase: Phase) -> bool:
    if phase.file.startswith(STEM):
        return name.endswith(phase.file.removeprefix(STEM).lstrip("-_"))
    return name == phase.file


def _is_under_root(path: str, layout: Layout) -> bool:
    home = "(?:.*/)?" if layout.anywhere else ""
    for root in layout.roots:
        literals = root.split("*")
        if literals[0] not in path:
            continue
        if re.match(home + "[^/]*".join(map(re.escape, literals)) + "/", path):
            return True
    return False
