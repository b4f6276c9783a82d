"""`doctor`: each fault is found, and is gone once its fix has been followed."""

import json
import shutil

import pytest
from project import BIN, CONFIG, Project

from recursive_gate.setup.doctor.checks import run_checks
from recursive_gate.setup.doctor.result import Status
from recursive_gate.store.session import with_session

pytestmark = pytest.mark.slow

SOURCE = ("--source", "https://github.com/acme/recursive-gate@v1")
PRE_COMMIT = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/ci.yml"


def problems(project, subject):
    """Returns the problems with one subject. Only for "hook" is the commit hook tried."""
    hooks = "auto" if subject == "hook" else "none"
    checks = with_session(str(project.path), lambda session: run_checks(session, hooks=hooks), cache=False)
    return [check for check in checks if check.subject == subject and check.status is Status.PROBLEM]


def follow(project, problem):
    done = project.run("sh", "-c", problem.fix.rpartition("run: ")[2])
    assert done.returncode == 0, done.stdout + done.stderr


def test_init_ends_with_doctors_checks_and_leaves_no_problem(project):
    project.write("GEMINI.md", "Be brief.\n")
    before = json.loads(project.cli("doctor", "--format", "json", code=1).stdout)
    assert [(check["subject"], check["status"]) for check in before["checks"] if check["fix"]] == [
        ("hook", "problem"),
        ("agent", "note"),
        ("ci", "problem"),
    ]
    assert not before["ok"] and project.git("status", "--porcelain") == "?? GEMINI.md"

    said = project.cli("init", "--hooks", "plain", "--agent", "gemini", *SOURCE).stdout
    *lines, _, total = project.cli("doctor", cwd="app").stdout.splitlines()
    assert total == "no problems" and "GEMINI_CLI_TRUST_WORKSPACE=true" in said
    assert [line.split()[0] for line in lines] == ["ok", "ok", "note", "ok", "ok"]
    assert all(line.split(maxsplit=1)[1] in said for line in lines)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("chmod -x .git/hooks/pre-commit", "not executable"),
        ("git config core.hooksPath .githooks", "there is no"),
        ("echo '#!/bin/sh' > .git/hooks/pre-commit", "does not call it"),
        ("rm .git/hooks/pre-merge-commit", "a merge is not checked"),
    ],
)
def test_a_hook_that_no_longer_runs(project, damage, cause):
    project.cli("init", "--hooks", "plain", "--no-ci")
    project.run("sh", "-c", damage)
    (problem,) = problems(project, "hook")
    assert cause in problem.message
    follow(project, problem)
    assert problems(project, "hook") == []


