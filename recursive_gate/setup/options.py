"""What the command line hands to `init`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from recursive_gate.setup.source import Source


class InitOptions(NamedTuple):
    """The options of `init`. None or an empty tuple means that the option was not given."""

    hooks: str  # A hook manager's name, "auto" or "none".
    ci: bool
    require_run: tuple[str, ...]
    preset: str | None
    layouts: tuple[str, ...]
    approvers: tuple[str, ...]  # Each is NAME=FILE or FILE.
    approval_roles: tuple[str, ...]
    baseline: bool | None
    old_errors: str | None
    agents: tuple[str, ...]
    guard: bool | None
    source: Source | None  # None if there is no repository to pin the gate to.
    dry_run: bool
    directory: str  # The approvers' key files are relative to this.


class InitConsole(NamedTuple):
    """How `init` asks questions and prints."""

    is_interactive: bool  # If False, no question may be asked.
    confirm: Callable[[str, bool], bool]  # Takes a question and the default answer.
    prompt: Callable[[str], str]
    tell: Callable[..., None]  # Prints each argument as a line.
    warn: Callable[[str], None]
