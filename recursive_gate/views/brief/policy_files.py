"""Points out changes to the files that configure the gate, CI, hooks and agents."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, Delta, net_change
from recursive_gate.model.change import Change
from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.diff.workflow_files import IGNORE_FILES
from recursive_gate.runs import paths
from recursive_gate.views.brief.context import BriefContext

_AGENT_PROMPT = re.compile(
    r"""
      (?:^|/) \.(?:agents|claude|cursor|gemini)/
      (?: skills/[^/]+/SKILL\.md$                   # .claude/skills/deploy/SKILL.md
        | (?:commands|agents|rules)/                # web/.cursor/rules/style.mdc
      )
    | ^\.github/(?:agents|prompts)/                 # .github/prompts/fix.prompt.md
    | (?:^|/) \.kiro/steering/                      # .kiro/steering/product.md
    """,
    re.VERBOSE,
)
# Matched from the start of a path.
_HOOK_FILE = re.compile(
    r"""
      \.(?:claude|cursor|gemini|github)/hooks/      # .claude/hooks/lint.sh
    | \.(?:husky|githooks)/                         # .husky/pre-commit
    | \.?lefthook(?:-local)?\.(?:ya?ml|toml|json)$  # lefthook-local.yml
    | \.claude/settings\.local\.json$
    | \.github/workflows/recursive-gate\.yaml$
    """,
    re.VERBOSE,
)
# Matched from the start of a path.
_CI_FILE = re.compile(
    r"""
      \.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml$  # .github/workflows/test.yml
    | \.github/actions/.+/action\.ya?ml$
    | \.(?:gitlab/ci|circleci|buildkite|woodpecker)/      # .circleci/config.yml
    | (?: \.gitlab-ci | \.travis | \.drone | \.woodpecker | \.cirrus | \.?appveyor
        | azure-pipelines | bitbucket-pipelines | cloudbuild
      ) \.ya?ml$
    | Jenkinsfile$
    """,
    re.VERBOSE,
)


def changed_policy_files(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each such file that differs between the two ends of the range."""
    steps = [_policy_deltas(change) for change in context.changes if not change.is_import]
    deltas = net_change(steps)
    if not deltas:
        return

    # Imported here, because most changes touch no such file.
    from recursive_gate.views.brief.routine_edits import routinely_edited_paths

    minor_paths = routinely_edited_paths(context, deltas) - set(context.loosened)
    for delta in deltas:
        message = context.loosened.get(delta.path)
        if not message:
            message = f"{_describe_file(delta.path)} was {delta.action}"
        yield Attention(Kind.POLICY, delta.path, message, is_minor=delta.path in minor_paths)


def _policy_deltas(change: Change) -> list[Delta]:
    candidates = list(change.workflow_files)
    # Some files steer CI, hooks or agents although they count as code for the file lists.
    for path in change.code:
        if _is_hook_file(path) or _CI_FILE.match(path) or _AGENT_PROMPT.search(path):
            candidates.append(path)

    deltas = []
    for path in candidates:
        if path in IGNORE_FILES or paths.is_ledger(path) or change.run_around(path):
            continue
        deltas.append(change.deltas[path])
    return deltas


def _is_hook_file(path: str) -> bool:
    return paths.is_setup_file(path) or bool(_HOOK_FILE.match(path))


def _describe_file(path: str) -> str:
    if path == CONFIG_FILE:
        return "the gate's configuration"
    if path == WAIVERS_FILE:
        return "the list of waivers"
    if _is_hook_file(path):
        return "a file that sets up hooks or checks"
    if _CI_FILE.match(path):
        return "a file that configures CI"
    return "a file that steers agents"
