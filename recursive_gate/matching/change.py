"""A change as the rules see it: its code, the documents that it brings, and the runs in play."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from recursive_gate.documents.document import Entry, Listing
from recursive_gate.documents.receipts import Receipt
from recursive_gate.files import Delta, File, Tree, basename, net_change
from recursive_gate.runs import paths
from recursive_gate.runs.locator import ADDENDUM, PHASE, RECEIPT, Locator, Site
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.record import Record
from recursive_gate.runs.run import Member, Run
from recursive_gate.runs.seals import puts_in_play
from recursive_gate.runs.settings import Settings


class Texts(Protocol):
    """What blobs say. Each answer is worked out once."""

    def listing(self, blob: str, addendum: bool, headings: tuple[str, ...]) -> Listing: ...

    def receipt(self, file: File) -> Receipt: ...

    def subagent_claims(self, file: File) -> Sequence[Entry]: ...

    def watched_paths(self, file: File) -> Sequence[Entry]: ...

    def text(self, file: File) -> str: ...

    def contents(self, files: Sequence[File]) -> dict[str, bytes]: ...


class Side(NamedTuple):
    record: Record
    tree: Tree


class Context(Protocol):
    """What a change needs from outside."""

    settings: Settings
    locator: Locator

    @property
    def texts(self) -> Texts: ...

    def run(self, record: Record, folder: str) -> Run | None: ...

    def tree_before(self, commit: str) -> Tree: ...


Brought = tuple[Run, Member]
Commits = Sequence[tuple[str, Sequence[Delta]]]


class Change:
    def __init__(
        self,
        context: Context,
        deltas: Sequence[Delta],
        base: Side,
        head: Side,
        commits: Callable[[], Commits],
        *,
        merge: bool = False,
        is_step: bool = False,
    ) -> None:
        self.context = context
        self.base = base
        self.head = head
        self.merge = merge
        self.is_step = is_step
        self._commits = commits
        self._runs: dict[tuple[bool, str], Run | None] = {}
        self.later_addenda: list[Brought] = []
        self.accounted_for: frozenset[str] = frozenset()  # Code that a later step's summary answers for.
        self.strays: dict[str, tuple[Run, Delta]] = {}  # Unlisted code in the earlier commits of a run in play.
        self._sort(deltas)
        self.brought = list(self._brought())
        in_play = (run for run, member in self.brought if self._puts_in_play(member))
        self.in_play = list(dict.fromkeys(in_play))

    def reach_back(self, earlier: Sequence[Delta], later_addenda: Sequence[Brought]) -> None:
        """Takes in the code of commits that came before the summary."""
        code = [delta for delta in earlier if self.is_code(delta.path)]
        self._sort(net_change([code, self.deltas.values()]))
        self.later_addenda = list(later_addenda)

    @property
    def lists(self) -> list[Brought]:
        """The documents whose file lists count."""
        return [
            (run, member)
            for run, member in (*self.brought, *self.later_addenda)
            if run.may_list(member) and (not self.merge or (member.locked and run.has_locked("summary")))
        ]

    @property
    def touched(self) -> set[str]:
        """The folders of the record in which anything changes."""
        sites = {site.folder for path in self.deltas for site in self.context.locator.sites(path)}
        return sites | {place.folder for path in self.deltas if (place := self.context.locator.locate(path))}

    def locks(self, role: str) -> list[Brought]:
        """The locked phases of that role that the change brings."""
        return [(run, member) for run, member in self.brought if member is run.member_for(role) and member.sound]

    def listing(self, member: Member) -> Listing:
        if not member.document or not member.document.readable:
            return Listing()
        return self.context.texts.listing(member.held.blob, member.kind == ADDENDUM, self.context.settings.headings)

    @cached_property
    def last_touched(self) -> dict[str, tuple[int, str]]:
        """For each path, the place and id of the change's last non-merge commit that touched it."""
        return {delta.path: (place, commit) for place, (commit, deltas) in enumerate(self.commits) for delta in deltas}

    @cached_property
    def commits(self) -> Commits:
        return self._commits()

    def run_around(self, path: str, *, at_base: bool = False) -> Run | None:
        """The run whose folder holds `path`."""
        runs = (self._run(site.folder, at_base) for site in self.context.locator.sites(path))
        return next((run for run in runs if run and run.layout), None)

    def changed_during(self, run: Run, path: str) -> bool:
        """Whether `path` changed here, or in what has already landed since the run came into play."""
        if path in self.deltas:
            return True
        earlier = self.base.record.folder(run.folder)
        if earlier is None or not earlier.opened:
            return False
        return self.context.tree_before(earlier.opened).file(path) != self.head.tree.file(path)

    def _sort(self, deltas: Sequence[Delta]) -> None:
        self.deltas = {delta.path: delta for delta in deltas}
        self.code = [path for path in self.deltas if self.is_code(path)]
        self.workflow_files = [
            path for path in self.deltas if paths.is_workflow_file(path) and not self._is_record(path)
        ]

    def is_code(self, path: str) -> bool:
        return not (
            paths.is_workflow_file(path) or self._is_record(path) or matches(self.context.settings.ignored, path)
        )

    def _is_record(self, path: str) -> bool:
        if paths.is_ledger(path) or (basename(path) in paths.LEDGERS.values() and self._is_home_ledger(path)):
            return True
        return any(self._is_in_run(site, path) for site in self.context.locator.sites(path))

    def _is_in_run(self, site: Site, path: str) -> bool:
        if matches(self.context.settings.ignored, f"{site.folder}/_"):
            return True
        before, after = self._run(site.folder, True), self._run(site.folder, False)
        if before and before.layout:
            return True
        if not after or not after.layout:
            return False
        # Dropping a requirements file into an existing package must not turn its code into a record.
        return site.root.startswith(".") or path.endswith(".md") or not self._was_package(site.folder)

    def _was_package(self, folder: str) -> bool:
        return any(not path.endswith((".md", "/.gitkeep")) for path, _ in self.base.tree.files_under(folder))

    def _is_home_ledger(self, path: str) -> bool:
        """The `rlm` layout may keep its ledgers beside the `rlm` folder."""
        beside = f"{path.removesuffix(basename(path))}rlm/"
        runs = (self._run(folder, False) for folder, _ in self.head.record.slots() if folder.startswith(beside))
        return any(run and run.layout for run in runs)

    def _run(self, folder: str, at_base: bool) -> Run | None:
        if (at_base, folder) not in self._runs:
            self._runs[at_base, folder] = self.context.run((self.base if at_base else self.head).record, folder)
        return self._runs[at_base, folder]

    def _brought(self) -> Iterator[Brought]:
        for path, delta in self.deltas.items():
            place = self.context.locator.locate(path) if delta.new else None
            run = self._run(place.folder, False) if place and place.kind != RECEIPT else None
            member = run.member_at(path) if run and run.layout else None
            if run is None or member is None or self.base.record.holds_text(member.held.digest):
                continue
            # Rewriting an old list does not make it a new one.
            before = self.base.record.folder(run.folder)
            if before is None or member.name not in before.seals:
                yield run, member

    @staticmethod
    def _puts_in_play(member: Member) -> bool:
        role = member.phase.role if member.phase and member.kind == PHASE else ""
        return member.document is not None and puts_in_play(member.kind, role, member.document)
