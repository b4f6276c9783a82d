"""Which paths belong to the record, and what each of them is."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from recursive_gate.documents.forms import Form
from recursive_gate.files import STEM, join
from recursive_gate.runs.kinds import ADDENDUM, LOOSE, MISFILED, NOTE, PART, PHASE, RECEIPT, STRAY
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import matches, matches_all_in
from recursive_gate.runs.run_locations import Finder, RunLocation
from recursive_gate.runs.sealing import sealing_for
from recursive_gate.runs.sealing.strategy import Sealing
from recursive_gate.runs.settings import Settings

RECEIPT_SUFFIX = ".receipt.json"
SUBFOLDERS = ("addenda", "evidence", "subagents", "locks", "router-prompts")

_CLOSEOUT_SUFFIX = f".closeout{RECEIPT_SUFFIX}"  # A report, which the TypeScript port keeps among the receipts.


class PathLocation(NamedTuple):
    """What a path is to the record."""

    folder: str
    name: str
    kind: str
    role: str = ""
    form: Form | None = None  # None where a lock header seals.

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.form)


class _Root(NamedTuple):
    """All that the layouts with one root say about it."""

    path: str
    layouts: tuple[Layout, ...]
    roles: dict[str, str]
    anywhere: bool
    is_shared: bool
    is_archive: bool


def _root(path: str, every_layout: tuple[Layout, ...]) -> _Root:
    layouts = tuple(layout for layout in every_layout if path in (*layout.roots, layout.archive))
    return _Root(
        path,
        layouts,
        roles={phase.file: phase.role for layout in layouts for phase in layout.phases},
        anywhere=any(layout.anywhere for layout in layouts),
        is_shared=any(path in layout.shared_roots for layout in layouts),
        is_archive=all(path == layout.archive for layout in layouts),
    )


class Locator:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with_headers = tuple(layout for layout in settings.layouts if not layout.by_git)
        paths = dict.fromkeys(path for layout in with_headers for path in (*layout.roots, layout.archive))
        roots = [_root(path, with_headers) for path in paths]
        # `rlm` is also the end of `.codex/rlm`, and could be a package that holds `.recursive`: try it last.
        roots.sort(key=lambda root: (root.is_shared, root.is_archive, -len(root.path)))
        self._roots = {root.path: root for root in roots}
        self._markers = [(f"/{root.path}/", root) for root in roots]
        self._finders = [
            Finder(layout, root)
            for layout in settings.layouts
            for root in (layout.archive, *layout.roots)
            if layout.by_git
        ]
        self._own_files = [layout.own_files for layout in settings.layouts if layout.own_files]
        self._instructions = [layout.instructions for layout in settings.layouts if layout.instructions]
        self._is_own: dict[str, bool] = {}
        self._sites: dict[str, RunLocation | None] = {}
        self._places: dict[str, PathLocation | None] = {}

    def layouts(self, site: RunLocation) -> tuple[Layout, ...]:
        return (site.layout,) if site.layout else self._roots[site.root].layouts

    def run_locations(self, path: str) -> Iterator[RunLocation]:
        """The sites around `path` that could be its run, likeliest first."""
        return map(itemgetter(0), self._sites_and_names(path))

    def _sites_and_names(self, path: str) -> Iterator[tuple[RunLocation, str]]:
        rooted = f"/{path}"
        for marker, root in self._markers:
            start = rooted.find(marker)
            while start == 0 or (start > 0 and root.anywhere):
                end = rooted.find("/", start + len(marker))
                if end < 0:
                    break
                site = RunLocation(rooted[1:end], rooted[1:start], root.path, root.is_shared, root.is_archive)
                yield site, rooted[end + 1 :]
                if not root.is_shared:
                    return  # Whatever a run holds is its own, even a copy of another run.
                start = rooted.find(marker, start + 1)
        for finder in self._finders:
            if found := finder.find(path):
                yield found
                return

    def run_location(self, folder: str) -> RunLocation | None:
        if folder not in self._sites:
            self._sites[folder] = self._site_of(folder)
        return self._sites[folder]

    def _site_of(self, folder: str) -> RunLocation | None:
        paths = [f"{folder}/"]
        if folder.endswith(STEM):
            paths += [join(folder, finder.layout.phases[0].file) for finder in self._finders]
        return next((site for path in paths for site in self.run_locations(path) if site.folder == folder), None)

    def root_folders(self) -> list[tuple[str, bool]]:
        """The literal folders that can hold runs, each with whether it may stand in any subfolder."""
        found: dict[str, bool] = {}
        for layout in self.settings.layouts:
            for root in (*layout.roots, layout.archive):
                folder = root.partition("*")[0].rpartition("/")[0] if "*" in root else root
                found[folder] = found.get(folder, False) or layout.anywhere
        return sorted(found.items())

    def is_own_file(self, path: str) -> bool:
        """Whether a layout in use counts `path` among its workflow's files."""
        if self._own_files and path not in self._is_own:
            self._is_own[path] = any(matches(patterns, path) for patterns in self._own_files)
        return self._is_own.get(path, False)

    def is_instruction(self, path: str) -> bool:
        return any(matches(patterns, path) for patterns in self._instructions)

    def hides(self, folder: str) -> bool:
        """Whether `ignore-paths` matches a run's folder itself. A pattern for some of its files hides nothing."""
        if folder.endswith(STEM):
            folder = folder.rpartition("/")[0]
        return matches_all_in(self.settings.ignored, folder)

    def locate(self, path: str) -> PathLocation | None:
        """Where the record keeps `path`, if it is a document or a receipt."""
        place = self.follow(path)
        return None if place is None or place.kind == MISFILED else place

    def follow(self, path: str) -> PathLocation | None:
        """As `locate`, but for everything that history keeps track of."""
        if not self.settings.locked and not path.lower().endswith((".md", RECEIPT_SUFFIX)):
            return None
        if path not in self._places:
            self._places[path] = self._place(path)
        return self._places[path]

    def _place(self, path: str) -> PathLocation | None:
        is_locked_path = matches(self.settings.locked, path)
        misfiled = None
        for site, name in self._sites_and_names(path):
            if self.hides(site.folder):
                return None
            if join(site.folder, name) != path:
                break  # Real stars in its name would pass for those of a pair.
            if site.layout:
                if place := _sealed_by_git(site, site.layout, name):
                    return place
                break
            roles = self._roots[site.root].roles
            if name in roles:
                return PathLocation(site.folder, name, PHASE, roles[name])
            kind = _kind(name)
            if kind == MISFILED:
                misfiled = PathLocation(site.folder, name, kind)
            elif kind:
                return PathLocation(site.folder, name, LOOSE if kind == NOTE and is_locked_path else kind)
        if is_locked_path:
            folder, _, name = path.rpartition("/")
            return PathLocation(folder, name, LOOSE) if join(folder, name) == path else None
        return misfiled


def _sealed_by_git(site: RunLocation, layout: Layout, name: str) -> PathLocation | None:
    for phase in layout.phases:
        if phase.file == name:
            return PathLocation(site.folder, name, PHASE, phase.role, phase.form)
    if layout.others and name.lower().endswith(".md"):
        return PathLocation(site.folder, name, PART, layout.others.role, layout.others.form)
    return None


def _kind(name: str) -> str | None:
    lower = name.lower()
    if name.startswith("locks/") and name.endswith(RECEIPT_SUFFIX):
        return None if name.endswith(_CLOSEOUT_SUFFIX) else RECEIPT
    if not lower.endswith(".md"):
        return None
    if lower.startswith("addenda/"):
        return ADDENDUM
    if "/" in name:
        subfolder, _, rest = lower.partition("/")
        return None if subfolder in SUBFOLDERS or "/" in rest else MISFILED
    if "addendum" in lower:
        return ADDENDUM
    number = lower.replace("_", "-").replace(" ", "-").partition("-")[0].partition(".")[0]
    return STRAY if number.isdigit() and len(number) <= 2 else NOTE
