import json
import os
import pty
import re
import subprocess

import pytest
import yaml
from project import CONFIG, PLAN, REQUIREMENTS, WAIVERS, Project

from recursive_gate.setup.pre_commit_config import exclude_from_formatters, with_gate
from recursive_gate.setup.source import Source

pytestmark = pytest.mark.slow

PRE_COMMIT = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/recursive-gate.yml"
EXISTING = """\
# Ours.
repos:
-   repo: https://example.invalid/hooks  # pinned
    rev: v1
    hooks:
    -   id: trailing-whitespace
    -   {id: end-of-file-fixer}
    -   id: prettier
        exclude: ^vendor/  # theirs
    -   id: detect-private-key
    -   id: mdformat
        exclude: |
            (?x)^(
                CHANGELOG.md
            )$

# For the bot.
ci:
    autofix_prs: false
"""


@pytest.fixture(autouse=True)
def _offline(tmp_path, monkeypatch):
    """init tries the hook, for which pre-commit clones what its configuration names."""
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def refuses_a_rewrite(project):
    project.tamper()
    done = project.run("git", "commit", "-am", "Rewrite")
    return done.returncode != 0 and "locked-edited" in done.stdout + done.stderr


@pytest.mark.parametrize("hooks", ["pre-commit", "plain"])
def test_one_command_enforces_and_a_second_changes_nothing(landed, hooks):
    assert "it runs the gate" in landed.cli("init", "--hooks", hooks, "--require-run", "app/**", "--guard").stdout
    landed.commit()
    assert "created" not in (again := landed.cli("init", "--hooks", hooks, "--guard").stdout) and "updated" not in again
    assert landed.git("status", "--porcelain") == ""
    assert yaml.safe_load(landed.read(CONFIG)) == {"require-run": ["app/**"]}
    assert "--reopen" in landed.read("AGENTS.md")
    assert refuses_a_rewrite(landed)


def test_a_dry_run_writes_nothing(landed):
    assert f"would create {CONFIG}" in landed.cli("init", "--dry-run").stdout
    assert landed.git("status", "--porcelain") == "" and not (landed.path / ".git/hooks/pre-commit").exists()


def test_what_the_files_hold_is_kept(project):
    settings = {"model": "x", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": []}]}}
    files = {
        PRE_COMMIT: EXISTING,
        "AGENTS.md": "Be brief.\r\n",
        CONFIG: "# Ours.\nseal-at: merge\n",
        ".prettierrc": "{}",
    }
    for path, text in (files | {".claude/settings.json": json.dumps(settings)}).items():
        project.write(path, text)
    project.cli("init", "--guard", "--require-run", "app/**", "--source", "https://github.com/acme/recursive-gate@v1")
    assert all(project.read(path).startswith(files[path]) for path in ("AGENTS.md", CONFIG))
    assert "\n" not in project.read("AGENTS.md").replace("\r\n", "")
    assert re.findall("#.*", project.read(PRE_COMMIT)) == re.findall("#.*", EXISTING)
    assert project.run("pre-commit", "validate-config", PRE_COMMIT).returncode == 0
    theirs, ours = yaml.safe_load(project.read(PRE_COMMIT))["repos"]
    assert ours == {"repo": "https://github.com/acme/recursive-gate", "rev": "v1", "hooks": [{"id": "recursive-gate"}]}
    skipped = {
        hook["id"]: [path for path in (PLAN, "vendor/a", "CHANGELOG.md") if re.search(hook.get("exclude", "^$"), path)]
        for hook in theirs["hooks"]
    }
    assert skipped == {
        "trailing-whitespace": [PLAN],
        "end-of-file-fixer": [PLAN],
        "prettier": [PLAN, "vendor/a"],
        "detect-private-key": [],
        "mdformat": [PLAN, "CHANGELOG.md"],
    }
    assert "**/.recursive/run/" in project.read(".prettierignore") and "uses: acme/recursive-gate@v1" in project.read(
        WORKFLOW
    )
    written = json.loads(project.read(".claude/settings.json"))
    assert "recursive-gate guard" in str(written["hooks"]["PreToolUse"].pop())
    assert "recursive-gate hook stop" in str(written["hooks"].pop("Stop"))
    assert written == settings


@pytest.mark.parametrize(
    "text",
    [
        "",
        "repos: []  # none yet\nfail_fast: true",
        "repos:\nfail_fast: true\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}]\n",
        "x: &x [a]\nrepos:\n  - repo: meta\n    hooks:\n      - id: prettier\n        args: *x\n",
    ],
)
def test_the_hook_is_added_to_any_shape_of_file(text):
    before = yaml.safe_load(text) or {}
    after = yaml.safe_load(with_gate(text, Source("https://example.invalid/gate", "1234567")))
    after["repos"].remove(
        {"repo": "https://example.invalid/gate", "rev": "1234567", "hooks": [{"id": "recursive-gate"}]}
    )
    assert after == before | {"repos": before.get("repos") or []}


def test_a_shared_exclude_is_left_to_its_owner():
    text = "repos:\n- hooks:\n  - id: flake8\n    exclude: &skip ^vendor/\n  - id: prettier\n    exclude: *skip\n"
    assert exclude_from_formatters(text, "runs/") == text


@pytest.mark.parametrize("script", ["#!/bin/sh\ntouch ran\nexit 0\n", "#!/usr/bin/env python\nopen('ran', 'w')\n"])
def test_an_existing_hook_under_hooks_path_still_runs(landed, script):
    landed.write(".githooks/pre-commit", script)
    (landed.path / ".githooks/pre-commit").chmod(0o755)
    landed.git("config", "core.hooksPath", ".githooks")
    landed.cli("init")
    landed.git("commit", "--allow-empty", "-m", "Fine")
    assert (landed.path / "ran").exists() and refuses_a_rewrite(landed)


def test_nothing_outside_the_repository_is_written(project, tmp_path):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "notes.md").write_text("Mine.\n")
    (project.path / "AGENTS.md").symlink_to(tmp_path / "notes.md")
    project.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    said = project.cli("init").stdout
    assert "outside this repository" in said and "AGENTS.md is a link" in said
    assert list((tmp_path / "hooks").iterdir()) == [] and (tmp_path / "notes.md").read_text() == "Mine.\n"


