"""Pieces of messages and hints that several groups of rules share."""

from __future__ import annotations

from recursive_gate.runs.member import Member
from recursive_gate.wording import PLACEHOLDER, command, waive


def addendum_command_hint(path: str, *options: str) -> str:
    """Return the end of a hint whose command writes a whole addendum.

    The command also runs as printed, and then records no reason.
    """
    return f"and say why: {command('addendum', path, *options, '--message', PLACEHOLDER)}"


def waiver_hint(rule_id: str, path: str) -> str:
    """Return the end of a hint for a finding that only a waiver can clear."""
    return f"ask a maintainer to accept it: {waive(rule_id, path)}"


def restore_or_keep_advice(member: Member) -> tuple[str, str]:
    """Return the hint and the note for a sealed document that was edited."""
    sealing = member.sealing
    keep = addendum_command_hint(member.path, "--from-edit", *sealing.addendum_options)
    hint = f"undo the edit; or keep it {sealing.correction_place}, {keep}"
    note = f"to undo it: {command('restore', member.path)}"
    return hint, note
