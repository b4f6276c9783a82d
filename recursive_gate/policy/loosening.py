"""Describes the ways in which a new policy is more permissive than an old one."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.policy.config import Config, Policy
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import Pattern
from recursive_gate.runs.settings import Settings
from recursive_gate.wording import count, list_first_few


def describe_loosening(old: Policy, new: Policy) -> dict[str, str]:
    """Return a description of what each policy file newly allows, by the file's name.

    A file that allows nothing new is left out.
    """
    descriptions = {}

    config_changes = list(_config_changes(old.config, new.config))
    if config_changes:
        descriptions[CONFIG_FILE] = list_first_few(config_changes, 4)

    new_waivers = set(new.waivers) - set(old.waivers)
    if new_waivers:
        descriptions[WAIVERS_FILE] = f"{count(len(new_waivers), 'waiver')} added or changed"
    return descriptions


def _config_changes(old: Config, new: Config) -> Iterator[str]:
    yield from _lowered_rules(old, new)
    yield from _path_changes(old.settings, new.settings)
    for heading in new.settings.headings:
        if heading not in old.settings.headings:
            yield f"`{heading}` now heads a file list"
    yield from _layout_changes(old.settings.layouts, new.settings.layouts)
    yield from _approval_changes(old, new)
    if new.settings.seal_at_merge and not old.settings.seal_at_merge:
        yield "seal-at is now merge"
    if old.base != new.base:
        yield f"base is now {new.base or 'the default branch'}"


def _lowered_rules(old: Config, new: Config) -> Iterator[str]:
    for rule in RULES.values():
        old_level = _level(old, rule)
        new_level = _level(new, rule)
        if new_level.value < old_level.value:
            yield f"{rule.id} is now {new_level}"


def _level(config: Config, rule: Rule) -> Level:
    severity = dict(config.severities).get(rule.id)
    if not severity:
        return rule.default
    return Level[severity.upper()]


def _path_changes(old: Settings, new: Settings) -> Iterator[str]:
    for text in _matched_only_by(new.ignored, old.ignored):
        yield f"ignore-paths now includes {text}"
    for text in _matched_only_by(old.require_run, new.require_run):
        yield f"require-run no longer includes {text}"
    for text in _matched_only_by(old.locked, new.locked):
        yield f"locked-paths no longer includes {text}"


def _matched_only_by(patterns: tuple[Pattern, ...], others: tuple[Pattern, ...]) -> Iterator[str]:
    """Yield the globs that `patterns` may match and `others` may not.

    These are the patterns that only the first list has, and the `!` exceptions that only the
    second has.
    """
    for pattern in patterns:
        if pattern.includes and pattern not in others:
            yield pattern.text
    for pattern in others:
        if not pattern.includes and pattern not in patterns:
            yield pattern.text.removeprefix("!")


def _layout_changes(old: tuple[Layout, ...], new: tuple[Layout, ...]) -> Iterator[str]:
    new_names = {layout.name for layout in new}
    dropped = [layout.name for layout in old if layout.name not in new_names]
    if dropped:
        yield f"runs of {list_first_few(dropped, 2)} are no longer checked"

    for layout in old:
        if layout.name in new_names and layout not in new:
            yield f"layout {layout.name} is changed"


def _approval_changes(old: Config, new: Config) -> Iterator[str]:
    for role in old.settings.require_approval:
        if role not in new.settings.require_approval:
            yield f"require-approval no longer includes {role}"
    if old.settings.require_touch and not new.settings.require_touch:
        yield "require-touch is now false"
    for fingerprint, name in new.approvers:
        if (fingerprint, name) not in old.approvers:
            yield f"{name} may approve with {fingerprint}"
