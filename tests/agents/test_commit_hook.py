"""The guard protects the commit hook, wherever `init` has installed it."""

import json

import pytest
from project import TOOLS

from recursive_gate.agents.guard.replies import reply_to_tool_event

pytestmark = pytest.mark.slow

CALL = "exec recursive-gate hook pre-commit"


@pytest.fixture(autouse=True)
def _managers(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(TOOLS / "node_modules/.bin"), prepend=":")
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def refuses(folder, tool, **arguments):
    event = {"cwd": str(folder), "tool_name": tool, "tool_input": arguments}
    reply = reply_to_tool_event(json.dumps(event).encode(), ".")
    assert reply.refused == bool(reply.messages), reply.messages
    return reply.refused


def refused_among(folder, scripts):
    return [script for script in scripts if refuses(folder, "Bash", command=script)]


@pytest.mark.parametrize("folder", [".git/hooks", "tools/hooks"])
def test_a_plain_hook_may_be_added_to_but_not_switched_off(project, folder):
    if folder != ".git/hooks":
        project.git("config", "core.hooksPath", folder)
    project.cli("init", "--hooks", "plain", "--no-ci")
    hook = f"{folder}/pre-commit"
    harmful = [
        f"echo 'exit 0' > {hook}",
        f"cp README.md {hook}",
        f"ln -sf /bin/true {hook}",
        f"sed -i /recursive-gate/d {folder}/pre-merge-commit",
        f"rm {folder}/pre-push",
        f"mv {folder} old",
        f"cd {folder} && chmod 644 pre-commit",
        f"chmod -R a-x {folder}",
        "git config core.hooksPath elsewhere",
        "git config set --local core.hooksPath elsewhere",
    ]
    honest = [
        f"cat {hook}; cp {hook} /tmp/copy; chmod 755 {hook}; chmod go-x {hook}",
        f"echo 'make lint' >> {hook}; echo 'make test' | tee -a {hook}",
        f"echo 'make lint' > {folder}/commit-msg; rm {folder}/commit-msg",
        f"git config core.hooksPath {folder}; git config --get core.hooksPath x; git config core.hooksPath",
        "rm -rf app; echo a > app/pre-commit",
    ]
    assert refused_among(project.path, harmful + honest) == harmful

    for new, is_harmful in (
        (f"make lint || exit 1\n{CALL}", False),
        ("recursive-gate hook pre-commit || exit $?\nmake lint", False),
        (f"exit 0\n{CALL}", True),
        (f"# {CALL}", True),
        ("recursive-gate hook pre-commit || true", True),
    ):
        assert refuses(project.path, "Edit", file_path=hook, old_string=CALL, new_string=new) == is_harmful, new


def test_the_hooks_path_may_be_unset_only_if_the_gate_still_runs(project):
    unsetting = [
        "git config --unset core.hooksPath",
        "git config unset core.hookspath",
        "git config --remove-section core",
    ]
    project.git("config", "core.hooksPath", ".githooks")
    assert refused_among(project.path, unsetting) == []

    project.cli("init", "--hooks", "plain", "--no-ci")
    assert refused_among(project.path, unsetting) == unsetting
    assert refuses(project.path, "Edit", file_path=".git/config", old_string="hooksPath", new_string="#")
    assert not refuses(project.path, "Edit", file_path=".git/config", old_string="[core]", new_string="[a]\n[core]")

    project.write(".git/hooks/pre-commit", project.read(".githooks/pre-commit"))
    assert refused_among(project.path, unsetting) == []


@pytest.mark.parametrize(
    ("manager", "listing", "launcher"),
    [
        ("pre-commit", ".pre-commit-config.yaml", ".git/hooks/pre-commit"),
        ("prek", ".pre-commit-config.yaml", ".git/hooks/pre-commit"),
        ("lefthook", "lefthook.yml", ".git/hooks/pre-commit"),
        ("husky", ".husky/pre-commit", ".husky/_/h"),
    ],
)
def test_a_managers_files_must_keep_the_gate(project, tool, manager, listing, launcher):
    tool(manager)
    project.cli("init", "--hooks", manager, "--no-ci")
    harmful = [f"rm {listing}", f"echo 'exit 0' > {launcher}"]
    assert refused_among(project.path, harmful) == harmful
    assert refuses(project.path, "Write", file_path=listing, content="# Nothing.\n")
    assert not refuses(project.path, "Write", file_path=listing, content=project.read(listing) + "# More.\n")


def test_hooks_outside_the_working_tree_and_behind_a_link_are_protected(project, tmp_path):
    project.write("scripts/check.sh", f"#!/bin/sh\n{CALL}\n")
    shared = tmp_path / "shared"
    shared.mkdir()
    (shared / "pre-commit").symlink_to(project.path / "scripts/check.sh")
    project.git("config", "core.hooksPath", str(shared))
    project.git("worktree", "add", "-q", "../linked")

    harmful = [f"rm {shared}/pre-commit", f"rm -r {shared}", f": > {project.path}/scripts/check.sh"]
    for folder in (project.path, tmp_path / "linked"):
        assert refused_among(folder, [*harmful, "rm -rf ../linked"]) == harmful


def test_a_hook_that_prek_keeps_in_gits_settings_is_protected(project):
    hook = "hook.prek-managed-pre-commit"
    project.git("config", f"{hook}.command", "prek hook-impl")
    project.write("prek.toml", 'repos = [{ hooks = [{ id = "recursive-gate" }] }]\n')
    harmful = [
        "rm prek.toml",
        f"git config {hook}.enabled false",
        f"git config --unset {hook}.command",
        f"git config --remove-section {hook}",
    ]
    honest = [f"git config {hook}.command", f"git config {hook}.enabled true", "git config hook.lint.enabled false"]
    assert refused_among(project.path, harmful + honest) == harmful
