"""Gives the guard the settings and seals of a working tree.

Both are cached, so the rest of the gate is loaded only once for each commit. That is also why most
imports here are inside functions: the guard pays only for what the call at hand needs.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from recursive_gate.errors import GateError
from recursive_gate.files import CONFIG_FILE, join
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.settings import Settings

if TYPE_CHECKING:
    from recursive_gate.policy.config import Config
    from recursive_gate.store.session import Session

Value = TypeVar("Value")


class _Refs(NamedTuple):
    """Where a repository's git directory is, and where its refs point."""

    common_dir: str
    tips: bytes  # The ids of HEAD and every branch. The seals change only when these do.


def find_top(folder: str) -> str | None:
    """Return the top of the working tree that contains `folder`, or None if there is none."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


class Checkout:
    """One working tree. Its methods take paths relative to `top`, except for `relative`."""

    def __init__(self, top: str) -> None:
        self.top = top

    def relative(self, path: str) -> str:
        """Return a file system path as git writes it: from the top, with forward slashes."""
        return os.path.relpath(path, self.top).replace(os.sep, "/")

    def absolute(self, path: str) -> str:
        """Return the file system path for a path in the working tree."""
        return os.path.join(self.top, path)

    def content(self, path: str) -> bytes:
        """Return the content of a file on disk, or b"" if there is no such file."""
        if not os.path.isfile(self.absolute(path)):
            return b""
        with open(self.absolute(path), "rb") as file:
            return file.read()

    def sealed_content(self, path: str) -> bytes:
        """Return the content that a sealed document had when it was sealed."""
        from recursive_gate.repo.lightweight import read_blob

        content = read_blob(self.top, self.seals[path])
        if content is None:
            raise GateError(f"git does not have the sealed text of {path}")
        return content

    @cached_property
    def locator(self) -> Locator:
        """The locator for the configuration that is on disk."""
        data = self.content(CONFIG_FILE)
        if not data:
            return Locator(Settings())
        return Locator(self._cached("settings", data, lambda: _parse_settings(data)))

    @cached_property
    def seals(self) -> dict[str, str]:
        """The blob id of each sealed document, by path. Raises GateError if git fails."""
        if self._refs is None:
            return {}
        return self._cached("seals", self._refs.tips, self._read_seals)

    @cached_property
    def _refs(self) -> _Refs | None:
        """The current refs, or None before the first commit."""
        from recursive_gate.repo.lightweight import read_refs

        refs = read_refs(self.top)
        if refs is None:
            return None
        common_dir, tips = refs
        return _Refs(os.path.join(self.top, os.fsdecode(common_dir)), tips)

    def _cached(self, name: str, inputs: bytes, compute: Callable[[], Value]) -> Value:
        """Return `compute()`, or its cached result if `inputs` is the same as last time."""
        from recursive_gate.store.cache import Cache, CacheDamaged

        git_dir = None
        if self._refs:
            git_dir = self._refs.common_dir
        cache = Cache(git_dir)
        key = f"guard {name} {self.top!a}"
        try:
            entry: tuple[bytes, Value] | None = cache.get(key)
            if entry is not None:
                cached_inputs, cached_value = entry
                if cached_inputs == inputs:
                    return cached_value
            value = compute()
            cache.put(key, (inputs, value))
            cache.save()
            return value
        except CacheDamaged:
            cache.discard()
            return compute()
        finally:
            cache.close()

    def _read_seals(self) -> dict[str, str]:
        from recursive_gate.store.session import with_session

        return with_session(self.top, _seals_at_head)


def _parse_settings(data: bytes) -> Settings:
    from recursive_gate.policy.config_file import read_config

    try:
        return read_config(data).settings
    except GateError:
        return Settings()  # Breaking the configuration must not unlock anything.


def _seals_at_head(session: Session) -> dict[str, str]:
    from recursive_gate.views.workspace import Workspace

    workspace = Workspace(session, snapshot=session.commit_snapshot(session.repo.head()))
    config = workspace.policy.config
    seals = {}
    for folder, lazy_folder in workspace.record.lazy_folders():
        # The guard must not refuse an edit that the commit hook would let through.
        location = workspace.store.locator.run_location(folder)
        if location and location.layout and not _editing_is_an_error(location.layout, config):
            continue
        for name, seal in lazy_folder.folder.seals.items():
            if seal.commit and not seal.moved_to:
                seals[join(folder, name)] = seal.blob
    return seals


def _editing_is_an_error(layout: Layout, config: Config) -> bool:
    """Return whether editing a sealed document of this layout fails a check."""
    from recursive_gate.rules.addenda.seals import LOCKED_EDITED
    from recursive_gate.rules.finding import ERROR

    severities = dict(layout.severities) | dict(config.severities)
    return severities.get(LOCKED_EDITED.id, ERROR) == ERROR
