"""One command's view of a repository: its git processes, cache, parsed blobs and policies."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any, TypeVar

from recursive_gate.documents.text import DATA_LIMIT
from recursive_gate.errors import GateError
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, File
from recursive_gate.policy.config import Config, Policy, Waiver
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.paths import is_debris
from recursive_gate.runs.settings import Settings
from recursive_gate.store.cache import Cache, CacheDamaged
from recursive_gate.store.runs import RunStore
from recursive_gate.store.texts import TextStore

Result = TypeVar("Result")
StrPath = str | os.PathLike[str]


class Session:
    def __init__(self, path: StrPath, cached: bool) -> None:
        self.repo = Repository(path)
        self.cache = Cache(self.repo.common_dir if cached else None)
        self.texts = TextStore(self.repo, self.cache)
        self._stores: dict[Settings, RunStore] = {}
        self._resources: dict[object, Any] = {}
        self._cleanup = ExitStack()

    def resource(self, open_resource: Callable[[Session], AbstractContextManager[Result]]) -> Result:
        """Return what `open_resource` yields. It is opened once, and closed with the session."""
        if open_resource not in self._resources:
            self._resources[open_resource] = self._cleanup.enter_context(open_resource(self))
        resource: Result = self._resources[open_resource]
        return resource

    def close(self) -> None:
        self._cleanup.close()
        self.cache.close()
        self.texts.close()
        self.repo.close()

    def store(self, settings: Settings) -> RunStore:
        if settings not in self._stores:
            self._stores[settings] = RunStore(self.repo, self.texts, self.cache, settings)
        return self._stores[settings]

    def commit(self, commit: str | None, label: str = "") -> Snapshot:
        return Snapshot(self.repo, commit, label=label or (commit or "nothing")[:7])

    def working_tree(self, *, untracked: bool = True) -> Snapshot:
        from recursive_gate.repo.worktree import working_tree

        return working_tree(self.repo, lambda path: untracked and not is_debris(path))

    def policy(self, snapshot: Snapshot) -> Policy:
        return Policy(self.config(snapshot), self.waivers(snapshot))

    def lenient_policy(self, snapshot: Snapshot, notes: list[str] | None = None) -> Policy:
        """For a base: a file that cannot be read counts as the defaults, so that a change can mend it."""
        parts: list[Any] = list(Policy())
        for place, read in enumerate((self.config, self.waivers)):
            try:
                parts[place] = read(snapshot)
            except GateError as error:
                if not error.cause.startswith((CONFIG_FILE, WAIVERS_FILE)):
                    raise
                if notes is not None:
                    notes.append(f"on {snapshot.label}, {error.cause}; the defaults stand in for it")
        return Policy(*parts)

    def config(self, snapshot: Snapshot) -> Config:
        def parse(data: bytes | None) -> Config:
            from recursive_gate.policy.config_file import read_config

            return read_config(data)

        return self._parsed(CONFIG_FILE, snapshot.file(CONFIG_FILE), parse) or Config()

    def waivers(self, snapshot: Snapshot) -> tuple[Waiver, ...]:
        def parse(data: bytes | None) -> tuple[Waiver, ...]:
            from recursive_gate.policy.waivers_file import read_waivers

            return read_waivers(data)

        return self._parsed(WAIVERS_FILE, snapshot.file(WAIVERS_FILE), parse) or ()

    def _parsed(self, name: str, file: File | None, parse: Callable[[bytes | None], Result]) -> Result | None:
        """Cached, which spares a hook the import of the YAML and pattern libraries."""
        if file is None:
            return None
        if not file.is_regular:
            raise GateError(f"{name} is not a regular file", "replace the link or folder with the file itself")
        key = f"{name} {file.blob}"
        value: Result | None = self.cache.get(key)
        if value is None:
            value = parse(self.repo.objects.blob(file.blob, DATA_LIMIT))
            if file.blob not in self.repo.objects.unstored:
                self.cache.put(key, value)
        return value


def with_session(path: StrPath, work: Callable[[Session], Result], *, cache: bool = True) -> Result:
    """Runs `work`, and again without the cache if that proves damaged. `work` must write nothing until it has read."""
    session = Session(path, cache)
    try:
        result = work(session)
        session.cache.save()
    except CacheDamaged:
        session.cache.discard()
        return with_session(path, work, cache=False)
    finally:
        session.close()
    return result
