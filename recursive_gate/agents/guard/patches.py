"""Reads the patches of the `apply_patch` tool, which Codex and Copilot use. An example:

*** Begin Patch
*** Update File: docs/plan.md
@@ ## Steps
 A line of context.
-The old line.
+The new line.
*** Delete File: docs/old.md
*** End Patch
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial

from recursive_gate.agents.guard.effects import Effect, Move, Remove, Write

# Matches `*** Update File: docs/plan.md`, and captures the action and the path.
_FILE_HEADER = re.compile(r"(?m)^[ \t]*\*\*\* (Add|Update|Delete) File: (.*)\n?")
# Matches `*** Move to: docs/new.md`, which may follow the header of an update.
_MOVE_HEADER = re.compile(r"\*\*\* Move to: (.*)\n?")
# Matches the start of a line such as `+added` or `-removed`.
_CHANGED_LINE = r"(?m)^[-+]"
# Matches the empty string before a line that starts with `@@`.
_HUNK_START = r"(?m)^(?=@@)"


def is_patch(text: str) -> bool:
    """Return whether the text contains a patch in this format."""
    return _FILE_HEADER.search(text) is not None


def patch_effects(patch: str, folder: str) -> Iterator[Effect]:
    """Yield the effects of applying a patch in `folder`."""
    sections = _split_by_file(patch)
    added_names = {name for action, name, _ in sections if action == "Add"}
    for action, name, body in sections:
        path = os.path.join(folder, name)
        if action == "Add":
            yield Write(path, partial(_apply_add, body))
        elif action == "Update":
            yield from _update_effects(path, body, folder)
        elif name not in added_names:
            # A patch that deletes a file and adds it again only replaces its content.
            yield Remove(path)


def _split_by_file(patch: str) -> list[tuple[str, str, str]]:
    """Return the action, the file name and the body of each section of a patch."""
    parts = _FILE_HEADER.split(patch.replace("\r\n", "\n"))
    sections = []
    for start in range(1, len(parts), 3):
        action, name, body = parts[start : start + 3]
        sections.append((action, name.strip(), body))
    return sections


def _update_effects(path: str, body: str, folder: str) -> Iterator[Effect]:
    move_header = _MOVE_HEADER.match(body)
    if move_header:
        destination = os.path.join(folder, move_header[1].strip())
        yield Move(path, destination)
        yield Write(destination)
    if re.search(_CHANGED_LINE, body):
        yield Write(path, partial(_apply_update, body))


def _apply_add(body: str, _current_text: str) -> str:
    lines = []
    for line in body.split("\n"):
        if line.startswith("+"):
            lines.append(f"{line[1:]}\n")
    return "".join(lines)


def _apply_update(body: str, text: str) -> str:
    """Return the text with the hunks of `body` applied. Raise ValueError if one does not fit."""
    # With a newline on both sides of every line, a search for a hunk matches only whole lines.
    text = "\n" + text.removesuffix("\n") + "\n"
    position = 0
    for hunk in re.split(_HUNK_START, body):
        # An empty line stands for an empty line of context.
        lines = [line or " " for line in hunk.removesuffix("\n").split("\n")]
        if lines[0].startswith("@@"):
            anchor = lines[0].removeprefix("@@").strip()
            position = text.index(anchor, position)
        if not any(line[0] in "-+" for line in lines):
            continue

        old = _hunk_side(lines, "-")
        new = _hunk_side(lines, "+")
        start = len(text) - 1  # A hunk with nothing to match is appended.
        if old:
            start = text.index(f"{old}\n", position)
        text = text[:start] + new + text[start + len(old) :]
        position = start + len(new)
    return text[1:]


def _hunk_side(lines: list[str], sign: str) -> str:
    """Return a hunk's context lines and those marked with `sign`, each after a newline."""
    return "".join(f"\n{line[1:]}" for line in lines if line[0] in (" ", sign))
