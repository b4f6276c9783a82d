"""The operating system calls behind `disk.py`: path checks, temporary files, locks and signals."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recursive_gate.author.journal import JournalEntry
from recursive_gate.errors import GateError
from recursive_gate.repo.repository import Repository


class PendingRename(NamedTuple):
    """A complete temporary file, and the file that it is going to replace."""

    temporary: Path
    target: Path


def checked_path(repo: Repository, path: str) -> Path:
    """Return where `path` is on disk, after checking that no linked folder leads elsewhere.

    A file must be in the working tree. Only an absolute path may be in the git directory.
    """
    file = Path(repo.top, path)
    folder = file.parent.resolve()
    if folder.is_relative_to(Path(repo.common_dir).resolve()):
        is_allowed = os.path.isabs(path)
    else:
        is_allowed = folder.is_relative_to(repo.top)

    if not is_allowed:
        raise GateError(
            f"{path} leads out of the working tree through a symbolic link",
            "replace the link with a folder",
        )
    return file


def write_temporaries(
    repo: Repository, writes: list[JournalEntry], cleanup: contextlib.ExitStack
) -> list[PendingRename]:
    """Write each file under a temporary name. `cleanup` deletes any that is never renamed."""
    renames = []
    for write in writes:
        target = checked_path(repo, write.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = _temporary_folder(repo, target) / f"recursive-gate-{os.urandom(6).hex()}.tmp"
        cleanup.callback(temporary.unlink, missing_ok=True)

        with open(temporary, "xb") as file:
            file.write(write.content)
            file.flush()
            os.fsync(file.fileno())
        _set_mode(temporary, target, write.executable)
        renames.append(PendingRename(temporary, target))
    return renames


def _temporary_folder(repo: Repository, target: Path) -> Path:
    # Prefer the git directory, where a file that a kill leaves behind is no part of any change.
    # A rename works only within one file system.
    is_same_device = os.stat(repo.git_dir).st_dev == target.parent.stat().st_dev
    if is_same_device and os.access(repo.git_dir, os.W_OK):
        return Path(repo.git_dir)
    return target.parent


def _set_mode(temporary: Path, target: Path, executable: bool) -> None:
    """Give the temporary file the permissions of the file that it replaces."""
    if target.is_file() and not target.is_symlink():
        mode = target.stat().st_mode & 0o777
    else:
        mode = temporary.stat().st_mode & 0o777
    if executable:
        mode |= 0o111
    temporary.chmod(mode)


@contextlib.contextmanager
def directory_lock(directory: str) -> Iterator[None]:
    """Hold an exclusive lock, where the system has them. It ends with the process at the latest."""
    if sys.platform == "win32":
        yield
        return
    # Imported here, because Windows has no such module.
    import fcntl

    descriptor = os.open(directory, os.O_RDONLY)
    try:
        # Some network file systems have no locks.
        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def signals_blocked() -> Iterator[None]:
    """Delay Ctrl-C and requests to terminate until the block ends, where the system can."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return

    signals = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
