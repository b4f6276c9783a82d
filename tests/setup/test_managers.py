"""Real commits after `init`, under each hook manager."""

import json
import shutil
import tomllib

import pytest
import yaml
from project import BIN, PLAN, TOOLS

from recursive_gate.errors import GateError
from recursive_gate.setup import lefthook_config, prek_config

pytestmark = pytest.mark.slow

THEIRS = "touch .git/theirs-ran"
THEIR_HOOK = {"id": "theirs", "name": "theirs", "entry": THEIRS, "language": "system", "pass_filenames": False}
PREK_TOML = f"""\
# Ours.
[[repos]]
repo = "local"
hooks = [{{ id = "theirs", name = "theirs", entry = "{THEIRS}", language = "system", pass_filenames = false }}]
"""
PRE_COMMIT_YAML = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [THEIR_HOOK]}]})
LEFTHOOK_YAML = f"pre-commit:\n  jobs:\n    - run: {THEIRS}\n"
SETUPS = {
    "prek.toml": ("prek", "prek.toml", PREK_TOML, ["install"]),
    "prek": ("prek", ".pre-commit-config.yaml", PRE_COMMIT_YAML, ["install"]),
    "prek, .yml": ("prek", ".pre-commit-config.yml", PRE_COMMIT_YAML, ["install"]),
    "lefthook": ("lefthook", "lefthook.yml", LEFTHOOK_YAML, ["install"]),
    "husky": ("husky", ".husky/pre-commit", f"{THEIRS}\n", []),
}
TRIED = "tried the commit hook: it runs the gate"


@pytest.fixture(autouse=True)
def _managers(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(TOOLS / "node_modules/.bin"), prepend=":")
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def adopt(project, tool, setup, *, installed=True):
    manager, path, text, install = SETUPS[setup]
    tool(manager)
    project.write(path, text)
    project.land()
    if installed:
        assert project.run(manager, *install).returncode == 0


def assert_enforced(project):
    project.git("add", "-A")
    done = project.run("git", "commit", "-m", "Adopt the gate")
    assert done.returncode == 0 and "diff-no-run" not in done.stdout + done.stderr, done.stdout + done.stderr
    assert (project.path / ".git/theirs-ran").exists()
    project.tamper()
    done = project.run("git", "commit", "-am", "Rewrite")
    assert done.returncode and "locked-edited" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("setup", "installed"),
    [*((setup, True) for setup in SETUPS), ("prek.toml", False), ("lefthook", False), ("husky", False)],
)
def test_init_installs_through_the_manager_in_use(landed, tool, setup, installed):
    adopt(landed, tool, setup, installed=installed)
    assert TRIED in landed.cli("init", "--require-run", "app/**", "--agent", "claude").stdout
    assert not (landed.path / ".git/theirs-ran").exists(), "the trial runs nobody else's hook"
    assert (landed.path / ".pre-commit-config.yaml").exists() == (setup == "prek")
    assert "no file needs to change" in landed.cli("init").stdout
    assert_enforced(landed)


def test_init_mends_a_prek_hook_that_pre_commit_displaced(landed, tool):
    adopt(landed, tool, "prek.toml")
    landed.run("pre-commit", "install", "--allow-missing-config")
    assert landed.run("git", "commit", "--allow-empty", "-m", "Stuck").returncode
    assert TRIED in landed.cli("init", "--hooks", "pre-commit").stdout
    assert_enforced(landed)


@pytest.mark.parametrize("setup", ["prek.toml", "lefthook"])
def test_the_trial_leaves_half_staged_work_alone(landed, tool, setup):
    adopt(landed, tool, setup)
    landed.code("app/report.py")
    landed.git("add", "-A")
    landed.code("app/report.py")
    file = landed.path / "app/report.py"
    before = landed.git("diff", "--cached"), file.read_text(), file.stat().st_mtime_ns
    assert TRIED in landed.cli("init").stdout
    assert (landed.git("diff", "--cached"), file.read_text(), file.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 0\nrecursive-gate hook pre-commit", "without calling it"),
        ("recursive-gate hook pre-commit || :", "passes"),
    ],
)
def test_a_hook_that_does_not_enforce_is_reported(project, script, cause):
    project.write(".git/hooks/pre-commit", f"#!/bin/sh\n{script}\n")
    (project.path / ".git/hooks/pre-commit").chmod(0o755)
    done = project.cli("init")
    assert TRIED not in done.stdout and "does not run the gate" in done.stderr and cause in done.stderr


