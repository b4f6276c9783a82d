"""Which files a run's plan foresaw."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.model.change import Side
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.run import Run


def planned_among(run: Run, changed: Sequence[str], side: Side) -> set[str] | None:
    """Those that the plan or its addenda name. None if the plan names no files."""
    plan = run.member_for("plan")
    if plan is None or not side.listing(plan).planned:
        return None
    claims = []
    for member in (plan, *run.addenda_to(plan.phase)):
        listing = side.listing(member)
        claims += [Claim(run, member, entry) for entry in (*listing.planned, *listing.entries)]
    return set(Coverage(claims, changed, side.tree).claims)
