"""Names an addendum so that every sealed document stays valid under recursive-mode's lint.

That lint wants a phase's `Inputs` to name the phase's own upstream gaps, and the plain addenda of
the phases that it reads. A sealed phase cannot add to its `Inputs`, so a new name must not oblige
it to. The lint skips names that have a topic. These are the four forms, in order of preference:

    02-to-be-plan.addendum-01.md                               No later phase has begun.
    04-test-summary.upstream-gap.02-to-be-plan.addendum-01.md  A later phase is still open.
    02-to-be-plan.correction.addendum-01.md                    No later phase is open.
    03-implementation-summary.correction.upstream-gap.02-to-be-plan.addendum-01.md
                                                               The same, and it lists files.
"""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.runs import addendum_numbers
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import UPSTREAM_GAP, Run

_TOPIC = "correction"


def next_addendum(run: Run, about: Phase, lists_files: bool) -> tuple[Phase, str]:
    """Return the phase that the next addendum about `about` belongs to, and its file name."""
    phase, stem = _choose_stem(run, about, lists_files)
    is_gap = UPSTREAM_GAP in stem

    # Real runs number a phase's addenda in one sequence, whatever their topics.
    taken = []
    for addendum in run.addenda:
        name = basename(addendum.name)
        if name.startswith(f"{stem}.") and (UPSTREAM_GAP in name) == is_gap:
            _, _, number_and_suffix = name.rpartition("addendum-")
            taken.append(f"{stem}.addendum-{number_and_suffix}")

    template = f"{stem}.addendum-00.md"
    return phase, addendum_numbers.next_free_name(template, taken) or template


def _choose_stem(run: Run, about: Phase, lists_files: bool) -> tuple[Phase, str]:
    """Return the addendum's phase, and the part of its name before `.addendum-NN.md`."""
    # Only the summary, later phases and their addenda can list files.
    earliest = about
    summary = run.phase_for("summary")
    if lists_files and summary and about.step < summary.step:
        earliest = summary

    following = run.layout_phases[run.layout_phases.index(about) + 1 :]
    if earliest == about and not _has_moved_past(run, about, following):
        return about, about.stem

    for phase in following:
        if phase.step > about.step and phase.step >= earliest.step and run.is_waiting_for(phase):
            return phase, f"{phase.stem}{UPSTREAM_GAP}{about.stem}"

    if earliest == about:
        return about, f"{about.stem}.{_TOPIC}"
    return earliest, f"{earliest.stem}.{_TOPIC}{UPSTREAM_GAP}{about.stem}"


def _has_moved_past(run: Run, about: Phase, following: tuple[Phase, ...]) -> bool:
    """Return whether a following phase is locked, or one of a later step has begun."""
    for phase in following:
        member = run.phases.get(phase.file)
        if member is None:
            continue
        if member.locked:
            return True
        if member.begun and member.phase and member.phase.step > about.step:
            return True
    return False
