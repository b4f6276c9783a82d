"""The ways in which each hook manager has left a commit unchecked, with the real tools."""

import json
import os

import pytest
import yaml
from project import PLAN, REQUIREMENTS, TOOLS, Project
from tools import absent

pytestmark = pytest.mark.slow

TRIED = "tried the commit hook: it runs the gate"
PRE_COMMIT = ".pre-commit-config.yaml"
THEIRS = {"id": "theirs", "name": "theirs", "entry": "touch .git/theirs-ran", "language": "system", "always_run": True}
PREK_TOML = """\
[[repos]]
repo = "local"
hooks = [{ id = "theirs", name = "t", entry = "touch .git/theirs-ran", language = "system", always_run = true }]
"""


@pytest.fixture(autouse=True)
def _managers(tmp_path, monkeypatch):
    for folder in ("node_modules/.bin", "lint-staged/node_modules/.bin"):
        monkeypatch.setenv("PATH", str(TOOLS / folder), prepend=os.pathsep)
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def commit(project):
    project.git("add", "-A")
    done = project.run("git", "commit", "-m", "Work")
    return done.returncode, done.stdout + done.stderr


def adopt(project):
    done = project.cli("init", "--no-ci")
    assert TRIED in done.stdout, done.stdout + done.stderr
    code, said = commit(project)
    assert code == 0 and "diff-no-run" not in said, said
    assert "no file needs to change" in project.cli("init", "--no-ci").stdout


def refuses_a_rewrite(project):
    project.tamper()
    code, said = commit(project)
    project.git("reset", "-q", "--hard")
    return code != 0 and "locked-edited" in said


@pytest.mark.parametrize("is_installed", [True, False])
def test_prek_in_the_settings_of_a_current_git(landed, tool, monkeypatch, is_installed):
    if not (TOOLS / "git-2.54").exists():
        absent("git 2.54 is not in .tools")
    monkeypatch.setenv("PATH", str(TOOLS / "git-2.54/bin"), prepend=os.pathsep)
    if is_installed:
        landed.write(PRE_COMMIT, "repos: []\n")
        landed.run(tool("prek"), "install")
    else:
        landed.write("prek.toml", PREK_TOML)
    adopt(landed)
    assert not (landed.path / ".git/hooks/pre-commit").exists() and refuses_a_rewrite(landed)

    landed.git("config", "hook.prek-managed-pre-commit.enabled", "false")
    done = landed.cli("doctor", code=1)
    assert "does not run the gate" in done.stdout
    fix = next(line for line in done.stdout.splitlines() if "run: git config" in line)
    assert landed.run("sh", "-c", fix.partition("run: ")[2]).returncode == 0
    assert refuses_a_rewrite(landed)


def test_husky_in_a_new_worktree(landed, tool):
    landed.write(".husky/post-checkout", "touch ../checked-out\n")
    landed.run(tool("husky"))
    adopt(landed)
    worktree = Project(landed.path.parent / "next")
    landed.git("worktree", "add", "-q", str(worktree.path))
    assert worktree.git("status", "--porcelain") == "" and (landed.path.parent / "checked-out").exists()
    assert refuses_a_rewrite(worktree)


def test_init_mends_a_worktree_that_has_no_hooks_of_husky(landed, tool):
    landed.run(tool("husky"))
    adopt(landed)
    worktree = Project(landed.path.parent / "next")
    landed.git("worktree", "add", "-q", "--no-checkout", str(worktree.path))
    worktree.git("reset", "-q", "--hard")
    assert "does not run the gate" in worktree.cli("doctor", code=1).stdout
    assert TRIED in worktree.cli("init", "--no-ci").stdout
    assert (worktree.path / ".husky/_/h").exists() and refuses_a_rewrite(worktree)


@pytest.mark.parametrize("script", ["lint-staged\n", "recursive-gate hook pre-commit || exit $?\nlint-staged\nexit\n"])
def test_lint_staged_cannot_break_a_lock_unseen(project, tool, script):
    tool("lint-staged")
    project.write("package.json", json.dumps({"prettier": {}, "lint-staged": {"*.md": "prettier --write"}}))
    project.write(".husky/pre-commit", script)
    project.land()
    project.run(tool("husky"))
    adopt(project)

    project.lock(REQUIREMENTS, "* R1: reports   download as *CSV*.\n")
    locked = project.read(REQUIREMENTS)
    assert commit(project)[0] == 0 and project.read(REQUIREMENTS) == locked

    # Any other formatter does not read this file. Then the gate sees what it has done.
    project.git("reset", "-q", "HEAD~")
    project.write(".prettierignore", "")
    code, said = commit(project)
    assert code != 0 and "lock-mismatch" in said, said


