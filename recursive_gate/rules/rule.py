"""How a rule is declared, and how it builds its findings and their fingerprints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from recursive_gate.documents.text import sha256
from recursive_gate.files import Delta
from recursive_gate.rules.finding import ERROR, WARNING, Finding

if TYPE_CHECKING:
    from recursive_gate.model.change import Change, Texts
    from recursive_gate.runs.member import Member
    from recursive_gate.runs.run import Run


class Level(Enum):
    """The default severity of a rule's findings, mildest first."""

    OFF = 0
    WARNING = 1
    AT_MERGE = 2
    ERROR = 3

    def __str__(self) -> str:
        if self is Level.AT_MERGE:
            return "warning, and an error at a merge"
        return self.name.lower()


class Rule(NamedTuple):
    """One rule: its id, its checks, and how audits, presets and reports treat its findings."""

    id: str
    group: str
    default: Level
    summary: str

    # A rule has one of these checks, or both. `check_run` sees one run's folder and nothing else,
    # so that its findings can be cached with the folder.
    check_run: Callable[[Run, Texts], Iterable[Finding]] | None = None
    check_change: Callable[[Change], Iterable[Finding]] | None = None

    # It also applies in layouts without lock headers.
    any_layout: bool = False
    # It is an error under `preset: strict`.
    strict: bool = False
    # If the configuration lowers it from an error, a lock with this fault still seals.
    tolerable: bool = False
    # It reports that a sealed text is not there, and is resolved only when that text is back.
    guards_seal: bool = False
    # Its findings show sealed text, so a waiver of one may be a redaction.
    shows_edit: bool = False
    # Only the change that introduces the fault reports it.
    report_once: bool = False
    # Honest work passes through this state, so an audit drops a warning that was resolved.
    transient: bool = False
    # Once the fault is resolved, an audit reports it as a warning.
    warns_once_fixed: bool = False
    # Only an approver can resolve it.
    needs_approver: bool = False

    # Reports lead with the highest: an altered record, then an untrue one, then an untidy one.
    priority: int = 0
    # The summary for several findings, with {} for their number.
    plural: str = ""
    # The summary says all that a message does, so a folded list of findings gives only paths.
    summary_replaces_message: bool = False
    # The hint that `lock` gives while the document can still be edited.
    draft_hint: str = ""

    def finding(
        self,
        path: str,
        message: str,
        hint: str,
        *,
        content: str = "",
        run: Run | None = None,
        **fields: Any,
    ) -> Finding:
        """Return a finding of this rule. `fields` are any other fields of `Finding`.

        `content` identifies what is at fault, such as a text's digest. It goes into the
        fingerprint, so a waiver stops matching once the content changes. Users' waivers store
        fingerprints, so a released rule must keep passing exactly the same `content`.
        """
        if self.default is Level.ERROR:
            fields.setdefault("severity", ERROR)
        else:
            fields.setdefault("severity", WARNING)
        if run is not None:
            fields.update(run=run.id, folder=run.folder)
        return Finding(
            rule=self.id,
            group=self.group,
            path=path,
            message=message,
            hint=hint,
            fingerprint=_fingerprint(self.id, path, content),
            **fields,
        )

    def about_document(
        self, run: Run, member: Member, message: str, hint: str, *, detail: str = "", **fields: Any
    ) -> Finding:
        """Return a finding about a document's present text.

        `detail` goes into the fingerprint, to tell apart several findings about one text.
        """
        fields.setdefault("commit", member.version.commit or None)
        content = f"{member.version.digest}{detail}"
        return self.finding(member.path, message, hint, content=content, run=run, **fields)

    def about_file(self, delta: Delta, message: str, hint: str, **fields: Any) -> Finding:
        """Return a finding about the new content of one changed file."""
        content = content_id(delta)
        return self.finding(delta.path, message, hint, content=content, bound=(delta,), **fields)

    def about_files(
        self, path: str, deltas: Sequence[Delta], message: str, hint: str, **fields: Any
    ) -> Finding:
        """Return one finding, reported at `path`, about the new content of several files."""
        return self.finding(
            path,
            message,
            hint,
            content=" ".join(f"{delta.path} {content_id(delta)}" for delta in deltas),
            bound=tuple(deltas),
            files=tuple(delta.path for delta in deltas),
            **fields,
        )


def content_id(delta: Delta) -> str:
    """Return what a fingerprint records about a changed file: its new blob, or the deleted one."""
    if delta.new:
        return delta.new.blob
    if delta.old:
        return f"deleted {delta.old.blob}"
    return "deleted "


def per_file_fingerprints(finding: Finding) -> Iterator[str]:
    """Yield the fingerprint that each file of a finding would have if it were reported alone."""
    for delta in finding.bound:
        yield _fingerprint(finding.rule, delta.path, content_id(delta))


def _fingerprint(rule_id: str, path: str, content: str) -> str:
    # Users' waivers store the result, so this recipe must never change.
    return sha256(f"{rule_id}\0{path}\0{content}")[:32]
