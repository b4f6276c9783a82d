"""The git commands and settings that a CI job needs before its checkout can be checked.

Settings go into this process's environment. That leaves the job's own configuration unchanged, and
also reaches the fetches that git itself starts in a partial clone.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from recursive_gate.repo.git import Git
from recursive_gate.repo.repository import Repository

# Each number in "git version 2.43.0".
_NUMBER = re.compile(r"\d+")


def git_version(git: Git) -> tuple[int, ...]:
    """Return git's major and minor version, such as (2, 43)."""
    numbers = _NUMBER.findall(git.run("version"))
    return tuple(int(number) for number in numbers[:2])


def trust_directories(git: Git, directories: Iterable[Path], config_file: Path) -> None:
    """Let git read repositories in these directories, even if another user owns them.

    Before 2.38, git takes safe.directory from a global file but not from the environment. So this
    writes `config_file`, which includes the real global files, and makes it the global one.
    """
    add_to_file = ("config", "--file", str(config_file), "--add")
    for path in _global_config_files():
        git.run(*add_to_file, "include.path", path)
    for directory in directories:
        git.run(*add_to_file, "safe.directory", directory.as_posix())
    os.environ["GIT_CONFIG_GLOBAL"] = str(config_file)


def _global_config_files() -> list[str]:
    """Return the global configuration files that git reads at present."""
    override = os.environ.get("GIT_CONFIG_GLOBAL")
    if override is not None:
        if os.path.isfile(override):
            return [os.path.abspath(override)]
        return []

    home = os.environ.get("HOME") or os.path.expanduser("~")
    config_home = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
    return [f"{config_home}/git/config", f"{home}/.gitconfig"]


def disable_prompts() -> None:
    """Make git fail where it would ask for a password."""
    os.environ["GIT_TERMINAL_PROMPT"] = "0"


def set_http_header(server: str, header: str) -> None:
    """Make `header` the only extra header that git sends to `server`."""
    key = f"http.{server}/.extraheader"
    # The empty value drops the header that the checkout stored. GitHub refuses a request with two.
    _add_setting(key, "")
    _add_setting(key, header)


def _add_setting(key: str, value: str) -> None:
    """Add a setting after those that the environment already has."""
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ[f"GIT_CONFIG_KEY_{index}"] = key
    os.environ[f"GIT_CONFIG_VALUE_{index}"] = value
    os.environ["GIT_CONFIG_COUNT"] = str(index + 1)


def current_parents(repo: Repository, commit: str) -> list[str]:
    """Return a commit's parents, including any that a fetch has added since `repo` was opened."""
    return repo.git.run("rev-parse", f"{commit}^@").split()
