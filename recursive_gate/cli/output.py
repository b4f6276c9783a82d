"""Write a report to standard output or to the `--output` file, and show progress meanwhile."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal, TextIO

from recursive_gate.cli.boundary import FAILED, PASSED, print_to_stderr, wants_colour, write_stdout
from recursive_gate.report import Style, render

if TYPE_CHECKING:
    from recursive_gate.gate.report import Report
    from recursive_gate.store.history import Progress

_PROGRESS_WIDTH = 50
_PROGRESS_INTERVAL_SECONDS = 0.1

# These name an open descriptor, even if it leads to a regular file.
_DESCRIPTOR_PREFIXES = ("/dev/std", "/dev/fd/", "/proc/")


def write_report(
    report: Report, format_: str = "text", output: str | None = None, verbose: bool = False
) -> int:
    """Write the report to the file `output` or to standard output, and return the exit code."""
    if output is None or output == "-":
        write_stdout(render(report, format_, Style(wants_colour(), verbose)))
    else:
        # Imported here, since only this branch needs it.
        from recursive_gate.report.summary import headline

        rendered = render(report, format_, Style(verbose=verbose))
        with output_file(output) as file:
            file.write(rendered)
        print_to_stderr(f"{headline(report)}; the report is in {output}")

    if report.ok:
        return PASSED
    return FAILED


@contextmanager
def output_file(path: str) -> Iterator[TextIO]:
    """Open `path` for writing. A regular file keeps its old text until the new text is complete."""
    exists = os.path.exists(path)

    # A device or a pipe holds nothing to lose, and cannot be replaced.
    is_special_file = exists and not os.path.isfile(path)
    if is_special_file or os.path.abspath(path).startswith(_DESCRIPTOR_PREFIXES):
        with _open_text(path, "w") as file:
            yield file
        return

    # Replacing a read-only file would succeed, so ask first.
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".recursive-gate-{os.urandom(6).hex()}.tmp")
    try:
        with _open_text(temporary, "x") as file:
            if exists:
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
        os.replace(temporary, target)
    except OSError as error:
        # The message should name the user's file, not the temporary one.
        if error.filename in (None, temporary):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _open_text(path: str, mode: Literal["w", "x"]) -> TextIO:
    return open(path, mode, encoding="utf-8", errors="backslashreplace", newline="\n")


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """Yield a callback that shows progress on one line, and erase that line afterwards.

    Yield None if standard error is not a terminal.
    """
    if not sys.stderr.isatty():
        yield None
        return

    last_shown = 0.0

    def show_progress(stage: str, done: int, total: int) -> None:
        nonlocal last_shown
        now = time.monotonic()
        if now - last_shown > _PROGRESS_INTERVAL_SECONDS:
            last_shown = now
            line = f"\r{stage}: {done:,} of {total:,}".ljust(_PROGRESS_WIDTH)
            print(line, end="", file=sys.stderr, flush=True)

    try:
        yield show_progress
    finally:
        print("\r" + " " * _PROGRESS_WIDTH + "\r", end="", file=sys.stderr, flush=True)
