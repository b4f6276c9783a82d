"""Recognizes, by their paths, the files that are not ordinary code."""

from __future__ import annotations

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename

# The ledger that the phase with each role updates.
LEDGERS = {"decisions": "DECISIONS.md", "state": "STATE.md"}
_LEDGER_FOLDERS = ("/.recursive", "/.codex", "/rlm")

# These belong to the workflow only at the top of the repository.
_TOP_LEVEL_FILES = (".gitignore", CONFIG_FILE, WAIVERS_FILE)

# Instructions for agents, in any folder.
_INSTRUCTION_NAMES = frozenset(
    (
        "AGENTS.md",
        "AGENTS.override.md",
        "AGENT.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        "GEMINI.md",
        "QWEN.md",
        ".cursorrules",
        ".windsurfrules",
        ".clinerules",
        ".roorules",
    )
)

_INSTRUCTION_SUFFIXES = ("/.agent/PLANS.md", "/.github/copilot-instructions.md")

# Every Markdown file in these folders is an instruction for agents.
_INSTRUCTION_FOLDERS = (
    "/.cursor/rules/",
    "/.windsurf/rules/",
    "/.clinerules/",
    "/.github/instructions/",
)

# The files in which `init` sets up the agents' hooks and the GitHub workflow.
_GATE_SETUP_FILES = frozenset(
    (
        ".claude/settings.json",
        ".cursor/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/recursive-gate.json",
        ".github/workflows/recursive-gate.yml",
    )
)

# The files that `init` edits, but that also configure a project's other tools.
_SHARED_SETUP_FILES = frozenset(
    (
        ".pre-commit-config.yaml",
        ".pre-commit-config.yml",
        "prek.toml",
        ".prettierignore",
        "lefthook.yml",
        "lefthook.yaml",
        ".lefthook.yml",
        ".lefthook.yaml",
        ".config/lefthook.yml",
        ".config/lefthook.yaml",
        "lefthook.json",
        "lefthook.jsonc",
        "lefthook.toml",
        ".lefthook/pre-commit/recursive-gate",
        ".lefthook/pre-merge-commit/recursive-gate",
        ".husky/post-checkout",
        ".husky/pre-commit",
        ".husky/pre-merge-commit",
        ".husky/pre-push",
        ".githooks/pre-commit",
        ".githooks/pre-merge-commit",
        ".githooks/pre-push",
    )
)

# The lock files of package managers, apart from those that end in `.lock`.
_LOCK_FILE_NAMES = frozenset(
    (
        "package-lock.json",
        "npm-shrinkwrap.json",
        "pnpm-lock.yaml",
        "bun.lockb",
        "go.sum",
        "go.work.sum",
        "packages.lock.json",
        "gradle.lockfile",
        "Package.resolved",
        ".terraform.lock.hcl",
        "pylock.toml",
    )
)

# Files and folders that tools leave behind.
_DEBRIS_NAMES = frozenset(
    (
        "__pycache__",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
        ".hypothesis",
        ".tox",
        ".venv",
        "node_modules",
        ".worktrees",
        ".DS_Store",
        "Thumbs.db",
    )
)


def is_ledger(path: str) -> bool:
    """Return whether `path` is a ledger or a memory note in one of the workflow's folders."""
    folder, _, name = f"/{path}".rpartition("/")
    if name in LEDGERS.values() and folder.endswith(_LEDGER_FOLDERS):
        return True
    return "/.recursive/memory/" in f"{folder}/"


def is_in_recursive_folder(path: str) -> bool:
    """Return whether `path` is under a folder named `.recursive`, at any depth."""
    return "/.recursive/" in f"/{path}"


def is_setup_file(path: str) -> bool:
    """Return whether `init` writes to `path`.

    Most of these files configure other tools too, so a run that changes one has to list it.
    """
    return path in _GATE_SETUP_FILES or path in _SHARED_SETUP_FILES


def is_workflow_file(path: str) -> bool:
    """Return whether `path` belongs to the workflow, the gate or an agent, and so is not code."""
    if path in _TOP_LEVEL_FILES or path in _GATE_SETUP_FILES:
        return True
    if basename(path) in _INSTRUCTION_NAMES:
        return True

    # The rest are all in hidden folders, so most paths stop here.
    rooted = f"/{path}"
    if "/." not in rooted:
        return False
    if "/.recursive/" in rooted or "/.codex/" in rooted or rooted.endswith(_INSTRUCTION_SUFFIXES):
        return True
    if not path.endswith((".md", ".mdc")):
        return False
    return any(folder in rooted for folder in _INSTRUCTION_FOLDERS)


def is_lock_file(path: str) -> bool:
    """Return whether `path` is the lock file of a package manager."""
    return path.endswith(".lock") or basename(path) in _LOCK_FILE_NAMES


def is_tool_leftover(path: str) -> bool:
    """Return whether `path` is a tool's cache or backup, which is ignored while it is untracked."""
    if path.endswith((".pyc", ".swp", "~")):
        return True
    return not _DEBRIS_NAMES.isdisjoint(path.split("/"))
