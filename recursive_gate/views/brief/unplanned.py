"""Points out code that no plan foresaw."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import DELETED
from recursive_gate.files import basename
from recursive_gate.model.change import FileStatus
from recursive_gate.model.review import Attention, Kind, ReviewedFile, group_by_run
from recursive_gate.rules.diff.file_kinds import is_product_code, is_prose, is_test
from recursive_gate.views.brief.context import BriefContext

_MAX_FILES_IN_SMALL_FIX = 3
_MAX_LINES_IN_SMALL_FIX = 50
_LOCK_FILES_BY_MANIFEST = {
    "package.json": ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"),
    "Cargo.toml": ("Cargo.lock",),
    "go.mod": ("go.sum",),
    "Gemfile": ("Gemfile.lock",),
    "composer.json": ("composer.lock",),
}


def unplanned_files(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each file that its run's plan does not name."""
    if not any(file.planned is False for file in context.files):
        return

    # A package manager's lock file is expected to change if its manifest does.
    lock_files: set[str] = set()
    for file in context.files:
        lock_files.update(_LOCK_FILES_BY_MANIFEST.get(basename(file.path), ()))

    # Runs that land together share files, and one plan that names a file is enough.
    settled = {file.path for file in context.files if file.planned}
    unplanned = []
    for file in context.files:
        is_expected = file.path in settled or basename(file.path) in lock_files
        if file.planned is False and not is_expected:
            settled.add(file.path)
            unplanned.append(file)

    for folder, files in group_by_run(unplanned).items():
        # Plans often leave out the tests and documentation that come with the work.
        is_minor = all(_adds_or_edits_test_or_prose(file) for file in files)
        for file in files:
            message = f"this file was {file.change}, and the plan of {file.run} does not name it"
            yield Attention(Kind.UNPLANNED, file.path, message, folder, is_minor=is_minor)


def _adds_or_edits_test_or_prose(file: ReviewedFile) -> bool:
    return file.change != DELETED and (is_test(file.path) or is_prose(file.path))


def files_without_run(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each file that changed outside any run."""
    runless_paths: set[str] = set()
    for change in context.changes:
        runless_paths.update(owned.path for owned in change.files_with_status(FileStatus.NO_RUN))

    files = [file for file in context.files if file.run is None and file.path in runless_paths]
    code = [file for file in files if _is_product_code(context, file.path)]
    # Beside a run, even one line of code that is none of its work deserves a look.
    is_minor = not code or (not context.runs and _is_small_fix(code))
    for file in files:
        message = f"this file was {file.change} outside any run"
        yield Attention(Kind.NO_RUN, file.path, message, is_minor=is_minor)


def _is_small_fix(code: list[ReviewedFile]) -> bool:
    """Return whether the files are edited so little that no workflow would ask for a plan."""
    if len(code) > _MAX_FILES_IN_SMALL_FIX:
        return False
    lines = 0
    for file in code:
        if file.change != "modified" or file.lines_added is None:
            return False
        lines += file.lines_added + (file.lines_removed or 0)
    return lines <= _MAX_LINES_IN_SMALL_FIX


def _is_product_code(context: BriefContext, path: str) -> bool:
    delta = context.deltas.get(path)
    return delta is not None and is_product_code(delta)
