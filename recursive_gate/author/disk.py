"""Writes files so that nothing is lost: all or none, inside the repository, never through a link.

Every file is first written under a temporary name. Then, with signals blocked, the backups are
renamed into place, the journal is written, and the files themselves are renamed. If the process is
killed after that point, the next command finishes the work from the journal.

Paths are relative to the top of the working tree. Only a file in the git directory, such as a hook,
has an absolute path.
"""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from recursive_gate.author import safe_files
from recursive_gate.author.journal import Journal, JournalEntry
from recursive_gate.documents.text import DOCUMENT_LIMIT
from recursive_gate.errors import AlreadyDone, GateError, explain
from recursive_gate.files import EXECUTABLE, File, join
from recursive_gate.repo import staging
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import index_snapshot, staged_paths
from recursive_gate.wording import list_first_few, quote

# A backup's name keeps this much of the file's, which leaves room for its prefix.
_BACKUP_NAME_LENGTH = 150


class WritePlan:
    """The files that a command is about to write. Nothing happens until `carry_out`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._backups: list[JournalEntry] = []
        self.writes: dict[str, JournalEntry] = {}
        # Files that are right on disk, but may be wrong in the index.
        self.to_stage: list[str] = []
        # The messages to print once the files are written.
        self.messages: list[str] = []

    @property
    def contents(self) -> dict[str, bytes]:
        """The planned content of each file, by path."""
        return {path: write.content for path, write in self.writes.items()}

    def copy(self) -> WritePlan:
        """Return a plan that can be added to without changing this one."""
        duplicate = WritePlan(self._repo)
        duplicate._backups = list(self._backups)
        duplicate.writes = dict(self.writes)
        duplicate.to_stage = list(self.to_stage)
        duplicate.messages = list(self.messages)
        return duplicate

    def exists(self, path: str) -> bool:
        """Return whether the project has this file or folder, even outside a sparse checkout."""
        if path in self.writes or self._exists_on_disk(path) or path in self._off_disk:
            return True
        return any(other.startswith(f"{path}/") for other in self._off_disk)

    def files_in(self, folder: str) -> list[str]:
        """Return the regular files directly in `folder`, even outside a sparse checkout."""
        paths = set()
        for path, file in self._off_disk.items():
            parent, _, _ = path.rpartition("/")
            if file.is_regular and parent == folder:
                paths.add(path)

        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for entry in list(os.scandir(os.path.join(self._repo.top, folder))):
                if entry.is_file(follow_symlinks=False):
                    paths.add(join(folder, entry.name))
        return sorted(paths)

    def read(self, path: str) -> bytes | None:
        """Return the content that the file will have, or None if there is no such file."""
        if path in self.writes:
            return self.writes[path].content

        file = safe_files.checked_path(self._repo, path)
        tracked = self._only_in_index(path)
        if file.is_symlink() or (tracked and not tracked.is_regular):
            raise GateError(f"{path} is a symbolic link", "replace it with the file itself")

        if tracked:
            content = self._repo.objects.blob(tracked.blob, DOCUMENT_LIMIT)
            if content is not None:
                return content
        elif not file.is_file():
            return None
        elif file.stat().st_size <= DOCUMENT_LIMIT:
            return file.read_bytes()
        raise GateError(
            f"{path} is larger than the limit of 16 MiB", "move the bulk of it to evidence/"
        )

    def write(self, path: str, content: bytes, *, executable: bool = False) -> None:
        """Plan to create or replace a file. A file that is executable stays so."""
        file = safe_files.checked_path(self._repo, path)
        if file.is_dir() and not file.is_symlink():
            raise GateError(f"{path} is a folder", "move it away, and run the command again")

        tracked = self._only_in_index(path)
        if tracked and tracked.mode == EXECUTABLE:
            executable = True
        self.writes[path] = JournalEntry(path, content, executable)

    def write_first(self, path: str, content: bytes) -> None:
        """Plan to write a new file before all the files that are planned so far."""
        self.write(path, content)
        first = self.writes.pop(path)
        self.writes = {path: first, **self.writes}

    def back_up(self, path: str, content: bytes | None = None) -> None:
        """Plan to save `content`, or else the file as it is on disk, in the git directory."""
        file = safe_files.checked_path(self._repo, path)
        if content is None:
            if file.is_symlink():
                content = os.fsencode(f"symbolic link to {os.readlink(file)}\n")
            elif file.is_file():
                content = file.read_bytes()
            else:
                return

        timestamp = time.strftime("%Y%m%dT%H%M%S")
        name = f"{timestamp}-{os.urandom(3).hex()}-{file.name[-_BACKUP_NAME_LENGTH:]}"
        backup_path = os.path.join(self._repo.common_dir, "recursive-gate", "saved", name)
        self._backups.append(JournalEntry(backup_path, content))
        self.messages.append(f"saved the replaced text of {file.name} as {backup_path}")

    def apply_writes(self, *, stage_too: bool = True) -> list[str]:
        """Write the files, and return the messages to print.

        With `stage_too`, the files are also staged if the user is preparing a commit. A commit that
        the hook refused is still staged, and would be refused again without them.
        """
        paths = []
        if stage_too:
            paths = [*self.writes, *self.to_stage]
        already_staged = staged_paths(self._repo) if paths else []
        to_stage = []
        if already_staged:
            to_stage = [path for path in paths if self._can_stage(path)]

        touched = dict.fromkeys([*self.writes, *to_stage])
        overlooked = [path for path in touched if path in self._off_disk]
        if to_stage or overlooked:
            staging.require_unlocked_index(self._repo)
        self._back_up_staged_texts(set(paths).intersection(already_staged))

        journal = Journal(self._repo)
        self._write_all(journal, to_stage)
        ignored = self._update_index(overlooked, to_stage)
        journal.end()

        if ignored:
            git_add = self._git_add_command(ignored, "--force")
            self.messages.append(
                f"git ignores {list_first_few(ignored)}; to stage that too: {git_add}"
            )
        elif to_stage:
            self.messages.append("staged with `git add`, because you were preparing a commit")
        elif stage_too and self.writes:
            self.messages.append(f"next: {self._git_add_command(list(self.writes))}")
        return self.messages

    def _back_up_staged_texts(self, paths: set[str]) -> None:
        """Back up each staged text that differs from the file on disk. Staging would lose it."""
        if not paths:
            return
        for delta in index_snapshot(self._repo).uncommitted.values():
            if delta.path not in paths or not delta.new or not delta.new.is_regular:
                continue
            file = safe_files.checked_path(self._repo, delta.path)
            staged = self._repo.objects.blob(delta.new.blob, DOCUMENT_LIMIT)
            if not staged:
                continue
            if not file.is_file() or file.read_bytes().splitlines() != staged.splitlines():
                self.back_up(delta.path, staged)

    def _write_all(self, journal: Journal, to_stage: list[str]) -> None:
        if not self._backups and not self.writes:
            return
        writes = list(self.writes.values())
        with contextlib.ExitStack() as cleanup:
            pending_backups = safe_files.write_temporaries(self._repo, self._backups, cleanup)
            pending_files = safe_files.write_temporaries(self._repo, writes, cleanup)
            with safe_files.signals_blocked():
                # The backups go first, so that finishing an interrupted command needs none.
                self._rename_all(pending_backups)
                journal.begin(writes, to_stage)
                self._rename_all(pending_files)

    def _rename_all(self, renames: list[safe_files.PendingRename]) -> None:
        try:
            for rename in renames:
                os.replace(rename.temporary, rename.target)
        except OSError as error:
            # Name the target in the message. The temporary file means nothing to the user.
            error.filename = error.filename2
            raise self._partial_failure("were not all written", error) from error

    def _update_index(self, overlooked: list[str], to_stage: list[str]) -> list[str]:
        """Stage the files, and return those that were left out because git ignores them."""
        try:
            staging.clear_unwatched_flags(self._repo, overlooked)
            if not to_stage:
                return []
            return staging.stage(self._repo, to_stage)
        except GateError as error:
            raise self._partial_failure("were written but not staged", error) from error

    def _partial_failure(self, outcome: str, error: Exception) -> GateError:
        cause, first_remedy = explain(error)
        remedy = "run the same command again, which finishes the work"
        if first_remedy:
            remedy = f"{first_remedy}; then {remedy}"
        files = list_first_few([*self.writes, *self.to_stage])
        return GateError(f"the files ({files}) {outcome}: {cause}", remedy)

    def _git_add_command(self, paths: list[str], *options: str) -> str:
        """Return a command for the user to run from their current directory."""
        words = ["git", "add", *options]
        if staging.is_sparse(self._repo):
            words.append("--sparse")
        words.append("--")

        is_inside_repo = Path.cwd().is_relative_to(self._repo.top)
        for path in paths:
            if is_inside_repo:
                path = os.path.relpath(os.path.join(self._repo.top, path))
            words.append(quote(path))
        return " ".join(words)

    @cached_property
    def _off_disk(self) -> dict[str, File]:
        """The tracked files that git need not keep on disk, as outside a sparse checkout."""
        if not self._repo.has_work_tree:
            return {}
        return staging.unwatched_files(self._repo)

    def _exists_on_disk(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._repo.top, path))

    def _only_in_index(self, path: str) -> File | None:
        """Return the index entry of a file that git keeps off the disk."""
        if self._exists_on_disk(path):
            return None
        return self._off_disk.get(path)

    def _can_stage(self, path: str) -> bool:
        """Return False for a file that git keeps off the disk. Staging that would remove it."""
        return path in self.writes or not self._only_in_index(path)


@contextlib.contextmanager
def exclusive_writer(repo: Repository) -> Iterator[None]:
    """Wait until no other command is writing, and keep others out until the block ends.

    Two commands at once would pick the same name for their addenda. If an earlier command was
    interrupted, finish its work and raise instead of running the block.
    """
    with safe_files.directory_lock(repo.git_dir):
        _finish_interrupted(repo)
        yield


def _finish_interrupted(repo: Repository) -> None:
    journal = Journal(repo)
    interrupted = journal.interrupted_command()
    if interrupted is None:
        journal.end()
        return

    plan = WritePlan(repo)
    plan.writes = {write.path: write for write in interrupted.writes}
    plan.to_stage = [path for path in interrupted.to_stage if path not in plan.writes]
    writes_to_git_dir = any(os.path.isabs(path) for path in plan.writes)
    messages = plan.apply_writes(stage_too=not writes_to_git_dir)

    written = list_first_few(list(plan.writes))
    finished = f"finished a command that was interrupted while it wrote {written}"
    if interrupted.is_this_command:
        raise AlreadyDone([finished, *messages])
    raise GateError(
        f"{finished}, and did nothing else",
        "look at those files, and run this command again if it is still needed",
    )