def test_on_a_terminal_it_offers_require_run_a_baseline_the_preset_and_agents(landed):
    landed.write("GEMINI.md", "Be brief.\n")
    landed.tamper()
    landed.land()
    assert "recursive-gate baseline" in landed.cli("init", "--dry-run").stdout
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"app/** lib/**\ny\ny\nn\ny\n")
    subprocess.run(
        ["recursive-gate", "init", "--hooks", "none"],
        cwd=landed.path,
        stdin=terminal,
        stdout=terminal,
        check=True,
        timeout=60,
    )
    os.close(keyboard), os.close(terminal)
    assert yaml.safe_load(landed.read(CONFIG)) == {"require-run": ["app/**", "lib/**"], "preset": "strict"}
    assert PLAN in landed.read(WAIVERS) and "AfterAgent" in landed.read(".gemini/settings.json")
    assert landed.at_merge().ok


def test_the_workflow_passes_actionlint(project, tool):
    project.cli("init", "--hooks", "none")
    done = project.run(tool("actionlint"), WORKFLOW)
    assert done.returncode == 0, done.stdout


def test_branches_without_the_configuration_can_still_commit(project):
    project.cli("init", "--hooks", "pre-commit")
    project.commit()
    project.git("switch", "-q", "main")
    assert project.run("git", "commit", "--allow-empty", "-m", "Other work").returncode == 0


def test_a_later_setting_takes_the_place_of_its_example(project):
    project.cli("init")
    project.cli("init", "--old-errors", "ignore")
    lines = [line for line in project.read(CONFIG).splitlines() if "old-errors:" in line]
    assert lines == ["old-errors: ignore"]


def test_a_setting_that_is_there_is_left_to_the_user(project):
    project.write(CONFIG, "preset: default\nrequire-run: [app/**]\n")
    said = project.cli("init", "--hooks", "none", "--preset", "strict", "--require-run", "lib/**").stdout
    assert "set `preset: strict`" in said and "add lib/** to `require-run`" in said
    assert project.read(CONFIG) == "preset: default\nrequire-run: [app/**]\n"


def test_a_first_commit_passes_the_hook_that_init_installed(tmp_path):
    project = Project(tmp_path.resolve() / "new")
    project.write("app/report.py", "COLUMNS = 1\n")
    project.git("init", "-q", "-b", "main")
    project.cli("init", "--hooks", "plain", "--require-run", "app/**", "--guard")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")
    assert project.audit().ok


def offered_layouts(project):
    said = project.cli("init", "--hooks", "none", "--dry-run").stdout
    return [line for line in said.splitlines() if "--layout" in line]


