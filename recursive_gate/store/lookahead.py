"""Has a second process read documents and their lists before they are asked for. That is half of a cold audit.

Nothing waits for it: what is not ready, or what it fails on, is read in the usual way.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from typing import Any

from recursive_gate.store import worker

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# Isolated, so that it runs this very package, and nothing from the repository that is being judged.
_PROGRAM = f"import sys; sys.path.insert(0, sys.argv[1]); from {worker.__name__} import serve; serve()"
_BUFFER = 1 << 20  # Each read has to wait for the interpreter's lock, so it takes all that there is.


class Lookahead:
    """`ready` fills as the other process gets on."""

    def __init__(self, jobs: Iterable[worker.Job]) -> None:
        self.ready: dict[str, Any] = {}
        with tempfile.TemporaryFile() as queue:
            for job in jobs:
                pickle.dump(job, queue)
            queue.seek(0)
            command = [sys.executable, "-I", "-B", "-c", _PROGRAM, _PACKAGE_HOME]
            self._process = subprocess.Popen(
                command, _BUFFER, stdin=queue, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        threading.Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers:
            for name, value in worker.values_in(answers):
                self.ready[name] = value

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
