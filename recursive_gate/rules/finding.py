"""What a rule reports."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.documents.forms import Form
from recursive_gate.files import Delta

ERROR, WARNING, OFF = "error", "warning", "off"


class Finding(NamedTuple):
    """One fault. Read its fields by name: later releases may add more."""

    rule: str
    severity: str
    path: str
    message: str
    hint: str  # How to get on. Where there is a command, the hint ends with it.
    fingerprint: str
    line: int | None = None
    run: str | None = None
    folder: str | None = None  # The run's folder; ids alone can repeat in a monorepo.
    note: str = ""  # Further advice.
    files: tuple[str, ...] = ()  # For a finding about several files.
    entry: str = ""  # For a finding about an entry of a file list.
    commit: str | None = None
    resolved_in: str | None = None
    sealed_in: str | None = None
    waived: bool = False
    reason: str = ""  # The waiver's.
    inherited: bool = False  # It also holds at the base.
    diff: tuple[str, ...] = ()  # Unified diff lines from the sealed text.
    blobs: tuple[str, ...] = ()  # The sealed text and the present one.
    form: Form | None = None  # Where git seals: says which parts of those texts count.
    yields_to: str = ""  # The fingerprint of a finding that reports the same cause better.
    group: str = ""
    gist: str = ""  # What sets it apart from others of its rule, in a few words.
    by_git: bool = False  # Its run's documents have no lock header.
    may_be_separate: bool = False  # Its files may be other work than the run's, which would have passed.
    forgiven: bool = False  # Once mended, it is a warning in an audit, whatever its rule says.
    required: bool = False  # `require-run` names its path, which outranks a severity set for the whole rule.
    bound: tuple[Delta, ...] = ()  # The changed files whose content is part of the fingerprint.
    hint_if_unsealed: str = ""  # For a fault in a sealed text that would be one with no seal too.
