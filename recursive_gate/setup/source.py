"""Where this copy of the gate came from, so that hooks and CI can be pinned to the same place."""

from __future__ import annotations

import json
import re
from importlib import metadata
from typing import NamedTuple

from recursive_gate.errors import GateError


class Source(NamedTuple):
    url: str
    revision: str

    @property
    def action(self) -> str | None:
        """The `uses:` value, if the repository is on GitHub."""
        found = re.fullmatch(r"(?:https://|ssh://git@|git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url)
        return f"{found[1]}@{self.revision}" if found else None


def parse(given: str) -> Source:
    url, _, revision = given.removeprefix("git+").rpartition("@")
    if not re.fullmatch(r"\S+", url) or not re.fullmatch(r"[\w./-]+", revision):
        raise GateError(f"--source {given} names no revision", "write it as URL@TAG or URL@COMMIT")
    return Source(url, revision)


def installed() -> Source | None:
    """None for a wheel, or for a folder that only this machine has."""
    try:
        origin = json.loads(metadata.distribution("recursive-gate").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None
    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return None
    return Source(origin["url"], origin["vcs_info"]["commit_id"])
