"""SARIF 2.1.0, as GitHub code scanning takes it."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from recursive_gate import __version__
from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.manual import page
from recursive_gate.rules.rule import Level, Rule

_MAX_RESULTS = 25_000
_INDEX = {rule: place for place, rule in enumerate(RULES)}


def render(report: Report, style: Style) -> str:
    notes = summary.advice(report)
    if len(report.findings) > _MAX_RESULTS:
        notes.append(f"only the first {_MAX_RESULTS:,} of {len(report.findings):,} findings are listed")
    run = {
        "tool": {
            "driver": {"name": "recursive-gate", "version": __version__, "rules": list(map(_rule, RULES.values()))}
        },
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [{"level": "note", "message": _message(note)} for note in notes],
            }
        ],
        "results": list(map(_result, report.findings[:_MAX_RESULTS])),
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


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


def _result(finding: Finding) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},
    }
    result = {
        "ruleId": finding.rule,
        "ruleIndex": _INDEX[finding.rule],
        "level": finding.severity,
        "message": _message(f"{finding.message}. Fix: {finding.hint}"),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"recursiveGate/v1": finding.fingerprint},
    }
    if finding.waived:
        result["suppressions"] = [{"kind": "external", "justification": clean(finding.reason)}]
    return result


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders."""
    for plain, escaped in (("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(plain, escaped)
    return {"text": clean(text)}
