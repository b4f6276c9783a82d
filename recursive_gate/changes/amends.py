"""A later list can make good a file that an earlier step left unlisted."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.matching.change import Owned, Standing
from recursive_gate.matching.coverage import Claim, Coverage

_ANY_RUN = ""


def mark_resolved(steps: Sequence[Step], files: list[list[Owned]], head: StoredSide) -> None:
    """Sets `resolved_in`. A list that changes the file again answers for that change only."""
    # By the folder of the run at fault, then by path: where in `files` the open faults stand.
    faults: dict[str, dict[str, list[tuple[int, int]]]] = {}
    for place, step in enumerate(steps):
        for run, member in step.lists if faults else ():
            for owner in (head.final_folder(run), *([_ANY_RUN] if member in run.addenda else [])):
                waiting = faults.get(owner)
                if not waiting or not member.seal:
                    continue
                claims = (Claim(run, member, entry) for entry in step.head.listing(member).entries)
                coverage = Coverage(claims, (path for path in waiting if path not in step.deltas), step.head.tree)
                for path in filter(coverage.names, coverage.claims):
                    for at, number in waiting.pop(path):
                        file = files[at][number]
                        files[at][number] = file._replace(resolved_in=member.seal.commit or step.commit)
        for number, file in enumerate(files[place]):
            if file.standing.is_fault and (file.required or file.standing is not Standing.NO_RUN):
                owner = head.final_folder(file.runs[0]) if file.runs else _ANY_RUN
                faults.setdefault(owner, {}).setdefault(file.path, []).append((place, number))
