"""Plans edits of a project's text files, each in the encoding and line ends that it has."""

from __future__ import annotations

import os
from collections.abc import Callable

import yaml

from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.documents.text import BOM, encoding_of, to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.views.workspace import Workspace


class Editor:
    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self.workspace = workspace
        self.repo = workspace.session.repo
        self.plan = plan
        self.left: list[str] = []  # For the user to do.

    def first_present(self, paths: tuple[str, ...]) -> str | None:
        return next(filter(self.plan.exists, paths), None)

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        real = os.path.relpath(os.path.realpath(os.path.join(self.repo.top, path)), self.repo.top)
        if real.startswith((f"..{os.sep}", f".git{os.sep}")):
            self.left.append(f"{path} is a link that leads out of the working tree, so it was left alone")
            return
        path = real.replace(os.sep, "/")
        data = self.plan.read(path)
        try:
            text = to_text(data or b"")
        except Unreadable as error:
            raise GateError(f"{path} cannot be read: {error.cause}", "save it as UTF-8") from None
        changed = change(text)
        if changed == text:
            return
        content = with_line_ends_of(data, changed)
        mark, encoding = encoding_of(data or b"")
        if mark:
            content = (BOM + content.decode()).encode(encoding)
        self.plan.write(path, content)


def appended(text: str, addition: str) -> str:
    if not text.strip():
        return addition
    return text.rstrip("\n") + "\n\n" + addition


def put_first(text: str, collection: yaml.CollectionNode, item: str) -> str:
    """`text` with one more item at the start of one of its YAML lists or mappings."""
    start = collection.start_mark.index
    if collection.flow_style:
        comma = ", " if collection.value else ""
        return f"{text[: start + 1]}{item}{comma}{text[start + 1 :]}"
    dash = "- " if isinstance(collection, yaml.SequenceNode) else ""
    return f"{text[:start]}{dash}{item}\n{' ' * collection.start_mark.column}{text[start:]}"
