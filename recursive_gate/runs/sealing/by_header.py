"""Sealing by a lock header, as recursive-mode and its relatives do it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recursive_gate.documents.document import SKIPPED, Document
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.run_locations import FixedRootFinder, RunFinder
from recursive_gate.runs.sealing.strategy import ABANDONED_LABEL, ABANDONED_TOPIC, Sealing
from recursive_gate.wording import command

if TYPE_CHECKING:
    from recursive_gate.runs.layouts import Layout, Phase
    from recursive_gate.runs.locator import PathLocation
    from recursive_gate.runs.member import Member
    from recursive_gate.runs.record_builder import RecordBuilder, TextReader, WrittenDocument
    from recursive_gate.runs.run import Run

# What a message calls the document of each role.
_NOUNS = {
    "requirements": "requirements document",
    "worktree": "worktree document",
    "analysis": "analysis",
    "root-cause": "root-cause analysis",
    "plan": "plan",
    "summary": "implementation summary",
    "review": "code review",
    "tests": "test summary",
    "qa": "QA document",
    "decisions": "decisions update",
    "state": "state update",
    "memory": "memory review",
}


class HeaderSealing(Sealing):
    """A document seals, whole, in the first commit where its header holds a valid lock."""

    has_lock_header = True
    uses_addenda = True
    requires_file_list = True

    sealed_word = "locked"
    correction_place = "in an addendum"
    addendum_options = ("--lock",)

    # Layouts

    def run_finders(self, layouts: Sequence[Layout]) -> Sequence[RunFinder]:
        # Several of these layouts may use one root. The names of a run's files tell them apart.
        layouts_by_root: dict[str, list[Layout]] = {}
        for layout in layouts:
            for root in dict.fromkeys((*layout.roots, layout.archive)):
                layouts_by_root.setdefault(root, []).append(layout)

        finders = [FixedRootFinder(root, tuple(users)) for root, users in layouts_by_root.items()]
        # A shared root is tried last. For example, `rlm` is also the end of `.codex/rlm`, and it
        # could be a package that holds `.recursive`.
        finders.sort(key=lambda finder: (finder.is_shared, finder.is_archive, -len(finder.root)))
        return finders

    def describes_code(self, phase: Phase) -> bool:
        return phase.role in ("plan", "summary")

    # Commits

    def seal_documents(
        self, builder: RecordBuilder, written: Sequence[WrittenDocument], texts: TextReader
    ) -> None:
        # Imported here, because it imports this module indirectly, and the guard seldom needs it.
        from recursive_gate.runs.sealing.locks import seal_locked_documents

        seal_locked_documents(builder, written)

    def opens_run(self, location: PathLocation, document: Document) -> bool:
        return activates_run(location.kind, location.role, document)

    def is_ready_to_land_after(self, location: PathLocation) -> bool:
        return location.role == "summary"

    # Runs

    def phases_by_role(self, run: Run) -> dict[str, Phase]:
        phases: dict[str, Phase] = {}
        for phase in run.layout_phases:
            phases.setdefault(phase.role, phase)
        return phases

    def is_waiting_for(self, run: Run, phase: Phase, member: Member) -> bool:
        if member.begun:
            return not member.locked
        return run.requires(phase)

    def next_phase(self, run: Run, waiting: Sequence[Phase]) -> Phase:
        return waiting[0]

    def next_step(self, run: Run, phase: Phase) -> str:
        return f"write {run.label_of(phase.file)}"

    def may_change_more_code(self, run: Run) -> bool:
        if not run.has_locked("summary"):
            return True
        # A review, the tests or an addendum may still lead to a fix while it is a draft.
        for member in (run.member_for("review"), run.member_for("tests"), *run.addenda):
            if member and member.begun and not member.locked:
                return True
        return False

    def may_land_code(self, run: Run) -> bool:
        return run.has_locked("plan") or run.has_locked("summary")

    def may_list_files(self, run: Run, member: Member) -> bool:
        # Only the summary, later phases and their addenda say what code changed.
        summary = run.phase_for("summary")
        if summary is None or member.phase is None or member.document is None:
            return False
        return member.phase.step >= summary.step

    # Documents

    def claims_seal(self, member: Member, document: Document) -> bool:
        # An unreadable document has its own finding, and should not be reported as a draft too.
        return document.claims_lock or not document.readable

    def is_agreed(self, member: Member, role: str) -> bool:
        return member.locked

    def can_seal(self, member: Member) -> bool:
        return True

    def is_ready_to_sign(self, member: Member) -> bool:
        return member.locked

    def activates_run(self, member: Member) -> bool:
        if member.document is None:
            return False
        return activates_run(member.kind, _phase_role(member), member.document)

    def abandons_run(self, member: Member) -> bool:
        if member.seal and member.seal.moved_to and member.document is None:
            return ABANDONED_TOPIC in member.name  # Only its name is left in this folder.
        if member.kind != ADDENDUM or member.locked_document is None:
            return False
        return ABANDONED_LABEL.lower().replace(" ", "") in member.locked_document.fields

    def has_new_file_list(self, before: Member, after: Member) -> bool:
        return True

    # Messages and repairs

    def noun(self, member: Member) -> str:
        if member.kind == ADDENDUM:
            return "the addendum"
        noun = _NOUNS.get(_phase_role(member), "document")
        return f"the {noun}"

    def moment(self, member: Member) -> str:
        return "it was locked"

    def correction_hint(self, member: Member, what: str) -> str:
        return f"record {what} in an addendum: {command('addendum', member.path)}"

    def restored_text(self, member: Member, sealed: str, present: str) -> str:
        return sealed


def _phase_role(member: Member) -> str:
    if member.phase is None:
        return ""
    return member.phase.role


def activates_run(kind: str, role: str, document: Document) -> bool:
    """Return whether writing this document starts work on its run."""
    if document.is_scaffold or document.status == SKIPPED:
        return False
    if kind != PHASE:
        return kind == ADDENDUM

    # Requirements and a draft worktree document are often queued long before their run starts.
    if role == "requirements":
        return False
    if role == "worktree":
        return document.claims_lock
    return True
