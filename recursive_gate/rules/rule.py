"""What a rule is: its id, its functions, and all that the rest of the gate needs to know about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from recursive_gate.documents.text import sha256
from recursive_gate.files import Delta
from recursive_gate.rules.finding import ERROR, WARNING, Finding

if TYPE_CHECKING:
    from recursive_gate.model.change import Change, Texts
    from recursive_gate.runs.run import Member, Run


class Level(Enum):
    """How grave a rule's findings are, mildest first."""

    OFF = 0
    WARNING = 1
    AT_MERGE = 2
    ERROR = 3

    def __str__(self) -> str:
        return "warning, and an error at a merge" if self is Level.AT_MERGE else self.name.lower()


class Rule(NamedTuple):
    id: str
    group: str
    default: Level
    summary: str

    # Sees one run's folder and nothing else, so that its findings can be cached with the folder.
    check_run: Callable[[Run, Texts], Iterable[Finding]] | None = None
    check_change: Callable[[Change], Iterable[Finding]] | None = None

    any_layout: bool = False  # It also holds for runs whose documents have no lock header.
    strict: bool = False  # An error under `preset: strict`.
    tolerable: bool = False  # Where it is no error, a lock with this fault seals.
    guards_seal: bool = False  # It reports a sealed text that is not there, and ends only when that is back.
    shows_edit: bool = False  # Its findings show sealed text, so a waiver of it may be a redaction.
    report_once: bool = False  # Reported only by the change that brings it.
    transient: bool = False  # Honest work goes through this state, so an audit drops a warning that has ended.
    warns_once_fixed: bool = False  # Once mended, it is a warning in an audit.
    needs_approver: bool = False  # Only an approver can mend it.

    priority: int = 0  # Reports lead with the highest: an altered record, then an untrue one, then an untidy one.
    plural: str = ""  # The summary for several findings, with {} for their number.
    is_plain: bool = False  # The summary says all that a message does, so a folded list gives paths alone.
    draft_hint: str = ""  # What `lock` advises while the document can still be edited.

    def finding(
        self, path: str, message: str, hint: str, *, content: str = "", run: Run | None = None, **details: Any
    ) -> Finding:
        """`content` is what is at fault."""
        details.setdefault("severity", ERROR if self.default is Level.ERROR else WARNING)
        if run is not None:
            details.update(run=run.id, folder=run.folder)
        fingerprint = _fingerprint(self.id, path, content)
        return Finding(
            rule=self.id, group=self.group, path=path, message=message, hint=hint, fingerprint=fingerprint, **details
        )

    def about(self, run: Run, member: Member, message: str, hint: str, *, detail: str = "", **details: Any) -> Finding:
        """A finding about a document's present text."""
        details.setdefault("commit", member.version.commit or None)
        return self.finding(member.path, message, hint, content=f"{member.version.digest}{detail}", run=run, **details)

    def about_file(self, delta: Delta, message: str, hint: str, **details: Any) -> Finding:
        """A finding about what a changed file now holds."""
        return self.finding(delta.path, message, hint, content=held(delta), bound=(delta,), **details)

    def about_files(self, path: str, deltas: Sequence[Delta], message: str, hint: str, **details: Any) -> Finding:
        content = " ".join(f"{delta.path} {held(delta)}" for delta in deltas)
        files = tuple(delta.path for delta in deltas)
        return self.finding(path, message, hint, content=content, bound=tuple(deltas), files=files, **details)


def held(delta: Delta) -> str:
    return delta.new.blob if delta.new else f"deleted {delta.old.blob if delta.old else ''}"


def file_by_file(finding: Finding) -> Iterator[str]:
    """The fingerprints that a finding about several files would have, if each were reported alone."""
    return (_fingerprint(finding.rule, delta.path, held(delta)) for delta in finding.bound)


def _fingerprint(rule: str, path: str, content: str) -> str:
    """It is stored in users' waivers, so its recipe must not change."""
    return sha256(f"{rule}\0{path}\0{content}")[:32]
