"""The `baseline` and `waive` commands, which add findings to the waivers file."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from recursive_gate.approvals.waivers import signed_waiver
from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import with_line_ends_of
from recursive_gate.author.signing import Signer
from recursive_gate.documents.text import DATA_LIMIT, to_text
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.policy.config import WaivedChange, Waiver
from recursive_gate.policy.waivers_file import (
    PREAMBLE,
    read_waivers,
    replace_invalid_utf8,
    write_waivers,
)
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count, list_first_few

BASELINE_REASON = "Already there when the baseline was made"


def baseline(
    plan: WritePlan, report: Report, reason: str = BASELINE_REASON, expires: str = ""
) -> None:
    """Plan to waive a check's errors that also hold at its base, or all of an audit's errors."""
    is_audit = report.kind == "audit"
    old_errors = [finding for finding in report.errors if is_audit or finding.inherited]
    if old_errors:
        _plan_waivers(plan, report, waivers_for(old_errors, reason, expires))
        plan.messages.append(f"waived {count(len(old_errors), 'error')} in {WAIVERS_FILE}")
    else:
        plan.messages.append("there is no old error to waive")

    new_count = len(report.errors) - len(old_errors)
    if new_count:
        errors = count(new_count, "error")
        plan.messages.append(
            f"left {errors} that this change introduces; see: recursive-gate check"
        )


def findings_to_waive(report: Report, rule: str, path: str) -> list[Finding]:
    """Return the findings of one rule about one path. Raise `Refusal` if there are none."""
    about_path = [finding for finding in report.findings if finding.path == path]
    matching = [finding for finding in about_path if finding.rule == rule]
    if matching:
        return matching

    other_rules = list(dict.fromkeys(finding.rule for finding in about_path))
    if other_rules:
        remedy = f"it has {list_first_few(other_rules)}"
    else:
        remedy = "see `recursive-gate check`; for an error in history, add --audit"
    raise Refusal(f"{path} has no {rule} finding", remedy)


def waivers_for(findings: Sequence[Finding], reason: str, expires: str) -> list[Waiver]:
    """Return an unsigned waiver for each finding."""
    waivers = []
    for finding in findings:
        path = replace_invalid_utf8(finding.path)
        waivers.append(Waiver(path, finding.rule, finding.fingerprint, reason, expires))
    return waivers


def with_signature(waiver: Waiver, finding: Finding, base: str | None, signer: Signer) -> Waiver:
    """Return the waiver with an approver's signature.

    If the finding is about code, the waiver also records its change, which starts from `base`.
    """
    if finding.bound:
        changes = tuple(WaivedChange.of(delta) for delta in finding.bound)
        waiver = waiver._replace(changes=changes, base=base or "")
    purpose, message, _ = signed_waiver(waiver)
    return waiver._replace(signature=signer.sign(purpose, message).signature)


def waive(
    plan: WritePlan,
    report: Report,
    findings: Sequence[Finding],
    new: Sequence[Waiver],
    landed: Collection[Waiver],
) -> None:
    """Plan to add `new`, the waivers for `findings`, which all have the same rule.

    `landed` are the waivers of the base branch.
    """
    _plan_waivers(plan, report, new, landed)
    first = new[0]
    for path in dict.fromkeys(waiver.path for waiver in new):
        plan.messages.append(f"waived {first.rule} for {path}, as it is now, in {WAIVERS_FILE}")

    is_inherited = all(finding.inherited for finding in findings)
    if report.kind == "check" and not first.signature and not is_inherited:
        plan.messages.append(
            "a change cannot excuse what it introduces, so land the waiver first: "
            "--branch NAME sends the waiver ahead, and with an approver's --key it counts at once"
        )


def with_waivers(data: bytes | None, new: Sequence[Waiver], landed: Collection[Waiver]) -> bytes:
    """Return the waivers file `data` with `new` added. Its comment lines move to the top.

    A new waiver replaces an old one of the same finding, except one that an audit still needs: a
    signed one that has `landed`, and is for another change.
    """
    new_by_fingerprint = {waiver.fingerprint: waiver for waiver in new}
    waivers = set(new)
    for old in read_waivers(data or b""):
        replacement = new_by_fingerprint.get(old.fingerprint)
        is_signed_and_landed = bool(old.signature) and old in landed
        if replacement is None or (is_signed_and_landed and replacement.base != old.base):
            waivers.add(old)

    comments = []
    for line in _lines(data):
        if _is_comment(line) and line not in PREAMBLE:
            comments.append(f"{line.strip()}\n")
    return with_line_ends_of(data, "".join(comments) + write_waivers(waivers))


def _plan_waivers(
    plan: WritePlan, report: Report, new: Sequence[Waiver], landed: Collection[Waiver] = ()
) -> None:
    data = plan.read(WAIVERS_FILE)
    content = with_waivers(data, new, landed)

    # Rewriting the file loses any comment at the end of a line.
    if any(_has_trailing_comment(line) for line in _lines(data)):
        plan.back_up(WAIVERS_FILE)

    if len(content) > DATA_LIMIT:
        if report.kind == "audit":
            remedy = (
                "leave old history unwaived, and audit only what follows it: "
                "recursive-gate audit COMMIT..HEAD"
            )
        else:
            remedy = "hide whole old runs with `ignore-paths`"
        raise GateError(f"{WAIVERS_FILE} would pass the limit of 1 MiB", remedy)
    plan.write(WAIVERS_FILE, content)


def _lines(data: bytes | None) -> list[str]:
    return to_text(data or b"").split("\n")


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _has_trailing_comment(line: str) -> bool:
    # If the line ends with a quote, the "#" is taken to be inside a string.
    return " #" in line and not _is_comment(line) and not line.rstrip().endswith('"')
