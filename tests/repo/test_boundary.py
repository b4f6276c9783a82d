"""Only repo/ runs git, and docs/architecture.md names code that exists."""

import re

import pytest
from project import ROOT

PACKAGE = ROOT / "recursive_gate"
# A call through the git wrapper, or a command line that starts with git.
RUNS_GIT = re.compile(r"""\bgit\.(run|start)\(|subprocess\.\w+\(\s*[\[(]\s*["']git["']""")


def test_no_package_but_repo_runs_git():
    callers = [file for file in PACKAGE.rglob("*.py") if RUNS_GIT.search(file.read_text())]
    assert {file.relative_to(PACKAGE).parts[0] for file in callers} == {"repo"}


@pytest.mark.parametrize(
    ("name", "module"), re.findall(r"`(\w+)` in\s+`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text())
)
def test_the_architecture_page_names_real_code(name, module):
    assert re.search(rf"^(def |class )?{name}\b", (PACKAGE / module).read_text(), re.MULTILINE)
