"""The `lock` command, which checks a draft as if it were locked, and locks it if it passes."""

from __future__ import annotations

import time

from recursive_gate.author.disk import WritePlan
from recursive_gate.author.draft_findings import report_on_draft
from recursive_gate.author.draft_warnings import warn_about_draft
from recursive_gate.author.stamp import discards_text, stamp
from recursive_gate.documents.forms import Trigger
from recursive_gate.documents.receipts import write_receipt
from recursive_gate.documents.text import encoding_of
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.files import File, join
from recursive_gate.gate.report import Report
from recursive_gate.rules.finding import ERROR
from recursive_gate.rules.order.phases import PHASE_BACKFILLED
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, count


class LockBlocked(Refusal):
    """A draft was not locked, because of the errors in `report`."""

    def __init__(self, path: str, report: Report) -> None:
        super().__init__(f"{path} was not locked: {count(len(report.errors), 'error')} in the way")
        self.report = report


def lock(
    workspace: Workspace,
    plan: WritePlan,
    path: str,
    *,
    renew_receipt: bool = False,
    strict: bool = False,
    despite: tuple[str, ...] = (),
) -> Report | None:
    """Plan to lock a document. Return its findings, or None if it was already locked.

    Raise `LockBlocked` if it has errors, or with `strict` if it has warnings. `despite` names
    the rules whose errors are reported but do not block.
    """
    run, member = workspace.find(path)
    _require_lockable(member, path)
    assert member.document
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())

    if member.seal:
        _stage_existing_lock(plan, run, member, path)
        if renew_receipt and run.layout:
            _plan_receipt(workspace, plan, run, member, member.document.hashes[-1], now)
            plan.messages.append(f"wrote {join(run.folder, run.receipt_name(member))}")
        return None

    draft = plan.read(path) or b""
    try:
        locked, digest = stamp(draft, now, _default_header(run, member))
    except (Unreadable, UnicodeError):
        raise Refusal(
            f"{path} cannot be read: {member.document.fault_cause}",
            "save it as UTF-8 text within the limits; bulky output belongs in evidence/",
        ) from None
    plan.write(path, locked)
    if run.layout and member.kind in (PHASE, ADDENDUM):
        _plan_receipt(workspace, plan, run, member, digest, now)

    report = _check_locked(workspace.with_files(plan.contents), path, strict, despite)
    warn_about_draft(workspace, plan, run, member, locked, strict)

    if discards_text(draft):
        plan.back_up(path, draft)
    byte_order_mark, _ = encoding_of(draft)
    if byte_order_mark:
        plan.messages.append(
            "saved it as UTF-8 with no byte order mark, which every tool hashes alike"
        )
    plan.messages.append(f"locked {path} ({digest[:12]})")
    return report


def _require_lockable(member: Member, path: str) -> None:
    if not member.sealing.has_lock_header:
        assert member.form
        if member.form.trigger is Trigger.NEVER:
            how_it_seals = "never seals"
        else:
            how_it_seals = f"is sealed once {member.sealing.moment(member)}"
        raise Refusal(
            f"{path} needs no lock: this {member.form.called} {how_it_seals}",
            "commit it as it is",
        )

    if member.altered:
        keep = command("addendum", path, "--from-edit")
        drop = command("restore", path)
        raise Refusal(
            f"{path} was locked and committed with other text, so it cannot be locked again",
            f"keep the edit with `{keep}`, or drop it with `{drop}`",
        )


def _stage_existing_lock(plan: WritePlan, run: Run, member: Member, path: str) -> None:
    """Plan to stage a locked document and its receipt, since the index may still hold the draft."""
    plan.messages.append(f"{path} is already locked")
    plan.to_stage.append(path)
    receipt_name = run.receipt_name(member)
    if receipt_name in run.receipts:
        plan.to_stage.append(join(run.folder, receipt_name))


def _check_locked(
    workspace: Workspace, path: str, strict: bool, despite: tuple[str, ...]
) -> Report:
    """Return the findings about the newly locked document, or raise `LockBlocked`."""
    report = report_on_draft(workspace, path)
    if strict:
        as_errors = tuple(finding._replace(severity=ERROR) for finding in report.findings)
        report = report._replace(findings=as_errors)

    # No edit of the text can undo that a phase comes late, so that never blocks.
    tolerated = (PHASE_BACKFILLED.id, *despite)
    for finding in report.errors:
        if finding.rule not in tolerated:
            raise LockBlocked(path, report)
    return report


def _default_header(run: Run, member: Member) -> str:
    """Return the lines to put above the lock fields of a document that has no header."""
    if not member.phase:
        return ""
    return f"Run: `/{run.folder}/`\nPhase: `{member.phase.stem}`\n"


def _plan_receipt(
    workspace: Workspace, plan: WritePlan, run: Run, member: Member, digest: str, now: str
) -> None:
    name = run.receipt_name(member)
    path = join(run.folder, name)

    previous_hash = None
    existing = run.receipts.get(name)
    if existing:
        old_receipt = workspace.session.texts.receipt(File(existing.mode, existing.blob))
        previous_hash = old_receipt.receipt_hash or None
        plan.back_up(path)

    text = write_receipt(member.path, digest, now, _prerequisites(run, member), previous_hash)
    plan.write(path, text.encode())


def _prerequisites(run: Run, member: Member) -> dict[str, str]:
    """Return the hash of each sealed phase before this one, by file name."""
    if member.name not in run.phases:
        return {}

    hashes = {}
    for earlier in run.phases.values():
        if earlier.name == member.name:
            break
        if earlier.document and earlier.seal:
            hashes[earlier.name] = earlier.document.hashes[-1]
    return hashes
