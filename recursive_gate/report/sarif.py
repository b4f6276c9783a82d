"""Renders a report as SARIF 2.1.0, in the form that GitHub code scanning accepts."""

from __future__ import annotations

from collections import Counter
from typing import Any
from urllib.parse import quote

from recursive_gate.documents.text import sha256
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.fixes import message_with_fix
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.manual import page
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.version import __version__
from recursive_gate.wording import count

_SCHEMA_URL = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS = 25_000
_INDEX_BY_RULE = {rule_id: index for index, rule_id in enumerate(RULES)}
# In a SARIF message, brackets make links and braces make placeholders.
_MESSAGE_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report, style: Style) -> str:
    """Return a SARIF log with a result for each finding that is not waived."""
    # Code scanning ignores SARIF's `suppressions`, and would raise an alert for a waived finding.
    findings = [finding for finding in report.findings if not finding.waived]

    notes = summary.notes_with_advice(report)
    if report.waived:
        notes.append(f"left out: {count(len(report.waived), 'waived finding')}")
    if len(findings) > _MAX_RESULTS:
        notes.append(f"only the first {_MAX_RESULTS:,} of {len(findings):,} findings are listed")
    notifications = [{"level": "note", "message": _message(note)} for note in notes]

    rules = [_rule_descriptor(rule) for rule in RULES.values()]
    run = {
        "tool": {"driver": {"name": "recursive-gate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": _results(findings[:_MAX_RESULTS]),
    }
    return dump({"$schema": _SCHEMA_URL, "version": "2.1.0", "runs": [run]})


def _rule_descriptor(rule: Rule) -> dict[str, Any]:
    manual = page(rule.id)
    level = "error" if rule.default is Level.ERROR else "warning"
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}."},
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"level": level},
        "properties": {"tags": [rule.group]},
    }


def _results(findings: list[Finding]) -> list[dict[str, Any]]:
    results = []
    occurrences: Counter[str] = Counter()
    for finding in findings:
        # An alert's id comes from its rule and location. Unlike a fingerprint, it stays the same
        # when the file is edited.
        digest = sha256(f"{finding.rule}\0{finding.path}\0{finding.entry}")[:16]
        occurrences[digest] += 1
        results.append(_result(finding, alert_id=f"{digest}:{occurrences[digest]}"))
    return results


def _result(finding: Finding, alert_id: str) -> dict[str, Any]:
    uri = quote(finding.path, errors="surrogateescape")
    location = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": _INDEX_BY_RULE[finding.rule],
        "level": finding.severity,
        "message": _message(message_with_fix(finding)),
        "locations": [{"physicalLocation": location}],
        # Code scanning tells alerts apart by the first key alone.
        "partialFingerprints": {
            "primaryLocationLineHash": alert_id,
            "recursiveGate/v1": finding.fingerprint,
        },
    }


def _message(text: str) -> dict[str, str]:
    return {"text": clean(text.translate(_MESSAGE_ESCAPES))}
