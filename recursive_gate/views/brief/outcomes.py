"""Reads what became of each run: its requirements, and its last test result.

That takes the Markdown readers, which a check with a warm cache does not otherwise load. So the
outcomes at a commit are cached, and the readers are imported only on a miss.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from recursive_gate.documents.recorded_tests import RecordedTests
from recursive_gate.gate.judge import Judgement
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.runs.run import Run
from recursive_gate.store import codec
from recursive_gate.views.brief.results import last_test_result


class RunOutcome(NamedTuple):
    """What a run's documents say of its work."""

    trace: tuple[TracedRequirement, ...]
    tests: RecordedTests | None


def read_outcomes(
    judgement: Judgement, runs: Sequence[Run], runs_at_base: Mapping[str, Run]
) -> list[RunOutcome]:
    """Return the outcome of each run, in order."""
    snapshot = judgement.head.tree
    if not runs:
        return []
    if not snapshot.is_commit:
        return _parse_outcomes(judgement, runs, runs_at_base)

    folders = [run.folder for run in runs]
    fork = judgement.loaded.range.fork
    # The files of a merge also depend on the branch that it goes into.
    commits = (snapshot.commit, fork.base, fork.tip, judgement.loaded.range.merge)
    key = f"outcomes {codec.digest((commits, judgement.store.settings, folders))}"
    cache = judgement.loaded.session.cache
    return cache.get_or_compute(key, lambda: _parse_outcomes(judgement, runs, runs_at_base))


def _parse_outcomes(
    judgement: Judgement, runs: Sequence[Run], runs_at_base: Mapping[str, Run]
) -> list[RunOutcome]:
    from recursive_gate.model.tracing import trace_requirements

    texts = judgement.store.texts
    outcomes = []
    for run in runs:
        trace = trace_requirements(run, judgement.head, texts)
        tests = last_test_result(run, runs_at_base.get(run.folder), texts)
        outcomes.append(RunOutcome(trace, tests))
    return outcomes