def test_a_gate_that_is_not_on_the_path_and_a_missing_manager_are_named(project, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("git", "sh"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    done = project.run(BIN / "recursive-gate", "init", "--hooks", "plain", PATH=str(tmp_path / "bin"))
    assert "recursive-gate is not on PATH" in done.stderr
    done = project.run(BIN / "recursive-gate", "init", "--hooks", "lefthook", PATH=str(tmp_path / "bin"))
    assert "run: lefthook install" in done.stdout and "does not call lefthook" in done.stderr


def test_the_trial_variable_is_no_way_round_the_gate(project):
    project.cli("hook", "pre-commit", code=2, RECURSIVE_GATE_TRIAL="1")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("lefthook.yml", ""),
        ("lefthook.yml", "# Only a comment."),
        ("lefthook.yml", "pre-commit:  # Soon.\npre-push:\n    commands: {}"),
        (
            "lefthook.yml",
            "pre-commit:\n    commands:\n        a:\n            run: |\n                b\n\n# Next.\nc: d\n",
        ),
        ("lefthook.yml", "pre-commit:\n  commands:\n  parallel: true\n"),
        ("lefthook.yml", "pre-commit:\n  jobs:\n  - run: a"),
        ("lefthook.yml", "pre-commit: {commands: {a: {run: b}}}\n"),
        ("lefthook.json", '{\n  "pre-commit": {"commands": {}}\n}\n'),
        ("lefthook.toml", '# Ours.\n[pre-commit.commands.a]\nrun = "b"\n'),
    ],
)
def test_the_gate_is_added_to_any_shape_of_lefthook_file(path, text):
    load = {"yml": yaml.safe_load, "json": json.loads, "toml": tomllib.loads}[path.rpartition(".")[2]]
    written = lefthook_config.with_gate(path, text)
    for hook in ("pre-commit", "pre-merge-commit"):
        assert load(written)[hook]["commands"]["recursive-gate"] == {"run": f"recursive-gate hook {hook}"}
    remaining = iter(written)
    assert all(character in remaining for character in text), "nothing that was there is lost"
    assert lefthook_config.with_gate(path, written) == written


@pytest.mark.parametrize("text", ["pre-commit: [", "- a\n", "pre-push: &both\n  commands: {}\npre-commit: *both\n"])
def test_a_lefthook_file_that_cannot_safely_be_added_to_is_named(text):
    with pytest.raises(GateError, match=r"cannot be added to lefthook\.yml"):
        lefthook_config.with_gate("lefthook.yml", text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "repos = []\nfail_fast = true\n",
        'repos = [{ repo = "builtin", hooks = [{ id = "trailing-whitespace" }] }]\n',
        '[[repos]]\nrepo = "builtin"\n\n[[repos.hooks]]\nid = "trailing-whitespace"\nexclude = "^vendor/"\n',
    ],
)
def test_the_gate_is_added_to_any_shape_of_prek_file(text):
    written = prek_config.exclude_from_formatters(prek_config.with_gate(text, None), PLAN)
    *theirs, ours = tomllib.loads(written)["repos"]
    assert ours["hooks"][0]["entry"] == "recursive-gate hook pre-commit"
    excludes = [repo["hooks"][0]["exclude"] for repo in theirs]
    assert excludes == [f"^vendor/|{PLAN}" if "vendor" in text else PLAN] * text.count("builtin")


def test_a_list_of_hooks_that_only_prek_reads_is_not_hidden_by_a_new_one(landed, tool):
    adopt(landed, tool, "prek, .yml", installed=False)
    assert TRIED in landed.cli("init").stdout and not (landed.path / ".pre-commit-config.yaml").exists()
    assert_enforced(landed)
