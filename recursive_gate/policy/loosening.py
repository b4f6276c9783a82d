"""Says how one policy asks for less than another."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.policy.config import Config, Policy
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import Layout
from recursive_gate.runs.patterns import Pattern
from recursive_gate.wording import count, some


def loosened(old: Policy, new: Policy) -> dict[str, str]:
    """For each of the gate's two files, what it now lets through."""
    added = set(new.waivers) - set(old.waivers)
    found = {CONFIG_FILE: some(list(_in_config(old.config, new.config)), 4)}
    found[WAIVERS_FILE] = f"{count(len(added), 'waiver')} added or changed" if added else ""
    return {file: how for file, how in found.items() if how}


def _in_config(old: Config, new: Config) -> Iterator[str]:
    for rule in RULES.values():
        before, after = _level(old, rule), _level(new, rule)
        if after.value < before.value:
            yield f"{rule.id} is now {after}"
    was, now = old.settings, new.settings
    yield from (f"ignore-paths takes in {text}" for text in _widened(was.ignored, now.ignored))
    yield from (f"require-run gives up {text}" for text in _widened(now.require_run, was.require_run))
    yield from (f"locked-paths gives up {text}" for text in _widened(now.locked, was.locked))
    yield from (f"`{heading}` now heads a file list" for heading in now.headings if heading not in was.headings)
    yield from _in_layouts(was.layouts, now.layouts)
    dropped = (role for role in was.require_approval if role not in now.require_approval)
    yield from (f"require-approval gives up {role}" for role in dropped)
    yield from (f"{name} may approve with {key}" for key, name in new.approvers if (key, name) not in old.approvers)
    if now.seal_at_merge and not was.seal_at_merge:
        yield "seal-at is now merge"
    if old.base != new.base:
        yield f"base is now {new.base or 'the default branch'}"


def _in_layouts(old: tuple[Layout, ...], new: tuple[Layout, ...]) -> Iterator[str]:
    kept = {layout.name for layout in new}
    if dropped := [layout.name for layout in old if layout.name not in kept]:
        yield f"runs of {some(dropped, 2)} are no longer checked"
    yield from (f"layout {layout.name} is changed" for layout in old if layout.name in kept and layout not in new)


def _level(config: Config, rule: Rule) -> Level:
    severity = dict(config.severities).get(rule.id)
    return Level[severity.upper()] if severity else rule.default


def _widened(old: tuple[Pattern, ...], new: tuple[Pattern, ...]) -> list[str]:
    gained = [pattern.text for pattern in new if pattern.includes and pattern not in old]
    return gained + [pattern.text[1:] for pattern in old if not pattern.includes and pattern not in new]
