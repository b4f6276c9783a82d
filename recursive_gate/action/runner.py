"""What a step hands back to GitHub's runner: its log, summary, outputs and files."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from recursive_gate.errors import GateError


def log(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.flush()


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(**outputs: object) -> None:
    for name, value in outputs.items():
        first_line = str(value).splitlines()[0]
        _append("GITHUB_OUTPUT", f"{name}={first_line}\n")


def save(path: str, text: str) -> None:
    """The checkout is the pull request's, so a link in it must not decide where a report goes."""
    file = Path(path)
    if not file.is_absolute() and any(part.is_symlink() for part in (file, *file.parents)):
        cause = f"{path} leads through a symbolic link in the checkout"
        raise GateError(cause, "write the report under runner.temp")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", errors="backslashreplace")


def _append(variable: str, text: str) -> None:
    path = os.environ.get(variable)
    if path:
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
