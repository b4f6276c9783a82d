"""Names an addendum so that every sealed document stays valid under recursive-mode's lint.

That lint wants a phase's `Inputs` to name its own upstream gaps, and the plain addenda of the phases that it reads. A
sealed phase can name nothing new, so a name must not put it under that duty. Names with a topic are passed over.
"""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.runs import numbers
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import UPSTREAM_GAP, Run

_TOPIC = "correction"


def choose(run: Run, about: Phase, lists_files: bool) -> tuple[Phase, str]:
    """The phase that the next addendum about `about` belongs to, and its file name."""
    phase, stem = _stem(run, about, lists_files)
    taken = [basename(addendum.name) for addendum in run.addenda]
    first = f"{stem}.addendum-00.md"
    like = (name for name in taken if name.startswith(f"{stem}.") and (UPSTREAM_GAP in name) == (UPSTREAM_GAP in stem))
    # Real runs number a phase's addenda through, whatever their topics.
    numbered = [f"{stem}.addendum-{name.rpartition('addendum-')[2]}" for name in like]
    return phase, numbers.next_free(first, numbered) or first


def _stem(run: Run, about: Phase, lists_files: bool) -> tuple[Phase, str]:
    summary = run.phase_for("summary")
    # Only the summary, later phases and their addenda can list files.
    earliest = summary if summary and lists_files and about.step < summary.step else about
    following = run.sequence[run.sequence.index(about) + 1 :]
    members = [run.phases[phase.file] for phase in following if phase.file in run.phases]
    is_read_by_a_lock = any(member.locked for member in members)
    is_behind = any(member.begun and member.phase and member.phase.step > about.step for member in members)
    if earliest == about and not is_read_by_a_lock and not is_behind:
        return about, about.stem
    for phase in following:
        if phase.step > about.step and phase.step >= earliest.step and run.is_waiting_for(phase):
            return phase, f"{phase.stem}{UPSTREAM_GAP}{about.stem}"
    if earliest == about:
        return about, f"{about.stem}.{_TOPIC}"
    return earliest, f"{earliest.stem}.{_TOPIC}{UPSTREAM_GAP}{about.stem}"
