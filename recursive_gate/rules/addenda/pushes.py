"""A forced push must keep the sealed documents of the tip that it replaces."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import quote


def _check_forced_push_keeps_seals(change: Change) -> Iterator[Finding]:
    """Yield a finding for each text that the old tip had sealed, and that the new tip lacks."""
    old_tip = change.replaced
    if old_tip is None or change.settings.seal_at_merge:
        return
    for folder in sorted(old_tip.record.differing_folders(change.head.record)):
        old_run = old_tip.run(folder)
        if old_run:
            yield from _dropped_seals(change, old_run)


def _dropped_seals(change: Change, old_run: Run) -> Iterator[Finding]:
    for member in old_run.members:
        seal = member.seal
        if seal is None or member.altered or change.head.record.has_digest(seal.digest):
            continue

        verb = "rewrites" if change.head.tree.file(member.path) else "drops"
        noun = member.sealing.noun(member)
        yield SEAL_DROPPED.finding(
            member.path,
            f"this forced push {verb} {noun}, which was {member.sealing.sealed_word} on the branch",
            f"git restore --source {member.version.commit[:12]} -- {quote(member.path)}",
            content=seal.digest,
            run=old_run,
            sealed_in=seal.commit,
        )


SEAL_DROPPED = Rule(
    id="seal-dropped",
    group="addenda",
    default=Level.WARNING,
    summary="A forced push drops or rewrites a locked document",
    check_change=_check_forced_push_keeps_seals,
    priority=6,
)
