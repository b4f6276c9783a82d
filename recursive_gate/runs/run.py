"""Reads one folder of the record as a run, with its layout, phases and addenda."""

from __future__ import annotations

import copy
from collections.abc import Collection
from functools import cached_property, lru_cache

from recursive_gate.errors import GateError, closest_match
from recursive_gate.files import STEM, basename, join
from recursive_gate.runs.kinds import ADDENDUM, MISFILED, PHASE, RECEIPT, STRAY
from recursive_gate.runs.layouts import (
    ALWAYS,
    WITH_PROFILE,
    Layout,
    Phase,
    best_fit,
    narrow_by_seals,
)
from recursive_gate.runs.locator import RECEIPT_SUFFIX, Locator
from recursive_gate.runs.member import Member
from recursive_gate.runs.record import FileVersion, Folder
from recursive_gate.runs.record_builder import TextReader
from recursive_gate.runs.sealing import BY_HEADER
from recursive_gate.runs.sealing.strategy import Sealing

# In an addendum's name, this stands before the earlier phase that the addendum corrects.
# Example: `04-test-summary.upstream-gap.02-to-be-plan.addendum-01.md`.
UPSTREAM_GAP = ".upstream-gap."


class Run:
    """One folder of the record: a piece of work and its documents.

    A folder without any phase document is not really a run. Its `layout` and `id` are None.
    """

    def __init__(self, folder: Folder, locator: Locator, texts: TextReader) -> None:
        self._locator = locator
        self._faulty_locks = folder.faulty_locks
        self.folder = folder.path
        self.opened = folder.opened
        self.reopened = folder.reopened

        self.members: list[Member] = []
        self.misfiled: list[Member] = []
        self.receipts: dict[str, FileVersion] = {}
        self._unchanged_since_archiving: set[str] = set()
        self._read_files(folder, texts)
        self.addenda = [member for member in self.members if member.kind == ADDENDUM]

        self.location = locator.run_location(folder.path)
        self.home = ""
        self.is_archived = False
        # The layouts that a run in this folder may have.
        self.candidate_layouts: tuple[Layout, ...] = ()
        # Outside any run, only `locked-paths` puts documents in the record. They have lock headers.
        self.sealing: Sealing = BY_HEADER
        if self.location:
            self.home = self.location.home
            self.is_archived = self.location.is_archive
            self.candidate_layouts = locator.layouts(self.location)
            self.sealing = self.candidate_layouts[0].sealing

        self.layout: Layout | None = None
        # The workflow version that the run declares.
        self.profile = ""
        # The phase documents, by file name.
        self.phases: dict[str, Member] = {}
        self._choose_layout()
        self._phase_by_role = self.sealing.phases_by_role(self)

    def _read_files(self, folder: Folder, texts: TextReader) -> None:
        for name, version in sorted(folder.files.items()):
            if folder.archived.get(name) == version.blob:
                self._unchanged_since_archiving.add(name)

            location = self._locator.locate_including_misfiled(join(folder.path, name))
            assert location
            if location.kind == RECEIPT:
                self.receipts[name] = version
                continue

            document = None
            if version.blob:
                document = texts.document(location, version.file)
            member = Member(location, version, document, folder.seals.get(name))
            member.compare_with_seal(location, texts)
            if location.kind == MISFILED:
                self.misfiled.append(member)
            else:
                self.members.append(member)

    def _choose_layout(self) -> None:
        """Pick the layout that fits the run's files, and link each document to its phase."""
        by_name = {member.name: member for member in self.members if member.kind == PHASE}
        if not by_name:
            return

        candidates = narrow_by_seals(self.candidate_layouts, _sealed_groups(by_name))
        for layout in candidates:
            member = by_name.get(layout.profile_in)
            if member and member.document:
                self.profile = member.document.profile
        self.layout = best_fit(candidates, by_name, has_profile=bool(self.profile))

        for phase in self.layout.phases:
            member = by_name.pop(phase.file, None)
            if member:
                member.phase = phase
                self.phases[phase.file] = member
        # Those that are left are phases of some other layout.
        for member in by_name.values():
            member.kind = STRAY
        self._link_addenda()

    def _link_addenda(self) -> None:
        phase_by_file = {phase.file: phase for phase in self.layout_phases}
        files = tuple(phase_by_file)
        for addendum in self.addenda:
            extended_file, corrected_file = _parse_addendum_name(addendum.name, files)
            addendum.phase = phase_by_file.get(extended_file)
            addendum.corrected_phase = phase_by_file.get(corrected_file)

    @property
    def id(self) -> str | None:
        """The run's name, such as `07-login`."""
        if self.layout is None:
            return None
        return _run_id(self.folder)

    @property
    def layout_phases(self) -> tuple[Phase, ...]:
        """All the phases of its layout, in order."""
        if self.layout is None:
            return ()
        return self.layout.phases

    @property
    def possible_layouts(self) -> list[Layout]:
        """The layouts that have all of its phases. A young run's files often fit more than one."""
        assert self.layout
        if self.profile:
            return [self.layout]
        phases = {member.phase for member in self.phases.values()}
        return [layout for layout in self.candidate_layouts if phases.issubset(layout.phases)]

    def with_layout(self, layout: Layout) -> Run:
        """Return the run as it reads under another of its `possible_layouts`."""
        run = copy.copy(self)
        run.layout = layout
        run._phase_by_role = run.sealing.phases_by_role(run)
        return run

    # Paths and documents

    def contains_path(self, path: str) -> bool:
        """Return whether `path` is inside the run, whether or not the file exists."""
        if self.folder.endswith(STEM):
            return any(path == self.path_of(phase) for phase in self.layout_phases)
        return path.startswith(f"{self.folder}/")

    def path_of(self, phase: Phase) -> str:
        return join(self.folder, phase.file)

    def label_of(self, name: str) -> str:
        """Return a document's name as a message shows it. The document need not exist."""
        return document_label(self.folder, name)

    def receipt_name(self, member: Member) -> str:
        """Return the name that the document's receipt has in the run's folder."""
        stem = basename(member.name).removesuffix(".md")
        return f"locks/{stem}{RECEIPT_SUFFIX}"

    def phase_for(self, role: str) -> Phase | None:
        """Return the layout's phase for a role, whether or not its document exists."""
        return self._phase_by_role.get(role)

    def member_for(self, role: str) -> Member | None:
        """Return the document of the phase for a role."""
        phase = self.phase_for(role)
        if phase is None:
            return None
        return self.phases.get(phase.file)

    def member_at(self, path: str) -> Member | None:
        for member in self.members:
            if member.path == path:
                return member
        return None

    def addenda_to(self, phase: Phase | None) -> list[Member]:
        """Return the existing addenda that add to `phase` or correct it."""
        addenda = []
        for addendum in self.addenda:
            if addendum.document and phase in (addendum.phase, addendum.corrected_phase):
                addenda.append(addendum)
        return addenda

    # Progress

    def requires(self, phase: Phase) -> bool:
        """Return whether the run is incomplete without this phase."""
        if phase.need == WITH_PROFILE:
            return bool(self.profile)
        return phase.need == ALWAYS

    def is_waiting_for(self, phase: Phase) -> bool:
        """Return whether the phase is required or has begun, and is not yet complete."""
        member = self.phases.get(phase.file)
        if member is None:
            return self.requires(phase)
        return member.sealing.is_waiting_for(self, phase, member)

    def has_locked(self, role: str) -> bool:
        """Return whether a role's phase is agreed. For the summary: whether its list counts."""
        member = self.member_for(role)
        if member is None:
            return False
        return member.sealing.is_agreed(member, role)

    @property
    def current_phase(self) -> Phase | None:
        """The last phase that has begun, or else the first that has a document."""
        present = [phase for phase in self.layout_phases if phase.file in self.phases]
        if not present:
            return None
        for phase in reversed(present):
            if self.phases[phase.file].begun:
                return phase
        return present[0]

    @property
    def next(self) -> Phase | None:
        """The phase to work on next, or None once the run is complete."""
        waiting = [phase for phase in self.layout_phases if self.is_waiting_for(phase)]
        if not waiting:
            return None
        return self.sealing.next_phase(self, waiting)

    @property
    def is_finished(self) -> bool:
        """Whether its documents say that its work is done."""
        if not self.exists or self.next is not None:
            return False
        summary = self.member_for("summary")
        if summary and summary.document and summary.form and summary.form.lists_when:
            return summary.form.is_done_under(summary.document.status)
        # If every phase is optional, `next` is None from the start. So ask for a locked document.
        return any(member.locked for member in self.members)

    @cached_property
    def is_abandoned(self) -> bool:
        """Whether a document records that it will not be finished. `next` stays as it was."""
        return any(member.sealing.abandons_run(member) for member in self.members)

    @property
    def may_change_more_code(self) -> bool:
        """Whether more code may come, as it may until the summary is sealed.

        This is not the opposite of `is_finished`. A run that only lacks its closing phases expects
        no more code, and is not finished either.
        """
        return self.sealing.may_change_more_code(self)

    # Code and file lists

    @property
    def takes_code(self) -> bool:
        """Whether runs of its layout come with code."""
        return self.layout is not None and self.layout.takes_code

    @property
    def may_land_code(self) -> bool:
        """Whether the run has come far enough for a file list in an addendum to cover code."""
        return self.sealing.may_land_code(self)

    def counts_file_list_of(self, member: Member) -> bool:
        """Return whether this document's file list says what code the run changed."""
        return member.sealing.may_list_files(self, member)

    @property
    def file_list_members(self) -> list[Member]:
        """The documents whose file lists count."""
        return [member for member in self.members if self.counts_file_list_of(member)]

    # Moves and archives

    @property
    def exists(self) -> bool:
        """False once every phase document has been moved away or deleted."""
        return any(member.document for member in self.phases.values())

    @property
    def went_to_archive(self) -> bool:
        """Whether the run was finished or abandoned, and then moved to an archive as a whole."""
        targets = {member.seal.moved_to for member in self.members if member.seal}
        if len(targets) != 1 or self.exists:
            return False
        for phase in self.layout_phases:
            is_incomplete = self.is_waiting_for(phase) and phase.file not in self._faulty_locks
            if is_incomplete and not self.is_abandoned:
                return False
        location = self._locator.run_location(targets.pop())
        return location is not None and location.is_archive

    def is_unchanged_since_archiving(self, path: str) -> bool:
        """Return whether `path` is as it was when the run was archived, and so was already checked.

        A path that is not in the record counts as unchanged if every phase is.
        """
        unchanged = self._unchanged_since_archiving
        if not unchanged:
            return False

        member = self.member_at(path)
        if member:
            return member.name in unchanged
        name = path.removeprefix(f"{self.folder}/")
        documents = (*self.members, *self.misfiled)
        if name in self.receipts or any(other.name == name for other in documents):
            return name in unchanged
        return unchanged.issuperset(self.phases)


