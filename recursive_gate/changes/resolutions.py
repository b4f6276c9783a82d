"""A later list can make good a file that an earlier step left unlisted."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.changes.intervals import as_it_lasts
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.run import Member, Run

_ANY_RUN = ""
# By path: the step and the position in its files of each fault that is still open.
_Faults = dict[str, list[tuple[int, int]]]


def mark_resolved(steps: Sequence[Step], files: list[list[Owned]], head: StoredSide) -> None:
    """Sets `resolved_in`. A list that changes the file again answers for that change only."""
    by_run: dict[str, _Faults] = {}
    for place, step in enumerate(steps):
        for run, member in step.lists if by_run else ():
            folder = head.final_folder(run)
            final = head.run(folder)
            lasting = as_it_lasts(member, final)
            if lasting is None or not (final or run).may_land_code:
                continue
            _resolve(by_run.get(folder, {}), files, step, run, lasting)
            if member in run.addenda:
                _resolve(by_run.get(_ANY_RUN, {}), files, step, run, lasting)
        for number, file in enumerate(files[place]):
            if file.status.is_fault and (file.required or file.status is not FileStatus.NO_RUN):
                owner = head.final_folder(file.runs[0]) if file.runs else _ANY_RUN
                by_run.setdefault(owner, {}).setdefault(file.path, []).append((place, number))


def _resolve(faults: _Faults, files: list[list[Owned]], step: Step, run: Run, member: Member) -> None:
    if not faults or not member.seal:
        return
    claims = (Claim(run, member, entry) for entry in step.head.listing(member).entries)
    coverage = Coverage(claims, (path for path in faults if path not in step.deltas), step.head.tree)
    for path in filter(coverage.names, coverage.claims):
        for place, number in faults.pop(path):
            files[place][number] = files[place][number]._replace(resolved_in=member.seal.commit or step.commit)
