"""Finds the run that a path is in: a folder under a root, or files there that share a prefix."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from recursive_gate.files import STEM

if TYPE_CHECKING:
    from recursive_gate.runs.layouts import Layout, Phase


class RunLocation(NamedTuple):
    """Somewhere that a run may be. It is a run once it holds a phase document."""

    # For a run that has no folder of its own: the prefix of its files, followed by STEM.
    folder: str
    # The folder that holds the root: "" for the top, or a package of a monorepo.
    home: str
    root: str
    # Whether the root may hold code as well as runs.
    is_shared: bool
    is_archive: bool
    # Set if the path alone decides the layout. With lock headers, the run's file names decide.
    layout: Layout | None = None


class RunFinder(ABC):
    """Finds the runs under one root. Each sealing strategy creates the finders for its layouts."""

    root: str
    # The layouts that a run under this root may have.
    layouts: tuple[Layout, ...]
    # Their phases, by file name.
    phases: dict[str, Phase]
    # Text that is in "/" + path for every path under the root. It rules out most paths quickly.
    marker: str
    # Whether a path that is in one of its runs cannot be in any other run.
    is_exclusive: bool

    @abstractmethod
    def find(self, path: str) -> Iterator[tuple[RunLocation, str]]:
        """Yield each location that could be the run of `path`, and the path's name within it."""


class FixedRootFinder(RunFinder):
    """Finds run folders under a root without wildcards, which several layouts may use."""

    def __init__(self, root: str, layouts: tuple[Layout, ...]) -> None:
        self.root = root
        self.layouts = layouts
        self.phases = {}
        for layout in layouts:
            for phase in layout.phases:
                self.phases[phase.file] = phase
        self.marker = f"/{root}/"

        self.is_shared = any(root in layout.shared_roots for layout in layouts)
        self.is_archive = all(root == layout.archive for layout in layouts)
        self._anywhere = any(layout.anywhere for layout in layouts)
        # Whatever a run holds is its own, even a copy of another run. But a folder under a shared
        # root may be a package, with real runs further down.
        self.is_exclusive = not self.is_shared

    def find(self, path: str) -> Iterator[tuple[RunLocation, str]]:
        rooted = f"/{path}"
        start = rooted.find(self.marker)
        while start == 0 or (start > 0 and self._anywhere):
            end = rooted.find("/", start + len(self.marker))
            if end < 0:
                return
            location = RunLocation(
                folder=rooted[1:end],
                home=rooted[1:start],
                root=self.root,
                is_shared=self.is_shared,
                is_archive=self.is_archive,
            )
            yield location, rooted[end + 1 :]
            start = rooted.find(self.marker, start + 1)


class WildcardRootFinder(RunFinder):
    """Finds the runs of one layout under a root that may have wildcards, such as `docs/adr/*`."""

    is_exclusive = True

    def __init__(self, root: str, layout: Layout) -> None:
        self.root = root
        self.layouts = (layout,)
        self.phases = {phase.file: phase for phase in layout.phases}
        self._layout = layout

        literals = root.split("*")
        self.marker = max(literals, key=len)

        # In `web/specs/01-login/plan.md`, the home is `web` and the entry is `01-login`.
        home = "(?:(?P<home>.*?)/)??" if layout.anywhere else "(?P<home>)"
        root_regex = "[^/]*".join(re.escape(literal) for literal in literals)
        # Not compiled here, because the marker rules out most paths first.
        self._path_regex = f"{home}{root_regex}/(?P<entry>[^/]+)(?P<rest>/.*)?"

    def find(self, path: str) -> Iterator[tuple[RunLocation, str]]:
        match = re.fullmatch(self._path_regex, path, re.DOTALL)
        if match is None:
            return
        if self._layout.has_folders:
            folder_and_name = self._split_folder_run(path, match)
        else:
            folder_and_name = self._split_file_run(path, match)
        if folder_and_name is None:
            return

        folder, name = folder_and_name
        location = RunLocation(
            folder=folder,
            home=match["home"] or "",
            root=self.root,
            is_shared=self.root in self._layout.shared_roots,
            is_archive=self.root in self._layout.archives,
            layout=self._layout,
        )
        yield location, name

    def _split_folder_run(self, path: str, match: re.Match[str]) -> tuple[str, str] | None:
        """Split `specs/01-login/plan.md` into `specs/01-login` and `plan.md`."""
        if match["rest"] is None or not self._is_run_id(match["entry"]):
            return None
        folder = path[: match.end("entry")]
        # The archive may be inside the root, as `openspec/changes/archive` is. It is not a run.
        if any(f"/{folder}".endswith(f"/{archive}") for archive in self._layout.archives):
            return None
        return folder, match["rest"][1:]

    def _split_file_run(self, path: str, match: re.Match[str]) -> tuple[str, str] | None:
        """Split `phases/01-01-PLAN.md` into `phases/01-01*` and `*-PLAN.md`."""
        if match["rest"] is not None:
            return None
        names = [name for name in self.phases if path.endswith(name.removeprefix(STEM))]
        if not names:
            return None

        name = max(names, key=len)
        run_id = match["entry"].removesuffix(name.removeprefix(STEM))
        if not run_id or not self._is_run_id(run_id):
            return None
        parent = path[: match.start("entry")]
        return f"{parent}{run_id}{STEM}", name

    def _is_run_id(self, name: str) -> bool:
        if not self._layout.ids:
            return True
        # As in a .gitignore file, the last pattern that matches decides.
        for pattern in reversed(self._layout.ids):
            if fnmatchcase(name.lower(), pattern.removeprefix("!")):
                return not pattern.startswith("!")
        return False
