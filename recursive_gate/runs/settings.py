"""The part of a configuration that decides what the rules see."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.runs.layouts import BUILT_IN, Layout
from recursive_gate.runs.patterns import Pattern


class Settings(NamedTuple):
    """The layouts, path patterns and other configuration that decide what the rules see."""

    layouts: tuple[Layout, ...] = BUILT_IN
    # `ignore-paths`
    ignored: tuple[Pattern, ...] = ()
    # `locked-paths`
    locked: tuple[Pattern, ...] = ()
    # `seal-at: merge`
    seal_at_merge: bool = False
    # The rules that are not errors here, and so do not stop a lock from sealing.
    tolerated: tuple[str, ...] = ()
    # `require-run`
    require_run: tuple[Pattern, ...] = ()
    # Whether `diff-no-run` is an error for all code.
    refuses_runless: bool = False
    # `file-list-headings`
    headings: tuple[str, ...] = ()
    # `require-approval`: the roles whose documents need a signature.
    require_approval: tuple[str, ...] = ()
    # `require-touch`: whether a hardware token's signature must record a touch.
    require_touch: bool = True

    def for_sealing(self) -> Settings:
        """Return a copy without the settings that cannot change what history seals."""
        return self._replace(
            require_run=(),
            refuses_runless=False,
            headings=(),
            require_approval=(),
            require_touch=True,
        )
