"""Finds the files that a requirement's status line or task names, however they are written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from recursive_gate.documents import braces
from recursive_gate.documents.lists.paths import looks_like_file
from recursive_gate.files import Tree, basename, group_by_basename, join
from recursive_gate.model.readings import read_entry
from recursive_gate.model.requirement_sources import RunDocuments
from recursive_gate.runs.run import Run


class PathResolver:
    """Turns the paths in one run's documents into paths from the top of the repository."""

    def __init__(self, run: Run, tree: Tree, documents: RunDocuments) -> None:
        self._run = run
        self._tree = tree
        self._documents = documents
        # A run's documents name the same few files again and again.
        self._resolved: dict[tuple[str, str, bool], str | None] = {}

    def resolve(self, written: Iterable[str], folder: str, *, keep_missing: bool) -> list[str]:
        """Return the paths that a document in `folder` means.

        With `keep_missing`, include those that name no file, since it may have been deleted.
        """
        paths = []
        for text in _expand_braces(written):
            key = (text, folder, keep_missing)
            if key not in self._resolved:
                self._resolved[key] = self._resolve_one(text, folder, keep_missing)
            path = self._resolved[key]
            if path:
                paths.append(path)
        return paths

    def _resolve_one(self, text: str, folder: str, keep_missing: bool) -> str | None:
        reading = read_entry(text, self._run.home, folder)
        for path in (*reading.paths, *self._in_run_folder(reading.paths)):
            if self._exists(path):
                return path

        if reading.tail and looks_like_file(text):
            listed_path = self._only_path_ending(reading.tail)
            if listed_path:
                return listed_path

        if keep_missing and reading.paths and not reading.outside and _is_surely_path(text):
            return reading.paths[0]
        return None

    def _in_run_folder(self, paths: tuple[str, ...]) -> list[str]:
        """Return where `evidence/a.log` is, also if it is written with the run's former folder."""
        if not paths:
            return []
        name = paths[-1].rpartition(f"/{self._run.id}/")[2]
        return [join(self._run.folder, name)]

    def _exists(self, path: str) -> bool:
        file = self._tree.file(path.rstrip("/"))
        # A bare word that happens to be a folder's name, such as `docs`, says too little.
        return file is not None and (file.is_regular or "/" in path) and path != "./"

    def _only_path_ending(self, tail: str) -> str | None:
        """Return the file that a shortened path means, if the run's file lists leave no doubt."""
        same_name = self._listed_by_name.get(basename(tail), ())
        matching = [path for path in same_name if path.endswith(f"/{tail}")]
        if len(matching) != 1:
            return None
        return matching[0]

    @cached_property
    def _listed_by_name(self) -> dict[str, list[str]]:
        return group_by_basename(self._documents.listed_paths)


def _expand_braces(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        if "{" in path and braces.count(path) <= braces.PATH_LIMIT:
            yield from braces.expand(path)
        else:
            yield path


def _is_surely_path(text: str) -> bool:
    """Return whether a word is a file's path, and not a route, a command or a symbol."""
    has_folder = "/" in text.replace("\\", "/").lstrip("/")
    return has_folder and " " not in text and (looks_like_file(text) or text.endswith("*"))
