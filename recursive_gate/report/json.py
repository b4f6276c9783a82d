"""The report for programs. Keys may be added, and are never taken away."""

from __future__ import annotations

import json
from typing import Any

from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review, ReviewedRun
from recursive_gate.report import Style, summary
from recursive_gate.rules.finding import Finding

_KEYS = (
    "rule", "group", "severity", "path", "line", "run", "folder", "message", "hint", "note", "fingerprint", "waived",
    "reason", "inherited", "files", "commit", "sealed_in", "resolved_in",
)  # fmt: skip


def render(report: Report, style: Style) -> str:
    return dump(
        {
            "schema": 1,
            "ok": report.ok,
            "kind": report.kind,
            "counts": {"errors": len(report.errors), "warnings": len(report.warnings), "waived": len(report.waived)},
            "compared": report.compared._asdict(),
            "notes": summary.advice(report),
            "findings": [_with_history(report, finding) for finding in report.findings],
            "review": _review(report.review) if report.review else None,
        }
    )


def dump(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"


def finding_fields(finding: Finding) -> dict[str, Any]:
    return _fields(finding, *_KEYS)


def _fields(value: object, *keys: str) -> dict[str, Any]:
    return {key: getattr(value, key) for key in keys}


def _review(review: Review) -> dict[str, Any]:
    return {
        "runs": [_run(run) for run in review.runs],
        "files": [_fields(file, "path", "change", "run", "listed_in", "planned") for file in review.files],
        "addenda": [_fields(addendum, "path", "about", "reason") for addendum in review.addenda],
        "attention": [_fields(item, "kind", "path", "message") for item in review.attention],
    }


def _run(run: ReviewedRun) -> dict[str, Any]:
    return {
        **_fields(run, "id", "folder", "requirements"),
        "qa": _fields(run.qa, "mode", "signed_off_by"),
        "approvals": [_fields(approval, "path", "by") for approval in run.approvals],
    }


def _with_history(report: Report, finding: Finding) -> dict[str, Any]:
    signature = report.commits.get(finding.commit or "")
    return {
        **finding_fields(finding),
        "author": signature.author if signature else None,
        "date": signature.date if signature else None,
        "diff": "\n".join(finding.diff) or None,
    }
