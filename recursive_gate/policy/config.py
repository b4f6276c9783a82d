"""A repository's policy as values."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.rules.catalog import ERROR, OFF
from recursive_gate.rules.finding import Finding
from recursive_gate.runs.settings import Settings


class Config(NamedTuple):
    base: str = ""
    severities: tuple[tuple[str, str], ...] = ()
    settings: Settings = Settings()

    def severity_of(self, finding: Finding) -> str:
        # `require-run` names its paths, so it outranks a setting for the whole rule.
        if finding.rule == "diff-no-run" and finding.severity == ERROR:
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


class Policy(NamedTuple):
    config: Config = Config()
    waivers: tuple[Waiver, ...] = ()
