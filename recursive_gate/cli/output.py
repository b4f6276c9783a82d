"""The file behind `--output`."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TextIO


@contextmanager
def output_file(path: str) -> Iterator[TextIO]:
    """What the file held stays until the new text is whole."""
    exists = os.path.exists(path)
    # A device or a pipe holds nothing to lose, and cannot be replaced.
    if (exists and not os.path.isfile(path)) or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        with _open(path, "w") as file:
            yield file
        return
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".recursive-gate-{os.urandom(6).hex()}.tmp")
    try:
        with _open(temporary, "x") as file:
            if exists:
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
        os.replace(temporary, target)
    except OSError as error:
        if error.filename in (None, temporary):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _open(path: str, mode: Literal["w", "x"]) -> TextIO:
    return open(path, mode, encoding="utf-8", errors="backslashreplace", newline="\n")
