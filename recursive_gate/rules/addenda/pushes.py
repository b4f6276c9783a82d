"""A forced push keeps the seals of the tip that it replaces."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.wording import quote


def _dropped(change: Change) -> Iterator[Finding]:
    old, new = change.replaced, change.head
    if old is None or change.settings.seal_at_merge:
        return
    for run in filter(None, map(old.run, sorted(old.record.differing(new.record)))):
        for member in run.members:
            seal = member.seal
            if seal is None or member.altered or new.record.holds_text(seal.digest):
                continue
            what = "rewrites" if new.tree.file(member.path) else "drops"
            yield SEAL_DROPPED.finding(
                member.path,
                f"this forced push {what} {noun(member)}, which the branch had sealed",
                f"git restore --source {member.version.commit[:12]} -- {quote(member.path)}",
                content=seal.digest,
                run=run,
                sealed_in=seal.commit,
            )


SEAL_DROPPED = Rule(
    "seal-dropped",
    "addenda",
    Level.WARNING,
    "A forced push drops or rewrites a seal of its branch",
    check_change=_dropped,
    priority=6,
)
