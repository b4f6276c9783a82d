"""A repository's policy as values."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.rules.finding import ERROR, OFF, Finding
from recursive_gate.runs.settings import Settings


class Config(NamedTuple):
    base: str = ""
    severities: tuple[tuple[str, str], ...] = ()
    settings: Settings = Settings()
    approvers: tuple[tuple[str, str], ...] = ()  # The fingerprint of each key, and whose it is.

    def severity_of(self, finding: Finding) -> str:
        if finding.required:
            return ERROR
        return next((severity for rule, severity in self.severities if rule == finding.rule), finding.severity)

    def is_off(self, rule: str) -> bool:
        return (rule, OFF) in self.severities


class Waiver(NamedTuple):
    path: str
    rule: str
    fingerprint: str
    reason: str
    expires: str = ""  # The last day on which it holds, as YYYY-MM-DD.
    signature: str = ""  # An approver's, over every other field.


class Policy(NamedTuple):
    config: Config = Config()
    waivers: tuple[Waiver, ...] = ()
