"""`explain`, help and completion."""

import re

import pytest
from project import ROOT

from recursive_gate.cli.group import COMMANDS_BY_TASK, cli
from recursive_gate.rules import manual
from recursive_gate.rules.catalog import RULES

pytestmark = pytest.mark.slow


def test_explain_and_the_rules_page_have_one_source(project):
    page = (ROOT / "docs/rules.md").read_text()
    assert page == manual.document(), "run: python docs/generate.py"
    assert project.cli("explain", "qa-failed").stdout in page
    assert all("Fix: " in manual.page(rule) or "nothing to fix" in manual.page(rule) for rule in RULES)


def test_help_groups_every_command_by_task(project):
    grouped = [name for names in COMMANDS_BY_TASK.values() for name in names]
    assert sorted(grouped) == cli.list_commands(None)
    said = project.cli("--help").stdout.partition("Everyday work:")[2]
    assert re.findall(r"^  (\w+) ", said, re.MULTILINE) == grouped and "..." not in said


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_help_has_an_example_of_its_command(project, name):
    assert f"recursive-gate {name}" in project.cli(name, "--help").stdout.partition("Examples:")[2]


def test_bash_completes_commands_and_rules(project):
    script = (
        'eval "$(recursive-gate completion bash)"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));'
        '_recursive_gate_completion recursive-gate; echo "${COMPREPLY[@]}"'
    )
    assert project.run("bash", "-c", script, LINE="recursive-gate ad").stdout == "addendum\n"
    assert project.run("bash", "-c", script, LINE="recursive-gate explain qa").stdout == "qa-failed qa-unsigned\n"
