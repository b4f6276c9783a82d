"""Runs git plumbing through GitPython, in an environment where history cannot be swapped."""

from __future__ import annotations

import contextlib
import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from recursive_gate.errors import GateError
from recursive_gate.repo.failures import failure

_NO_SUCH_FILE = os.path.join(os.path.dirname(__file__), "no-such-file")
_TRUE_HISTORY = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": _NO_SUCH_FILE, "GIT_OPTIONAL_LOCKS": "0"}
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "core.warnAmbiguousRefs=false")
_IN_BULK = {"GIT_FLUSH": "0"}  # Otherwise git writes to a pipe once for each commit.
# git refuses literal paths beside any of the other modes, which a user's environment may set.
LITERAL_PATHS = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}
WITHOUT_INDEX = {"GIT_INDEX_FILE": _NO_SUCH_FILE}

# Any pipe takes this much without blocking.
_PIPE_ROOM = 2048
_COMPLAINT_KEPT = 16_384


def decode(raw: bytes) -> str:
    """Text for a name from git, which need not be UTF-8. `encode` gives the bytes back."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def as_lines(names: Iterable[str]) -> bytes:
    return encode("".join(f"{name}\n" for name in names))


def for_system(text: str) -> str:
    """A name from git as the system's calls need it. The two differ only where the locale is not UTF-8."""
    return os.fsdecode(encode(text))


class Process:
    """A running git command."""

    def __init__(self, name: str, handle: Any) -> None:
        self.name = name
        self._handle = handle  # GitPython ends the process when this is dropped.
        self.popen: subprocess.Popen[bytes] = handle.proc
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self._input: IO[bytes] = self.popen.stdin
        self.output: IO[bytes] = self.popen.stdout
        self._complaint = b""
        self._listener = threading.Thread(target=self._listen, args=(os.dup(self.popen.stderr.fileno()),), daemon=True)
        self._listener.start()

    def _listen(self, descriptor: int) -> None:
        """Keeps the end of git's standard error. git would stop for good once that pipe was full."""
        with open(descriptor, "rb", buffering=0) as pipe:
            while said := pipe.read(_COMPLAINT_KEPT):
                self._complaint = (self._complaint + said)[-_COMPLAINT_KEPT:]

    def send(self, requests: bytes) -> None:
        """Write without waiting: git stops reading while its answers go unread."""
        if len(requests) <= _PIPE_ROOM:
            self._write(requests)
        else:
            threading.Thread(target=self._write, args=(requests,), daemon=True).start()

    def _write(self, requests: bytes) -> None:
        # If git has died, the reader finds out and reports why.
        with contextlib.suppress(OSError, ValueError):
            self._input.write(requests)
            self._input.flush()

    def failure(self) -> GateError:
        """The error to raise after git gave an answer that it should not have."""
        self.popen.kill()
        self._listener.join(timeout=1)  # A child of git's may hold the pipe open.
        return failure(self.name, decode(self._complaint))

    def close(self) -> None:
        self.popen.kill()
        self.popen.wait()
        for pipe in (self._input, self.output, self.popen.stderr):
            with contextlib.suppress(OSError):
                if pipe:
                    pipe.close()


class Git:
    def __init__(self, folder: str, env: Mapping[str, str] | None = None) -> None:
        try:
            from git.cmd import Git as GitPython
        except ImportError as error:
            raise GateError("git is not installed, or not on PATH", "install git 2.31 or later") from error
        self._git = GitPython(folder)
        self._env = {**_TRUE_HISTORY, **(env or {})}

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Process:
        return Process(args[0], self._execute(args, env))

    def _execute(self, args: Sequence[str], env: Mapping[str, str] | None) -> Any:
        command = [self._git.GIT_PYTHON_GIT_EXECUTABLE or "git", *_SETTINGS, *map(for_system, args)]
        execute: Any = self._git.execute
        return execute(command, as_process=True, istream=subprocess.PIPE, env={**self._env, **(env or {})})

    def run(
        self, *args: str, stdin: bytes = b"", accept: Sequence[int] = (0,), env: Mapping[str, str] | None = None
    ) -> str:
        """The command's output. Any exit code outside `accept` is a failure, never an empty result."""
        handle = self._execute(args, {**_IN_BULK, **(env or {})})
        output, complaint = handle.proc.communicate(stdin)
        if handle.proc.returncode not in accept:
            raise failure(args[0], decode(complaint))
        return decode(output)

    def lines(self, *args: str) -> Iterator[str]:
        """The command's output as it comes. The reader may stop early."""
        process = self.start(*args)
        try:
            for line in process.output:
                yield decode(line).rstrip("\n")
            if process.popen.wait():
                raise process.failure()
        finally:
            process.close()
