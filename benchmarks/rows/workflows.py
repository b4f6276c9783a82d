"""Real projects of the workflows that git alone seals."""

from __future__ import annotations

from collections.abc import Iterator

from timing import GATE, SLOW_ROUNDS, STAGED, Bench, Job, Row, git, stage_a_change

LAYOUTS = {"gsd": "gsd", "bmad": "bmad", "openspec": "openspec", "spec-kit": "spec-kit, adr"}


def rows(bench: Bench) -> Iterator[Row]:
    for name, layouts in LAYOUTS.items():
        bundle = bench.corpus.with_name(f"{name}.bundle") if bench.corpus else None
        if bundle is None or not bundle.exists():
            continue
        folder = bench.clone(bundle)
        (folder / ".recursive-gate.yaml").write_text(f"use-layouts: [{layouts}]\n")
        git(folder, "add", ".recursive-gate.yaml")
        git(folder, "commit", "-qm", "Turn the gate on")
        stage_a_change(folder)
        yield Row(
            f"{name}: `check --staged`, warm cache", bench.ratio(Job(STAGED, folder)), "F", 1.5
        )
        audit = Job([GATE, "audit"], folder, cold=True)
        yield Row(f"{name}: `audit`, cold cache", bench.ratio(audit, rounds=SLOW_ROUNDS), "F", 10)
