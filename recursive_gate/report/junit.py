"""JUnit XML: a suite for each group, and a case for each finding or clean rule."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.report import Style
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import GROUPS, RULES
from recursive_gate.rules.finding import Finding


def render(report: Report, style: Style) -> str:
    root = Element("testsuites", name="recursive-gate")
    for group in GROUPS:
        rules = [rule.id for rule in RULES.values() if rule.group == group and rule.id in report.rules]
        if not rules:
            continue
        suite = SubElement(root, "testsuite", name=group)
        for rule in rules:
            findings = [finding for finding in report.findings if finding.rule == rule]
            for finding in findings:
                _case(suite, finding, blocks(finding, report.strict))
            if not findings:
                SubElement(suite, "testcase", classname=rule, name=rule)
        _count(suite)
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
    _count(root)
    indent(root)
    body: bytes = tostring(root, "us-ascii", xml_declaration=False)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'


def _case(suite: Element, finding: Finding, is_blocking: bool) -> None:
    # Tools merge cases that share a name.
    case = SubElement(
        suite, "testcase", classname=finding.rule, name=f"{clean(finding.path)} [{finding.fingerprint[:8]}]"
    )
    body = "\n".join(map(clean, (finding.message, *finding.diff, f"fix: {finding.hint}")))
    if finding.waived:
        SubElement(case, "skipped", message=clean(f"waived: {finding.reason}"))
    elif is_blocking:
        SubElement(case, "failure", type=finding.severity, message=clean(finding.message)).text = body
    else:
        SubElement(case, "system-out").text = f"warning: {body}"


def _count(element: Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    element.set("failures", str(len(element.findall(".//failure"))))
    element.set("errors", "0")
