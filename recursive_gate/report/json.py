"""Renders a report as JSON, for programs.

The keys are public. They may be added to, but never removed or renamed.
"""

from __future__ import annotations

import json
from typing import Any

from recursive_gate.documents.recorded_tests import RecordedTests
from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review, ReviewedFile, ReviewedRun
from recursive_gate.report import Style, summary
from recursive_gate.rules.finding import Finding


def render(report: Report, style: Style) -> str:
    """Return the report as one JSON object."""
    review = None
    if report.review:
        review = _review_fields(report.review)

    return dump(
        {
            "schema": 1,
            "ok": report.ok,
            "kind": report.kind,
            "counts": {
                "errors": len(report.errors),
                "warnings": len(report.warnings),
                "waived": len(report.waived),
            },
            "compared": report.compared._asdict(),
            "notes": summary.notes_with_advice(report),
            "findings": [_full_finding_fields(report, finding) for finding in report.findings],
            "review": review,
        }
    )


def dump(value: Any) -> str:
    """Return the value as indented JSON, with a final newline."""
    text = json.dumps(value, indent=2) + "\n"
    # CI runners obey "##[" and "##vso[" anywhere in a log. To a JSON parser, this is the same text.
    return text.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")


def finding_fields(finding: Finding) -> dict[str, Any]:
    """Return the fields that a finding has both in a report and in the output of `status`."""
    return {
        "rule": finding.rule,
        "group": finding.group,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "run": finding.run,
        "folder": finding.folder,
        "message": finding.message,
        "hint": finding.hint,
        "note": finding.note,
        "fingerprint": finding.fingerprint,
        "waived": finding.waived,
        "reason": finding.reason,
        "inherited": finding.inherited,
        "files": finding.files,
        "commit": finding.commit,
        "sealed_in": finding.sealed_in,
        "resolved_in": finding.resolved_in,
    }


def _full_finding_fields(report: Report, finding: Finding) -> dict[str, Any]:
    fields = finding_fields(finding)
    author = report.commits.get(finding.commit or "")
    if author:
        fields.update(author=author.author, date=author.date)
    else:
        fields.update(author=None, date=None)
    fields["diff"] = "\n".join(finding.diff) or None
    return fields


def _review_fields(review: Review) -> dict[str, Any]:
    addenda = []
    for addendum in review.addenda:
        addenda.append({"path": addendum.path, "about": addendum.about, "reason": addendum.reason})
    attention = []
    for item in review.attention:
        attention.append(
            {"kind": item.kind, "path": item.path, "message": item.message, "line": item.line}
        )

    return {
        "runs": [_run_fields(run) for run in review.runs],
        "files": [_file_fields(file) for file in review.files],
        "addenda": addenda,
        "attention": attention,
        "ignored": review.ignored,
    }


def _run_fields(run: ReviewedRun) -> dict[str, Any]:
    return {
        "id": run.id,
        "folder": run.folder,
        "requirements": run.requirements,
        "qa": {"mode": run.qa.mode, "signed_off_by": run.qa.signed_off_by},
        "approvals": [{"path": approval.path, "by": approval.by} for approval in run.approvals],
        "trace": [requirement.to_json() for requirement in run.trace],
        "tests": _test_fields(run.tests),
    }


def _test_fields(result: RecordedTests | None) -> dict[str, Any] | None:
    if result is None:
        return None
    return {
        "passed": result.passed,
        "failed": result.failed,
        "skipped": result.skipped,
        "outcome": result.outcome,
        "path": result.path,
        "line": result.line,
    }


def _file_fields(file: ReviewedFile) -> dict[str, Any]:
    return {
        "path": file.path,
        "change": file.change,
        "run": file.run,
        "listed_in": file.listed_in,
        "planned": file.planned,
        "lines_added": file.lines_added,
        "lines_removed": file.lines_removed,
    }
