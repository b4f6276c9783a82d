"""Decides which paths belong to the record, and what kind of file each of them is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.forms import Form
from recursive_gate.files import STEM, join
from recursive_gate.runs.kinds import ADDENDUM, LOOSE, MISFILED, NOTE, PART, PHASE, RECEIPT, STRAY
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import matches, matches_all_in
from recursive_gate.runs.run_locations import RunFinder, RunLocation
from recursive_gate.runs.sealing import STRATEGIES, sealing_for
from recursive_gate.runs.sealing.strategy import Sealing
from recursive_gate.runs.settings import Settings

# The subfolders of a run that the workflows with lock headers use.
SUBFOLDERS = ("addenda", "evidence", "subagents", "locks", "router-prompts")

RECEIPT_SUFFIX = ".receipt.json"
# The TypeScript port of the workflow keeps a report among the receipts. It is not a receipt.
_CLOSEOUT_SUFFIX = f".closeout{RECEIPT_SUFFIX}"


class PathLocation(NamedTuple):
    """Where the record keeps a path, and what kind of file it is."""

    folder: str
    name: str
    kind: str
    role: str = ""
    # None if a lock header seals the document.
    form: Form | None = None

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.form)


class Locator:
    """Classifies paths under one set of settings. It reads no files, and caches its answers."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

        self._finders: list[RunFinder] = []
        for sealing in STRATEGIES:
            layouts = [layout for layout in settings.layouts if layout.sealing is sealing]
            self._finders += sealing.run_finders(layouts)

        self._own_files = [layout.own_files for layout in settings.layouts if layout.own_files]
        self._instructions = [
            layout.instructions for layout in settings.layouts if layout.instructions
        ]

        self._own_file_cache: dict[str, bool] = {}
        self._run_cache: dict[str, RunLocation | None] = {}
        self._path_cache: dict[str, PathLocation | None] = {}

    def layouts(self, location: RunLocation) -> tuple[Layout, ...]:
        """Return the layouts that a run at this location may have."""
        if location.layout:
            return (location.layout,)
        for finder in self._finders:
            if finder.root == location.root:
                return finder.layouts
        return ()

    def run_locations(self, path: str) -> Iterator[RunLocation]:
        """Yield the locations that could be the run of `path`, the most likely first."""
        for _, location, _ in self._find_runs(path):
            yield location

    def _find_runs(self, path: str) -> Iterator[tuple[RunFinder, RunLocation, str]]:
        """Yield each possible run of `path`, with its finder and the path's name within it."""
        rooted = f"/{path}"
        for finder in self._finders:
            if finder.marker not in rooted:
                continue
            for location, name in finder.find(path):
                yield finder, location, name
                if finder.is_exclusive:
                    return

    def run_location(self, folder: str) -> RunLocation | None:
        """Return the location of the run whose folder this is, or None if no run can be there."""
        if folder not in self._run_cache:
            self._run_cache[folder] = self._find_run_at(folder)
        return self._run_cache[folder]

    def _find_run_at(self, folder: str) -> RunLocation | None:
        # A finder takes a path inside a run, so make one up.
        sample_paths = [f"{folder}/"]
        if folder.endswith(STEM):
            for layout in self.settings.layouts:
                if not layout.has_folders:
                    sample_paths.append(join(folder, layout.phases[0].file))

        for path in sample_paths:
            for location in self.run_locations(path):
                if location.folder == folder:
                    return location
        return None

    def root_folders(self) -> list[tuple[str, bool]]:
        """Return the folders that can hold runs, each with whether it may be in any subfolder.

        A root with wildcards is cut short before the first: `docs/adr/*` gives `docs/adr`.
        """
        anywhere_by_folder: dict[str, bool] = {}
        for layout in self.settings.layouts:
            for root in (*layout.roots, *layout.archives):
                folder = root
                if "*" in root:
                    folder = root.partition("*")[0].rpartition("/")[0]
                if not anywhere_by_folder.get(folder):
                    anywhere_by_folder[folder] = layout.anywhere
        return sorted(anywhere_by_folder.items())

    def is_own_file(self, path: str) -> bool:
        """Return whether the `own-files` of a layout in use match `path`."""
        if not self._own_files:
            return False
        if path not in self._own_file_cache:
            is_match = any(matches(patterns, path) for patterns in self._own_files)
            self._own_file_cache[path] = is_match
        return self._own_file_cache[path]

    def is_instruction(self, path: str) -> bool:
        """Return whether the `instructions` of a layout in use match `path`."""
        return any(matches(patterns, path) for patterns in self._instructions)

    def is_run_ignored(self, folder: str) -> bool:
        """Return whether `ignore-paths` matches a run's whole folder, not just files in it."""
        if folder.endswith(STEM):
            folder = folder.rpartition("/")[0]
        return matches_all_in(self.settings.ignored, folder)

    def locate(self, path: str) -> PathLocation | None:
        """Return where the record keeps `path`, or None unless it is a document or a receipt."""
        location = self.locate_including_misfiled(path)
        if location is None or location.kind == MISFILED:
            return None
        return location

    def locate_including_misfiled(self, path: str) -> PathLocation | None:
        """Return the same as `locate`, but also for misfiled documents, which history tracks."""
        if not self.settings.locked and not path.lower().endswith((".md", RECEIPT_SUFFIX)):
            return None
        if path not in self._path_cache:
            self._path_cache[path] = self._classify(path)
        return self._path_cache[path]

    def _classify(self, path: str) -> PathLocation | None:
        is_locked_path = matches(self.settings.locked, path)
        misfiled = None
        for finder, run, name in self._find_runs(path):
            if self.is_run_ignored(run.folder):
                return None
            if join(run.folder, name) != path:
                # The path has real stars in it, which would be mistaken for STEM.
                break

            location = _classify_in_run(finder, run.folder, name)
            if location is None:
                continue
            if location.kind == MISFILED:
                # It may yet be a proper document of another run, or a locked path.
                misfiled = location
            elif location.kind == NOTE and is_locked_path:
                return location._replace(kind=LOOSE)
            else:
                return location

        if is_locked_path:
            return _loose_location(path)
        return misfiled


