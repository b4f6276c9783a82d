"""The one place where output is written and where every failure becomes a message and an exit code."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from recursive_gate.errors import AlreadyDone, Refusal, explain

PASSED, FAILED, NO_VERDICT, INTERRUPTED = 0, 1, 2, 130


def run(command: Callable[[], int]) -> NoReturn:
    _restart_in_utf8()
    _prepare_streams()
    # Long audits do make garbage, but a hook is done before the first collection.
    gc.set_threshold(200_000, 20, 100)
    gc.enable()
    try:
        code = command()
    except AlreadyDone as done:
        tell(*done.lines)
        code = PASSED
    except KeyboardInterrupt:
        warn("error: interrupted")
        code = INTERRUPTED
    except Exception as error:
        cause, remedy = explain(error)
        warn(f"error: {cause}", *([f"   = fix: {remedy}"] if remedy else []))
        code = FAILED if isinstance(error, Refusal) else NO_VERDICT
    gc.freeze()  # Spares the interpreter a last collection.
    sys.exit(code)


def _restart_in_utf8() -> None:
    """git's names are UTF-8. In another locale Python could neither open such a file nor read it as an argument."""
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _prepare_streams() -> None:
    # A closed stream is taken as an empty one. In this order, each gets its own descriptor back.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe cp1252, which would spoil the paths in a fix. git, agents and CI read UTF-8.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def say(text: str) -> bool:
    """Returns False once the reader has gone. That changes no verdict."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def tell(*lines: str) -> None:
    from recursive_gate.report.terminal import clean

    say("".join(f"{clean(line)}\n" for line in lines))


def warn(*lines: str) -> None:
    from recursive_gate.report.terminal import clean

    with contextlib.suppress(OSError):
        print(*map(clean, lines), sep="\n", file=sys.stderr, flush=True)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
