"""Reads the patches of the `apply_patch` tool, which Codex and Copilot use."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial

from recursive_gate.agents.guard.effects import Effect, Move, Remove, Write

_FILE = re.compile(r"(?m)^[ \t]*\*\*\* (Add|Update|Delete) File: (.*)\n?")
_MOVE = re.compile(r"\*\*\* Move to: (.*)\n?")


def is_patch(text: str) -> bool:
    return _FILE.search(text) is not None


def patch_effects(patch: str, folder: str) -> Iterator[Effect]:
    parts = _FILE.split(patch.replace("\r\n", "\n"))
    files = list(zip(parts[1::3], map(str.strip, parts[2::3]), parts[3::3], strict=True))
    added = {name for verb, name, _ in files if verb == "Add"}
    for verb, name, body in files:
        path = os.path.join(folder, name)
        if verb == "Delete":
            # To replace a file whole, a patch deletes it and adds it again.
            if name not in added:
                yield Remove(path)
        elif verb == "Add":
            yield Write(path, partial(_added, body))
        else:
            if moved := _MOVE.match(body):
                destination = os.path.join(folder, moved[1].strip())
                yield Move(path, destination)
                yield Write(destination)
            if re.search(r"(?m)^[-+]", body):
                yield Write(path, partial(_patched, body))


def _added(body: str, text: str) -> str:
    return "".join(f"{line[1:]}\n" for line in body.split("\n") if line.startswith("+"))


def _patched(body: str, text: str) -> str:
    """Raises ValueError for a hunk that does not fit."""
    text = "\n" + text.removesuffix("\n") + "\n"
    position = 0
    for hunk in re.split(r"(?m)^(?=@@)", body):
        lines = [line or " " for line in hunk.removesuffix("\n").split("\n")]
        if lines[0].startswith("@@"):
            position = text.index(lines[0][2:].strip(), position)
        if not any(line[0] in "-+" for line in lines):
            continue
        old = "".join(f"\n{line[1:]}" for line in lines if line[0] in " -")
        new = "".join(f"\n{line[1:]}" for line in lines if line[0] in " +")
        start = text.index(f"{old}\n", position) if old else len(text) - 1
        text = text[:start] + new + text[start + len(old) :]
        position = start + len(new)
    return text[1:]
