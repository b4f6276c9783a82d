"""Starts git commands through GitPython, and turns their failures into errors with a remedy."""

from __future__ import annotations

import contextlib
import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from recursive_gate.errors import GateError

_NO_SUCH_FILE = os.path.join(os.path.dirname(__file__), "no-such-file")

# Replace refs and grafts would let a user show the gate a history other than the real one.
_BASE_ENV = {
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": _NO_SUCH_FILE,
    "GIT_OPTIONAL_LOCKS": "0",
}
_BASE_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "core.warnAmbiguousRefs=false")

# Without this, git writes to a pipe once for each commit.
_BUFFERED_OUTPUT = {"GIT_FLUSH": "0"}

# git refuses literal paths together with any other pathspec mode, and the user may have set one.
LITERAL_PATHS = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}
WITHOUT_INDEX = {"GIT_INDEX_FILE": _NO_SUCH_FILE}

# Any pipe accepts this many bytes without blocking.
_PIPE_CAPACITY = 2048
_MAX_STDERR_BYTES = 16_384
_MAX_MESSAGE_LENGTH = 600

# Phrases in git's error messages, and the remedy to suggest. The first match wins. GitPython sets
# the locale, so the messages are always in English.
_REMEDIES = (
    (
        ("safe.directory",),
        "if you trust the repository, add it to safe.directory as git says",
    ),
    (
        ("no space left", "quota exceeded", "out of diskspace"),
        "free some disk space",
    ),
    (
        (".lock': file exists",),
        "wait for the other git command to end; if none is running, delete that .lock file",
    ),
    (
        ("authentication failed", "could not read username", "publickey", "returned error: 40"),
        "give git credentials for the remote, so that `git fetch` works",
    ),
    (
        ("promisor remote", "could not read from remote", "unable to access 'http"),
        "this needs objects from the remote: make `git fetch` work, or use a full clone",
    ),
    (
        ("permission denied", "insufficient permission", "read-only file system"),
        "check the owner and permissions of that path",
    ),
    (
        ("bad config", "bad boolean config", "bad numeric config"),
        "correct that git setting",
    ),
    (
        ("filter '", "filter-process"),
        "install or repair the filter that .gitattributes names",
    ),
    (
        ("index file", "index uses"),
        "the index is damaged: move .git/index away, run `git reset`, and stage your work again",
    ),
    (
        ("unknown option", "usage: git", "unknown repository extension"),
        "install a newer git; the gate needs 2.31",
    ),
    (
        (
            "corrupt",
            "bad object",
            "bad tree",
            "unable to read",
            "could not read",
            "missing",
            "is empty",
            "inflate",
        ),
        "objects are missing or damaged: run `git fsck`, then fetch or clone again",
    ),
)


def decode(raw: bytes) -> str:
    """Return git's output as text. It need not be valid UTF-8: `encode` restores the bytes."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    """Return the bytes that `decode` made this text from."""
    return text.encode("utf-8", "surrogateescape")


def as_lines(names: Iterable[str]) -> bytes:
    """Return the names one to a line, as input for git."""
    return encode("".join(f"{name}\n" for name in names))


def to_os_path(text: str) -> str:
    """Return a name from git in the form that `os` functions need.

    The two forms differ only if the locale is not UTF-8.
    """
    return os.fsdecode(encode(text))


class Git:
    """Runs git commands in one folder."""

    def __init__(self, folder: str, env: Mapping[str, str] | None = None) -> None:
        # Imported here because the import itself fails if git is not installed.
        try:
            from git.cmd import Git as GitPython
        except ImportError as error:
            raise GateError(
                "git is not installed, or not on PATH", "install git 2.31 or later"
            ) from error
        self._git = GitPython(folder)
        self._env = dict(_BASE_ENV)
        self._env.update(env or {})

    def add_object_directory(self, folder: str) -> None:
        """Let the commands that start from now on read the objects in another folder too."""
        name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
        folders = [folder]
        if os.environ.get(name):
            folders.append(os.environ[name])
        self._env[name] = os.pathsep.join(folders)

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        accept: Sequence[int] = (0,),
        env: Mapping[str, str] | None = None,
    ) -> str:
        """Run a command and return its output.

        An exit code outside `accept` raises GateError, so that a failure never looks like an empty
        result.
        """
        return self.run_in_background(*args, env=env).output(stdin, accept)

    def run_in_background(self, *args: str, env: Mapping[str, str] | None = None) -> Command:
        """Start a command whose whole output is needed later."""
        command_env = dict(_BUFFERED_OUTPUT)
        command_env.update(env or {})
        return Command(_command_name(args), self._execute(args, command_env))

    def lines(self, *args: str) -> Iterator[str]:
        """Yield a command's output line by line, as it comes. The caller may stop early."""
        process = self.start(*args)
        try:
            for line in process.output:
                yield decode(line).rstrip("\n")
            if process.popen.wait() != 0:
                raise process.failure()
        finally:
            process.close()

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Process:
        """Start a command and return at once. The caller must close the process."""
        return Process(args[0], self._execute(args, env or {}))

    def _execute(self, args: Sequence[str], env: Mapping[str, str]) -> Any:
        executable = self._git.GIT_PYTHON_GIT_EXECUTABLE or "git"
        command = [executable, *_BASE_OPTIONS, *map(to_os_path, args)]
        execute: Any = self._git.execute
        return execute(command, as_process=True, istream=subprocess.PIPE, env={**self._env, **env})


