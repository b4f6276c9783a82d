"""`trace` follows requirements to their code and evidence. It gives no verdict."""

from __future__ import annotations

from recursive_gate.model.requirements import TracedRun
from recursive_gate.store.session import StrPath, with_session
from recursive_gate.views.trace import trace_runs


def trace(
    path: StrPath = ".", *, run: str | None = None, head: str | None = None, cache: bool = True
) -> list[TracedRun]:
    """Return the requirements of the runs in the working tree, or in a commit (`head`).

    Without `run`, return every run, with what is unfinished first. Raise GateError if there is no
    such run or commit.
    """
    return with_session(path, lambda session: trace_runs(session, run, head), cache=cache).runs
