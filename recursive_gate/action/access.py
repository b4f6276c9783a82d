"""Lets git read the job's checkout and reach its remote, without changing the job's settings."""

from __future__ import annotations

import base64
import os
from pathlib import Path

from recursive_gate.errors import GateError
from recursive_gate.repo import ci_checkout
from recursive_gate.repo.git import Git

# The first version that has both GIT_CONFIG_COUNT and GIT_CONFIG_GLOBAL.
_MINIMUM_GIT_VERSION = (2, 32)


def prepare_git(directory: str, token: str, scratch: Path) -> None:
    """Set up git for this process. `scratch` is a folder that lasts as long as git is needed."""
    git = Git(str(scratch))
    _require_recent_git(git)

    # In a container job the checkout belongs to another user, and git refuses to read it.
    ci_checkout.trust_directories(git, _possible_repository_roots(directory), scratch / "gitconfig")
    ci_checkout.disable_prompts()

    server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/")
    if server and token:
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        ci_checkout.set_http_header(server, f"AUTHORIZATION: basic {credentials}")


def _require_recent_git(git: Git) -> None:
    version = ci_checkout.git_version(git)
    if version < _MINIMUM_GIT_VERSION:
        minimum = _format_version(_MINIMUM_GIT_VERSION)
        raise GateError(
            f"git {_format_version(version)} is too old: the Action needs {minimum} or later",
            "install a newer git before actions/checkout, or run this job outside the container",
        )


def _format_version(version: tuple[int, ...]) -> str:
    return ".".join(str(number) for number in version)


def _possible_repository_roots(directory: str) -> list[Path]:
    """Return `directory`, and each folder above it as far as the job's workspace."""
    start = Path(directory).resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    parents = [folder for folder in start.parents if folder.is_relative_to(workspace)]
    return [start, *parents]
