"""An addendum's name says which phase it is about."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import nearest
from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import UPSTREAM_GAP, Member, Run
from recursive_gate.wording import command, rename


def _misnamed_addenda(run: Run, texts: Texts) -> Iterator[Finding]:
    present = (addendum for addendum in run.addenda if addendum.document and run.layout)
    yield from filter(None, (_misnamed(run, addendum) for addendum in present))


def _misnamed(run: Run, addendum: Member) -> Finding | None:
    name = basename(addendum.name)
    phase, earlier = addendum.phase, addendum.about
    if phase is None:
        message = "the addendum's name starts with no phase of this run, so it lists nothing"
    elif UPSTREAM_GAP in name and (earlier is None or earlier.step >= phase.step):
        message = f"an upstream gap must name a phase that comes before {phase.stem}"
    else:
        return None
    begun = {member.name.removesuffix(".md"): member for member in run.phases.values()}
    stem = nearest(name.partition(".")[0], begun, 0.7) or list(begun)[-1]
    if addendum.locked:
        hint = f"repeat what it says under a right name: {command('addendum', begun[stem].path)}"
    else:
        topic = name.removesuffix(".md").replace(UPSTREAM_GAP, ".").partition(".addendum")[0].replace(".", "-")
        hint = rename(addendum.path, f"{run.folder}/addenda/{stem}.{topic}.addendum-01.md")
    return ADDENDUM_MISNAMED.finding(addendum.path, message, hint, run=run, commit=addendum.version.commit or None)


ADDENDUM_MISNAMED = Rule(
    "addendum-misnamed",
    "addenda",
    Level.WARNING,
    "An addendum's name fits no phase of its run",
    check_run=_misnamed_addenda,
)
