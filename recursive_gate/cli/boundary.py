"""The process's boundary: write all output, and turn each failure into a message and exit code."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from recursive_gate.errors import AlreadyDone, Refusal, explain

# The exit codes.
PASSED = 0
FAILED = 1
NO_VERDICT = 2
INTERRUPTED = 130


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    """Prepare the process, call `command`, and exit with the code that it returns."""
    _restart_in_utf8_mode()
    _replace_closed_streams()
    _set_output_encoding()

    # A long audit does make garbage. With this threshold, a hook ends before the first collection.
    gc.set_threshold(200_000, 20, 100)
    gc.enable()

    exit_code = _call_and_report_errors(command)

    # This spares the interpreter a last collection on its way out.
    gc.freeze()
    sys.exit(exit_code)


def _call_and_report_errors(command: Callable[[], int]) -> int:
    try:
        return command()
    except AlreadyDone as done:
        print_lines(*done.lines)
        return PASSED
    except KeyboardInterrupt:
        print_to_stderr("error: interrupted")
        return INTERRUPTED
    except Exception as error:
        cause, remedy = explain(error)
        lines = [f"error: {cause}"]
        if remedy:
            lines.append(f"   = fix: {remedy}")
        print_to_stderr(*lines)
        if isinstance(error, Refusal):
            return FAILED
        return NO_VERDICT


def _restart_in_utf8_mode() -> None:
    """Replace the process with one in Python's UTF-8 mode, if the locale has another encoding.

    git's file names are UTF-8. In another locale, Python could neither open a file with such a name
    nor read the name as an argument.
    """
    if os.name != "posix" or sys.getfilesystemencoding() == "utf-8":
        return
    # The mode was chosen explicitly, either by the user or by an earlier restart.
    if "utf8" in sys._xoptions:
        return
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _replace_closed_streams() -> None:
    """Treat a closed standard stream as an empty one."""
    # A new file gets the lowest free descriptor, so in this order each stream gets its own back.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _set_output_encoding() -> None:
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        else:
            # Windows gives a pipe cp1252, which would spoil the paths in a hint. git, agents and CI
            # all read UTF-8.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def write_stdout(text: str) -> bool:
    """Write `text` to standard output as it is. Return False if the reader has closed the pipe.

    A closed pipe, as in `recursive-gate audit | head`, is no error and changes no verdict.
    """
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # Discard later writes, including Python's own flush at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def print_lines(*lines: str) -> None:
    """Print lines to standard output, with their control characters made harmless."""
    # Imported here, so that the error boundary is in place before much else is loaded.
    from recursive_gate.report.terminal import clean

    write_stdout("".join(f"{clean(line)}\n" for line in lines))


def print_to_stderr(*lines: str) -> None:
    """Print lines to standard error, with their control characters made harmless."""
    # Imported here, so that the error boundary is in place before much else is loaded.
    from recursive_gate.report.terminal import clean

    cleaned = [clean(line) for line in lines]
    with contextlib.suppress(OSError):
        print(*cleaned, sep="\n", file=sys.stderr, flush=True)


def wants_colour() -> bool:
    """Return whether standard output should be coloured."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def is_interactive() -> bool:
    """Return whether a person is at a terminal, and can answer a question."""
    return sys.stdin.isatty() and sys.stdout.isatty()
