"""Which paths belong to the record, and what each of them is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.settings import Settings

PHASE, ADDENDUM, STRAY, NOTE, LOOSE, RECEIPT = "phase", "addendum", "stray", "note", "loose", "receipt"
MISFILED = "misfiled"  # Markdown in a subfolder that no workflow gives a run. It never seals.
RECEIPT_SUFFIX = ".receipt.json"
SUBFOLDERS = ("addenda", "evidence", "subagents", "locks", "router-prompts")

_CLOSEOUT_SUFFIX = f".closeout{RECEIPT_SUFFIX}"  # A report, which the TypeScript port keeps among the receipts.


class Site(NamedTuple):
    """A folder directly under a layout's root. It is a run once it holds a phase document."""

    folder: str
    home: str  # The folder that holds the root: the top, or a package of a monorepo.
    root: str
    is_shared: bool  # The root may hold code as well as runs.
    is_archive: bool


class Place(NamedTuple):
    """What a path is to the record."""

    folder: str
    name: str
    kind: str
    role: str = ""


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
        paths = dict.fromkeys(path for layout in settings.layouts for path in (*layout.roots, layout.archive))
        roots = [_root(path, settings.layouts) for path in paths]
        # `rlm` is also the end of `.codex/rlm`, and could be a package that holds `.recursive`: try it last.
        roots.sort(key=lambda root: (root.is_shared, root.is_archive, -len(root.path)))
        self._roots = {root.path: root for root in roots}
        self._places: dict[str, Place | None] = {}

    def layouts(self, site: Site) -> tuple[Layout, ...]:
        return self._roots[site.root].layouts

    def sites(self, path: str) -> Iterator[Site]:
        """The folders around `path` that could be its run, likeliest first."""
        rooted = f"/{path}"
        for root in self._roots.values():
            marker = f"/{root.path}/"
            start = rooted.find(marker)
            while start == 0 or (start > 0 and root.anywhere):
                end = rooted.find("/", start + len(marker))
                if end < 0:
                    break
                yield Site(rooted[1:end], rooted[1:start], root.path, root.is_shared, root.is_archive)
                if not root.is_shared:
                    return  # Whatever a run holds is its own, even a copy of another run.
                start = rooted.find(marker, start + 1)

    def site_of(self, folder: str) -> Site | None:
        return next((site for site in self.sites(f"{folder}/") if site.folder == folder), None)

    def hides(self, folder: str) -> bool:
        """Whether `ignore-paths` matches a run's folder itself. A pattern for some of its files hides nothing."""
        return matches(self.settings.ignored, f"{folder}/")

    def locate(self, path: str) -> Place | None:
        """Where the record keeps `path`, if it is a document or a receipt."""
        place = self.follow(path)
        return None if place is None or place.kind == MISFILED else place

    def follow(self, path: str) -> Place | None:
        """As `locate`, but for everything that history keeps track of."""
        if not self.settings.locked and not path.lower().endswith((".md", RECEIPT_SUFFIX)):
            return None
        if path not in self._places:
            self._places[path] = self._place(path)
        return self._places[path]

    def _place(self, path: str) -> Place | None:
        is_locked_path = matches(self.settings.locked, path)
        misfiled = None
        for site in self.sites(path):
            if self.hides(site.folder):
                return None
            name = path[len(site.folder) + 1 :]
            roles = self._roots[site.root].roles
            if name in roles:
                return Place(site.folder, name, PHASE, roles[name])
            kind = _kind(name)
            if kind == MISFILED:
                misfiled = Place(site.folder, name, kind)
            elif kind:
                return Place(site.folder, name, LOOSE if kind == NOTE and is_locked_path else kind)
        if is_locked_path:
            folder, _, name = path.rpartition("/")
            return Place(folder, name, LOOSE)
        return misfiled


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
