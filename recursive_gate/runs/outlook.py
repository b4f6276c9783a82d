"""Says what a run is waiting for, in its workflow's own words."""

from __future__ import annotations

from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Run


def next_step(run: Run, phase: Phase) -> str:
    """Return what the author has to do to complete `phase`."""
    return run.sealing.next_step(run, phase)
