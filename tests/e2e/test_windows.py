"""Two habits of Windows, brought about on any system."""

import os
import subprocess
import sys
from types import SimpleNamespace

import click.core
import pytest
from project import PLAN

from recursive_gate.cli.group import dispatch

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["07-café", "07-設計"])
def test_a_fix_that_came_through_a_cp1252_pipe_can_be_run(project, name):
    project.finish(folder=f".recursive/run/{name}")
    project.land()
    project.tamper(PLAN.replace("07-export", name))
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(["recursive-gate", "check"], cwd=project.path, env=env, capture_output=True)
    (fix,) = [line for line in done.stdout.decode().splitlines() if "= fix: " in line]
    project.follow(fix)
    assert project.check().ok


def test_a_pattern_reaches_the_command_unexpanded(project, monkeypatch):
    """click expands patterns where `os.name` is that of Windows, unless it is told not to."""
    project.code("src/one.py", "src/two.py")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.chdir(project.path)
    monkeypatch.setattr(sys, "argv", ["recursive-gate", "init", "--hooks", "none", "--require-run", "src/**"])
    assert dispatch() == 0
    assert '["src/**"]' in project.read(".recursive-gate.yaml")
