"""A repository's policy as values."""

from __future__ import annotations

from typing import Any, NamedTuple

from recursive_gate.rules.catalog import ERROR, OFF
from recursive_gate.rules.change import Settings
from recursive_gate.rules.finding import Finding
from recursive_gate.workflow.layouts import Layout, Phase
from recursive_gate.workflow.patterns import Pattern
from recursive_gate.workflow.scope import Scope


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


def to_plain(value: Any) -> Any:
    """A Config or Waiver as nested tuples, for the cache."""
    return tuple(map(to_plain, value)) if isinstance(value, tuple) else value


def config_from_plain(plain: Any) -> Config:
    base, severities, ((layouts, ignored, locked, seal_at_merge, tolerated), require_run, headings) = plain
    layouts = tuple(Layout(name, roots, tuple(map(Phase._make, phases)), own) for name, roots, phases, own in layouts)
    ignored, locked, require_run = (tuple(map(Pattern._make, rules)) for rules in (ignored, locked, require_run))
    scope = Scope(layouts, ignored, locked, seal_at_merge, tolerated)
    return Config(base, severities, Settings(scope, require_run, headings))
