"""Lets git read the checkout and reach its remote, without changing the job's git settings.

It goes through this process's environment, because git itself starts fetches in a partial clone.
"""

from __future__ import annotations

import base64
import os
import re
from pathlib import Path

from recursive_gate.errors import GateError
from recursive_gate.repo.git import Git

# The first to take settings from the environment.
_OLDEST_GIT = (2, 31)


def prepare_git(directory: str, token: str, scratch: Path) -> None:
    """`scratch` is a folder that lasts as long as git is needed."""
    git = Git(str(scratch))
    _require_version(git)
    _trust_checkout(git, Path(directory).resolve(), scratch / "gitconfig")
    os.environ["GIT_TERMINAL_PROMPT"] = "0"
    server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/")
    if server and token:
        _send_token(server, token)


def _require_version(git: Git) -> None:
    version = tuple(int(number) for number in re.findall(r"\d+", git.run("version"))[:2])
    if version < _OLDEST_GIT:
        found, needed = (".".join(map(str, numbers)) for numbers in (version, _OLDEST_GIT))
        raise GateError(
            f"git {found} is too old: the Action needs {needed} or later",
            "install a newer git before actions/checkout, or run this job outside the container",
        )


def _trust_checkout(git: Git, directory: Path, config: Path) -> None:
    """In a container job the checkout belongs to another user, and git refuses to read it.

    Before 2.38, git takes safe.directory from a global file but not from the environment.
    """
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    # The repository's top may be any folder between the two.
    above = [folder for folder in directory.parents if folder.is_relative_to(workspace)]
    for file in _global_configs():
        git.run("config", "--file", str(config), "--add", "include.path", file)
    for folder in (directory, *above):
        git.run("config", "--file", str(config), "--add", "safe.directory", folder.as_posix())
    os.environ["GIT_CONFIG_GLOBAL"] = str(config)


def _global_configs() -> list[str]:
    """The files that git would have read in place of ours."""
    if "GIT_CONFIG_GLOBAL" in os.environ:
        named = os.environ["GIT_CONFIG_GLOBAL"]
        return [os.path.abspath(named)] if os.path.isfile(named) else []
    home = os.environ.get("HOME") or os.path.expanduser("~")
    config_home = os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
    return [f"{config_home}/git/config", f"{home}/.gitconfig"]


def _send_token(server: str, token: str) -> None:
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    key = f"http.{server}/.extraheader"
    # The empty value drops the header that the checkout stored: GitHub refuses two.
    _add_setting(key, "")
    _add_setting(key, f"AUTHORIZATION: basic {credentials}")


def _add_setting(key: str, value: str) -> None:
    """Adds to the settings that the job's environment already has."""
    place = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ[f"GIT_CONFIG_KEY_{place}"] = key
    os.environ[f"GIT_CONFIG_VALUE_{place}"] = value
    os.environ["GIT_CONFIG_COUNT"] = str(place + 1)
