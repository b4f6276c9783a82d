"""Renders a report as JUnit XML.

Each group of rules is a test suite. Each finding is a test case, and so is each rule that passed.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import GROUPS, RULES
from recursive_gate.rules.finding import Finding


def render(report: Report, style: Style) -> str:
    """Return the report as an XML document."""
    root = Element("testsuites", name="recursive-gate")
    for group in GROUPS:
        rule_ids = _checked_rules(report, group)
        if rule_ids:
            _add_suite(root, group, rule_ids, report)
    _set_counts(root)

    indent(root)
    body: bytes = tostring(root, "us-ascii", xml_declaration=False)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'


def _checked_rules(report: Report, group: str) -> list[str]:
    return [rule.id for rule in RULES.values() if rule.group == group and rule.id in report.rules]


def _add_suite(root: Element, group: str, rule_ids: list[str], report: Report) -> None:
    suite = SubElement(root, "testsuite", name=group)
    for rule_id in rule_ids:
        findings = [finding for finding in report.findings if finding.rule == rule_id]
        if not findings:
            SubElement(suite, "testcase", classname=rule_id, name=rule_id)
        for finding in findings:
            _add_case(suite, finding, report.strict)

    _set_counts(suite)
    suite.set("skipped", str(len(suite.findall(".//skipped"))))


def _add_case(suite: Element, finding: Finding, strict: bool) -> None:
    # Tools merge the cases that share a name, so the fingerprint keeps each name unique.
    name = f"{clean(finding.path)} [{finding.fingerprint[:8]}]"
    case = SubElement(suite, "testcase", classname=finding.rule, name=name)
    lines = [finding.message, *finding.diff]
    if finding.hint:
        lines.append(f"fix: {finding.hint}")
    body = "\n".join(clean(line) for line in lines)

    if finding.waived:
        SubElement(case, "skipped", message=clean(f"waived: {finding.reason}"))
    elif blocks(finding, strict):
        failure = SubElement(case, "failure", type=finding.severity, message=clean(finding.message))
        failure.text = body
    else:
        output = SubElement(case, "system-out")
        output.text = f"warning: {body}"


def _set_counts(element: Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    element.set("failures", str(len(element.findall(".//failure"))))
    element.set("errors", "0")
