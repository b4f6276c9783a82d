"""Where a run may be: a folder under a root, or the files there whose names start alike."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from recursive_gate.files import STEM
from recursive_gate.runs.layouts import Layout


class RunLocation(NamedTuple):
    """It is a run once it holds a phase document."""

    folder: str  # For a run that is a pair or one file: their common start, and then STEM.
    home: str  # The folder that holds the root: the top, or a package of a monorepo.
    root: str
    is_shared: bool  # The root may hold code as well as runs.
    is_archive: bool
    layout: Layout | None = None  # Known from the path alone where git seals. Elsewhere the files' names decide.


class Finder:
    """Finds the runs under one root of a layout that git seals."""

    def __init__(self, layout: Layout, root: str) -> None:
        self.layout = layout
        self._root = root
        self._marker = max(root.split("*"), key=len)
        home = "(?:(.*?)/)??" if layout.anywhere else "()"
        self._pattern = home + "[^/]*".join(map(re.escape, root.split("*"))) + "/([^/]+)(/.*)?"

    def find(self, path: str) -> tuple[RunLocation, str] | None:
        """The site around `path`, and the name that the path has there."""
        found = re.fullmatch(self._pattern, path, re.DOTALL) if self._marker in path else None
        if found is None or (found[3] is None) == self.layout.has_folders:
            return None
        if self.layout.has_folders:
            run_id, folder, name = found[2], path[: found.end(2)], found[3][1:]
            if f"/{folder}".endswith(f"/{self.layout.archive}"):
                return None
        else:
            files = (phase.file for phase in self.layout.phases if path.endswith(phase.file.removeprefix(STEM)))
            name = max(files, key=len, default="")
            run_id = found[2].removesuffix(name.removeprefix(STEM))
            folder = f"{path[: found.start(2)]}{run_id}{STEM}"
            if not name or not run_id:
                return None
        if self.layout.ids and not any(fnmatchcase(run_id.lower(), pattern) for pattern in self.layout.ids):
            return None
        is_shared, is_archive = self._root in self.layout.shared_roots, self._root == self.layout.archive
        return RunLocation(folder, found[1] or "", self._root, is_shared, is_archive, self.layout), name