def test_a_teammates_clone_has_no_hook_until_init(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    project.cli("init", "--hooks", "pre-commit", "--no-ci")
    project.commit()
    clone = project.clone("clone")
    (problem,) = problems(clone, "hook")
    follow(clone, problem)
    clone.cli("doctor", "--no-ci")

    monkeypatch.setenv("SKIP", "recursive-gate")
    assert "Skipped" in problems(clone, "hook")[0].message


@pytest.mark.parametrize(
    ("path", "change", "cause"),
    [
        (".claude/settings.local.json", {"disableAllHooks": True}, "disableAllHooks"),
        (".gemini/settings.json", {"hooksConfig": {"enabled": False}}, "hooksConfig.enabled"),
        (".gemini/settings.json", {"hooks": {"AfterAgent": [{"command": "recursive-gate hook stop"}]}}, "lacks a hook"),
        (".gemini/settings.json", {"hooks": "recursive-gate guard"}, "not an object"),
    ],
)
def test_an_agent_whose_hooks_are_off_or_incomplete(project, path, change, cause):
    project.cli("init", "--hooks", "none", "--no-ci", "--agent", "claude", "--agent", "gemini")
    assert problems(project, "agent") == []
    project.write(path, json.dumps(json.loads(project.read(path)) | change))
    (problem,) = problems(project, "agent")
    assert cause in problem.message and problem.fix


def test_an_agent_that_cannot_find_the_gate(project, tmp_path):
    project.cli("init", "--hooks", "none", "--no-ci", "--agent", "claude")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    done = project.run(BIN / "recursive-gate", "doctor", PATH=str(tmp_path / "bin"))
    assert done.returncode == 1 and "Claude Code is not fully guarded: recursive-gate is not on PATH" in done.stdout


def test_codex_in_a_worktree_needs_the_main_checkouts_hooks(project, tmp_path):
    project.git("worktree", "add", "-q", "../linked")
    linked = Project(tmp_path / "linked")
    assert "main checkout" in linked.cli("init", "--hooks", "none", "--no-ci", "--agent", "codex").stderr
    (problem,) = problems(linked, "agent")
    follow(project, problem)
    assert problems(linked, "agent") == []


def hook_list(options="", top=""):
    return f"{top}\nrepos: [{{repo: x, hooks: [{{id: ruff}}, {{id: mdformat, {options}}}]}}]\n"


@pytest.mark.parametrize(
    ("files", "reaches"),
    [
        ({PRE_COMMIT: hook_list()}, True),
        ({PRE_COMMIT: hook_list("exclude: ^vendor/")}, True),
        ({PRE_COMMIT: hook_list("exclude: '('")}, True),
        ({PRE_COMMIT: hook_list("exclude: ^.recursive/")}, False),
        ({PRE_COMMIT: hook_list("files: ^docs/")}, False),
        ({PRE_COMMIT: hook_list("types_or: [css, javascript]")}, False),
        ({PRE_COMMIT: hook_list(top="exclude: ^.recursive/")}, False),
        ({PRE_COMMIT: hook_list(), CONFIG: "use-layouts: [adr]\n"}, False),
        ({"prek.toml": 'repos = [{hooks = [{id = "typos", exclude = {glob = "vendor/**"}}]}]'}, True),
        ({"prek.toml": 'repos = [{hooks = [{id = "typos", exclude = {glob = ["**/.recursive/**"]}}]}]'}, False),
        ({"package.json": '{"devDependencies": {"prettier": "3"}}'}, True),
        ({".prettierignore": "dist/\n"}, True),
        ({".prettierignore": "*.md\n"}, False),
        ({".prettierignore": "/.recursive\n"}, False),
    ],
)
def test_a_formatter_is_judged_by_what_it_would_be_given(project, files, reaches):
    for path, text in files.items():
        project.write(path, text)
    assert len(problems(project, "formatter")) == reaches


def test_a_list_of_hooks_with_the_wrong_shape_is_described_in_plain_words(project):
    project.write(".pre-commit-config.yaml", "to be written\n")
    done = project.run("recursive-gate", "doctor")
    assert "does not have the form `repos:`" in done.stdout + done.stderr


@pytest.mark.parametrize(("pattern", "is_noted"), [("src/**", True), ("app/**", False)])
def test_a_require_run_that_matches_nothing_is_noted(project, pattern, is_noted):
    said = project.cli("init", "--require-run", pattern, "--no-ci").stdout
    assert ("matches no file" in said) is is_noted
    assert ("matches no file" in project.cli("doctor", "--no-ci").stdout) is is_noted


def test_init_keeps_formatters_away_or_names_those_that_it_could_not(landed):
    landed.write(".prettierrc", "{}")
    landed.write(PRE_COMMIT, "repos:\n- hooks:\n  - id: typos\n  - id: mdformat\n    exclude: &skip ^vendor/\n")
    assert len(problems(landed, "formatter")) == 3
    said = landed.cli("init", "--hooks", "none", "--no-ci").stdout
    (problem,) = problems(landed, "formatter")
    assert "mdformat" in problem.fix and f"next: {problem.fix}" in said


def workflow(step, events="pull_request"):
    return f"on: {events}\njobs:\n  gate:\n    steps:\n      - {step}\n"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({WORKFLOW: workflow("uses: acme/recursive-gate@v1")}, None),
        ({WORKFLOW: workflow("run: recursive-gate check --merge", "{push: {}}")}, None),
        ({WORKFLOW: workflow("run: pre-commit run -a"), PRE_COMMIT: "repos: [hooks: [id: recursive-gate]]"}, None),
        ({".gitlab-ci.yml": "gate:\n  script: [recursive-gate check, !reference [.a, b]]\n"}, None),
        ({"Jenkinsfile": "sh 'recursive-gate check'"}, None),
        ({WORKFLOW: workflow("run: pre-commit run -a")}, "no CI job"),
        ({WORKFLOW: workflow("run: make  # Later: recursive-gate check")}, "no CI job"),
        ({WORKFLOW: workflow("run: pip install recursive-gate")}, "no CI job"),
        ({WORKFLOW: workflow("uses: OWNER/recursive-gate@main")}, "where the Action is"),
        ({WORKFLOW: workflow("run: recursive-gate audit", "[schedule]")}, "no pull request"),
        ({WORKFLOW: workflow("{run: recursive-gate check, continue-on-error: true}")}, "passes when"),
        ({".gitlab-ci.yml": "gate: {script: recursive-gate check, allow_failure: true}\n"}, "passes when"),
        ({WORKFLOW: workflow("[run: recursive-gate check")}, "not valid YAML"),
    ],
)
def test_a_ci_job_counts_only_if_it_can_fail_a_change(project, files, cause):
    for path, text in files.items():
        project.write(path, text)
    found = [problem.message for problem in problems(project, "ci")]
    assert len(found) == bool(cause) and all(cause in message for message in found)


def test_on_gitlab_a_github_workflow_is_no_job(project):
    project.write(WORKFLOW, workflow("uses: acme/recursive-gate@v1"))
    project.git("remote", "add", "origin", "git@gitlab.example.invalid:acme/app.git")
    (problem,) = problems(project, "ci")
    assert ".gitlab-ci.yml" in problem.fix
