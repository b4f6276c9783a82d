"""The first `init` of a project: which workflow it finds, and what it says to do first."""

import os
import pty
import subprocess

import pytest
import yaml
from project import CONFIG, WAIVERS

pytestmark = pytest.mark.slow

INIT = ("init", "--hooks", "none", "--no-ci")
RECORD = "docs/adr/0001-format.md"


def first_step(project, *options):
    return next(line for line in project.cli(*INIT, *options).stdout.splitlines() if line.startswith("next: "))


def loosenings(project):
    return [finding.message for finding in project.staged().findings if "loosened" in finding.message]


@pytest.mark.parametrize(
    ("marker", "name"),
    [
        (".claude/get-shit-done/VERSION", "gsd"),
        ("_bmad/bmm/config.yaml", "bmad"),
        ("openspec/config.yaml", "openspec"),
        (".specify/memory/constitution.md", "spec-kit"),
        (".kiro/steering/product.md", "kiro"),
        (".adr-dir", "adr"),
    ],
)
def test_a_tool_that_was_just_installed_is_the_first_step(project, marker, name):
    project.write(marker, "Installed.\n")
    project.write(".gitignore", "_bmad/\n")
    step = first_step(project)
    assert f"--layout {name} " in step and "recursive-gate lock" not in project.read("AGENTS.md")
    project.land()

    project.follow(step)
    assert yaml.safe_load(project.read(CONFIG)) == {"use-layouts": [name], "seal-at": "merge"}
    note = project.read("AGENTS.md")
    assert "Amendments" in note and ("list of changed files" in note) == (name in ("gsd", "bmad"))
    assert not (project.path / ".github").exists() and loosenings(project) == []


def test_with_no_sign_of_a_workflow_the_default_is_set_up(project):
    assert first_step(project) == "next: commit these files"
    assert "recursive-gate lock" in project.read("AGENTS.md") and not yaml.safe_load(project.read(CONFIG))


def test_seal_at_is_left_alone_beside_locks_and_in_an_existing_configuration(landed):
    landed.cli(*INIT, "--layout", "adr")
    assert "seal-at" not in yaml.safe_load(landed.read(CONFIG))
    landed.write(CONFIG, "use-layouts: [gsd]\n")
    landed.cli(*INIT, "--layout", "adr")
    assert "seal-at" not in yaml.safe_load(landed.read(CONFIG))


def test_a_first_baseline_loosens_nothing_but_an_ignored_path_does(project):
    for decision in ("CSV", "XML"):
        project.write(RECORD, f"# Format\n\nStatus: accepted\n\nUse {decision}.\n")
        project.land()
    project.cli(*INIT, "--layout", "adr", "--baseline")
    assert RECORD in project.read(WAIVERS) and loosenings(project) == []
    project.write(CONFIG, project.read(CONFIG) + "ignore-paths: [app/]\n")
    assert "ignore-paths" in str(loosenings(project))


def test_switching_off_a_workflow_that_has_runs_is_a_loosening(landed):
    landed.write(CONFIG, "use-layouts: [adr]\n")
    assert "no longer checked" in str(loosenings(landed))


@pytest.fixture
def with_an_old_error(landed):
    landed.tamper()
    landed.land()
    return landed


def test_old_errors_come_first_and_the_step_lets_the_commit_pass(with_an_old_error):
    project = with_an_old_error
    project.write(".adr-dir", "docs/adr\n")
    step = first_step(project)
    assert "recursive-gate init --old-errors ignore" in step and not project.staged().ok
    assert "--old-errors" not in project.follow(step).stdout
    assert project.staged().ok and not (project.path / WAIVERS).exists() and not project.audit().ok


def test_a_project_that_chose_to_fail_is_pointed_to_the_baseline(with_an_old_error):
    with_an_old_error.follow(first_step(with_an_old_error, "--old-errors", "fail"))
    assert with_an_old_error.staged().ok


def test_on_a_terminal_ignoring_old_errors_is_the_default_answer(with_an_old_error):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\n\n\n")
    options = {"cwd": with_an_old_error.path, "stdin": terminal, "stdout": terminal, "timeout": 120}
    subprocess.run(["recursive-gate", *INIT], check=True, **options)
    os.close(keyboard), os.close(terminal)
    assert yaml.safe_load(with_an_old_error.read(CONFIG)) == {"old-errors": "ignore"}