@lru_cache(maxsize=4096)
def _parse_addendum_name(name: str, phase_files: tuple[str, ...]) -> tuple[str, str]:
    """Return the files of the phase that an addendum adds to and of the one that it corrects.

    Either is "" if the name does not say.
    """
    name = basename(name)
    after_gap = name.partition(UPSTREAM_GAP)[2]
    return _phase_file_at_start(name, phase_files), _phase_file_at_start(after_gap, phase_files)


def _phase_file_at_start(name: str, phase_files: tuple[str, ...]) -> str:
    """Return the longest of the files whose stem starts `name`, or "" if there is none."""
    longest = ""
    for file in phase_files:
        stem = file.removesuffix(".md")
        if name.startswith((f"{stem}.", f"{stem}-addendum")) and len(file) > len(longest):
            longest = file
    return longest


def _sealed_groups(phases: dict[str, Member]) -> list[set[str]]:
    """Return the names of the phases that were sealed together, the oldest group first."""
    # A later seal has more locked phases beside it, so their number gives the order.
    groups: dict[int, set[str]] = {}
    for name, member in phases.items():
        if member.seal:
            groups.setdefault(len(member.seal.locked_phases), set()).add(name)
    return [groups[count] for count in sorted(groups)]


def document_label(folder: str, name: str) -> str:
    """Return a document's name on disk: `*-PLAN.md` in `phases/01*` is `01-PLAN.md`."""
    if name.startswith(STEM):
        return basename(join(folder, name))
    return name


def _run_id(folder: str) -> str:
    return basename(folder).removesuffix(STEM)


def find_run_folders(folders: Collection[str], wanted: str) -> list[str]:
    """Return the run folders that a user means by a folder, a run's id, or the number of an id.

    Raise GateError if there is none.
    """
    wanted = wanted.removeprefix("./").strip("/").removesuffix(".md")
    suffixes = (f"/{wanted}", f"/{wanted}{STEM}")
    matching = [folder for folder in folders if f"/{folder}".endswith(suffixes)]
    if not matching:
        matching = [folder for folder in folders if basename(folder).startswith(f"{wanted}-")]
    if matching:
        return sorted(matching)

    remedy = "this repository has none"
    suggestion = closest_match(wanted, [_run_id(folder) for folder in folders])
    if suggestion:
        remedy = f"did you mean {suggestion}?"
    raise GateError(f"there is no run {wanted}", remedy)