class Command:
    """A git command that has been started, and whose output is read all at once."""

    def __init__(self, name: str, handle: Any) -> None:
        self._name = name
        self._handle = handle  # GitPython ends the process when this is garbage collected.

    def output(self, stdin: bytes = b"", accept: Sequence[int] = (0,)) -> str:
        """Wait for the command, and return its output. See `Git.run` for `accept`."""
        stdout, stderr = self._handle.proc.communicate(stdin)
        if self._handle.proc.returncode not in accept:
            raise git_error(self._name, decode(stderr))
        return decode(stdout)


class Process:
    """A running git command. Write to it with `send`, and read from `output`."""

    def __init__(self, name: str, handle: Any) -> None:
        self.name = name
        self._handle = handle  # GitPython ends the process when this is garbage collected.
        self.popen: subprocess.Popen[bytes] = handle.proc
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self._input: IO[bytes] = self.popen.stdin
        self.output: IO[bytes] = self.popen.stdout

        self._stderr = b""
        descriptor = os.dup(self.popen.stderr.fileno())
        self._stderr_reader = threading.Thread(
            target=self._read_stderr, args=(descriptor,), daemon=True
        )
        self._stderr_reader.start()

    def send(self, requests: bytes) -> None:
        """Write to git's standard input without blocking.

        git stops reading while its output goes unread, so a large write needs its own thread.
        """
        if len(requests) <= _PIPE_CAPACITY:
            self._write(requests)
        else:
            threading.Thread(target=self._write, args=(requests,), daemon=True).start()

    def failure(self) -> GateError:
        """Kill the process after it gave unexpected output, and return the error to raise."""
        self.popen.kill()
        self._stderr_reader.join(timeout=1)  # A child of git may be keeping the pipe open.
        return git_error(self.name, decode(self._stderr))

    def close(self) -> None:
        """Kill the process and close its pipes."""
        self.popen.kill()
        self.popen.wait()
        for pipe in (self._input, self.output, self.popen.stderr):
            if pipe:
                with contextlib.suppress(OSError):
                    pipe.close()

    def _read_stderr(self, descriptor: int) -> None:
        """Drain standard error and keep its end. git would hang if that pipe filled up."""
        with open(descriptor, "rb", buffering=0) as pipe:
            while chunk := pipe.read(_MAX_STDERR_BYTES):
                self._stderr = (self._stderr + chunk)[-_MAX_STDERR_BYTES:]

    def _write(self, requests: bytes) -> None:
        # If git has died, whoever reads its output will notice and report why.
        with contextlib.suppress(OSError, ValueError):
            self._input.write(requests)
            self._input.flush()


def _command_name(args: Sequence[str]) -> str:
    """Return the first argument that is not a setting, such as `-c core.splitIndex=false`."""
    while args[0] == "-c":
        args = args[2:]
    return args[0]


def git_error(command: str, stderr: str) -> GateError:
    """Return the error for a failed git command, with a remedy if the cause is a known one."""
    message = _error_message(stderr)
    if "not a git repository" in message:
        return GateError(
            "this folder is not in a git repository",
            "run the gate inside one, or name one with -C DIR",
        )
    reason = message[:_MAX_MESSAGE_LENGTH] or "it gave no reason"
    return GateError(f"git {command} failed: {reason}", _remedy_for(message))


def _error_message(stderr: str) -> str:
    """Return git's output from its first error on, as one line.

    What comes before that error is a remote's banner, or warnings.
    """
    lines = stderr.splitlines()
    for index, line in enumerate(lines):
        if line.startswith(("fatal:", "error:")):
            lines = lines[index:]
            break
    words = " ".join(lines).split()
    return " ".join(words)


def _remedy_for(message: str) -> str:
    message = message.lower()
    for phrases, remedy in _REMEDIES:
        for phrase in phrases:
            if phrase in message:
                return remedy
    return ""
