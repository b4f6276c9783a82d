"""Detects workflows that a repository uses but has not turned on in `use-layouts`."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.files import CONFIG_FILE, Tree
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.settings import Settings
from recursive_gate.store.session import Session

_CACHE_KEY = "other workflows"


def workflows_among(session: Session, paths: Iterable[str], settings: Settings) -> list[str]:
    """Return the names of the disabled layouts that have a document among `paths`."""
    layouts = _disabled_layouts(session, settings)
    locator = Locator(Settings(layouts, settings.ignored))
    detected = set()
    for path in paths:
        location = locator.locate(path)
        if location is None or location.kind != PHASE:
            continue
        run_location = locator.run_location(location.folder)
        if run_location and run_location.layout:
            detected.add(run_location.layout.name)
    return [layout.name for layout in layouts if layout.name in detected]


def installed_workflows(session: Session, settings: Settings) -> list[str]:
    """Return the names of the disabled layouts whose tool has left one of its marker files."""
    # Imported here, because only `init` needs it.
    from glob import glob

    names = []
    for layout in _disabled_layouts(session, settings):
        # This asks the disk, because teams often have git ignore what an installer writes.
        if any(glob(marker, root_dir=session.repo.top) for marker in layout.markers):
            names.append(layout.name)
    return names


def workflows_in(session: Session, tree: Tree, settings: Settings) -> list[str]:
    """Return the names of the disabled layouts that have a document in `tree`.

    To be quick enough for a hook, this looks only in each layout's own folders at the top level.
    """
    folders = set()
    for layout in _disabled_layouts(session, settings):
        for root in (*layout.roots, *layout.archives):
            folders.add(root.partition("/*")[0])

    paths = []
    for folder in sorted(folders):
        for path, _ in tree.files_under(folder):
            paths.append(path)
    if not paths:
        return []
    return workflows_among(session, paths, settings)


def disabled_workflow_notes(session: Session, tree: Tree, settings: Settings) -> list[str]:
    """Return a note on how to turn on the workflows in `tree`, for a check that found no run.

    The list has one note, or none if there is nothing to turn on.
    """
    names = workflows_in(session, tree, settings)
    if not names:
        return []

    # The suggested setting keeps the workflows that are already on.
    enabled = [layout.name for layout in settings.layouts if not layout.sealing.has_lock_header]
    setting = f"use-layouts: [{', '.join(enabled + names)}]"
    return [
        f"there are documents of {_join_with_and(names)} here, which nothing checks; "
        f"to turn that on, set `{setting}`"
    ]


def empty_audit_notes(session: Session, tip: str | None) -> list[str]:
    """Return a note on why an audit found no run, or an empty list if no reason is known."""
    audited = session.commit_snapshot(tip)
    settings = session.lenient_policy(audited).config.settings

    # An audit uses the committed configuration, which right after `init` names no workflow yet.
    if session.repo.has_work_tree and tip == session.repo.head():
        settings_on_disk = session.lenient_policy(session.working_tree()).config.settings
        if settings_on_disk.layouts != settings.layouts:
            return [
                f"no run was found, and the layouts in {CONFIG_FILE} "
                "count in an audit only once it is committed"
            ]
    return disabled_workflow_notes(session, audited, settings)


def _disabled_layouts(session: Session, settings: Settings) -> tuple[Layout, ...]:
    """Return the optional built-in layouts that `settings` does not turn on."""
    layouts = session.cache.get_or_compute(_CACHE_KEY, _read_bundled_layouts)
    enabled = {layout.name for layout in settings.layouts}
    return tuple(layout for layout in layouts if layout.name not in enabled)


def _read_bundled_layouts() -> tuple[Layout, ...]:
    # The cache and the lazy import spare the commit hook the import of the YAML library.
    from recursive_gate.policy.layouts import bundled_layouts

    return bundled_layouts()


def _join_with_and(names: list[str]) -> str:
    """Return names in the form "a", "a and b" or "a, b and c"."""
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"
