"""One working tree's settings and seals. They are kept in the cache, so the engine loads once for each commit."""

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
    common_dir: str
    tips: bytes  # Of HEAD and every branch. While they stand, so do the seals.


def top_of(folder: str) -> str | None:
    while not os.path.lexists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return folder


class Checkout:
    def __init__(self, top: str) -> None:
        self.top = top

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.top).replace(os.sep, "/")

    def content(self, path: str) -> bytes:
        """What is on disk; empty where there is no file."""
        if not os.path.isfile(os.path.join(self.top, path)):
            return b""
        with open(os.path.join(self.top, path), "rb") as file:
            return file.read()

    @cached_property
    def locator(self) -> Locator:
        data = self.content(CONFIG_FILE)
        if not data:
            return Locator(Settings())
        return Locator(self._remembered("settings", data, lambda: _settings_in(data)))

    @cached_property
    def seals(self) -> dict[str, str]:
        """The blob of each document that history has sealed, by its path. Raises GateError if git cannot say."""
        if self._refs is None:
            return {}
        return self._remembered("seals", self._refs.tips, self._read_seals)

    def sealed_content(self, path: str) -> bytes:
        content = self._git("cat-file", "blob", self.seals[path])
        if content is None:
            raise GateError(f"git does not have the sealed text of {path}")
        return content

    @cached_property
    def _refs(self) -> _Refs | None:
        """None before the first commit."""
        answer = self._git("rev-parse", "--git-common-dir", "HEAD", "--branches", "--remotes")
        if answer is None:
            return None
        common_dir, _, tips = answer.partition(b"\n")
        return _Refs(os.path.join(self.top, os.fsdecode(common_dir)), tips)

    def _git(self, *arguments: str) -> bytes | None:
        """Not through GitPython, whose import alone takes longer than the whole guard."""
        import subprocess

        done = subprocess.run(["git", *arguments], cwd=self.top, capture_output=True, check=False)
        return None if done.returncode else done.stdout

    def _remembered(self, name: str, basis: bytes, compute: Callable[[], Value]) -> Value:
        """`compute()`, which gives the same for as long as `basis` is the same."""
        from recursive_gate.store.cache import Cache, CacheDamaged

        key = f"guard {name} {self.top!a}"
        cache = Cache(self._refs.common_dir if self._refs else None)
        try:
            known: tuple[bytes, Value] | None = cache.get(key)
            if known is None or known[0] != basis:
                known = basis, compute()
                cache.put(key, known)
                cache.save()
            return known[1]
        except CacheDamaged:
            cache.discard()
            return compute()
        finally:
            cache.close()

    def _read_seals(self) -> dict[str, str]:
        from recursive_gate.store.session import with_session

        return with_session(self.top, _seals_at_head)


def _settings_in(data: bytes) -> Settings:
    from recursive_gate.policy.config_file import read_config

    try:
        return read_config(data).settings
    except GateError:
        return Settings()  # Breaking the configuration must not unlock anything.


def _seals_at_head(session: Session) -> dict[str, str]:
    from recursive_gate.views.workspace import Workspace

    workspace = Workspace(session, snapshot=session.commit(session.repo.head()))
    config = workspace.policy.config
    seals = {}
    for folder, slot in workspace.record.lazy_folders():
        site = workspace.store.locator.run_location(folder)
        if site and site.layout and _only_warns(site.layout, config):
            continue
        for name, seal in slot.folder.seals.items():
            if seal.commit and not seal.moved_to:
                seals[join(folder, name)] = seal.blob
    return seals


def _only_warns(layout: Layout, config: Config) -> bool:
    """What the commit hook would let through, the guard must not refuse."""
    from recursive_gate.rules.addenda.seals import LOCKED_EDITED
    from recursive_gate.rules.finding import ERROR

    severities = dict(layout.severities) | dict(config.severities)
    return severities.get(LOCKED_EDITED.id, ERROR) != ERROR
