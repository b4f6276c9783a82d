"""The fix that is printed under a group of findings: one command for all, where there is one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.rules.finding import Finding

# With more than this, a command is too long to read before running it.
_MAX_ARGUMENTS = 20

# A hint that ends in a command which takes many arguments where the hint has one.
_EXTENSIBLE_COMMAND = re.compile(
    r"""
    (?P<before>
        .* recursive-gate [ ]
        (?: lock | restore | approve | waive [ ] [\w-]++    # These take many paths.
          | addendum [ ] .+ [ ] (?P<option>--retract)       # This option can be repeated.
        ) [ ]
    )
    (?P<argument> (?: [^\s'"] | '[^']*+' | "[^"]*+" )++ )   # One word, as a shell reads it.
    (?P<after> .* )
    """,
    re.VERBOSE,
)


class Fix(NamedTuple):
    """What to print under a group. The hint is empty if there is nothing to fix."""

    label: str
    hint: str
    note: str


def fix_for(group: Sequence[Finding]) -> Fix:
    """Return the fix for all of a group's open findings, or else for the first."""
    findings = [finding for finding in group if not finding.resolved_in] or group
    notes = [finding.note for finding in findings if finding.note]
    note = ""
    if notes:
        note = _combine(notes) or notes[0]

    hints = [finding.hint for finding in findings if finding.hint]
    if not hints:
        return Fix("", "", note)
    combined = _combine(hints)
    if combined:
        return Fix("fix", combined, note)
    return Fix("fix (and likewise the others)", hints[0], note)


def _combine(hints: Sequence[str]) -> str | None:
    """Return one hint that does what all of these do, or None if there is none."""
    distinct = list(dict.fromkeys(hints))
    if len(distinct) == 1:
        return distinct[0]
    first = _EXTENSIBLE_COMMAND.fullmatch(distinct[0])
    if first is None or len(distinct) > _MAX_ARGUMENTS:
        return None

    arguments = []
    for hint in distinct:
        match = _EXTENSIBLE_COMMAND.fullmatch(hint)
        if match is None or match.group("before", "after") != first.group("before", "after"):
            return None
        arguments.append(match["argument"])

    separator = " --retract " if first["option"] else " "
    return first["before"] + separator.join(arguments) + first["after"]


def message_with_fix(finding: Finding) -> str:
    """Return the finding's message followed by its fix, for formats that have one text."""
    if not finding.hint:
        return finding.message
    return f"{finding.message}. Fix: {finding.hint}"
