"""A step is one diff that is judged. This module says which documents and lists it adds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from recursive_gate.changes.classify import PathClassifier
from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import Delta
from recursive_gate.model.change import RunMember
from recursive_gate.runs.kinds import PHASE, RECEIPT
from recursive_gate.runs.locator import Locator
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run

# The ids of commits, parents first, each with what it wrote itself.
CommitDeltas = Sequence[tuple[str, Sequence[Delta]]]


class Step:
    """A commit compared with its first parent, or a whole range compared with its base."""

    # The step's position among those that are judged together. `StepChain` sets it.
    index: int

    def __init__(
        self,
        locator: Locator,
        commit: str,
        deltas: Sequence[Delta],
        sides: tuple[StoredSide, StoredSide],
        load_commits: Callable[[], CommitDeltas] | None = None,
        *,
        is_merge: bool = False,
        is_past: bool = False,
        is_import: bool = False,
        may_hold_several: bool = False,
    ) -> None:
        """`sides` is (base, head). `load_commits` is for a step that spans several commits."""
        self._locator = locator
        self._load_commits = load_commits
        self.commit = commit
        self.deltas = {delta.path: delta for delta in deltas}
        self.base, self.head = sides
        # It lands a branch, so it must be complete by itself. Also true of a range with `--merge`.
        self.is_merge = is_merge
        # It comes before the range, and is only read for the sake of a later step.
        self.is_past = is_past
        # It starts from an empty repository, so its code needs no run.
        self.is_import = is_import
        # It merges changes that may have landed one by one, as a release or a `git pull` does.
        self.may_hold_several = may_hold_several

    @cached_property
    def commits(self) -> CommitDeltas:
        """Return the commits that the step consists of, without merges that write nothing."""
        if self._load_commits:
            return self._load_commits()
        return [(self.commit, list(self.deltas.values()))]

    @cached_property
    def code(self) -> list[str]:
        """Return the changed paths that a file list has to cover."""
        return [path for path in self.deltas if self._classifier.is_code(path)]

    @cached_property
    def workflow_files(self) -> list[str]:
        """Return the changed paths that are the workflow's tooling, or code hidden in a run."""
        return [path for path in self.deltas if self._classifier.is_workflow_file(path)]

    @cached_property
    def _classifier(self) -> PathClassifier:
        return PathClassifier(self._locator, self)

    @cached_property
    def added_documents(self) -> list[RunMember]:
        """Return the documents to which the step gives a new text, each with its run."""
        added = []
        for path, delta in self.deltas.items():
            if not delta.new:
                continue
            location = self._locator.locate(path)
            if location is None or location.kind == RECEIPT:
                continue
            run = self.head.run(location.folder)
            if run is None or not run.layout:
                continue
            member = run.member_at(path)
            if member and self._is_new_document(run, member):
                added.append((run, member))
        return added

    def _is_new_document(self, run: Run, member: Member) -> bool:
        # Without lock headers, any edit counts: ticking off a task is work on the run.
        if not member.sealing.has_lock_header:
            return True
        if self.base.record.has_digest(member.version.digest):
            return False

        # Rewriting a sealed list does not make it a new one.
        old_folder = self.base.record.folder(run.folder)
        was_sealed = old_folder is not None and member.name in old_folder.seals
        return not (was_sealed and member.altered)

    @cached_property
    def active_runs(self) -> list[Run]:
        """Return the runs that the step works on, as they stand after it."""
        runs = []
        for run, member in self.added_documents:
            if member.sealing.activates_run(member) and not run.is_abandoned:
                runs.append(run)
        return list(dict.fromkeys(runs))

    @cached_property
    def lists(self) -> list[RunMember]:
        """Return the added documents that hold a new file list."""
        lists = []
        for run, member in self.added_documents:
            if run.counts_file_list_of(member) and self._has_new_list(run, member):
                lists.append((run, member))
        return lists

    def _has_new_list(self, run: Run, member: Member) -> bool:
        if member.sealing.has_lock_header:
            return True

        # Without lock headers, a document may be moved or edited long after its work. Its old
        # list says nothing about the code of that change.
        if self.deltas[member.path].old is None:
            return not (member.seal and self._only_moves(run, member))
        old_run = self.base.run(run.folder)
        if old_run is None:
            return True
        old_member = old_run.member_at(member.path)
        if old_member is None or not old_run.counts_file_list_of(old_member):
            return True
        return member.sealing.has_new_file_list(old_member, member)

    def _only_moves(self, run: Run, member: Member) -> bool:
        """Return whether an added document is one of the base's, moved, archived or put back.

        A copy that leaves its original in place is a new document, and its list counts.
        """
        assert member.document
        list_digest = member.document.outline.list_digest
        for original in self._sealed_at_base_as(member.version.digest):
            if original.document is None:
                if original.path == member.path:
                    return True
                continue
            has_same_list = original.document.outline.list_digest == list_digest
            # Some workflows copy a run to the archive, and delete it in a later commit.
            if has_same_list and (run.is_archived or not self.head.tree.file(original.path)):
                return True
        return False

    def _sealed_at_base_as(self, digest: str) -> Iterator[Member]:
        """Yield the base's documents that have this sealed text, or had it until deleted."""
        for folder, lazy_folder in self.base.record.lazy_folders():
            # Searching the prefixes first avoids loading folders that cannot have the text.
            if digest[:8] not in lazy_folder.digest_prefixes:
                continue
            old_run = self.base.run(folder)
            assert old_run
            for member in old_run.members:
                seal_matches = member.seal is not None and member.seal.digest == digest
                if member.version.digest == digest or seal_matches:
                    yield member

    def adds_phase(self, run: Run) -> bool:
        """Return whether the step adds a phase document of the run, and not only addenda."""
        return any(owner is run and member.kind == PHASE for owner, member in self.added_documents)

    def touches(self, run: Run) -> bool:
        """Return whether the step changes any file in the run's folder."""
        return any(run.contains_path(path) for path in self.deltas)

    def is_other_work_in_release(self, run: Run, commits: Sequence[str]) -> bool:
        """Return whether the step is a release, and these commits of it are not the run's.

        A release holds several whole runs, each squashed into one commit. So a commit that does
        not touch the run's folder is not the run's.
        """
        if not commits or not self._is_release:
            return False
        for commit in commits:
            if any(run.contains_path(path) for path in self._paths_by_commit[commit]):
                return False
        return True

    @cached_property
    def _is_release(self) -> bool:
        """Return whether the step has several runs, and several commits with a list and code."""
        folders = {run.folder for run, _ in self.lists}
        if len(folders) < 2:
            return False

        list_paths = {member.path for _, member in self.lists}
        code_paths = set(self.code)
        squashed_runs = 0
        for paths in self._paths_by_commit.values():
            if paths & list_paths and paths & code_paths:
                squashed_runs += 1
        return squashed_runs > 1

    @cached_property
    def _paths_by_commit(self) -> dict[str, set[str]]:
        paths = {}
        for commit, deltas in self.commits:
            paths[commit] = {delta.path for delta in deltas}
        return paths


class StepChain:
    """The steps that are judged together, oldest first.

    Building a chain numbers its steps, so `a.index < b.index` means that `a` came before `b`.
    A step is in one chain at a time: a new chain numbers it anew.
    """

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = list(steps)
        for index, step in enumerate(self._steps):
            step.index = index

    def __iter__(self) -> Iterator[Step]:
        return iter(self._steps)

    def after(self, step: Step, *, through: Step) -> list[Step]:
        """Return the steps that follow `step`, up to and including `through`."""
        return self._steps[step.index + 1 : through.index + 1]

    def before(self, step: Step, *, limit: int) -> list[Step]:
        """Return at most `limit` of the steps just before `step`, oldest first."""
        start = max(step.index - limit, 0)
        return self._steps[start : step.index]
