"""Has a second process parse documents and their file lists before they are needed.

Parsing is half the time of an audit with a cold cache. Nothing waits for the second process: if a
result is not ready, or the process fails, the main process parses the document itself. The code
that the second process runs is in `worker.py`.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import Any, NamedTuple

_IMPORT_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Importing and parsing leave no garbage cycles, so the collector would only cost time.
_WORKER_SCRIPT = (
    "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv[1]); "
    "from recursive_gate.store.worker import serve; serve()"
)
# Each read or write has to wait for the interpreter lock, so it should move as much as it can.
_PIPE_BUFFER_BYTES = 1 << 20

# The processes that `warm_up` started. An entry is None if one could not be started.
_idle_workers: list[subprocess.Popen[bytes] | None] = []


class ParseJob(NamedTuple):
    """One document for the second process to parse."""

    path: str  # A file on disk that probably has the blob's content.
    blob: str
    reading: str  # How to parse it: a role, "addendum" or "".
    document_key: str  # The key under which to return the document.
    listing_key: str  # The key under which to return its file lists, or "" if they are not wanted.
    headings: tuple[str, ...]  # The project's own headings for file lists.


def warm_up() -> None:
    """Start the second process early, so that it loads while this one does.

    Call this in a command that is likely to need it. If it gets no jobs, it simply exits.
    """
    _idle_workers.append(_start_worker())


def _start_worker() -> subprocess.Popen[bytes] | None:
    if os.cpu_count() == 1 or not sys.executable:
        return None
    # Isolated mode (-I) makes it run this very package, and nothing from the checked repository.
    command = [sys.executable, "-I", "-B", "-c", _WORKER_SCRIPT, _IMPORT_ROOT]
    try:
        return subprocess.Popen(
            command,
            bufsize=_PIPE_BUFFER_BYTES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return None


class Lookahead:
    """Sends jobs to the second process, and collects the results on a background thread."""

    def __init__(self, jobs: list[ParseJob]) -> None:
        # The results so far, by key. They stay pickled, since some arrive too late to be used.
        self.ready: dict[str, bytes] = {}
        self.thread: threading.Thread | None = None
        if _idle_workers:
            self._process = _idle_workers.pop()
        else:
            self._process = _start_worker()

        if self._process:
            self.thread = threading.Thread(
                target=self._communicate, args=(self._process, jobs), daemon=True
            )
            self.thread.start()

    def result(self, key: str) -> Any:
        """Return the result for a key, or None if it is not ready. This never waits."""
        if key not in self.ready:
            return None
        return pickle.loads(self.ready[key])

    def close(self) -> None:
        """End the second process, whether or not it has finished."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def _communicate(self, process: subprocess.Popen[bytes], jobs: list[ParseJob]) -> None:
        assert process.stdin and process.stdout
        # One of these errors ends the loop when the process finishes or is killed.
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), process.stdout:
            with process.stdin:
                pickle.dump(jobs, process.stdin)
            while True:
                key, pickled = pickle.load(process.stdout)
                self.ready[key] = pickled
