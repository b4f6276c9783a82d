"""Points out new code that is attached to a run which had already landed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recursive_gate.model.change import FileStatus
from recursive_gate.model.review import Attention, Kind, ReviewedFile, total_lines
from recursive_gate.rules.diff.file_kinds import is_prose
from recursive_gate.runs.run import Run
from recursive_gate.views.brief.context import AddedAddendum, BriefContext
from recursive_gate.wording import count, list_first_few

_MAX_FILES_NAMED = 3


def follow_ups(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each run that had landed at the base, and now gets more code."""
    backported: set[str] = set()
    for change in context.changes:
        backported.update(file.path for file in change.files_with_status(FileStatus.BACKPORTED))
    addenda = {addendum.member.path for addendum in context.addenda}

    # A file may also belong to a run that is still going. It is that run's, unless only the old
    # run lists it.
    new_work = _files_of_new_work(context)
    new_paths = {file.path for file in new_work}
    listed_as_new = {file.path for file in new_work if file.listed_in}

    for folder, run_at_base in context.runs_at_base.items():
        files = []
        for file in context.files_of(folder):
            if file.path in backported or file.path in listed_as_new:
                continue
            if file.path in new_paths and not file.listed_in:
                continue
            if _is_follow_up(file, run_at_base, addenda):
                files.append(file)
        # A corrected status beside an edit of the README is no new code.
        if any(file.listed_in in addenda or not is_prose(file.path) for file in files):
            yield _follow_up_item(context.runs_at_head[folder], files, _revert_in(context, folder))


def _revert_in(context: BriefContext, folder: str) -> AddedAddendum | None:
    """Return the addendum with which the range reverts the run in `folder`, if it does."""
    reverts = {run.reverted_by for run in context.runs if run.folder == folder}
    for addendum in context.addenda:
        if addendum.member.path in reverts:
            return addendum
    return None


def _files_of_new_work(context: BriefContext) -> list[ReviewedFile]:
    """Return the files of the runs that had not landed at the base."""
    files: list[ReviewedFile] = []
    for folder, run in context.runs_at_head.items():
        if run.takes_code and not _had_landed(context.runs_at_base.get(folder)):
            files += context.files_of(folder)
    return files


def _had_landed(run_at_base: Run | None) -> bool:
    if run_at_base is None:
        return False
    return run_at_base.is_finished or run_at_base.has_locked("summary")


def _is_follow_up(file: ReviewedFile, run_at_base: Run, addenda: set[str]) -> bool:
    if run_at_base.is_finished:
        return True
    return file.listed_in in addenda and run_at_base.has_locked("summary")


def _follow_up_item(
    run: Run, files: Sequence[ReviewedFile], revert: AddedAddendum | None
) -> Attention:
    size = count(len(files), "file")
    lines = total_lines(files)
    if lines:
        size += f", {lines}"
    names = list_first_few([file.path for file in files], _MAX_FILES_NAMED)
    message = f"{run.id} had already landed, and its code changes again: {size} ({names})"
    if revert:
        message = f'{run.id} had already landed, and is taken out: {size}. "{revert.reason}"'
    return Attention(Kind.FOLLOW_UP, files[0].listed_in or files[0].path, message, run.folder)
