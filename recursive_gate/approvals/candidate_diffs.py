"""Lists the diffs of a file that an approver may have seen.

Plain commits do not say where their branch began and ended. So the signed diff may start at an
earlier version of the file than the one that a group of steps starts at, or end at a later one.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from recursive_gate.approvals.approved_code import edits_made_by_merge
from recursive_gate.approvals.approvers import is_landed_history
from recursive_gate.approvals.pull_requests import RunStep
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta
from recursive_gate.model.change import OwnedFile
from recursive_gate.runs.patterns import matches

# How many changes of a file before a group of steps may be where its branch began.
_MAX_EARLIER_CHANGES = 50
# How many changes of a file after a group of steps may be where its branch ended.
_MAX_LATER_CHANGES = 10


class FileHistories:
    """Knows which steps of a range change each file. A step is identified by its index."""

    def __init__(
        self,
        loaded: LoadedRange,
        head: StoredSide,
        steps: Sequence[Step],
        files: Sequence[Sequence[OwnedFile]],
    ) -> None:
        """`files` has the code that is judged at each step."""
        self._loaded = loaded
        self._head = head
        self._steps = steps
        self._files = files
        self._segments = _number_segments(steps)

    def candidate_diffs(self, run_steps: Sequence[RunStep], delta: Delta) -> list[Delta]:
        """Return the diffs that may have been signed, starting with `delta` itself.

        `delta` is the file's net change in `run_steps`.
        """
        path = delta.path
        changing_steps = _steps_with_code_in(run_steps, path) or run_steps
        last_index = changing_steps[-1].step_index
        segment = self._segments[last_index]
        indexes = self._indexes_by_path.get(path, [])

        old_files = [delta.old]
        latest_start = self._latest_branch_start(changing_steps[0], path)
        earlier_indexes = indexes[: bisect_right(indexes, latest_start)]
        for index in reversed(earlier_indexes[-_MAX_EARLIER_CHANGES:]):
            old_files.append(self._steps[index].deltas[path].old)

        new_files = [delta.new]
        later_indexes = indexes[bisect_right(indexes, last_index) :]
        for index in later_indexes[:_MAX_LATER_CHANGES]:
            if self._segments[index] == segment:
                new_files.append(self._steps[index].deltas[path].new)

        for index, edits in self._merge_edits.items():
            if path in edits and self._segments[index] == segment:
                old_files += [edits[path].old, self._steps[index].base.tree.file(path)]
                new_files.append(edits[path].new)

        candidates = []
        for old in dict.fromkeys(old_files):
            for new in dict.fromkeys(new_files):
                candidates.append(Delta(path, old, new))
        return candidates

    def files_edited_by_merge(self, index: int) -> Iterator[OwnedFile]:
        """Yield the files of earlier steps whose lines the merge at `index` changes.

        Such an edit needs no entry in a file list, but it does need a signature.
        """
        for path, delta in self._merge_edits.get(index, {}).items():
            file = self._last_judged_before(index, path)
            if file:
                yield file._replace(delta=delta)

    def may_have_no_run(self, path: str) -> bool:
        """Return whether a change of `path` may have landed as separate work, without a run.

        In a push, the old tip says which commits are other work. In history, only the policy can.
        """
        if not is_landed_history(self._loaded):
            return False
        policy = self._loaded.session.lenient_policy(self._head.tree)
        if any(waiver.path == path for waiver in policy.waivers):
            return True
        return not matches(policy.config.settings.require_run, path)

    def _last_judged_before(self, index: int, path: str) -> OwnedFile | None:
        for step_files in reversed(self._files[:index]):
            for file in step_files:
                if file.path == path:
                    return file
        return None

    def _latest_branch_start(self, run_step: RunStep, path: str) -> int:
        """Return the index of the last step at which the branch's changes of `path` can begin.

        A file list also covers other people's commits from while its run was in progress. The
        branch may begin after those, but not after a commit that can only be the run's.
        """
        if run_step.is_merge:
            return run_step.step_index

        folder = self._head.final_folder(run_step.run)
        for index in self._indexes_by_path.get(path, ()):
            if index >= run_step.step_index:
                break
            step = self._steps[index]
            if step.is_past or step.is_merge or self._owners.get((step.commit, path)) != {folder}:
                continue
            if self.may_have_no_run(path):
                break
            return index
        return run_step.step_index

    @cached_property
    def _merge_edits(self) -> dict[int, dict[str, Delta]]:
        """For each merge commit that is not judged as a whole: its own edits, by path."""
        if not self._loaded.range.steps:
            return {}

        session = self._loaded.session
        edits_by_index = {}
        for index, step in enumerate(self._steps):
            if step.is_merge or step.is_past:
                continue
            parents = session.repo.objects.commit(step.commit).parents
            if len(parents) > 1:
                edits = edits_made_by_merge(session, step.commit, parents)
                edits_by_index[index] = {delta.path: delta for delta in edits}
        return edits_by_index

    @cached_property
    def _indexes_by_path(self) -> dict[str, list[int]]:
        """The steps that change each file, oldest first."""
        indexes: dict[str, list[int]] = {}
        for index, step in enumerate(self._steps):
            for path in step.deltas:
                indexes.setdefault(path, []).append(index)
        return indexes

    @cached_property
    def _owners(self) -> dict[tuple[str, str], set[str]]:
        """For a step's commit and a path: the folders of the runs that own that change."""
        owners: dict[tuple[str, str], set[str]] = {}
        for step_files in self._files:
            for file in step_files:
                folders = {self._head.final_folder(run) for run in file.runs}
                for commit in file.steps:
                    owners.setdefault((commit, file.path), set()).update(folders)
        return owners


def _number_segments(steps: Sequence[Step]) -> list[int]:
    """Number the segments between merges. Each merge is a segment by itself.

    Example: plain, plain, merge, plain gives [0, 0, 1, 2].
    """
    segments = []
    segment = 0
    follows_merge = False
    for step in steps:
        if step.is_merge or follows_merge:
            segment += 1
        segments.append(segment)
        follows_merge = step.is_merge
    return segments


def _steps_with_code_in(run_steps: Sequence[RunStep], path: str) -> list[RunStep]:
    changing_steps = []
    for run_step in run_steps:
        if any(delta.path == path for delta in run_step.code):
            changing_steps.append(run_step)
    return changing_steps
