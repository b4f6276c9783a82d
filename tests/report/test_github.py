"""Which annotations there are, and in what order."""

import re

from project import SUMMARY, file_list

from recursive_gate.report import Style, render


def annotated(report, style=None):
    """The level and rule of each annotation."""
    return re.findall(r"(?m)^::(\w+) .*?title=recursive-gate ([\w-]+)::", render(report, "github", style))


def test_many_entries_of_one_list_are_one_annotation(project):
    idle = [f"gen/type{number:02}.ts" for number in range(25)]
    project.code(*idle)
    project.land()
    project.finish(summary=file_list("app/report.py", *idle, "gen/never.ts"))
    report = project.at_merge()
    assert annotated(report) == [("error", "diff-invented"), ("warning", "diff-unchanged")]
    log = render(report, "github")
    assert log.count("diff-unchanged") == 1 and "25 listed files did not change" in log and SUMMARY in log
    assert "gen/type19.ts" in log and "and 5 more" in log and "25 warnings" in log
    assert len(annotated(report, Style(verbose=True))) == 26


def test_the_changes_gravest_come_first_and_old_faults_last(landed):
    later = ".recursive/run/08-next"
    landed.finish(folder=later)
    landed.land()
    landed.tamper(rehash=False)
    landed.land()
    landed.finish(folder=".recursive/run/09-last")
    landed.code(*(f"app/extra{number}.py" for number in range(12)))
    landed.tamper(f"{later}/02-to-be-plan.md")
    report = landed.at_merge()
    (old,) = [found.rule for found in report.errors if found.inherited]
    expected = ["locked-edited", "diff-unlisted", old]
    for findings in (report.findings, report.findings[::-1]):
        shown = annotated(report._replace(findings=findings))
        assert [rule for level, rule in shown if level == "error"] == expected
