"""SARIF 2.1.0, as GitHub code scanning takes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from recursive_gate.documents.text import sha256
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.manual import page
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.version import __version__
from recursive_gate.wording import count

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS = 25_000
_INDEX = {rule: place for place, rule in enumerate(RULES)}


def render(report: Report, style: Style) -> str:
    # Code scanning ignores SARIF's `suppressions`, and would raise an alert for a waived finding.
    findings = [found for found in report.findings if not found.waived]
    notes = summary.advice(report)
    if report.waived:
        notes.append(f"left out: {count(len(report.waived), 'waived finding')}")
    if len(findings) > _MAX_RESULTS:
        notes.append(f"only the first {_MAX_RESULTS:,} of {len(findings):,} findings are listed")
    rules = [_rule(rule) for rule in RULES.values()]
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "recursive-gate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(_results(findings[:_MAX_RESULTS])),
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    manual = page(rule.id)
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}."},
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"level": "error" if rule.default is Level.ERROR else "warning"},
        "properties": {"tags": [rule.group]},
    }


def _results(findings: list[Finding]) -> Iterator[dict[str, Any]]:
    """An alert is one rule at one place. Unlike a fingerprint, it outlasts an edit of the file."""
    seen: Counter[str] = Counter()
    for finding in findings:
        place = sha256(f"{finding.rule}\0{finding.path}\0{finding.entry}")[:16]
        seen[place] += 1
        yield _result(finding, f"{place}:{seen[place]}")


def _result(finding: Finding, alert: str) -> dict[str, Any]:
    uri = quote(finding.path, errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": _INDEX[finding.rule],
        "level": finding.severity,
        "message": _message(f"{finding.message}. Fix: {finding.hint}"),
        "locations": [{"physicalLocation": place}],
        # Code scanning tells alerts apart by the first key alone.
        "partialFingerprints": {
            "primaryLocationLineHash": alert,
            "recursiveGate/v1": finding.fingerprint,
        },
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders."""
    for plain, escaped in (("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(plain, escaped)
    return {"text": clean(text)}
