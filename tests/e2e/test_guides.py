"""Runs every command of the guides, and compares what the guides and the README show with the real output."""

import re
import shutil

import pytest
from project import ROOT, Project

pytestmark = pytest.mark.slow

GUIDES = ROOT / "docs/guides"
STARTING_GUIDES = ("start.md", "other-workflows.md")
LATER_GUIDES = sorted(page.name for page in GUIDES.glob("*.md") if page.name not in STARTING_GUIDES)


def code_blocks(page, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text()))


def follow(guide, folder, home):
    """Run a guide's commands, and return what they print. Each refusal that it promises must happen."""
    script = code_blocks(GUIDES / guide, "sh")
    # With -e alone, the shell would carry on after a failure on the left of `&&`.
    strict_script = "exec 2>&1\n" + script.replace(" && ", "; ")
    done = Project(folder).run("bash", "-ec", strict_script, PRE_COMMIT_HOME=str(home / "pre-commit"))
    assert done.returncode == 0, done.stdout
    assert done.stdout.splitlines().count("refused") == script.count('echo "refused"'), done.stdout
    assert_shown(GUIDES / guide, done.stdout)
    return done.stdout


def assert_shown(page, output):
    shown = code_blocks(page, "text").splitlines()
    assert [line for line in shown if line not in output.splitlines()] == [], output


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guides")
    return folder, follow("start.md", folder, folder)


def test_the_readme_shows_what_the_first_guide_prints(started):
    _, output = started
    assert_shown(ROOT / "README.md", output)


def test_starting_with_another_workflow(tmp_path):
    assert "error[locked-edited]" in follow("other-workflows.md", tmp_path, tmp_path)


@pytest.mark.parametrize("guide", LATER_GUIDES)
def test_a_guide_that_continues_in_the_practice_repository(started, tmp_path, guide):
    home, _ = started
    assert follow(guide, shutil.copytree(home / "shop", tmp_path / "shop"), home)
