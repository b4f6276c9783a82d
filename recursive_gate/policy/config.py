"""The values that make up a repository's policy."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.files import Delta, File
from recursive_gate.rules.finding import ERROR, OFF, Finding
from recursive_gate.runs.settings import Settings


class Config(NamedTuple):
    """The contents of `.recursive-gate.yaml`."""

    # The branch to compare with. Empty for the default branch.
    base: str = ""
    # Pairs of a rule's id and the severity that replaces its default.
    severities: tuple[tuple[str, str], ...] = ()
    settings: Settings = Settings()
    # Pairs of a key's fingerprint and its owner's name.
    approvers: tuple[tuple[str, str], ...] = ()
    # `old-errors: ignore`
    ignores_old_errors: bool = False

    def severity_of(self, finding: Finding) -> str:
        """Return the severity that a finding has under this configuration."""
        if finding.required:
            return ERROR
        for rule, severity in self.severities:
            if rule == finding.rule:
                return severity
        return finding.severity

    def is_off(self, rule: str) -> bool:
        """Return whether the configuration turns off the rule with this id."""
        return (rule, OFF) in self.severities


class WaivedChange(NamedTuple):
    """The change of one file that an approver signed a waiver for."""

    path: str
    # Each is a mode and a blob id, such as "100644 8ab686e...", or "none" for no file.
    old: str
    new: str

    @classmethod
    def of(cls, delta: Delta) -> WaivedChange:
        return cls(delta.path, _describe_file(delta.old), _describe_file(delta.new))


def _describe_file(file: File | None) -> str:
    if file is None:
        return "none"
    return f"{file.mode} {file.blob}"


class Waiver(NamedTuple):
    """Permission for one finding to pass."""

    path: str
    rule: str
    fingerprint: str
    reason: str
    # The last day on which it is valid, as YYYY-MM-DD.
    expires: str = ""
    # An approver's signature over every other field.
    signature: str = ""
    # For a signed waiver about code: what it covers, and the commit that the change starts from.
    # Release 0.2.0 wrote neither.
    changes: tuple[WaivedChange, ...] = ()
    base: str = ""


class Policy(NamedTuple):
    """A configuration and the waivers that go with it."""

    config: Config = Config()
    waivers: tuple[Waiver, ...] = ()
