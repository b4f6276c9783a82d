"""Judges the code that no file list covers: which run should have listed it, and by when.

    The step belongs to                     Landing         Not landing yet
    no run                                  NO_RUN          NO_RUN
    a planned run that needs no list        NEEDS_NO_LIST   NEEDS_NO_LIST
    a run without a locked summary          UNSUMMARISED    UNDER_WAY
    a run with a draft review or addendum   UNLISTED        UNDER_WAY
    a finished run                          UNLISTED        UNLISTED

A range is landing with `--merge` or `--steps`. NO_RUN has two exceptions. In a repository's first
commit the code is IMPORTED. Before landing it is UNDER_WAY if some run's plan is waiting for code.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from recursive_gate.changes.intervals import RunInterval
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.changes.steps import Step
from recursive_gate.changes.timing import is_before_plan
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.runs.paths import is_lock_file
from recursive_gate.runs.run import Run


class DueFile(NamedTuple):
    """A file with its status, and the step at which it is judged."""

    step: Step
    file: OwnedFile


def may_have_landed_alone(commit_range: CommitRange, step: Step) -> bool:
    """Return whether a plain commit may have been a pull request of its own.

    The old tip of a range says where a pull request began. Before the range, or in a whole history,
    nothing does.
    """
    is_whole_history = commit_range.steps and commit_range.fork.tip is None
    return step.is_past or is_whole_history


class UnlistedCode:
    """Decides the status of one step's unlisted files."""

    def __init__(
        self,
        commit_range: CommitRange,
        step: Step,
        intervals: list[RunInterval],
        awaiting_code: Callable[[], Sequence[Run]],
        *,
        may_be_rebased: bool,
    ) -> None:
        """`intervals` are those that include the step. For `may_be_rebased`, see rebased.py."""
        self._range = commit_range
        self._step = step
        self._intervals = intervals
        self._awaiting_code = awaiting_code
        self._may_be_rebased = may_be_rebased
        self._is_landing = commit_range.merge or commit_range.steps
        # The intervals that have started, which leaves out those with the step in their lead-in.
        self._started = [interval for interval in intervals if interval.first.index <= step.index]

    def judge(self, files: list[OwnedFile]) -> list[DueFile]:
        """Return the files with their status, without those that their run changes back."""
        if not files:
            return []
        responsible = self._responsible_intervals()
        lasting = [file for file in files if not self._is_undone(file.path)]

        # A commit of no run that leaves something behind is unrelated work, all of it.
        is_unrelated_work = bool(lasting) and not responsible
        if not is_unrelated_work:
            files = lasting
        return [self._judge_file(file, responsible) for file in files]

    def _is_undone(self, path: str) -> bool:
        if self._step.is_merge:
            return False
        return any(path not in interval.net_deltas for interval in self._started)

    def _responsible_intervals(self) -> list[RunInterval]:
        """Return the intervals of the runs that the step's code belongs to."""
        active = []
        for interval in self._intervals:
            if self._step in interval.states and interval.run.takes_code:
                active.append(interval)
        if active or self._step.is_merge:
            return active
        return [interval for interval in self._started if self._belongs_to_run(interval)]

    def _belongs_to_run(self, interval: RunInterval) -> bool:
        """Return whether a plain commit that adds no document is work on an unfinished run.

            ───P───C───X───S      P locks the plan, and S locks a list that names app.py

        Such a commit may be anyone's. C changes app.py and extra.py, so it is the run's, and
        extra.py is UNLISTED. X changes only README.md, which is NO_RUN.
        """
        step = self._step
        due_step = interval.due_step(step)
        if due_step is None or not interval.run_after(step).may_change_more_code:
            return False
        if step.touches(interval.run):
            return True

        listed = [path for path in step.code if path in interval.coverage.claims]
        if listed and may_have_landed_alone(self._range, step):
            # A file that another commit of the run changes, such as a changelog, is on the list
            # anyway. Sharing it shows nothing.
            others = [other for other in interval.steps_before(due_step) if other is not step]
            listed = [path for path in listed if not _is_changed_in(others, path)]

        # If the list comes with code of its own, that may be the whole of the run's work.
        return bool(listed) and not due_step.code

    def _judge_file(self, file: OwnedFile, responsible: list[RunInterval]) -> DueFile:
        owners = [interval for interval in responsible if not self._is_other_work(file, interval)]
        must_list = [interval for interval in owners if self._must_list(file, interval)]
        if not must_list:
            return DueFile(self._step, self._judge_without_list(file, owners))

        if not self._is_landing:
            next_runs = self._next_runs(owners, must_list)
            if next_runs:
                file = file._replace(status=FileStatus.UNDER_WAY, runs=tuple(next_runs))
                return DueFile(self._step, file)
        return self._judge_missing_entry(file, self._without_doubtful(must_list))

    def _without_doubtful(self, intervals: list[RunInterval]) -> list[RunInterval]:
        """Return the runs that surely had to list the step's code, or all of them if none did.

        Where lists are optional, a commit often drafts the next story too. That story's list, which
        comes much later with code of its own, does not put this commit's fault in doubt.
        """
        if any(interval.run.sealing.requires_file_list for interval in intervals):
            return intervals
        certain = []
        for interval in intervals:
            due_step = interval.due_step(self._step)
            if due_step and (due_step is self._step or not due_step.code):
                certain.append(interval)
        return certain or intervals

    def _is_other_work(self, file: OwnedFile, interval: RunInterval) -> bool:
        if interval.run.sealing.requires_file_list:
            return False
        return self._step.is_other_work_in_release(interval.run, file.commits)

    def _must_list(self, file: OwnedFile, interval: RunInterval) -> bool:
        """Return whether the interval's run has to name the file in a list."""
        if interval.run.sealing.requires_file_list:
            return interval.run.phase_for("summary") is not None

        # Code may land without a list here. But a list that is there must be complete, apart
        # from the lock files of package managers.
        if is_lock_file(file.path):
            return False
        due_step = interval.due_step(self._step)
        return any(file_list.step is due_step for file_list in interval.lists)

    def _judge_without_list(self, file: OwnedFile, owners: list[RunInterval]) -> OwnedFile:
        """Judge a file that no run has to list. It keeps the status NO_RUN if nothing fits."""
        if self._may_be_rebased and not any(interval.lists for interval in self._intervals):
            file = file._replace(in_doubt=True)

        runs = tuple(interval.run for interval in owners)
        ready_runs = tuple(run for run in runs if _is_ready_for_code(run))
        if ready_runs:
            return file._replace(status=FileStatus.NEEDS_NO_LIST, runs=ready_runs)
        if self._step.is_import:
            return file._replace(status=FileStatus.IMPORTED)
        if self._is_landing:
            return file

        if runs:
            return file._replace(status=FileStatus.UNDER_WAY, runs=runs, before_plan=True)
        waiting_runs = tuple(self._awaiting_code())
        if waiting_runs:
            return file._replace(status=FileStatus.UNDER_WAY, runs=waiting_runs)
        return file

    def _next_runs(self, owners: list[RunInterval], must_list: list[RunInterval]) -> list[Run]:
        """Return unfinished runs that may list the file later, though another run is finished.

        Where lists are optional, one branch often works through several runs, and the code may be
        the next one's.
        """
        if any(interval.run.sealing.requires_file_list for interval in must_list):
            return []

        runs = []
        for interval in owners:
            if not interval.run.sealing.requires_file_list and interval.run.may_change_more_code:
                runs.append(interval.run)
        if runs:
            return runs

        # A plan whose summary is a separate file is not edited during its work, so it is inactive.
        layouts = [interval.run.layout for interval in must_list]
        for run in self._awaiting_code():
            if run.layout in layouts and not run.member_for("summary"):
                runs.append(run)
        return runs

    def _judge_missing_entry(self, file: OwnedFile, intervals: list[RunInterval]) -> DueFile:
        """Judge a file that the runs of these intervals have to list, and do not."""
        due_step, all_finish = self._last_due_step(intervals)
        states = [interval.run_after(due_step) for interval in intervals]
        runs = tuple(run for run in states if not run.has_locked("summary"))

        if not all_finish and not self._is_landing:
            status = FileStatus.UNDER_WAY
        elif runs:
            status = FileStatus.UNSUMMARISED
        else:
            status = FileStatus.UNLISTED
        if not runs:
            runs = (_last_with_list(intervals).run_after(due_step),)

        if all_finish:
            # A later list that comes with code of its own may not be about this commit.
            in_doubt = due_step is not self._step and bool(due_step.code)
        else:
            # A later push may still finish the run.
            in_doubt = not self._range.merge

        file = file._replace(
            status=status,
            runs=runs,
            in_doubt=in_doubt,
            renames_cut_short=any(interval.other_names.cut_short for interval in intervals),
            before_plan=all(
                is_before_plan(file, interval, self._is_landing) for interval in intervals
            ),
        )
        return DueFile(due_step, file)

    def _last_due_step(self, intervals: list[RunInterval]) -> tuple[Step, bool]:
        """Return the last step at which a run could list the code, and whether all runs finish.

        For a run that does not finish within the range, its last activity stands in.
        """
        last_step = self._step
        all_finish = True
        for interval in intervals:
            due_step = interval.due_step(self._step)
            if due_step is None:
                all_finish = False
                due_step = interval.last_active_step
            if due_step.index > last_step.index:
                last_step = due_step
        return last_step, all_finish


def _is_changed_in(steps: list[Step], path: str) -> bool:
    return any(path in step.deltas for step in steps)


def _is_ready_for_code(run: Run) -> bool:
    return not run.sealing.requires_file_list or run.has_locked("plan")


def _last_with_list(intervals: list[RunInterval]) -> RunInterval:
    """Return the last interval that has a list, or else the last of all."""
    for interval in reversed(intervals):
        if interval.lists:
            return interval
    return intervals[-1]
