"""The gate lines, header fields and sections that each workflow version asks of a phase."""

from __future__ import annotations

from functools import cache, lru_cache

from recursive_gate.documents.document import AUDIT_V1, AUDIT_V2, Document
from recursive_gate.runs.layouts import Layout

_FIELDS = ("Run", "Phase", "Inputs", "Outputs", "Scope note")
_UNAUDITED = ("requirements", "worktree", "qa")
_AUDIT_SECTIONS = (
    "Audit Context", "Effective Inputs Re-read", "Earlier Phase Reconciliation", "Subagent Contribution Verification",
    "Worktree Diff Audit", "Gaps Found", "Repair Work Performed", "Requirement Completion Status", "Audit Verdict",
)  # fmt: skip
_READS_PRIOR_EVIDENCE = ("analysis", "plan", "tests", "state", "memory")
_ONLY_IN_V2 = {"analysis": ("Source Requirement Inventory",), "plan": ("Requirement Mapping", "Plan Drift Check")}


def missing_marks(layout: Layout, profile: str, role: str, document: Document) -> list[str]:
    """Absent gate lines and header fields."""
    if not layout.has_gates:
        return []
    gates = ["Coverage", "Approval"]
    audited = profile in (AUDIT_V1, AUDIT_V2)
    if audited and role not in _UNAUDITED:
        gates += ["Audit", "TDD Compliance"] if role == "summary" else ["Audit"]
    fields = [field for field in _FIELDS if field.lower().replace(" ", "") not in document.fields] if audited else []
    return [f"the line `{gate}: PASS`" for gate in gates if gate not in document.gates] + [
        f"the field {field}" for field in fields
    ]


@cache
def sections(profile: str, role: str) -> tuple[str, ...]:
    if profile not in (AUDIT_V1, AUDIT_V2):
        return ()
    required: tuple[str, ...] = ("TODO", "Coverage Gate", "Approval Gate")
    if role != "requirements":
        required += ("Traceability",)
    if role not in _UNAUDITED:
        required += _AUDIT_SECTIONS
    if role in _READS_PRIOR_EVIDENCE:
        required += ("Prior Recursive Evidence Reviewed",)
    return required + (_ONLY_IN_V2.get(role, ()) if profile == AUDIT_V2 else ())


@lru_cache(maxsize=256)
def missing_sections(required: tuple[str, ...], titles: str) -> tuple[str, ...]:
    lines = f"\n{titles}"
    return tuple(section for section in required if f"\n{section.lower().replace('-', ' ')}" not in lines)
