"""`baseline` and `waive`: add findings to the waivers file."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.approvals.waivers import signed_waiver
from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.author.signing import Signer
from recursive_gate.documents.text import DATA_LIMIT, to_text
from recursive_gate.errors import GateError, Refusal
from recursive_gate.files import WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.policy.config import Waiver
from recursive_gate.policy.waivers_file import PREAMBLE, read_waivers, storable, write_waivers
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count, some

BASELINE_REASON = "Present before the gate was adopted"


def baseline(plan: Plan, report: Report, reason: str = BASELINE_REASON, expires: str = "") -> None:
    """Waives a check's errors that also hold at its base, or all of an audit's."""
    old = [found for found in report.errors if found.inherited or report.kind == "audit"]
    if old:
        _add(plan, report, waivers_for(old, reason, expires))
    plan.said.append(
        f"waived {count(len(old), 'error')} in {WAIVERS_FILE}" if old else "there is no old error to waive"
    )
    if new := len(report.errors) - len(old):
        plan.said.append(f"left {count(new, 'error')} that this change introduces; see: recursive-gate check")


def findings_on(report: Report, rule: str, path: str) -> list[Finding]:
    here = [found for found in report.findings if found.path == path]
    chosen = [found for found in here if found.rule == rule]
    if not chosen:
        others = some(list(dict.fromkeys(found.rule for found in here)))
        remedy = f"it has {others}" if others else "see `recursive-gate check`; for a fault in history, add --audit"
        raise Refusal(f"{path} has no {rule} finding", remedy)
    return chosen


def waivers_for(findings: Sequence[Finding], reason: str, expires: str) -> list[Waiver]:
    return [Waiver(storable(found.path), found.rule, found.fingerprint, reason, expires) for found in findings]


def signed(waiver: Waiver, signer: Signer) -> Waiver:
    purpose, message, _ = signed_waiver(waiver)
    return waiver._replace(signature=signer.sign(purpose, message).signature)


def waive(plan: Plan, report: Report, findings: Sequence[Finding], new: Sequence[Waiver]) -> None:
    _add(plan, report, new)
    plan.said.append(f"waived {new[0].rule} for {new[0].path}, as it stands, in {WAIVERS_FILE}")
    if report.kind == "check" and not new[0].signature and not all(found.inherited for found in findings):
        ways = "--branch NAME sends the waiver ahead, and with an approver's --key it counts at once"
        plan.said.append(f"a change cannot excuse what it introduces, so land the waiver first: {ways}")


def with_waivers(data: bytes | None, new: Sequence[Waiver]) -> bytes:
    """A waivers file with these added. Its comment lines move to the top."""
    waivers = {waiver.fingerprint: waiver for waiver in (*read_waivers(data or b""), *new)}
    lines = to_text(data or b"").split("\n")
    comments = [line.strip() for line in lines if line.lstrip().startswith("#") and line not in PREAMBLE]
    return with_line_ends_of(data, "".join(f"{comment}\n" for comment in comments) + write_waivers(waivers.values()))


def _add(plan: Plan, report: Report, new: Sequence[Waiver]) -> None:
    data = plan.read(WAIVERS_FILE)
    content = with_waivers(data, new)
    lines = to_text(data or b"").split("\n")
    if any(" #" in line and not line.lstrip().startswith("#") and not line.rstrip().endswith('"') for line in lines):
        plan.save_copy(WAIVERS_FILE)
    if len(content) > DATA_LIMIT:
        remedy = "hide whole old runs with `ignore-paths`"
        if report.kind == "audit":
            remedy = "leave old history unwaived, and audit only what follows it: recursive-gate audit COMMIT..HEAD"
        raise GateError(f"{WAIVERS_FILE} would pass the limit of 1 MiB", remedy)
    plan.write(WAIVERS_FILE, content)
