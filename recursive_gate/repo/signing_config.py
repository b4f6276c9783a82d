"""Reads the settings that git itself uses to sign with an SSH key."""

from __future__ import annotations

import shlex
import subprocess

from recursive_gate.errors import GateError
from recursive_gate.repo.repository import Repository


def ssh_program(repo: Repository) -> str:
    """Return the program that is set to replace ssh-keygen, or an empty string."""
    return _setting(repo, "gpg.ssh.program", "--type=path")


def configured_key(repo: Repository) -> str:
    """Return the key that git would sign with, as a path or a public key, or an empty string."""
    return _setting(repo, "user.signingKey") or _run_default_key_command(repo)


def _run_default_key_command(repo: Repository) -> str:
    command = _setting(repo, "gpg.ssh.defaultKeyCommand")
    if not command:
        return ""

    try:
        result = subprocess.run(
            shlex.split(command), stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
    except (ValueError, OSError) as error:
        raise GateError(
            f"git's gpg.ssh.defaultKeyCommand cannot be run: {error}", "correct it, or pass --key"
        ) from None

    if result.returncode != 0:
        return ""
    first_line, _, _ = result.stdout.partition("\n")
    return first_line


def _setting(repo: Repository, name: str, *options: str) -> str:
    return repo.git.run("config", *options, "--get", name, accept=(0, 1)).strip()
