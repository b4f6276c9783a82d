"""The runs at any commit under one set of settings, and what the rules find in each folder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.files import File, join
from recursive_gate.repo.repository import Repository
from recursive_gate.rules.catalog import findings_in_run
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.kinds import NOTE
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.record import LazyFolder, Record
from recursive_gate.runs.run import Run
from recursive_gate.runs.settings import Settings
from recursive_gate.store.cache import Cache
from recursive_gate.store.history import History
from recursive_gate.store.scope import Scope, Scopes
from recursive_gate.store.texts import TextStore


class RecordSummary(NamedTuple):
    findings: tuple[Finding, ...] = ()
    documents: int = 0
    sealed: int = 0
    runs: int = 0
    awaiting_code: tuple[str, ...] = ()  # The folders of runs with a sealed plan and no summary.
    summarised: tuple[str, ...] = ()


class RunStore:
    def __init__(
        self, repo: Repository, texts: TextStore, cache: Cache, settings: Settings, scope: Scope = None
    ) -> None:
        self.repo = repo
        self.texts = texts
        self.settings = settings
        self.locator = Locator(settings)
        self.history = History(repo, texts, cache, self.locator, scope)
        self.scopes = Scopes(repo, cache, self.locator)
        self._narrowed = {scope: self}
        self._cache = cache
        self._surveys: dict[LazyFolder, RecordSummary] = {}
        self._runs: dict[LazyFolder, Run] = {}

    def within(self, scope: Scope) -> RunStore:
        """A store with these settings that follows the history of that scope alone."""
        if scope not in self._narrowed:
            self._narrowed[scope] = RunStore(self.repo, self.texts, self._cache, self.settings, scope)
        return self._narrowed[scope]

    def run(self, record: Record, folder: str) -> Run | None:
        slot = record.lazy_folder(folder)
        return self._run(slot) if slot else None

    def runs(self, record: Record) -> list[Run]:
        """Every run that exists, in the order of their folders."""
        runs = (self._run(slot) for _, slot in sorted(record.lazy_folders(), key=lambda pair: pair[0]))
        return [run for run in runs if run.exists]

    def findings_in(self, record: Record, folder: str) -> tuple[Finding, ...]:
        slot = record.lazy_folder(folder)
        if slot is None:
            return ()
        if slot not in self._surveys:
            self._judge([slot])
        return self._surveys[slot].findings

    def summarize(self, record: Record) -> RecordSummary:
        """On every folder."""
        slots = [slot for _, slot in record.lazy_folders()]
        self._judge([slot for slot in slots if slot not in self._surveys])
        surveys = [self._surveys[slot] for slot in slots]
        return RecordSummary(
            tuple(finding for summarize in surveys for finding in summarize.findings),
            sum(summarize.documents for summarize in surveys),
            sum(summarize.sealed for summarize in surveys),
            sum(summarize.runs for summarize in surveys),
            tuple(folder for summarize in surveys for folder in summarize.awaiting_code),
            tuple(folder for summarize in surveys for folder in summarize.summarised),
        )

    def _judge(self, slots: Iterable[LazyFolder]) -> None:
        names = {slot: f"survey {slot.key}" for slot in slots}
        stored = self._cache.get_many([name for slot, name in names.items() if slot.key])
        for slot, name in names.items():
            if name in stored:
                self._surveys[slot] = stored[name]
                continue
            summarize = self._surveys[slot] = self._survey_of(self._run(slot))
            if slot.key:
                self._cache.put(name, summarize)

    def _survey_of(self, run: Run) -> RecordSummary:
        present = [member for member in run.members if member.document and (member.kind != NOTE or member.seal)]
        keeps_lists = run.exists and run.phase_for("summary") is not None
        is_summarised = keeps_lists and run.has_locked("summary")
        awaits_code = keeps_lists and not is_summarised and run.has_locked("plan")
        return RecordSummary(
            findings=tuple(findings_in_run(run, self.texts)),
            documents=len(present),
            sealed=sum(member.seal is not None for member in present),
            runs=int(run.exists),
            awaiting_code=(run.folder,) if awaits_code else (),
            summarised=(run.folder,) if is_summarised else (),
        )

    def _run(self, slot: LazyFolder) -> Run:
        if slot not in self._runs:
            folder = slot.folder
            if slot.key:
                places = ((self.locator.locate(join(folder.path, name)), held) for name, held in folder.files.items())
                self.texts.preload((place, File(held.mode, held.blob)) for place, held in places if place and held.blob)
            self._runs[slot] = Run(folder, self.locator, self.texts.document)
        return self._runs[slot]
