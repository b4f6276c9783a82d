"""The part of a configuration that decides what the rules see. Severities and waivers come later."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.runs.layouts import BUILT_IN, Layout
from recursive_gate.runs.patterns import Pattern


class Settings(NamedTuple):
    layouts: tuple[Layout, ...] = BUILT_IN
    ignored: tuple[Pattern, ...] = ()
    locked: tuple[Pattern, ...] = ()
    seal_at_merge: bool = False
    tolerated: tuple[str, ...] = ()  # Rules that are no error here, and so do not stop a lock from sealing.
    require_run: tuple[Pattern, ...] = ()
    refuses_runless: bool = False  # `diff-no-run` is an error for all code.
    headings: tuple[str, ...] = ()
    require_approval: tuple[str, ...] = ()  # The roles whose documents need a signature.

    def for_sealing(self) -> Settings:
        """Without those that cannot change what history seals."""
        return self._replace(require_run=(), refuses_runless=False, headings=(), require_approval=())
