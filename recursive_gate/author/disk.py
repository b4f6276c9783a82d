"""Writes files so that nothing is lost: all or none, inside the repository, and never through a link."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from recursive_gate.author.journal import Journal, JournalEntry
from recursive_gate.documents.text import DOCUMENT_LIMIT
from recursive_gate.errors import AlreadyDone, GateError, explain
from recursive_gate.files import EXECUTABLE, File, join
from recursive_gate.repo import staging
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import index, staged_paths
from recursive_gate.wording import quote, some


class Plan:
    """What a command is about to do. Nothing happens until `carry_out`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self.writes: dict[str, JournalEntry] = {}
        self._backups: list[JournalEntry] = []
        self.said: list[str] = []
        self.to_stage: list[str] = []  # Files that are right on disk, and may be wrong in the index.

    @property
    def contents(self) -> dict[str, bytes]:
        return {path: write.content for path, write in self.writes.items()}

    def copy(self) -> Plan:
        twin = Plan(self._repo)
        twin.writes, twin._backups, twin.said = dict(self.writes), list(self._backups), list(self.said)
        twin.to_stage = list(self.to_stage)
        return twin

    def exists(self, path: str) -> bool:
        """Whether the project has this file or folder. A sparse checkout keeps some of them off the disk."""
        if path in self.writes or os.path.lexists(os.path.join(self._repo.top, path)):
            return True
        return path in self._off_disk or any(other.startswith(f"{path}/") for other in self._off_disk)

    def files_in(self, folder: str) -> list[str]:
        """The paths of the regular files directly in `folder`, on the disk or off it."""
        found = {path for path, file in self._off_disk.items() if file.is_regular and path.rpartition("/")[0] == folder}
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            entries = list(os.scandir(os.path.join(self._repo.top, folder)))
            found.update(join(folder, entry.name) for entry in entries if entry.is_file(follow_symlinks=False))
        return sorted(found)

    def read(self, path: str) -> bytes | None:
        if path in self.writes:
            return self.writes[path].content
        file = self._on_disk(path)
        tracked = self._only_in_the_index(path)
        if file.is_symlink() or (tracked and not tracked.is_regular):
            raise GateError(f"{path} is a symbolic link", "replace it with the file itself")
        if tracked:
            content = self._repo.objects.blob(tracked.blob, DOCUMENT_LIMIT)
        elif file.is_file():
            content = file.read_bytes() if file.stat().st_size <= DOCUMENT_LIMIT else None
        else:
            return None
        if content is None:
            raise GateError(f"{path} is larger than the limit of 16 MiB", "move the bulk of it to evidence/")
        return content

    def write(self, path: str, content: bytes, *, executable: bool = False) -> None:
        if (file := self._on_disk(path)).is_dir() and not file.is_symlink():
            raise GateError(f"{path} is a folder", "move it away, and run the command again")
        tracked = self._only_in_the_index(path)
        if tracked and tracked.mode == EXECUTABLE:
            executable = True
        self.writes[path] = JournalEntry(path, content, executable)

    def save_copy(self, path: str, content: bytes | None = None) -> None:
        """Keeps what is about to be replaced, in the git directory."""
        file = self._on_disk(path)
        if content is None and file.is_symlink():
            content = os.fsencode(f"symbolic link to {os.readlink(file)}\n")
        elif content is None:
            if not file.is_file():
                return
            content = file.read_bytes()
        name = f"{time.strftime('%Y%m%dT%H%M%S')}-{os.urandom(3).hex()}-{file.name[-150:]}"
        copy = os.path.join(self._repo.common_dir, "recursive-gate", "saved", name)
        self._backups.append(JournalEntry(copy, content))
        self.said.append(f"saved the replaced text of {file.name} as {copy}")

    def carry_out(self, *, stage_too: bool = True) -> list[str]:
        """Returns what to tell the user."""
        paths = [*self.writes, *self.to_stage] if stage_too else []
        staged = staged_paths(self._repo) if paths else []
        # A commit that the hook refused is still staged, and would be refused again without these files.
        to_stage = []
        if staged:
            to_stage = [path for path in paths if path in self.writes or not self._only_in_the_index(path)]
        overlooked = [path for path in dict.fromkeys([*self.writes, *to_stage]) if path in self._off_disk]
        if to_stage or overlooked:
            staging.require_unlocked_index(self._repo)
        self._save_staged_texts(set(paths).intersection(staged))

        journal = Journal(self._repo)
        self._write_all(journal, to_stage)
        try:
            staging.stop_overlooking(self._repo, overlooked)
            ignored = staging.stage(self._repo, to_stage) if to_stage else []
        except GateError as error:
            raise self._half_done("were written but not staged", error) from error
        journal.end()

        if ignored:
            self.said.append(f"git ignores {some(ignored)}; to stage that too: {self._git_add(ignored, '--force')}")
        elif to_stage:
            self.said.append("staged with the rest of the commit that you are preparing")
        elif stage_too and self.writes:
            self.said.append(f"next: {self._git_add(list(self.writes))}")
        return self.said

    def _write_all(self, journal: Journal, to_stage: list[str]) -> None:
        writes = [*self._backups, *self.writes.values()]
        if not writes:
            return
        prepared: list[tuple[Path, Path]] = []
        try:
            for write in writes:
                self._prepare(write, prepared)
            with _uninterrupted():
                # The copies go first, so that work which is finished later needs none.
                self._put_in_place(prepared[: len(self._backups)])
                journal.begin(list(self.writes.values()), to_stage)
                self._put_in_place(prepared[len(self._backups) :])
        finally:
            for temporary, _ in prepared:
                temporary.unlink(missing_ok=True)

    def _put_in_place(self, prepared: list[tuple[Path, Path]]) -> None:
        try:
            for temporary, target in prepared:
                os.replace(temporary, target)
        except OSError as error:
            error.filename = error.filename2
            raise self._half_done("were not all written", error) from error

    def _half_done(self, how: str, error: Exception) -> GateError:
        cause, remedy = explain(error)
        again = "run the same command again, which finishes the work"
        files = some([*self.writes, *self.to_stage])
        return GateError(f"the files ({files}) {how}: {cause}", f"{remedy}; then {again}" if remedy else again)

    def _git_add(self, paths: list[str], *options: str) -> str:
        if staging.is_sparse(self._repo):
            options += ("--sparse",)
        return " ".join(["git", "add", *options, "--", *(quote(self._from_here(path)) for path in paths)])

    @cached_property
    def _off_disk(self) -> dict[str, File]:
        return staging.off_disk(self._repo) if self._repo.has_work_tree else {}

    def _only_in_the_index(self, path: str) -> File | None:
        return None if os.path.lexists(os.path.join(self._repo.top, path)) else self._off_disk.get(path)

    def _save_staged_texts(self, paths: set[str]) -> None:
        """Staging replaces these, and one that differs from the file on disk exists nowhere else."""
        for delta in index(self._repo).uncommitted.values() if paths else ():
            if delta.path in paths and delta.new and delta.new.is_regular:
                file, content = self._on_disk(delta.path), self._repo.objects.blob(delta.new.blob, DOCUMENT_LIMIT)
                if content and not (file.is_file() and file.read_bytes().splitlines() == content.splitlines()):
                    self.save_copy(delta.path, content)

    def _from_here(self, path: str) -> str:
        inside = Path.cwd().is_relative_to(self._repo.top)
        return os.path.relpath(os.path.join(self._repo.top, path)) if inside else path

    def _prepare(self, write: JournalEntry, prepared: list[tuple[Path, Path]]) -> None:
        target = self._on_disk(write.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        # A file left in the git directory by a kill is no part of anyone's change.
        same_disk = os.stat(self._repo.git_dir).st_dev == target.parent.stat().st_dev
        folder = Path(self._repo.git_dir) if same_disk and os.access(self._repo.git_dir, os.W_OK) else target.parent
        temporary = folder / f"recursive-gate-{os.urandom(6).hex()}.tmp"
        prepared.append((temporary, target))
        with open(temporary, "xb") as file:
            file.write(write.content)
            file.flush()
            os.fsync(file.fileno())
        mode = (target if target.is_file() and not target.is_symlink() else temporary).stat().st_mode & 0o777
        temporary.chmod(mode | (0o111 if write.executable else 0))

    def _on_disk(self, path: str) -> Path:
        file = Path(self._repo.top, path)
        folder = file.parent.resolve()
        git_dir = Path(self._repo.common_dir).resolve()
        allowed = folder.is_relative_to(git_dir) and os.path.isabs(path)
        if not allowed and (not folder.is_relative_to(self._repo.top) or folder.is_relative_to(git_dir)):
            raise GateError(
                f"{path} leads out of the working tree through a symbolic link", "replace the link with a folder"
            )
        return file


def with_line_ends_of(model: bytes | None, text: str) -> bytes:
    """`text`, which has LF line ends, as UTF-8 with the line ends that most of `model` has."""
    mostly_crlf = model is not None and 2 * model.count(b"\r") > model.count(b"\n") > 0
    return (text.replace("\n", "\r\n") if mostly_crlf else text).encode("utf-8", "surrogateescape")


@contextlib.contextmanager
def one_at_a_time(repo: Repository) -> Iterator[None]:
    """Lets a command write once no other is writing, and none has left its work half done."""
    with _locked(repo):
        _finish_interrupted(repo)
        yield


def _finish_interrupted(repo: Repository) -> None:
    journal = Journal(repo)
    unfinished = journal.unfinished()
    if unfinished is None:
        journal.end()
        return
    plan = Plan(repo)
    plan.writes = {write.path: write for write in unfinished.writes}
    plan.to_stage = [path for path in unfinished.to_stage if path not in plan.writes]
    said = plan.carry_out(stage_too=not any(map(os.path.isabs, plan.writes)))
    finished = f"finished a command that was interrupted while it wrote {some(list(plan.writes))}"
    if unfinished.is_this_command:
        raise AlreadyDone([finished, *said])
    remedy = "look at those files, and run this command again if it is still needed"
    raise GateError(f"{finished}, and did nothing else", remedy)


@contextlib.contextmanager
def _locked(repo: Repository) -> Iterator[None]:
    """Two commands at once would pick the same name for their addenda. The lock ends with the process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    folder = os.open(repo.git_dir, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
