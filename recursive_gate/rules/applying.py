"""Which rules apply to a run, and how its layout changes their severity."""

from __future__ import annotations

from recursive_gate.rules.finding import OFF, WARNING, Finding
from recursive_gate.rules.rule import Rule
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.run import Run

# Most rules are about lock headers, gates and addenda. A layout without lock headers gets only
# these, and the rules that declare `any_layout`.
_RULES_WITHOUT_LOCK_HEADERS = frozenset(
    (
        "locked-edited",
        "locked-deleted",
        "locked-moved",
        "lock-reopened",
        "doc-unreadable",
        "phase-skipped",
        "phase-backfilled",
        "diff-unlisted",
        "diff-invented",
        "diff-unchanged",
        "diff-misstated",
        "diff-broad",
        "workflow-changed",
    )
)

# Those workflows never promised their users these, so they block nothing unless the layout says so.
_WARNINGS_WITHOUT_LOCK_HEADERS = frozenset(("doc-unreadable", "phase-backfilled"))


def applies(rule: Rule, run: Run) -> bool:
    """Return whether the rule means anything in the run's layout."""
    if run.sealing.has_lock_header:
        return True
    return rule.any_layout or rule.id in _RULES_WITHOUT_LOCK_HEADERS


def adjust_for_layout(run: Run, rule: Rule, finding: Finding) -> Finding | None:
    """Return the finding with the severity that the run's layout gives it, or None if it is off.

    The configuration's own `rules` are applied later, and outrank the layout.
    """
    if not applies(rule, run):
        return None

    has_lock_header = run.sealing.has_lock_header
    severity = finding.severity
    if not has_lock_header and rule.id in _WARNINGS_WITHOUT_LOCK_HEADERS:
        severity = WARNING

    layout = _layout_of(run)
    if layout:
        severity = dict(layout.severities).get(rule.id, severity)

    if severity == OFF:
        return None
    finding = finding._replace(severity=severity, by_git=not has_lock_header)
    if has_lock_header:
        return finding
    return _with_workflow_words(run, finding)


def _with_workflow_words(run: Run, finding: Finding) -> Finding:
    """Return the finding with what its workflow calls the document and the file list."""
    member = run.member_at(finding.path)
    if member and member.form:
        return finding._replace(document_noun=member.form.called)

    # A finding about code is the fault of the document that has the list.
    for other in run.members:
        if other.form and other.form.lists:
            list_title = other.form.lists[0] if len(other.form.lists) == 1 else ""
            return finding._replace(document_noun=other.form.called, list_title=list_title)
    return finding


def _layout_of(run: Run) -> Layout | None:
    if run.layout:
        return run.layout
    # A folder with no phase document has no layout of its own, but its location may imply one.
    if run.location:
        return run.location.layout
    return None
