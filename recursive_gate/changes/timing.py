"""Whether a file was changed at the right time: after its run's plan, and before its list.

    ───B───P───C───S───F      P locks the plan, and S locks the list

Code in B is before the plan, code in F is after the lock, and code in C is in order.
"""

from __future__ import annotations

from recursive_gate.changes.commit_order import CommitOrder
from recursive_gate.changes.intervals import RunInterval, StepClaim
from recursive_gate.model.change import OwnedFile


def is_after_lock(file: OwnedFile, interval: RunInterval, claims: list[StepClaim]) -> bool:
    """Return whether a file was changed after the last of the lists that cover it was sealed."""
    if not file.commits:
        return False

    lock_position = CommitOrder.BEFORE_ALL
    for _, claim in claims:
        if not claim.member.seal:
            return False
        lock_position = max(lock_position, interval.list_position(claim.member))

    order = interval.commit_order
    if order.positions[file.commits[-1]] <= lock_position:
        return False
    return not order.is_undone_after(file.path, lock_position)


def is_before_plan(file: OwnedFile, interval: RunInterval, is_landing: bool = True) -> bool:
    """Return whether a file was changed before the plan was locked, and no other rule says so."""
    run = interval.run
    plan = run.member_for("plan")
    summary = run.member_for("summary")
    if plan is None or not plan.locked:
        # With a summary, phase-skipped or phase-early reports it. Landing, diff-no-summary does.
        return bool(run.phase_for("plan")) and summary is None and not is_landing

    # A plan that is put back after a revert was locked long before the commit that restores it.
    earlier = interval.first.base.record.folder(run.folder)
    if earlier and plan.name in earlier.seals:
        return False

    positions = interval.commit_order.positions
    plan_blob = plan.version.blob
    if plan.seal:
        plan_blob = plan.seal.blob
    plan_position = positions.get(plan_blob, CommitOrder.BEFORE_ALL)

    # If the summary came before the plan too, phase-backfilled reports it.
    if summary and positions.get(summary.version.blob, plan_position) < plan_position:
        return False
    return bool(file.commits) and positions[file.commits[0]] < plan_position
