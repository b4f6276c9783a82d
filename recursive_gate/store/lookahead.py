"""Has a second process read documents and their lists before they are asked for. That is half of a cold audit.

Nothing waits for it: what is not ready, or what it fails on, is read in the usual way.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import Any, NamedTuple

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Isolated, so that it runs this very package, and nothing from the repository that is being judged.
_PROGRAM = "import sys; sys.path.insert(0, sys.argv[1]); from recursive_gate.store.worker import serve; serve()"
_BUFFER = 1 << 20  # Each read or write has to wait for the interpreter's lock, so it moves all that it can.

_warmed_up: list[subprocess.Popen[bytes] | None] = []


class Job(NamedTuple):
    path: str  # Of a file on disk that probably holds the blob.
    blob: str
    reading: str
    name: str
    listing_name: str  # Empty if its lists are not wanted.
    headings: tuple[str, ...]


def warm_up() -> None:
    """For a command that is likely to need a lookahead: its process loads while this one does. Unused, it just ends."""
    _warmed_up.append(_start())


def _start() -> subprocess.Popen[bytes] | None:
    if os.cpu_count() == 1 or not sys.executable:
        return None
    command = [sys.executable, "-I", "-B", "-c", _PROGRAM, _PACKAGE_HOME]
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, _BUFFER, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    except OSError:
        return None


class Lookahead:
    """`ready` fills as the other process gets on."""

    def __init__(self, jobs: list[Job]) -> None:
        self.ready: dict[str, bytes] = {}
        self._process = _warmed_up.pop() if _warmed_up else _start()
        if self._process:
            threading.Thread(target=self._exchange, args=(self._process, jobs), daemon=True).start()

    def answer(self, name: str) -> Any:
        """None unless it is ready. It is unpacked only now, since some come too late to be of use."""
        return pickle.loads(self.ready[name]) if name in self.ready else None

    def _exchange(self, process: subprocess.Popen[bytes], jobs: list[Job]) -> None:
        assert process.stdin and process.stdout
        # Up to the end of its answers, or to where it was stopped.
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), process.stdout as answers:
            with process.stdin as queue:
                pickle.dump(jobs, queue)
            while True:
                name, value = pickle.load(answers)
                self.ready[name] = value

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
