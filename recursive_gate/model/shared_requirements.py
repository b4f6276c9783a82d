"""Looks up requirements in files that all runs share, such as GSD's `REQUIREMENTS.md`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.tracing.definitions import Definition, definitions_in_text
from recursive_gate.files import File, Tree, join
from recursive_gate.model.change import Side, Texts


class SharedRequirements:
    """The definitions in the files that a layout's `defined-in` names, as one run means them."""

    def __init__(self, run_folder: str, form: RequirementForm, side: Side, texts: Texts) -> None:
        self._run_folder = run_folder
        self._form = form
        self._side = side
        self._texts = texts
        self._definitions = self._read_definitions()

    @property
    def ids(self) -> list[str]:
        """Every id that the shared files define."""
        return list(self._definitions)

    def title(self, requirement_id: str) -> str:
        """Return a requirement's title, or "" if no shared file defines it."""
        if requirement_id not in self._definitions:
            return ""
        definition, _ = self.find(requirement_id)
        return definition.title

    def find(self, requirement_id: str) -> tuple[Definition, str]:
        """Return the definition of one of `ids`, and the path of its file.

        A later milestone may use an id again. Then prefer the title that it had when the run began.
        """
        candidates = self._definitions[requirement_id]
        titles = {definition.title for definition, _ in candidates}
        if len(titles) > 1:
            for definition, path in candidates:
                if definition.title == self._titles_at_start.get(requirement_id):
                    return definition, path
        return candidates[0]

    def _read_definitions(self) -> dict[str, list[tuple[Definition, str]]]:
        """Return every definition of each id, starting with the file that is nearest to the run."""
        files = list(self._files_in(self._side.tree))
        files.sort(key=lambda found: _common_length(found[0], self._run_folder), reverse=True)
        by_id: dict[str, list[tuple[Definition, str]]] = {}
        for path, file in files:
            for definition in definitions_in_text(self._texts.text(file), self._form):
                by_id.setdefault(definition.id, []).append((definition, path))
        return by_id

    @cached_property
    def _titles_at_start(self) -> dict[str, str]:
        """The title of each shared requirement just before the run began."""
        titles: dict[str, str] = {}
        tree = self._side.tree_before_run(self._run_folder)
        if tree:
            for _, file in self._files_in(tree):
                for definition in definitions_in_text(self._texts.text(file), self._form):
                    titles.setdefault(definition.id, definition.title)
        return titles

    def _files_in(self, tree: Tree) -> Iterator[tuple[str, File]]:
        """Yield the files that `defined-in` names, looking in each folder above the run."""
        folder = self._run_folder
        while folder:
            folder = posixpath.dirname(folder)
            for pattern in self._form.defined_in:
                path = join(folder, pattern)
                file = tree.file(path)
                if file:
                    yield path, file
                elif "*" in pattern and "/" in pattern:
                    for other, file in tree.files_under(posixpath.dirname(path)):
                        if fnmatchcase(other, path) and other.count("/") == path.count("/"):
                            yield other, file


def _common_length(path: str, other: str) -> int:
    """Return the length of two paths' common prefix, in characters and not in whole names.

    So `milestones/v1.0-REQUIREMENTS.md` is nearest to `milestones/v1.0-phases`.
    """
    return len(posixpath.commonprefix([path, other]))