def test_prettier_is_found_in_the_settings_of_lint_staged(project):
    project.write(".lintstagedrc.json", '{"*": "prettier --write"}')
    project.cli("init", "--no-ci", "--hooks", "none")
    assert ".recursive/run" in project.read(".prettierignore")


def test_the_second_check_keeps_the_failure_of_the_script(project):
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 3\n")
    (project.path / ".git/hooks/pre-commit").chmod(0o755)
    project.cli("init", "--no-ci", "--hooks", "plain")
    assert project.run(".git/hooks/pre-commit").returncode == 3


GATE_COMMAND = "  commands:\n    recursive-gate: {run: recursive-gate hook pre-commit}\n"
JSONC = '// Ours.\n{\n\t/* {"a": */\n\t"pre-commit": {"commands": {"a": {"run": "echo http://x"},}}, // End.\n}\n'


@pytest.mark.parametrize(
    "files",
    [
        {"lefthook.yml": "pre-commit:\n  exclude: ['*.md', '**/*.md']\n"},
        {"lefthook.yml": "extends: [more.yml]\n", "more.yml": "pre-commit:\n  files: 'true'\n"},
        {"lefthook.yml": "pre-commit:\n  commands:\n    recursive-gate: {run: echo other}\n"},
        {"lefthook.yml": "pre-commit:\n  jobs:\n    - {name: gate, run: recursive-gate hook pre-commit}\n"},
        {"lefthook.jsonc": JSONC},
    ],
    ids=["exclude", "files in another file", "name taken", "a job", "jsonc"],
)
def test_lefthook(landed, tool, files):
    tool("lefthook")
    for path, text in files.items():
        landed.write(path, text)
    landed.land()
    adopt(landed)
    assert refuses_a_rewrite(landed)
    for path, text in files.items():
        remaining = iter(landed.read(path))
        assert all(character in remaining for character in text), "nothing that was there is lost"


def test_doctor_sees_an_exclude_that_was_added_later(landed, tool):
    landed.write("lefthook.yml", f"pre-commit:\n  exclude: ['*.md', '**/*.md']\n{GATE_COMMAND}")
    landed.land()
    landed.run(tool("lefthook"), "install")
    assert not refuses_a_rewrite(landed)
    assert "lefthook skips it" in landed.cli("doctor", code=1).stdout
    landed.git("reset", "-q", "--hard", "main")
    adopt(landed)
    assert refuses_a_rewrite(landed)


@pytest.mark.parametrize(
    ("manager", "path", "text"),
    [
        ("pre-commit", PRE_COMMIT, yaml.safe_dump({"repos": [{"repo": "local", "hooks": [THEIRS]}]})),
        (
            "pre-commit",
            PRE_COMMIT,
            yaml.safe_dump(
                {"default_install_hook_types": ["pre-commit"], "repos": [{"repo": "local", "hooks": [THEIRS]}]}
            ),
        ),
        ("prek", "prek.toml", PREK_TOML),
    ],
    ids=["pre-commit", "with types", "prek"],
)
def test_a_teammate_gets_the_merge_hook_and_it_runs_only_the_gate(landed, tool, manager, path, text):
    program = tool(manager)
    landed.write(path, text)
    landed.land()
    adopt(landed)
    landed.land()
    teammate = landed.clone("teammate", "--branch=main")
    assert teammate.run(program, "install").returncode == 0

    def merge(branch, change):
        teammate.git("switch", "-qc", branch)
        change()
        teammate.commit()
        teammate.git("switch", "-q", "main")
        return teammate.run("git", "merge", "--no-ff", "-m", "Merge", branch)

    assert merge("honest", lambda: teammate.code("README.md")).returncode == 0
    assert not (teammate.path / ".git/theirs-ran").exists()
    teammate.git("commit", "--allow-empty", "-m", "Plain")
    assert (teammate.path / ".git/theirs-ran").exists()
    done = merge("rewrite", lambda: teammate.tamper(PLAN))
    assert done.returncode and "locked-edited" in done.stdout + done.stderr
