"""What a rule reports."""

from __future__ import annotations

from typing import Any, NamedTuple

from recursive_gate.documents.text import sha256
from recursive_gate.rules.catalog import ERROR, RULES, WARNING
from recursive_gate.runs.run import Member, Run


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
    yields_to: str = ""  # The fingerprint of a finding that reports the same cause better.

    @property
    def group(self) -> str:
        return RULES[self.rule].group


def finding(
    rule: str, path: str, message: str, hint: str, *, content: str = "", run: Run | None = None, **details: Any
) -> Finding:
    """`content` is what is at fault. The fingerprint is stored in users' waivers, so its recipe must not change."""
    details.setdefault("severity", ERROR if RULES[rule].default == ERROR else WARNING)
    if run is not None:
        details.update(run=run.id, folder=run.folder)
    fingerprint = sha256(f"{rule}\0{path}\0{content}")[:32]
    return Finding(rule=rule, path=path, message=message, hint=hint, fingerprint=fingerprint, **details)


def about(run: Run, member: Member, rule: str, message: str, hint: str, *, detail: str = "", **details: Any) -> Finding:
    """A finding about a document's present text."""
    details.setdefault("commit", member.held.commit or None)
    return finding(rule, member.path, message, hint, content=f"{member.held.digest}{detail}", run=run, **details)
