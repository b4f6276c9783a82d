"""`lock`: runs the gate on a draft as it would be once locked, and locks it only if it passes."""

from __future__ import annotations

import time
from itertools import takewhile

from recursive_gate.author.disk import Plan
from recursive_gate.author.stamp import loses_words, stamp
from recursive_gate.documents.forms import Trigger
from recursive_gate.documents.receipts import write_receipt
from recursive_gate.documents.text import encoding_of
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.files import File, basename, join
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.order.phases import PHASE_BACKFILLED
from recursive_gate.rules.record.contents import ADDENDUM_UNREAD, SECTION_MISSING
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.run import UPSTREAM_GAP, Member, Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, count


class Blocked(Refusal):
    def __init__(self, path: str, report: Report) -> None:
        super().__init__(f"{path} was not locked: {count(len(report.errors), 'error')} in the way")
        self.report = report


def lock(
    workspace: Workspace,
    plan: Plan,
    path: str,
    *,
    renew_receipt: bool = False,
    strict: bool = False,
    despite: tuple[str, ...] = (),
) -> Report | None:
    """Returns the warnings about the document, if it was locked now. With `strict` they are in the way too.

    `despite` has rules whose errors are shown, but are not in the way.
    """
    run, member = workspace.find(path)
    if member.form:
        seals = "never seals" if member.form.trigger is Trigger.NEVER else f"is sealed once {member.form.moment}"
        raise Refusal(f"{path} takes no lock: this {member.form.called} {seals}", "commit it as it is")
    if member.altered:
        keep, drop = command("addendum", path, "--from-edit"), command("restore", path)
        remedy = f"keep the edit with `{keep}`, or drop it with `{drop}`"
        raise Refusal(f"{path} is sealed with another text, and is never locked anew", remedy)
    assert member.document
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    if member.seal:
        plan.said.append(f"{path} is already locked")
        receipt = run.receipt_name(member)
        plan.to_stage.append(path)
        if receipt in run.receipts:
            plan.to_stage.append(join(run.folder, receipt))
        if renew_receipt and run.layout:
            _add_receipt(workspace, plan, run, member, member.document.hashes[-1], now)
            plan.said.append(f"wrote {join(run.folder, receipt)}")
        return None

    data = plan.read(path) or b""
    try:
        locked, digest = stamp(data, now, _new_header(run, member))
    except (Unreadable, UnicodeError):
        raise Refusal(f"{path} cannot be read: {member.document.fault_cause}", "save it as UTF-8 text") from None
    plan.write(path, locked)
    if run.layout and member.kind in (PHASE, ADDENDUM):
        _add_receipt(workspace, plan, run, member, digest, now)

    report = _verdict_on(workspace.holding(plan.contents), path)
    if strict:
        report = report._replace(findings=tuple(found._replace(severity=ERROR) for found in report.findings))
    # Nothing in the text can undo that a phase comes late.
    if any(found.rule not in (PHASE_BACKFILLED.id, *despite) for found in report.errors):
        raise Blocked(path, report)
    if loses_words(data):
        plan.save_copy(path, data)
    if encoding_of(data)[0]:
        plan.said.append("saved it as UTF-8 with no byte order mark, which every tool hashes alike")
    plan.said.append(f"locked {path} ({digest[:12]})")
    return report


def _new_header(run: Run, member: Member) -> str:
    return f"Run: `/{run.folder}/`\nPhase: `{member.phase.stem}`\n" if member.phase else ""


def _add_receipt(workspace: Workspace, plan: Plan, run: Run, member: Member, digest: str, now: str) -> None:
    name = run.receipt_name(member)
    path = join(run.folder, name)
    previous = None
    if held := run.receipts.get(name):
        previous = workspace.session.texts.receipt(File(held.mode, held.blob)).receipt_hash or None
        plan.save_copy(path)
    plan.write(path, write_receipt(member.path, digest, now, _prerequisites(run, member), previous).encode())


def _prerequisites(run: Run, member: Member) -> dict[str, str]:
    """The hash of each sealed phase before this one."""
    if member.name not in run.phases:
        return {}
    earlier = takewhile(lambda other: other.name != member.name, run.phases.values())
    return {other.name: other.document.hashes[-1] for other in earlier if other.document and other.seal}


def _verdict_on(workspace: Workspace, path: str) -> Report:
    """The findings that concern this document, with hints for one that can still be edited."""
    run, member = workspace.find(path)
    report = workspace.report()
    findings = [found for found in report.findings if _concerns(found, run, member)]
    # What would fail only at the merge can no longer be mended then, except by an addendum.
    if any(found.rule == "diff-invented" for found in findings):
        at_merge = {found.fingerprint: found for found in workspace.report(merge=True).findings}
        findings = [at_merge.get(found.fingerprint, found) for found in findings]
    findings = [_graded(found, run, member) for found in findings if not found.waived]
    return report._replace(findings=tuple(_for_a_draft(found, path) for found in findings))


def _graded(found: Finding, run: Run, member: Member) -> Finding:
    """What recursive-mode rejects is an error here, since a lock can never be reopened."""
    is_requirements = member.phase is not None and member.phase.role == "requirements"
    if found.rule == SECTION_MISSING.id and not is_requirements:
        return found._replace(severity=ERROR)
    if found.rule == ADDENDUM_UNREAD.id and run.profile and _omits_own_gap(run, member):
        return found._replace(severity=ERROR)
    return found


def _omits_own_gap(run: Run, member: Member) -> bool:
    assert member.document and member.phase
    names = (basename(addendum.name) for addendum in run.addenda)
    gaps = (name for name in names if name.startswith(f"{member.phase.stem}{UPSTREAM_GAP}"))
    return any(name not in member.document.inputs for name in gaps)


def _concerns(found: Finding, run: Run, member: Member) -> bool:
    if found.path == member.path:
        return found.folder is not None and found.rule != "diff-unlisted"
    if found.rule == "diff-unlisted":
        return member.kind == PHASE and run.may_list(member)
    earlier = [
        phase for phase in run.sequence if member.kind == PHASE and member.phase and phase.step < member.phase.step
    ]
    # A phase builds on the ones before it, so they must be there, locked and whole.
    return (
        found.severity == ERROR
        and found.group != "record"
        and found.rule not in (PHASE_BACKFILLED.id, "diff-invented", "diff-no-summary")
        and any(found.path == run.path_of(phase) for phase in earlier)
    )


def _for_a_draft(found: Finding, path: str) -> Finding:
    if found.path != path and found.rule != "diff-unlisted":
        return found
    message = found.message.replace(" is locked, but ", " cannot be locked while ")
    found = found._replace(message=message.replace(" is locked over ", " cannot be locked over "), line=None)
    advice = RULES[found.rule].draft_hint
    if not advice and "addendum" in f"{found.hint} {found.note}":
        advice = "correct the document"
    if not advice:
        return found
    when = "" if found.severity == ERROR else "before you commit it, "
    return found._replace(hint=f"{when}{advice}, then run: {command('lock', path)}", note="")
