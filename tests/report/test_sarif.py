"""The alerts that code scanning makes of a SARIF report."""

import json

import pytest
from project import file_list

from recursive_gate.report import render

pytestmark = pytest.mark.slow


def alerts(report):
    (run,) = json.loads(render(report, "sarif"))["runs"]
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]


def test_a_waived_finding_raises_no_alert(landed):
    landed.tamper(rehash=False)
    landed.land()
    assert len(alerts(landed.at_merge())) == 1
    landed.cli("baseline")
    landed.land()
    report = landed.at_merge()
    assert report.waived and alerts(report) == []


def test_alerts_are_distinct_and_outlast_later_commits(project):
    project.finish(summary=file_list("app/report.py", "app/never.py", "app/nor-this.py"))
    project.code("app/extra.py")
    first = alerts(project.at_merge())
    assert len(set(first)) == 3
    project.write("app/extra.py", "# Another first line\n")
    project.code("app/another.py")
    assert set(first) < set(alerts(project.at_merge()))


def test_two_findings_at_one_place_are_two_alerts(landed):
    landed.tamper()
    report = landed.at_merge()
    assert len(set(alerts(report._replace(findings=report.findings * 2)))) == 2
