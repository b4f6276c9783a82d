"""Reads which files a run's plan names."""

from __future__ import annotations

from recursive_gate.changes.sides import StoredSide
from recursive_gate.documents.document import Entry
from recursive_gate.model.change import Texts
from recursive_gate.model.coverage import Claim
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run


def planned_files(run: Run, head: StoredSide, texts: Texts) -> list[Claim]:
    """Return the entries in which the plan itself names files. Its addenda are left out."""
    plan = run.member_for("plan")
    if plan is None:
        return []
    entries = head.listing(plan).planned or _paths_in_tasks(plan, texts)
    return [Claim(run, plan, entry) for entry in entries]


def _paths_in_tasks(plan: Member, texts: Texts) -> tuple[Entry, ...]:
    if plan.form is None or not plan.form.plan_sections:
        return ()
    # A document with a file list is held to that list, and its tasks name files only in passing.
    if plan.document is None or not plan.document.readable or plan.document.outline.list_digest:
        return ()

    # Imported here, so that the brief of any other workflow does not load the list readers.
    from recursive_gate.documents.task_paths import read_task_paths

    text = texts.text(plan.version.file)
    return read_task_paths(text, plan.form.plan_sections)


def added_to_plan(run: Run, head: StoredSide) -> list[Claim]:
    """Return the entries of the addenda that add to the plan or correct it."""
    claims = []
    for addendum in run.addenda_to(run.phase_for("plan")):
        listing = head.listing(addendum)
        for entry in (*listing.planned, *listing.entries):
            claims.append(Claim(run, addendum, entry))
    return claims
