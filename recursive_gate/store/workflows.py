"""Which of the workflows that are off by default a repository follows."""

from __future__ import annotations

from collections.abc import Iterable

from recursive_gate.files import CONFIG_FILE, Tree
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.settings import Settings
from recursive_gate.store.session import Session

_KEY = "other workflows"


def workflows_among(session: Session, paths: Iterable[str], settings: Settings) -> list[str]:
    """The names for `use-layouts` of those that are off under `settings`, and have a document among `paths`."""
    layouts = _off(session, settings)
    locator = Locator(Settings(layouts, settings.ignored))
    found = set()
    for path in paths:
        place = locator.locate(path)
        site = locator.run_location(place.folder) if place and place.kind == PHASE else None
        if site and site.layout:
            found.add(site.layout.name)
    return [layout.name for layout in layouts if layout.name in found]


def workflows_in(session: Session, tree: Tree, settings: Settings) -> list[str]:
    """Quick enough for a hook, since it looks only at each workflow's own folders at the top."""
    roots = {root for layout in _off(session, settings) for root in (*layout.roots, layout.archive)}
    folders = sorted({root.partition("/*")[0] for root in roots})
    paths = [path for folder in folders for path, _ in tree.files_under(folder)]
    return workflows_among(session, paths, settings) if paths else []


def note_on_workflows(session: Session, tree: Tree, settings: Settings) -> list[str]:
    """For a check that finds no run."""
    names = workflows_in(session, tree, settings)
    if not names:
        return []
    in_use = [layout.name for layout in settings.layouts if layout.by_git]
    line = f"use-layouts: [{', '.join([*in_use, *names])}]"
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return [f"there are documents of {listed} here, which nothing checks; to turn that on, set `{line}`"]


def note_on_an_empty_audit(session: Session, tip: str | None) -> list[str]:
    """An audit goes by the configuration that is committed, which right after `init` names no workflow yet."""
    audited = session.commit(tip)
    settings = session.lenient_policy(audited).config.settings
    repo = session.repo
    if repo.has_work_tree and tip == repo.head():
        on_disk = session.lenient_policy(session.working_tree()).config.settings
        if on_disk.layouts != settings.layouts:
            return [f"no run was found, and the layouts in {CONFIG_FILE} count in an audit only once it is committed"]
    return note_on_workflows(session, audited, settings)


def _off(session: Session, settings: Settings) -> tuple[Layout, ...]:
    """Cached, which spares a hook the import of the YAML library."""
    layouts: tuple[Layout, ...] | None = session.cache.get(_KEY)
    if layouts is None:
        from recursive_gate.policy.layouts import other_workflows

        layouts = other_workflows()
        session.cache.put(_KEY, layouts)
    in_use = {layout.name for layout in settings.layouts}
    return tuple(layout for layout in layouts if layout.name not in in_use)
