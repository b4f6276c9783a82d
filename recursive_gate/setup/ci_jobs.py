"""Finds the CI configuration files that run the gate."""

from __future__ import annotations

import re

from recursive_gate.setup import managers
from recursive_gate.setup.editor import Editor

WORKFLOWS_FOLDER = ".github/workflows"
WORKFLOW_FILE = f"{WORKFLOWS_FOLDER}/recursive-gate.yml"
GITLAB_FILE = ".gitlab-ci.yml"

_CI_FOLDERS = (
    WORKFLOWS_FOLDER,
    ".gitea/workflows",
    ".forgejo/workflows",
    ".gitlab",
    ".gitlab/ci",
    ".buildkite",
    ".circleci",
    ".woodpecker",
)
_CI_FILES = (
    GITLAB_FILE,
    ".drone.yml",
    ".travis.yml",
    ".woodpecker.yml",
    "Jenkinsfile",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
)

_GATE_CALL = re.compile(
    r"""^[^#\n]*(?:                                  # Outside a comment:
          \buses:\s*\S*recursive-gate                # uses: me/recursive-gate@v1
        | recursive[-_]gate["']?\ (?:-C\ \S+\ )?(?:check|audit|hook)\b
    )""",
    re.MULTILINE | re.VERBOSE,
)
# Matches a line that has pre-commit or prek run the project's hooks, as a command or an Action.
_HOOK_LIST_CALL = re.compile(r"(?m)^[^#\n]*\b(?:pre-commit|prek)(?: run\b|[/-]action@)")
# Matches a step that uses any Action but GitHub's own.
_OTHER_ACTION = re.compile(r"(?m)^[^#\n]*\buses:\s*(?!\s|actions/)")


def calls_gate(text: str) -> bool:
    """Return whether CI configuration uses the Action, or runs a command that gives a verdict."""
    return _GATE_CALL.search(text) is not None


def files_that_run_gate(editor: Editor) -> list[str]:
    """Return the CI files that run the gate, themselves or through pre-commit."""
    hook_lists = [editor.read(path) for path in managers.HOOK_LIST_FILES]
    pre_commit_runs_gate = any("recursive-gate" in text for text in hook_lists)

    paths = []
    for path in _ci_files(editor):
        text = editor.read(path)
        # `init` may have been given a copy of the gate's repository under another name.
        has_renamed_action = path == WORKFLOW_FILE and _OTHER_ACTION.search(text)
        through_pre_commit = pre_commit_runs_gate and _HOOK_LIST_CALL.search(text)
        if calls_gate(text) or has_renamed_action or through_pre_commit:
            paths.append(path)
    return paths


def _ci_files(editor: Editor) -> list[str]:
    paths = []
    for folder in _CI_FOLDERS:
        paths += [path for path in editor.plan.files_in(folder) if path.endswith((".yml", ".yaml"))]
    return [*paths, *_CI_FILES]
