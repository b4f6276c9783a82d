"""Which rules a run answers to, and how grave each is for it."""

from __future__ import annotations

from recursive_gate.rules.finding import OFF, WARNING, Finding
from recursive_gate.rules.rule import Rule
from recursive_gate.runs.run import Run

# Most rules are about lock headers, gates and addenda. These are all that hold where git alone seals.
_WHERE_GIT_SEALS = frozenset(
    ("locked-edited", "locked-deleted", "locked-moved", "lock-reopened", "doc-unreadable", "phase-skipped",
     "phase-backfilled", "diff-unlisted", "diff-invented", "diff-unchanged", "diff-misstated", "diff-broad",
     "workflow-changed")
)  # fmt: skip
# Such a workflow never promised its users these, so they block nothing unless the layout says so.
_MILDER_WHERE_GIT_SEALS = {"doc-unreadable": WARNING, "phase-backfilled": WARNING}


def applies(rule: Rule, run: Run) -> bool:
    return not run.by_git or rule.any_layout or rule.id in _WHERE_GIT_SEALS


def as_for(run: Run, rule: Rule, found: Finding) -> Finding | None:
    """The finding as the run's layout would have it. The configuration's own `rules` still outrank that."""
    severities = dict(_MILDER_WHERE_GIT_SEALS) if run.by_git else {}
    layout = run.layout or (run.location.layout if run.location else None)
    severities.update(layout.severities if layout else ())
    severity = severities.get(rule.id, found.severity)
    if severity == OFF or not applies(rule, run):
        return None
    return found._replace(severity=severity, by_git=run.by_git)
