"""Opens a repository for one command, and closes everything afterwards."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any, TypeVar

from recursive_gate.documents.text import DATA_LIMIT
from recursive_gate.errors import GateError
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.policy.config import Config, Policy, Waiver
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.paths import is_tool_leftover
from recursive_gate.runs.settings import Settings
from recursive_gate.store.cache import Cache, CacheDamaged
from recursive_gate.store.runs import RunStore
from recursive_gate.store.texts import TextStore

Result = TypeVar("Result")
StrPath = str | os.PathLike[str]


class Session:
    """One command's git processes, cache, parsed documents and policies. See `with_session`."""

    def __init__(self, path: StrPath, cached: bool) -> None:
        self.repo = Repository(path)
        if cached:
            self.cache = Cache(self.repo.common_dir)
        else:
            self.cache = Cache(None)
        self.texts = TextStore(self.repo, self.cache)
        self._stores: dict[Settings, RunStore] = {}
        self._resources: dict[object, Any] = {}
        self._cleanup = ExitStack()

    def resource(
        self, open_resource: Callable[[Session], AbstractContextManager[Result]]
    ) -> Result:
        """Return what `open_resource` yields. It is opened once, and closed with the session."""
        if open_resource not in self._resources:
            self._resources[open_resource] = self._cleanup.enter_context(open_resource(self))
        resource: Result = self._resources[open_resource]
        return resource

    def close(self) -> None:
        """Close everything that the session opened. This does not save the cache."""
        self._cleanup.close()
        self.cache.close()
        self.texts.close()
        self.repo.close()

    def store(self, settings: Settings) -> RunStore:
        """Return the store of runs for these settings."""
        if settings not in self._stores:
            self._stores[settings] = RunStore(self.repo, self.texts, self.cache, settings)
        return self._stores[settings]

    def commit_snapshot(self, commit: str | None, label: str = "") -> Snapshot:
        """Return the snapshot of a commit. For None, return an empty snapshot."""
        if not label:
            label = (commit or "nothing")[:7]
        return Snapshot(self.repo, commit, label=label)

    def working_tree(self, *, untracked: bool = True) -> Snapshot:
        """Return the snapshot of the files on disk, with or without untracked files."""
        # Imported here because the commit hook reads only the index.
        from recursive_gate.repo.worktree import working_tree

        return working_tree(self.repo, lambda path: untracked and not is_tool_leftover(path))

    def policy(self, snapshot: Snapshot) -> Policy:
        """Return a snapshot's configuration and waivers. Raise GateError if either is invalid."""
        return Policy(self.config(snapshot), self.waivers(snapshot))

    def lenient_policy(self, snapshot: Snapshot, notes: list[str] | None = None) -> Policy:
        """Return a snapshot's policy, with the defaults in place of a file that is invalid.

        Use this for the base of a change, so that the change can repair the file. A note about
        each invalid file is appended to `notes`.
        """
        defaults = Policy()
        config = _read_or_default(self.config, snapshot, defaults.config, notes)
        waivers = _read_or_default(self.waivers, snapshot, defaults.waivers, notes)
        return Policy(config, waivers)

    def config(self, snapshot: Snapshot) -> Config:
        """Return a snapshot's configuration, or the defaults if it has no such file."""
        return self._read_policy_file(snapshot, CONFIG_FILE, _parse_config) or Config()

    def waivers(self, snapshot: Snapshot) -> tuple[Waiver, ...]:
        """Return a snapshot's waivers."""
        return self._read_policy_file(snapshot, WAIVERS_FILE, _parse_waivers) or ()

    def _read_policy_file(
        self, snapshot: Snapshot, path: str, parse: Callable[[bytes | None], Result]
    ) -> Result | None:
        """Return the parsed file, or None if the snapshot does not have it.

        The result is cached, and the parsers are imported lazily. Together that spares the commit
        hook the import of the YAML and pattern libraries.
        """
        file = snapshot.file(path)
        if file is None:
            return None
        if not file.is_regular:
            raise GateError(
                f"{path} is not a regular file", "replace the link or folder with the file itself"
            )

        key = f"{path} {file.blob}"
        value: Result | None = self.cache.get(key)
        if value is None:
            value = parse(self.repo.objects.blob(file.blob, DATA_LIMIT))
            if file.blob not in self.repo.objects.unstored:
                self.cache.put(key, value)
        return value


def with_session(path: StrPath, work: Callable[[Session], Result], *, cache: bool = True) -> Result:
    """Call `work` with a session for the repository at `path`, and return its result.

    If the cache turns out to be damaged, `work` is called again without it. So `work` must not
    write anything until it has finished reading.
    """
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


def _parse_config(data: bytes | None) -> Config:
    from recursive_gate.policy.config_file import read_config

    return read_config(data)


def _parse_waivers(data: bytes | None) -> tuple[Waiver, ...]:
    from recursive_gate.policy.waivers_file import read_waivers

    return read_waivers(data)


def _read_or_default(
    read: Callable[[Snapshot], Result], snapshot: Snapshot, default: Result, notes: list[str] | None
) -> Result:
    try:
        return read(snapshot)
    except GateError as error:
        # An error in a policy file starts with its name. Any other, such as git failing, is fatal.
        if not error.cause.startswith((CONFIG_FILE, WAIVERS_FILE)):
            raise
        if notes is not None:
            notes.append(f"on {snapshot.label}, {error.cause}; the defaults are used instead")
        return default