def test_other_workflows_are_offered_and_switch_off_none_in_use(landed):
    assert offered_layouts(landed) == []
    landed.write("docs/adr/0001-use-csv.md", "# Use CSV\n\nStatus: accepted\n")
    landed.write(".planning/phases/01-export/01-01-PLAN.md", "Plan.\n")
    (offer,) = offered_layouts(landed)
    landed.follow(f"{offer} --hooks none")
    assert {"recursive-mode", "gsd", "adr"} <= set(yaml.safe_load(landed.read(CONFIG))["use-layouts"])
    assert offered_layouts(landed) == []


def test_a_project_with_only_another_workflow_is_told_nothing_of_locks(project):
    assert "bmad" in project.cli("init", "--hooks", "none", "--layout", "bmda", code=2).stderr
    project.cli("init", "--hooks", "none", "--layout", "bmad")
    assert yaml.safe_load(project.read(CONFIG)) == {"use-layouts": ["bmad"], "seal-at": "merge"}
    assert "Amendments" in project.read("AGENTS.md") and "recursive-gate lock" not in project.read("AGENTS.md")


def test_a_broken_list_of_hooks_stops_init_only_if_the_gate_goes_in_it(project):
    project.write(PRE_COMMIT, "repos: [\n")
    assert PRE_COMMIT in project.cli("init", code=2).stderr
    assert f"{PRE_COMMIT} cannot be read" in project.cli("init", "--hooks", "plain").stderr


def test_a_baseline_covers_the_old_faults_of_a_layout_that_is_turned_on_with_it(project):
    for decision in ("CSV", "XML"):
        project.write("docs/adr/0001-format.md", f"# Format\n\nStatus: accepted\n\nUse {decision}.\n")
        project.land()
    assert "the 1 error already here" in project.cli("init", "--layout", "adr", "--dry-run").stdout
    project.cli("init", "--hooks", "none", "--layout", "adr", "--baseline")
    report = project.at_merge()
    assert report.ok and [found.rule for found in report.waived] == ["locked-edited"]


@pytest.mark.parametrize(
    "text",
    [
        "use-layouts: [adr]  # Ours.\n",
        "use-layouts:\n  - adr\n",
        "{use-layouts: [adr]}\n",
        "use-layouts:\n- adr\n...\n",
    ],
)
def test_layouts_and_settings_are_added_to_any_shape_of_configuration(project, text):
    project.write(CONFIG, text)
    project.cli("init", "--hooks", "none", "--layout", "spec-kit", "--preset", "strict", "--require-run", "app/**")
    written = {"use-layouts": ["spec-kit", "adr"], "preset": "strict", "require-run": ["app/**"]}
    assert yaml.safe_load(project.read(CONFIG)) == written and project.read(CONFIG).count("#") >= text.count("#")
    assert "spec-kit" in project.cli("init", "--hooks", "none", "--layout", "speckit", code=2).stderr


def test_the_note_follows_the_layouts_unless_someone_has_edited_it(project):
    project.write("CLAUDE.md", "Be brief.\n")
    project.cli("init", "--hooks", "none")
    edited = project.read("CLAUDE.md").replace("Never", "Never ever")
    project.write("CLAUDE.md", edited)
    project.cli("init", "--hooks", "none", "--layout", "gsd")
    assert "recursive-gate lock" not in project.read("AGENTS.md") and project.read("CLAUDE.md") == edited
    project.cli("init", "--hooks", "none", "--layout", "recursive-mode")
    assert "recursive-gate lock" in project.read("AGENTS.md") and "Amendments" in project.read("AGENTS.md")


def test_formatters_are_left_alone_where_nothing_is_hashed(project):
    project.write(".prettierrc", "{}")
    project.write(PRE_COMMIT, EXISTING)
    project.cli("init", "--hooks", "plain", "--layout", "adr")
    assert project.read(PRE_COMMIT) == EXISTING and not (project.path / ".prettierignore").exists()


def test_it_says_what_git_ignores_and_what_the_lint_of_a_run_would_count(project):
    project.write(".gitignore", ".claude/\n")
    said = project.cli("init", "--hooks", "none", "--guard").stdout
    assert "git ignores .claude/settings.json," in said and "own lint" not in said
    project.land()
    project.plan()
    project.lock(REQUIREMENTS, header="Workflow version: `recursive-mode-audit-v2`\n")
    said = project.cli("init", "--hooks", "none", "--agent", "cursor").stdout
    assert "own lint counts what was written as a change of 07-export" in said and "git ignores" not in said
