"""An addendum's name must say which phase it is about."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import closest_match
from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import UPSTREAM_GAP, Run
from recursive_gate.wording import command, rename


def _check_addendum_names(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each addendum whose name fits no phase of its run."""
    if not run.layout:
        return
    for addendum in run.addenda:
        if addendum.document is None:
            continue
        problem = _name_problem(addendum)
        if problem:
            hint, note = _advice(run, addendum)
            yield ADDENDUM_MISNAMED.finding(
                addendum.path,
                problem,
                hint,
                note=note,
                run=run,
                commit=addendum.version.commit or None,
            )


def _name_problem(addendum: Member) -> str | None:
    phase = addendum.phase
    if phase is None:
        return (
            "the addendum's name does not start with a phase of this run, so its files do not count"
        )
    if UPSTREAM_GAP not in basename(addendum.name):
        return None
    if addendum.corrected_phase is None or addendum.corrected_phase.step >= phase.step:
        return f"the phase named after `upstream-gap` must come before {phase.stem}"
    return None


def _advice(run: Run, addendum: Member) -> tuple[str, str]:
    """Return a hint and a note that point to the phase with the nearest name, or the last one."""
    name = basename(addendum.name)
    phases_by_stem = {member.name.removesuffix(".md"): member for member in run.phases.values()}
    stem = closest_match(name.partition(".")[0], phases_by_stem, 0.7) or list(phases_by_stem)[-1]

    if addendum.seal and addendum.seal.commit:
        new_addendum = command("addendum", phases_by_stem[stem].path)
        accept = waiver_hint(ADDENDUM_MISNAMED.id, addendum.path)
        hint = f"a committed lock cannot be renamed, so {accept}"
        return hint, f"for what it says to count, repeat it in a new addendum: {new_addendum}"

    # The old name becomes the topic. Example: "notes.api.addendum-02.md" gives "notes-api".
    topic = name.removesuffix(".md").replace(UPSTREAM_GAP, ".")
    topic = topic.partition(".addendum")[0].replace(".", "-")
    return rename(addendum.path, f"{run.folder}/addenda/{stem}.{topic}.addendum-01.md"), ""


ADDENDUM_MISNAMED = Rule(
    id="addendum-misnamed",
    group="addenda",
    default=Level.WARNING,
    summary="An addendum's name matches no phase of its run",
    check_run=_check_addendum_names,
)
