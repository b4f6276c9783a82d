"""The gate lines, header fields and sections that a workflow version requires of each phase.

The code calls a run's workflow version its profile.
"""

from __future__ import annotations

from functools import cache, lru_cache

from recursive_gate.documents.document import AUDIT_V1, AUDIT_V2, Document
from recursive_gate.runs.layouts import Layout

AUDIT_PROFILES = (AUDIT_V1, AUDIT_V2)

# The rest of these constants apply only under an audit profile.
HEADER_FIELDS = ("Run", "Phase", "Inputs", "Outputs", "Scope note")
_UNAUDITED_ROLES = ("requirements", "worktree", "qa")
ROLES_THAT_REVIEW_EVIDENCE = ("analysis", "plan", "tests", "state", "memory")
_AUDIT_SECTIONS = (
    "Audit Context",
    "Effective Inputs Re-read",
    "Earlier Phase Reconciliation",
    "Subagent Contribution Verification",
    "Worktree Diff Audit",
    "Gaps Found",
    "Repair Work Performed",
    "Requirement Completion Status",
    "Audit Verdict",
)
_V2_SECTIONS_BY_ROLE = {
    "analysis": ("Source Requirement Inventory",),
    "plan": ("Requirement Mapping", "Plan Drift Check"),
}


def missing_gates_and_fields(
    layout: Layout, profile: str, role: str, document: Document
) -> list[str]:
    """Return a phrase for each required gate line and header field that the document lacks."""
    if not layout.has_gates:
        return []

    missing = []
    for gate in _required_gates(profile, role):
        if gate not in document.gates:
            missing.append(f"the line `{gate}: PASS`")

    if profile in AUDIT_PROFILES:
        for field in HEADER_FIELDS:
            if field.lower().replace(" ", "") not in document.fields:
                missing.append(f"the field {field}")
    return missing


def _required_gates(profile: str, role: str) -> list[str]:
    gates = ["Coverage", "Approval"]
    if profile in AUDIT_PROFILES and role not in _UNAUDITED_ROLES:
        gates.append("Audit")
        if role == "summary":
            gates.append("TDD Compliance")
    return gates


@cache
def required_sections(profile: str, role: str) -> tuple[str, ...]:
    """Return the headings that a phase with this role must have."""
    if profile not in AUDIT_PROFILES:
        return ()

    required = ["TODO", "Coverage Gate", "Approval Gate"]
    if role != "requirements":
        required.append("Traceability")
    if role not in _UNAUDITED_ROLES:
        required.extend(_AUDIT_SECTIONS)
    if role in ROLES_THAT_REVIEW_EVIDENCE:
        required.append("Prior Recursive Evidence Reviewed")
    if profile == AUDIT_V2:
        required.extend(_V2_SECTIONS_BY_ROLE.get(role, ()))
    return tuple(required)


@lru_cache(maxsize=256)
def missing_sections(required: tuple[str, ...], titles: str) -> tuple[str, ...]:
    """Return the required headings that do not start any line of `Document.titles`."""
    lines = f"\n{titles}"
    missing = []
    for section in required:
        title = section.lower().replace("-", " ")
        if f"\n{title}" not in lines:
            missing.append(section)
    return tuple(missing)
