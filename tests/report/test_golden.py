"""Each report format, byte for byte. To accept a change: RECURSIVE_GATE_TEST_UPDATE=1 tests/run tests/report"""

import json
import os
import re
from pathlib import Path

import pytest
from project import FOLDER, SUMMARY, Project, file_list

from recursive_gate import __version__
from recursive_gate.report import FORMATS

GOLDEN = Path(__file__).with_name("golden")
FIXED_TIME = {"GIT_AUTHOR_DATE": "2026-03-01T10:00:00Z", "GIT_COMMITTER_DATE": "2026-03-01T10:00:00Z"}


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A landed run, then a branch that rewrites its plan and brings a run with a wrong list."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in FIXED_TIME.items():
            patch.setenv(name, value)
        project = Project.start(tmp_path_factory.mktemp("golden") / "reports", "--template=")
        project.finish()
        project.land()
        project.tamper()
        project.commit("Reword the plan")
        folder = ".recursive/run/08-import"
        project.plan(folder)
        project.code("app/reader.py", "app/extra.py")
        project.lock(SUMMARY.replace(FOLDER, folder), file_list("app/reader.py", "app/legacy.py"))
        project.commit("Import")
    return project


def without_the_version(text):
    return text.replace(__version__, "VERSION")


def data_of_the_page(page):
    """The scripts and styles have tests of their own, in a browser."""
    data = re.search(r'<script[^>]*type="application/json"[^>]*>(.*?)</script>', page, re.DOTALL)[1]
    return json.dumps({**json.loads(data), "rules": "left out"}, indent=1) + "\n"


def without_idle_rules(sarif):
    """Or every new rule would change this file."""
    log = json.loads(sarif)
    (run,) = log["runs"]
    declared = run["tool"]["driver"]["rules"]
    cited = {result.pop("ruleIndex") for result in run["results"]}
    run["tool"]["driver"]["rules"] = sorted((declared[index] for index in cited), key=lambda rule: rule["id"])
    return json.dumps(log, indent=1) + "\n"


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("command", [["check", "--head", "HEAD", "--merge"], ["audit"]], ids=lambda words: words[0])
def test_the_report_is_its_golden_file(troubled, command, format_):
    report = without_the_version(troubled.cli(*command, "--format", format_, code=1).stdout)
    if format_ == "html":
        report = data_of_the_page(report)
    if format_ == "sarif":
        report = without_idle_rules(report)
    golden = GOLDEN / f"{command[0]}.{format_}.txt"
    if os.environ.get("RECURSIVE_GATE_TEST_UPDATE"):
        golden.write_text(report, encoding="utf-8")
    assert report == golden.read_text(encoding="utf-8")
