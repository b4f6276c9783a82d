"""Finds where this copy of the gate came from, so that hooks and CI can be pinned to the same."""

from __future__ import annotations

import json
import re
from importlib import metadata
from typing import NamedTuple

from recursive_gate.errors import GateError

# For example "https://github.com/owner/name" or "git@github.com:owner/name.git".
_GITHUB_URL = re.compile(
    r"""
    (?: https:// | ssh://git@ | git@ ) github\.com [:/]
    (?P<repository> [\w.-]+ / [\w.-]+? )
    (?: \.git )? /?
    """,
    re.VERBOSE,
)
# Any text without white space, since a URL may also be a path.
_URL = re.compile(r"\S+")
# A tag, branch or commit, such as "v1.2.0".
_REVISION = re.compile(r"[\w./-]+")


class Source(NamedTuple):
    """A git repository of the gate, and a revision in it."""

    url: str
    revision: str

    @property
    def action(self) -> str | None:
        """The value for a workflow's `uses:`, or None if the repository is not on GitHub."""
        match = _GITHUB_URL.fullmatch(self.url)
        if match is None:
            return None
        return f"{match['repository']}@{self.revision}"


def find_source(option: str | None) -> Source | None:
    """Return the source that `--source` names, or else the one that the gate was installed from."""
    if option:
        return _parse(option)
    return _installed_source()


def _parse(option: str) -> Source:
    url, _, revision = option.removeprefix("git+").rpartition("@")
    if not _URL.fullmatch(url) or not _REVISION.fullmatch(revision):
        raise GateError(f"--source {option} names no revision", "write it as URL@TAG or URL@COMMIT")
    return Source(url, revision)


def _installed_source() -> Source | None:
    """Return None if the gate came from a wheel, or from a folder that only this machine has."""
    try:
        # pip records the origin in this file. See PEP 610.
        direct_url = metadata.distribution("recursive-gate").read_text("direct_url.json")
        origin = json.loads(direct_url or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None

    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return None
    return Source(origin["url"], origin["vcs_info"]["commit_id"])
