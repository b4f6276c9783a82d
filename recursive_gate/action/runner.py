"""Writes what a step hands back to GitHub's runner: its log, summary, outputs and files."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from recursive_gate.errors import GateError


def log(text: str) -> None:
    """Write to the job's log in UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.flush()


def add_to_summary(markdown: str) -> None:
    """Append to the job's summary page."""
    _append_to_runner_file("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(**outputs: object) -> None:
    """Set the step's outputs."""
    for name, value in outputs.items():
        # The runner would read a second line as another output.
        first_line = str(value).splitlines()[0]
        _append_to_runner_file("GITHUB_OUTPUT", f"{name}={first_line}\n")


def save(path: str, text: str) -> None:
    """Write a report file, creating its folder if needed."""
    file = Path(path)
    # The pull request controls the checkout, so a link there must not decide where a report goes.
    if not file.is_absolute() and _passes_through_link(file):
        raise GateError(
            f"{path} leads through a symbolic link in the checkout",
            "write the report under runner.temp",
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", errors="backslashreplace")


def _passes_through_link(file: Path) -> bool:
    return any(path.is_symlink() for path in (file, *file.parents))


def _append_to_runner_file(variable: str, text: str) -> None:
    """Append to the file that an environment variable names, if it is set."""
    path = os.environ.get(variable)
    if not path:
        return
    with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(text)
