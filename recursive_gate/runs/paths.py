"""Tells code from the workflow's own files."""

from __future__ import annotations

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename

LEDGERS = {"decisions": "DECISIONS.md", "state": "STATE.md"}

_TOP_FILES = (".gitignore", CONFIG_FILE, WAIVERS_FILE)
_INSTRUCTIONS = frozenset(
    ("AGENTS.md", "AGENTS.override.md", "AGENT.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md",
     ".cursorrules", ".windsurfrules", ".clinerules", ".roorules")
)  # fmt: skip
_INSTRUCTION_FOLDERS = ("/.cursor/rules/", "/.windsurf/rules/", "/.clinerules/", "/.github/instructions/")
_HOOKS = ("pre-commit", "pre-merge-commit", "pre-push")
_GATE_SETUP = frozenset(
    (".claude/settings.json", ".cursor/hooks.json", ".gemini/settings.json", ".github/hooks/recursive-gate.json",
     ".github/workflows/recursive-gate.yml")
)  # fmt: skip
_SHARED_SETUP = frozenset(
    (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml", ".prettierignore",
     "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".config/lefthook.yml",
     ".config/lefthook.yaml",
     *(f"{folder}/{hook}" for folder in (".husky", ".githooks") for hook in _HOOKS))
)  # fmt: skip
_LOCK_FILES = frozenset(
    ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "go.sum", "go.work.sum",
     "packages.lock.json", "gradle.lockfile", "Package.resolved", ".terraform.lock.hcl", "pylock.toml")
)  # fmt: skip
_DEBRIS = frozenset(
    ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".venv", "node_modules",
     ".worktrees", ".DS_Store", "Thumbs.db")
)  # fmt: skip


def is_ledger(path: str) -> bool:
    """A ledger or memory note in one of the workflow's folders."""
    folder, _, name = f"/{path}".rpartition("/")
    if name in LEDGERS.values() and folder.endswith(("/.recursive", "/.codex", "/rlm")):
        return True
    return "/.recursive/memory/" in f"{folder}/"


def is_setup_file(path: str) -> bool:
    """A file that `init` writes to. Most hold a project's other tools too, so a run that changes one lists it."""
    return path in _GATE_SETUP or path in _SHARED_SETUP


def is_workflow_file(path: str) -> bool:
    rooted = f"/{path}"
    if path in _TOP_FILES or path in _GATE_SETUP or basename(path) in _INSTRUCTIONS:
        return True
    return "/." in rooted and (
        "/.recursive/" in rooted
        or "/.codex/" in rooted
        or rooted.endswith(("/.agent/PLANS.md", "/.github/copilot-instructions.md"))
        or (path.endswith((".md", ".mdc")) and any(folder in rooted for folder in _INSTRUCTION_FOLDERS))
    )


def is_lock_file(path: str) -> bool:
    """What a package manager writes beside its manifest."""
    return path.endswith(".lock") or basename(path) in _LOCK_FILES


def is_debris(path: str) -> bool:
    """What tools leave lying about. It is passed over only while it is untracked."""
    return path.endswith((".pyc", ".swp", "~")) or not _DEBRIS.isdisjoint(path.split("/"))
