"""Builds the runs in a record, and caches what the rules find in each folder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.files import File, join
from recursive_gate.repo.repository import Repository
from recursive_gate.rules.catalog import findings_in_run
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.kinds import NOTE
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import Folder, LazyFolder, Record
from recursive_gate.runs.run import Run
from recursive_gate.runs.settings import Settings
from recursive_gate.store.cache import Cache
from recursive_gate.store.history import History
from recursive_gate.store.scope import Scope, Scopes
from recursive_gate.store.texts import TextStore


class RecordSummary(NamedTuple):
    """The findings and counts for one folder, or for all the folders of a record."""

    findings: tuple[Finding, ...] = ()
    documents: int = 0
    sealed: int = 0
    runs: int = 0
    awaiting_code: tuple[str, ...] = ()  # The folders of runs with a sealed plan and no summary.


class RunStore:
    """Builds each `Run` from a `Record`, and caches what the rules find in it."""

    def __init__(
        self,
        repo: Repository,
        texts: TextStore,
        cache: Cache,
        settings: Settings,
        scope: Scope = None,
    ) -> None:
        self.repo = repo
        self.texts = texts
        self.settings = settings
        self.locator = Locator(settings)
        self.history = History(repo, texts, cache, self.locator, scope)
        self.scopes = Scopes(repo, cache, self.locator)
        self._cache = cache
        self._stores_by_scope = {scope: self}
        self._summaries: dict[LazyFolder, RecordSummary] = {}
        self._runs: dict[LazyFolder, Run] = {}

    def for_scope(self, scope: Scope) -> RunStore:
        """Return a store with the same settings that follows the history of only this scope."""
        if scope not in self._stores_by_scope:
            store = RunStore(self.repo, self.texts, self._cache, self.settings, scope)
            self._stores_by_scope[scope] = store
        return self._stores_by_scope[scope]

    def run(self, record: Record, folder: str) -> Run | None:
        """Return the run in a folder, or None if the record has no such folder."""
        lazy_folder = record.lazy_folder(folder)
        if lazy_folder is None:
            return None
        return self._load_run(lazy_folder)

    def runs(self, record: Record) -> list[Run]:
        """Return every run that exists, sorted by folder."""
        lazy_folders = dict(record.lazy_folders())
        runs = []
        for path in sorted(lazy_folders):
            run = self._load_run(lazy_folders[path])
            if run.exists:
                runs.append(run)
        return runs

    def findings_in(self, record: Record, folder: str) -> tuple[Finding, ...]:
        """Return what the rules find in one folder."""
        lazy_folder = record.lazy_folder(folder)
        if lazy_folder is None:
            return ()
        if lazy_folder not in self._summaries:
            self._load_summaries([lazy_folder])
        return self._summaries[lazy_folder].findings

    def summarize(self, record: Record) -> RecordSummary:
        """Return the findings and counts for all the folders of a record."""
        lazy_folders = [lazy_folder for _, lazy_folder in record.lazy_folders()]
        self._load_summaries(lazy_folders)
        return _combine(self._summaries[lazy_folder] for lazy_folder in lazy_folders)

    def _load_summaries(self, lazy_folders: Iterable[LazyFolder]) -> None:
        """Fill in the missing summaries of these folders, from the cache where possible."""
        # Only a folder that is itself in the cache has a key. Other summaries are not cached.
        cache_keys: dict[LazyFolder, str] = {}
        for lazy_folder in lazy_folders:
            if lazy_folder in self._summaries:
                continue
            cache_keys[lazy_folder] = ""
            if lazy_folder.key:
                cache_keys[lazy_folder] = f"summary {lazy_folder.key}"
        cached = self._cache.get_many([key for key in cache_keys.values() if key])

        for lazy_folder, key in cache_keys.items():
            summary = cached.get(key)
            if summary is None:
                summary = self._summarize_run(self._load_run(lazy_folder))
                if key:
                    self._cache.put(key, summary)
            self._summaries[lazy_folder] = summary

    def _summarize_run(self, run: Run) -> RecordSummary:
        documents = 0
        sealed = 0
        for member in run.members:
            is_unsealed_note = member.kind == NOTE and member.seal is None
            if not member.document or is_unsealed_note:
                continue
            documents += 1
            if member.seal is not None:
                sealed += 1

        awaiting_code: tuple[str, ...] = ()
        lacks_summary = run.phase_for("summary") is not None and not run.has_locked("summary")
        if run.exists and not run.is_abandoned and lacks_summary and run.has_locked("plan"):
            awaiting_code = (run.folder,)

        return RecordSummary(
            findings=tuple(findings_in_run(run, self.texts)),
            documents=documents,
            sealed=sealed,
            runs=int(run.exists),
            awaiting_code=awaiting_code,
        )

    def _load_run(self, lazy_folder: LazyFolder) -> Run:
        if lazy_folder not in self._runs:
            folder = lazy_folder.folder
            if lazy_folder.key:
                # The folder may have come from the cache, with none of its documents loaded.
                self._preload_documents(folder)
            self._runs[lazy_folder] = Run(folder, self.locator, self.texts)
        return self._runs[lazy_folder]

    def _preload_documents(self, folder: Folder) -> None:
        files = []
        for name, version in folder.files.items():
            location = self.locator.locate(join(folder.path, name))
            if location and version.blob:
                files.append((location, File(version.mode, version.blob)))
        self.texts.preload(files)


def _combine(summaries: Iterable[RecordSummary]) -> RecordSummary:
    findings: list[Finding] = []
    awaiting_code: list[str] = []
    documents = sealed = runs = 0
    for summary in summaries:
        findings.extend(summary.findings)
        awaiting_code.extend(summary.awaiting_code)
        documents += summary.documents
        sealed += summary.sealed
        runs += summary.runs
    return RecordSummary(
        findings=tuple(findings),
        documents=documents,
        sealed=sealed,
        runs=runs,
        awaiting_code=tuple(awaiting_code),
    )
