"""`guard`: whether an agent may write a file. It runs before every edit, so it asks git only when in doubt."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from recursive_gate.files import CONFIG_FILE

if TYPE_CHECKING:
    from recursive_gate.runs.settings import Settings

# Tools that Claude Code's PreToolUse event names, and the input that holds the path they write.
_WRITERS = {"Edit": "file_path", "MultiEdit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}


def path_in_event(event: object) -> str | None:
    """The file that a PreToolUse event is about to write, if any. Raises ValueError for another shape."""
    if not isinstance(event, dict) or not isinstance(event.get("tool_name"), str):
        raise ValueError("it names no tool")
    if event["tool_name"] not in _WRITERS:
        return None
    arguments = event.get("tool_input")
    path = arguments.get(_WRITERS[event["tool_name"]]) if isinstance(arguments, dict) else None
    if not isinstance(path, str):
        raise ValueError("it names no file")
    return os.path.join(str(event.get("cwd") or ""), path)


def path_meant(directory: str, given: str) -> str:
    """Hints and documents give paths from the repository's top, wherever the agent is."""
    path = os.path.join(directory, given)
    top = None if os.path.lexists(path) else _top_of(os.path.join(os.path.realpath(directory), "_"))
    return os.path.join(top, given.lstrip("/")) if top else path


def objection(path: str) -> tuple[str, str] | None:
    """Why `path` must not be written, with the way to get on."""
    from recursive_gate.documents.text import DOCUMENT_LIMIT

    path = os.path.realpath(path)
    top = _top_of(path)
    if top is None or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        data = file.read(DOCUMENT_LIMIT)
    relative = os.path.relpath(path, top).replace(os.sep, "/")
    if not relative.lower().endswith(".md") and b"LOCKED" not in data[:8192].upper():
        return None

    from recursive_gate.documents.reader import read_document
    from recursive_gate.runs.locator import LOOSE, RECEIPT, Locator

    document = read_document(data, "qa")
    if not document.claims_lock:
        return None
    settings = _settings(top)
    place = Locator(settings).locate(relative)
    if place is None or place.kind == RECEIPT:
        return None
    # A faulty lock may be mended, and so may one that has not landed under `seal-at: merge`. History knows.
    if (settings.seal_at_merge or not document.seals(settings.tolerated)) and not _is_sealed(top, relative):
        return None

    from recursive_gate.wording import command

    if place.kind == LOOSE:
        return f"{relative} is locked, and must not be edited.", "Write the correction as an addendum, in a new file."
    return (
        f"{relative} is locked, and must not be edited, reopened or rehashed.",
        f"Write the correction in an addendum: {command('addendum', relative)}",
    )


def _top_of(path: str) -> str | None:
    while (folder := os.path.dirname(path)) != path:
        if os.path.lexists(os.path.join(folder, ".git")):
            return folder
        path = folder
    return None


def _settings(top: str) -> Settings:
    from recursive_gate.documents.text import DATA_LIMIT
    from recursive_gate.runs.settings import Settings

    path = os.path.join(top, CONFIG_FILE)
    if not os.path.isfile(path):
        return Settings()
    from recursive_gate.errors import GateError
    from recursive_gate.policy.config_file import read_config

    try:
        with open(path, "rb") as file:
            return read_config(file.read(DATA_LIMIT + 1)).settings
    except GateError:
        return Settings()  # Breaking the configuration must not unlock anything.


def _is_sealed(top: str, path: str) -> bool:
    from recursive_gate.commands.workspace import Workspace
    from recursive_gate.store.session import with_session

    def has_seal(workspace: Workspace) -> bool:
        seal = workspace.find(path)[1].seal
        return seal is not None and bool(seal.commit)

    return with_session(top, lambda session: has_seal(Workspace(session)))
