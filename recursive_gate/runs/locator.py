"""Which paths belong to the record, and what each of them is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.settings import Settings

PHASE, ADDENDUM, STRAY, NOTE, LOOSE, RECEIPT = "phase", "addendum", "stray", "note", "loose", "receipt"
RECEIPT_SUFFIX = ".receipt.json"


class Site(NamedTuple):
    """A folder directly under a layout's root. It is a run once it holds a phase document."""

    folder: str
    home: str  # The folder that holds the root: the top, or a package of a monorepo.
    root: str


class Place(NamedTuple):
    folder: str
    name: str
    kind: str
    role: str = ""


class Locator:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._layouts: dict[str, tuple[Layout, ...]] = {}
        self._roles: dict[str, dict[str, str]] = {}
        for layout in settings.layouts:
            for root in layout.roots:
                self._layouts[root] = (*self._layouts.get(root, ()), layout)
                self._roles.setdefault(root, {}).update((phase.file, phase.role) for phase in layout.phases)
        self._anywhere = {root for layout in settings.layouts if layout.built_in for root in layout.roots}
        # `rlm` is also the end of `.codex/rlm`, and could be a package that holds `.recursive`: try it last.
        self._roots = sorted(self._layouts, key=lambda root: (not root.startswith("."), -len(root)))
        self._places: dict[str, Place | None] = {}

    def layouts(self, site: Site) -> tuple[Layout, ...]:
        return self._layouts[site.root]

    def sites(self, path: str) -> Iterator[Site]:
        """The folders around `path` that could be its run, likeliest first."""
        rooted = f"/{path}"
        for root in self._roots:
            marker = f"/{root}/"
            start = rooted.find(marker)
            while start == 0 or (start > 0 and root in self._anywhere):
                end = rooted.find("/", start + len(marker))
                if end < 0:
                    break
                yield Site(rooted[1:end], rooted[1:start] if start else "", root)
                if root.startswith("."):
                    return  # Whatever a run holds is its own, even a copy of another run.
                start = rooted.find(marker, start + 1)

    def site_of(self, folder: str) -> Site | None:
        return next((site for site in self.sites(f"{folder}/") if site.folder == folder), None)

    def locate(self, path: str) -> Place | None:
        """Where the record keeps `path`; None for everything that history need not follow."""
        if not self.settings.locked and not path.lower().endswith((".md", RECEIPT_SUFFIX)):
            return None
        if path not in self._places:
            self._places[path] = self._locate(path)
        return self._places[path]

    def _locate(self, path: str) -> Place | None:
        is_locked_path = matches(self.settings.locked, path)
        for site in self.sites(path):
            # The folder is tested, not the file, so that `*.md` hides no run.
            if matches(self.settings.ignored, f"{site.folder}/_"):
                return None
            name = path[len(site.folder) + 1 :]
            roles = self._roles[site.root]
            if name in roles:
                return Place(site.folder, name, PHASE, roles[name])
            if kind := _kind(name):
                return Place(site.folder, name, LOOSE if kind == NOTE and is_locked_path else kind)
        if is_locked_path:
            folder, _, name = path.rpartition("/")
            return Place(folder, name, LOOSE)
        return None


def _kind(name: str) -> str | None:
    lower = name.lower()
    if name.startswith("locks/") and name.endswith(RECEIPT_SUFFIX):
        return RECEIPT
    if not lower.endswith(".md"):
        return None
    if lower.startswith("addenda/"):
        return ADDENDUM
    if "/" in name:
        return None
    if "addendum" in lower:
        return ADDENDUM
    number = lower.replace("_", "-").replace(" ", "-").partition("-")[0].partition(".")[0]
    return STRAY if number.isdigit() and len(number) <= 2 else NOTE
