"""Selects the findings that `lock` shows, and rewords them for a document that is still a draft."""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.order.phases import PHASE_BACKFILLED
from recursive_gate.rules.record.contents import ADDENDUM_UNREAD, SECTION_MISSING
from recursive_gate.runs.kinds import PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import UPSTREAM_GAP, Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


def report_on_draft(workspace: Workspace, path: str) -> Report:
    """Return the findings that concern one document. `workspace` holds it as if it were locked."""
    run, member = workspace.find(path)
    report = workspace.report()
    relevant = [finding for finding in report.findings if _concerns(finding, run, member)]

    # Something that fails only at the merge could by then be repaired only with an addendum.
    # So report it now as it would be reported then.
    at_merge: dict[str, Finding] = {}
    if any(finding.rule == "diff-invented" for finding in relevant):
        for finding in workspace.report(merge=True).findings:
            at_merge[finding.fingerprint] = finding

    findings = []
    for finding in relevant:
        finding = at_merge.get(finding.fingerprint, finding)
        if finding.waived:
            continue
        # A lock can never be reopened, so whatever recursive-mode would reject must block it.
        if _is_rejected_by_recursive_mode(finding, run, member):
            finding = finding._replace(severity=ERROR)
        findings.append(_reword_for_draft(finding, path))
    return report._replace(findings=tuple(findings))


def _concerns(finding: Finding, run: Run, member: Member) -> bool:
    """Return whether the finding matters to locking this document."""
    if finding.path == member.path:
        return finding.folder is not None and finding.rule != "diff-unlisted"
    if finding.rule == "diff-unlisted":
        return member.kind == PHASE and run.counts_file_list_of(member)

    # A phase builds on the ones before it, so they must be present, locked and unaltered.
    if finding.severity != ERROR or finding.group == "record":
        return False
    if finding.rule in (PHASE_BACKFILLED.id, "diff-invented", "diff-no-summary"):
        return False
    return _is_earlier_phase(finding.path, run, member)


def _is_earlier_phase(path: str, run: Run, member: Member) -> bool:
    if member.kind != PHASE or not member.phase:
        return False
    step = member.phase.step
    return any(phase.step < step and run.path_of(phase) == path for phase in run.layout_phases)


def _is_rejected_by_recursive_mode(finding: Finding, run: Run, member: Member) -> bool:
    if finding.rule == SECTION_MISSING.id:
        return member.phase is None or member.phase.role != "requirements"
    if finding.rule == ADDENDUM_UNREAD.id and run.profile:
        return _omits_own_upstream_gap(run, member)
    return False


def _omits_own_upstream_gap(run: Run, member: Member) -> bool:
    """Return whether the phase's `Inputs` leave out one of its own upstream-gap addenda."""
    assert member.document and member.phase
    prefix = f"{member.phase.stem}{UPSTREAM_GAP}"
    for addendum in run.addenda:
        name = basename(addendum.name)
        if name.startswith(prefix) and name not in member.document.inputs:
            return True
    return False


def _reword_for_draft(finding: Finding, path: str) -> Finding:
    """Return the finding with a message and a hint that suit a document that can be edited."""
    if finding.path != path and finding.rule != "diff-unlisted":
        return finding
    # No edit supplies a signature, so its own hint stands.
    if RULES[finding.rule].needs_approver:
        return finding

    message = finding.message.replace(" is locked, but ", " cannot be locked while ")
    # Line numbers count the lock fields, which the draft does not have.
    finding = finding._replace(message=message, line=None)

    advice = RULES[finding.rule].draft_hint
    if not advice and "addendum" in f"{finding.hint} {finding.note}":
        advice = "correct the document"
    if not advice:
        return finding

    if finding.severity != ERROR:
        advice = f"before you commit it, {advice}"
    return finding._replace(hint=f"{advice}, then run: {command('lock', path)}", note="")
