"""A step: one diff that is judged, sorted into code, the workflow's own files, and the documents that it brings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import CONFIG_FILE, Delta, File, basename
from recursive_gate.model.approval import is_signature, keepers
from recursive_gate.model.change import RunMember
from recursive_gate.model.claims import is_source
from recursive_gate.runs import paths
from recursive_gate.runs.kinds import PHASE, RECEIPT
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Member, Run
from recursive_gate.runs.run_locations import RunLocation

# Non-merge commits with what each changed, parents first.
Commits = Sequence[tuple[str, Sequence[Delta]]]


class Step:
    """A commit against its first parent, or a whole range against its base."""

    def __init__(
        self,
        locator: Locator,
        commit: str,
        deltas: Sequence[Delta],
        sides: tuple[StoredSide, StoredSide],
        inner: Callable[[], Commits] | None = None,
        *,
        is_merge: bool = False,
        is_past: bool = False,
        is_import: bool = False,
        may_hold_several: bool = False,
    ) -> None:
        self._locator = locator
        self._inner = inner
        self.commit = commit
        self.deltas = {delta.path: delta for delta in deltas}
        self.base, self.head = sides
        self.is_merge = is_merge  # A merge of a branch: it must be complete by itself.
        self.is_past = is_past  # It comes before the range, and is looked at only for the sake of a later step.
        self.is_import = is_import
        self.may_hold_several = may_hold_several  # A merge of changes that may have landed one by one.

    @cached_property
    def commits(self) -> Commits:
        return self._inner() if self._inner else [(self.commit, list(self.deltas.values()))]

    @cached_property
    def code(self) -> list[str]:
        return [path for path in self.deltas if self._is_code(path)]

    @cached_property
    def workflow_files(self) -> list[str]:
        return [path for path in self.deltas if self._is_workflow_file(path)]

    @cached_property
    def added_documents(self) -> list[RunMember]:
        return list(self._brought())

    @cached_property
    def active_runs(self) -> list[Run]:
        return list(dict.fromkeys(run for run, member in self.added_documents if member.sealing.activates_run(member)))

    @cached_property
    def lists(self) -> list[RunMember]:
        return [
            (run, member) for run, member in self.added_documents if run.may_list(member) and self._is_news(run, member)
        ]

    def _is_news(self, run: Run, member: Member) -> bool:
        """Where git seals, a document may be touched long after its work, and its list is not about that change."""
        if member.form is None:
            return True
        if self.deltas[member.path].old is None:
            return not (member.seal and self.base.record.holds_text(member.version.digest))
        before = self.base.run(run.folder)
        earlier = before.member_at(member.path) if before else None
        if not (before and earlier and earlier.document and member.document and before.may_list(earlier)):
            return True
        stays_done = all(map(member.form.is_done_under, (earlier.document.status, member.document.status)))
        is_in_review = bool(member.form.lists_when) and not stays_done
        return is_in_review or earlier.document.outline.list_digest != member.document.outline.list_digest

    def adds_phase(self, run: Run) -> bool:
        return any(other is run and member.kind == PHASE for other, member in self.added_documents)

    def is_other_work(self, run: Run, commits: Sequence[str]) -> bool:
        """A release holds several whole runs, each squashed into one commit. No other commit of it is theirs."""
        if not commits or not self._is_a_release:
            return False
        return not any(run.holds(path) for commit in commits for path in self._changed_by[commit])

    @cached_property
    def _is_a_release(self) -> bool:
        if len({run.folder for run, _ in self.lists}) < 2:
            return False
        lists, code = {member.path for _, member in self.lists}, set(self.code)
        return sum(bool(files & lists and files & code) for files in self._changed_by.values()) > 1

    @cached_property
    def _changed_by(self) -> dict[str, set[str]]:
        return {commit: {delta.path for delta in deltas} for commit, deltas in self.commits}

    def touches(self, run: Run) -> bool:
        return any(map(run.holds, self.deltas))

    def _brought(self) -> Iterator[RunMember]:
        for path, delta in self.deltas.items():
            place = self._locator.locate(path) if delta.new else None
            if place is None or place.kind == RECEIPT:
                continue
            run = self.head.run(place.folder)
            member = run.member_at(path) if run and run.layout else None
            if run is None or member is None:
                continue
            if member.form or not (self.base.record.holds_text(member.version.digest) or self._is_old(run, member)):
                yield run, member

    def _is_old(self, run: Run, member: Member) -> bool:
        """Rewriting an old list does not make it a new one."""
        before = self.base.record.folder(run.folder)
        return before is not None and member.name in before.seals and member.altered

    def _is_workflow_file(self, path: str) -> bool:
        if path not in self._record:
            return path in self._the_workflows
        # No list is asked for the record, so it must not be a place to keep code.
        new = self.deltas[path].new
        if new is None or not is_source(path, new) or new in self._removed:
            return False
        run = self.head.run_around(path)
        if run is None:
            return paths.is_ledger(path) or self._locator.is_own_file(path)
        return not path.startswith(f"{run.folder}/evidence/")

    @cached_property
    def _removed(self) -> set[File | None]:
        return {delta.old for delta in self.deltas.values() if not delta.new}

    def _is_code(self, path: str) -> bool:
        if path in self._record or path in self._the_workflows:
            return False
        return not matches(self._locator.settings.ignored, path)

    @cached_property
    def _the_workflows(self) -> set[str]:
        return set(filter(self._is_the_workflows, self.deltas.keys() - self._record))

    def _is_the_workflows(self, path: str) -> bool:
        if not paths.is_setup_file(path):
            return paths.is_workflow_file(path) or self._locator.is_instruction(path)
        # What `init` writes to can hold commands, so it is code once the gate is adopted and a run is asked for.
        config = self.deltas.get(CONFIG_FILE)
        if config and not config.old:
            return True
        settings = self._locator.settings
        return not (self.active_runs or settings.refuses_runless or matches(settings.require_run, path))

    @cached_property
    def _record(self) -> set[str]:
        return set(filter(self._is_record, self.deltas))

    def _is_record(self, path: str) -> bool:
        if paths.is_ledger(path) or (basename(path) in paths.LEDGERS.values() and self._is_home_ledger(path)):
            return True
        if self._locator.is_own_file(path) and not paths.is_workflow_file(path):
            return True
        # A run that is one file has no folder of its own to keep its signatures in.
        if is_signature(path) and any(keepers(side.record, path) for side in (self.head, self.base)):
            return True
        return any(self._is_in_run(site, path) for site in self._locator.run_locations(path))

    def _is_in_run(self, site: RunLocation, path: str) -> bool:
        if self._locator.hides(site.folder):
            return True
        before, after = self.base.run(site.folder), self.head.run(site.folder)
        if before and before.layout:
            return True
        if not after or not after.layout:
            return False
        # Dropping a requirements file into an existing package must not turn its code into a record.
        return not site.is_shared or path.endswith(".md") or not self._was_package(site.folder)

    def _was_package(self, folder: str) -> bool:
        return any(not path.endswith((".md", "/.gitkeep")) for path, _ in self.base.tree.files_under(folder))

    def _is_home_ledger(self, path: str) -> bool:
        """A layout may keep its ledgers beside its root."""
        home = path.removesuffix(basename(path))
        layouts = self._locator.settings.layouts
        beside = tuple(f"{home}{root}/" for layout in layouts for root in layout.ledgers_beside)
        runs = (self.head.run(folder) for folder, _ in self.head.record.lazy_folders() if folder.startswith(beside))
        return any(run and run.layout for run in runs)
