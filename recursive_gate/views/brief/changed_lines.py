"""Adds to each file of the brief how many lines it gains and loses."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.files import net_change
from recursive_gate.model.review import ReviewedFile
from recursive_gate.repo.line_counts import LineCounter, LineCounts, Versions
from recursive_gate.store import codec
from recursive_gate.store.session import Session
from recursive_gate.views.brief.runs import FilesByRun


class ChangedLines:
    """Counts the files' changed lines in the background, unless the counts are cached."""

    def __init__(
        self, session: Session, files: Sequence[ReviewedFile], files_by_run: FilesByRun
    ) -> None:
        self._cache = session.cache
        self._files = files
        versions = _versions(files, files_by_run)
        # Hundreds of named tuples are slower to pickle than their text.
        self._key = f"line counts {codec.digest(repr(versions))}"
        self._counts: list[LineCounts] = self._cache.get(self._key) or []
        self._counter = None
        if not self._counts:
            self._counter = LineCounter(session.repo, versions)

    def wait(self) -> list[ReviewedFile]:
        """Return the files with their counts."""
        if self._counter:
            self._counts = self._counter.wait()
            self._cache.put(self._key, self._counts)

        counted = []
        for file, lines in zip(self._files, self._counts, strict=True):
            counted.append(file._replace(lines_added=lines.added, lines_removed=lines.removed))
        return counted


def _versions(files: Sequence[ReviewedFile], files_by_run: FilesByRun) -> list[Versions]:
    """Return what each file was before its run's changes, and what it is after them."""
    deltas = {}
    for run, owned_files in files_by_run.items():
        folder = run.folder if run else None
        for delta in net_change([file.delta] for file in owned_files):
            deltas[folder, delta.path] = delta

    versions = []
    for file in files:
        old = deltas[file.folder, file.old_path or file.path].old
        versions.append((old, deltas[file.folder, file.path].new))
    return versions