def _classify_in_run(finder: RunFinder, folder: str, name: str) -> PathLocation | None:
    phase = finder.phases.get(name)
    if phase:
        return PathLocation(folder, name, PHASE, phase.role, phase.form)

    layout = finder.layouts[0]
    if layout.others and name.lower().endswith(".md"):
        return PathLocation(folder, name, PART, layout.others.role, layout.others.form)
    if not layout.sealing.uses_addenda:
        return None

    kind = _kind_by_name(name)
    if kind is None:
        return None
    return PathLocation(folder, name, kind)


def _kind_by_name(name: str) -> str | None:
    """Return the kind of a file that is not a phase, in a run that has addenda and receipts."""
    if name.startswith("locks/") and name.endswith(RECEIPT_SUFFIX):
        if name.endswith(_CLOSEOUT_SUFFIX):
            return None
        return RECEIPT

    name = name.lower()
    if not name.endswith(".md"):
        return None
    if name.startswith("addenda/"):
        return ADDENDUM
    if "/" in name:
        subfolder, _, rest = name.partition("/")
        if subfolder in SUBFOLDERS or "/" in rest:
            return None
        return MISFILED

    if "addendum" in name:
        return ADDENDUM
    if _is_numbered_like_phase(name):
        return STRAY
    return NOTE


def _is_numbered_like_phase(name: str) -> bool:
    """Return whether a name starts with one or two digits and a separator, like `03_x.md`."""
    number = name
    for separator in "-_ .":
        number = number.partition(separator)[0]
    return number.isdigit() and len(number) <= 2


def _loose_location(path: str) -> PathLocation | None:
    folder, _, name = path.rpartition("/")
    if join(folder, name) != path:
        # The path has real stars in it, which would be mistaken for STEM.
        return None
    return PathLocation(folder, name, LOOSE)
