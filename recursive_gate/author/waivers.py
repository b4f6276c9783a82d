"""`baseline` and `waive`: add findings to the waivers file."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.author.disk import Plan, with_line_ends_of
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
        _add(plan, report, old, reason, expires)
    plan.said.append(
        f"waived {count(len(old), 'error')} in {WAIVERS_FILE}" if old else "there is no old error to waive"
    )
    if new := len(report.errors) - len(old):
        plan.said.append(f"left {count(new, 'error')} that this change introduces; see: recursive-gate check")


def waive(plan: Plan, report: Report, rule: str, path: str, reason: str, expires: str = "") -> None:
    here = [found for found in report.findings if found.path == path]
    chosen = [found for found in here if found.rule == rule]
    if not chosen:
        others = some(list(dict.fromkeys(found.rule for found in here)))
        remedy = f"it has {others}" if others else "see `recursive-gate check`; for a fault in history, add --audit"
        raise Refusal(f"{path} has no {rule} finding", remedy)
    _add(plan, report, chosen, reason, expires)
    plan.said.append(f"waived {rule} for {path}, as it stands, in {WAIVERS_FILE}")
    if report.kind == "check" and not all(found.inherited for found in chosen):
        plan.said.append("a change cannot excuse what it introduces: land the waiver first, then the change")


def _add(plan: Plan, report: Report, findings: Sequence[Finding], reason: str, expires: str) -> None:
    data = plan.read(WAIVERS_FILE)
    waivers = {waiver.fingerprint: waiver for waiver in read_waivers(data or b"")}
    for found in findings:
        waivers[found.fingerprint] = Waiver(storable(found.path), found.rule, found.fingerprint, reason, expires)
    lines = to_text(data or b"").split("\n")
    comments = [line.strip() for line in lines if line.lstrip().startswith("#") and line not in PREAMBLE]
    if any(" #" in line and not line.lstrip().startswith("#") and not line.rstrip().endswith('"') for line in lines):
        plan.save_copy(WAIVERS_FILE)
    content = with_line_ends_of(data, "".join(f"{comment}\n" for comment in comments) + write_waivers(waivers.values()))
    if len(content) > DATA_LIMIT:
        remedy = "hide whole old runs with `ignore-paths`"
        if report.kind == "audit":
            remedy = "leave old history unwaived, and audit only what follows it: recursive-gate audit COMMIT..HEAD"
        raise GateError(f"{WAIVERS_FILE} would pass the limit of 1 MiB", remedy)
    plan.write(WAIVERS_FILE, content)
