"""Plans edits of a project's text files, keeping each file's encoding and line endings."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import with_line_ends_of
from recursive_gate.documents.text import BOM, encoding_of, to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.views.workspace import Workspace


class Editor:
    """Collects the edits that `init` will make, and the steps that it leaves to the user."""

    def __init__(self, workspace: Workspace, plan: WritePlan) -> None:
        self.workspace = workspace
        self.repo = workspace.session.repo
        self.plan = plan
        # The steps in the order in which they are printed. The commit comes after `next_steps`.
        self.first_steps: list[str] = []  # Without these, the gate checks nothing or refuses all.
        self.next_steps: list[str] = []
        self.steps_after_commit: list[str] = []
        self.optional_steps: list[str] = []

    def first_existing(self, paths: tuple[str, ...]) -> str | None:
        """Return the first of `paths` that the project has, or is planned to have."""
        for path in paths:
            if self.plan.exists(path):
                return path
        return None

    def read(self, path: str) -> str:
        """Return a file's text as it is now, following any link. A missing file has none."""
        file = Path(self.repo.top, path)
        if file.is_file():
            return file.read_text(encoding="utf-8-sig", errors="replace")
        if file.is_symlink() or os.path.isabs(path) or not self.plan.exists(path):
            return ""
        # It is outside a sparse checkout.
        return (self.plan.read(path) or b"").decode("utf-8-sig", errors="replace")

    def edit(self, path: str, transform: Callable[[str], str]) -> None:
        """Plan to replace a file's text with `transform(text)`. A missing file has an empty text.

        A link is followed if its target is in the working tree, as from CLAUDE.md to AGENTS.md.
        """
        top = self.repo.top
        target = os.path.relpath(os.path.realpath(os.path.join(top, path)), top)
        if target.startswith((f"..{os.sep}", f".git{os.sep}")):
            self.next_steps.append(
                f"{path} is a link that leads out of the working tree, so it was left alone"
            )
            return
        target = target.replace(os.sep, "/")

        data = self.plan.read(target) or b""
        try:
            text = to_text(data)
        except Unreadable as error:
            raise GateError(f"{target} cannot be read: {error.cause}", "save it as UTF-8") from None

        new_text = transform(text)
        if new_text != text:
            self.plan.write(target, _encode_like(data, new_text))


def _encode_like(original: bytes, text: str) -> bytes:
    content = with_line_ends_of(original, text)
    byte_order_mark, encoding = encoding_of(original)
    if byte_order_mark:
        return (BOM + content.decode()).encode(encoding)
    return content


def append_paragraph(text: str, paragraph: str) -> str:
    """Return `text` followed by one blank line and `paragraph`."""
    if not text.strip():
        return paragraph
    return text.rstrip("\n") + "\n\n" + paragraph
