"""Group `addenda`: a sealed text is corrected only by an addendum."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from recursive_gate.errors import nearest
from recursive_gate.files import basename, join
from recursive_gate.rules import hashes
from recursive_gate.rules.catalog import ERROR
from recursive_gate.rules.change import Change
from recursive_gate.rules.finding import Finding, about, finding
from recursive_gate.rules.wording import noun
from recursive_gate.runs.run import UPSTREAM_GAP, Member, Run
from recursive_gate.wording import command, quote, rename


def in_run(run: Run) -> Iterator[Finding]:
    for member in run.members:
        if member.altered:
            yield _edited(run, member) if member.document else _gone(run, member)
    for addendum in run.addenda if run.layout else ():
        if addendum.document:
            yield from filter(None, (_unlocked(run, addendum), _misnamed(run, addendum)))


def in_change(change: Change) -> Iterator[Finding]:
    for run, member in change.brought if change.merge else ():
        if member in run.addenda and (draft := _unlocked(run, member)):
            yield draft._replace(severity=ERROR)


def _edited(run: Run, member: Member) -> Finding:
    assert member.document
    what = "was rewritten after it was locked" if member.document.claims_lock else "was locked, and is a draft again"
    edited = hashes.sealed_text_changed(run, member, about(run, member, "locked-edited", f"{noun(member)} {what}", ""))
    # Both are reported, so that either group alone catches the edit; where both are on, one gives way.
    fault = hashes.text_fault(run, member)
    return edited._replace(yields_to=fault.fingerprint) if fault else edited


def _gone(run: Run, member: Member) -> Finding:
    seal = member.seal
    assert seal
    details: dict[str, Any] = {
        "content": seal.digest,
        "commit": member.held.commit or None,
        "sealed_in": seal.commit or None,
    }
    if seal.moved_to:
        moved = join(seal.moved_to, member.name)
        hint = f"nothing, if the run was renamed; otherwise run: git mv -- {quote(moved)} {quote(member.path)}"
        return finding(
            "locked-moved", member.path, f"{noun(member)} moved to {seal.moved_to}", hint, run=run, **details
        )
    message = f"{noun(member)} was deleted after it was locked"
    return finding("locked-deleted", member.path, message, command("restore", member.path), run=run, **details)


def _unlocked(run: Run, addendum: Member) -> Finding | None:
    owner = run.phases.get(addendum.phase.file) if addendum.phase else None
    if addendum.locked or owner is None or not owner.locked:
        return None
    assert addendum.document
    message = f"{owner.name} is locked, but this addendum to it is a draft"
    hint = command("lock", addendum.path)
    return about(run, addendum, "addendum-unlocked", message, hint, line=addendum.document.status_line)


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
    return finding("addendum-misnamed", addendum.path, message, hint, run=run, commit=addendum.held.commit or None)
