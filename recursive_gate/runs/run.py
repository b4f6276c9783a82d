"""A folder of the record, read as a run: its layout, phases and addenda."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from recursive_gate.documents.document import SKIPPED, Document
from recursive_gate.documents.forms import Trigger, keeps_amendments
from recursive_gate.errors import GateError, nearest
from recursive_gate.files import STEM, File, basename, join
from recursive_gate.runs import layouts
from recursive_gate.runs.kinds import ADDENDUM, MISFILED, PHASE, RECEIPT, STRAY
from recursive_gate.runs.layouts import ALWAYS, WITH_PROFILE, Layout, Phase
from recursive_gate.runs.locator import RECEIPT_SUFFIX, Locator, PathLocation
from recursive_gate.runs.record import FileVersion, Folder, Seal
from recursive_gate.runs.sealing import BY_HEADER, sealing_for
from recursive_gate.runs.sealing.strategy import Sealing
from recursive_gate.runs.seals import Read

UPSTREAM_GAP = ".upstream-gap."


class Member:
    """One document of a folder. `document` is None for a sealed one that is gone."""

    __slots__ = ("about", "document", "form", "kind", "name", "path", "phase", "role", "seal", "version")

    def __init__(self, place: PathLocation, version: FileVersion, document: Document | None, seal: Seal | None) -> None:
        self.path = join(place.folder, place.name)
        self.name = place.name
        self.kind = place.kind
        self.role = place.role  # Empty for an addendum: see `phase`.
        self.form = place.form  # None where a lock header seals.
        self.version = version
        self.document = document
        self.seal = seal
        self.phase: Phase | None = None  # The phase that it is, or that it adds to.
        self.about: Phase | None = None  # The earlier phase that an upstream-gap addendum corrects.

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.form)

    @property
    def locked(self) -> bool:
        """Whether it counts as locked. What is wrong with the lock is another rule's business."""
        document = self.document
        if self.seal is not None or document is None:
            return self.seal is not None
        if self.form:
            return self.form.seals_under(document.status)
        return document.claims_lock or not document.readable

    @property
    def label(self) -> str:
        """Its name, for a message."""
        return basename(self.path) if self.name.startswith(STEM) else self.name

    @property
    def altered(self) -> bool:
        if self.seal is None:
            return False
        if self.version.digest != self.seal.digest or self.document is None:
            return True
        return not keeps_amendments(self.seal.amendments, self.document.outline.amendments)

    @property
    def rewritten_amendments(self) -> str:
        """Its Amendments as they stand, if they are all that breaks its seal. Its digest does not cover them."""
        if not (self.altered and self.seal and self.document and self.version.digest == self.seal.digest):
            return ""
        return f"Amendments {' '.join(self.document.outline.amendments)}"

    @property
    def faulty_blob(self) -> str:
        """The blob of the faulty lock that its seal replaced, if there was one."""
        return self.seal.faulty_blob if self.seal else ""

    @property
    def skipped(self) -> bool:
        return not self.locked and self.document is not None and self.document.status == SKIPPED

    @property
    def begun(self) -> bool:
        """False for a phase that is marked as skipped, or is still as a tool created it."""
        is_scaffold = not self.locked and self.document is not None and self.document.is_scaffold
        return not (is_scaffold or self.skipped)

    @property
    def locked_document(self) -> Document | None:
        """The document, if it is locked and its text can be believed."""
        document = self.document
        return document if document and document.claims_lock and document.readable else None


class Run:
    """A folder with no phase document has no layout, and is no run."""

    def __init__(self, folder: Folder, locator: Locator, read: Read) -> None:
        self.folder = folder.path
        self.opened = folder.opened
        self.members: list[Member] = []
        self.misfiled: list[Member] = []
        self.receipts: dict[str, FileVersion] = {}
        self.reopened = folder.reopened
        self._attempts = folder.faulty_locks
        self._archived = {name for name, version in folder.files.items() if folder.archived.get(name) == version.blob}
        for name, version in sorted(folder.files.items()):
            place = locator.follow(join(folder.path, name))
            assert place
            if place.kind == RECEIPT:
                self.receipts[name] = version
                continue
            document = read(place, File(version.mode, version.blob)) if version.blob else None
            member = Member(place, version, document, folder.seals.get(name))
            (self.misfiled if place.kind == MISFILED else self.members).append(member)

        self.location = locator.run_location(folder.path)
        self.home = self.location.home if self.location else ""
        self.candidates = locator.layouts(self.location) if self.location else ()
        self.is_archived = self.location is not None and self.location.is_archive
        self.layout: Layout | None = None
        self.profile = ""
        self.phases: dict[str, Member] = {}
        self.addenda = [member for member in self.members if member.kind == ADDENDUM]
        self._locator = locator
        self._choose_layout()
        self._by_role = {phase.role: phase for phase in reversed(self.sequence)}

    def _choose_layout(self) -> None:
        named = {member.name: member for member in self.members if member.kind == PHASE}
        if not named:
            return
        candidates = layouts.fixed_by(self.candidates, _sealings(named))
        for layout in candidates:
            declaring = named.get(layout.profile_in)
            if declaring and declaring.document:
                self.profile = declaring.document.profile
        self.layout = layouts.choose(candidates, named, bool(self.profile))
        for phase in self.layout.phases:
            if member := named.pop(phase.file, None):
                member.phase = phase
                self.phases[phase.file] = member
        for member in named.values():
            member.kind = STRAY
        files = tuple(phase.file for phase in self.sequence)
        by_file = dict(zip(files, self.sequence, strict=True))
        for addendum in self.addenda:
            adds_to, corrects = _phases_named(addendum.name, files)
            addendum.phase, addendum.about = by_file.get(adds_to), by_file.get(corrects)

    @property
    def id(self) -> str | None:
        return _id(self.folder) if self.layout else None

    @property
    def sealing(self) -> Sealing:
        if self.location and self.location.layout:
            return self.location.layout.sealing
        return BY_HEADER

    @property
    def by_git(self) -> bool:
        """Whether its documents have no lock header, so that git alone seals them."""
        return self.location is not None and self.location.layout is not None

    def holds(self, path: str) -> bool:
        if self.folder.endswith(STEM):
            return any(path == self.path_of(phase) for phase in self.sequence)
        return path.startswith(f"{self.folder}/")

    @property
    def sequence(self) -> tuple[Phase, ...]:
        return self.layout.phases if self.layout else ()

    @property
    def exists(self) -> bool:
        """False once every phase document has been moved away or deleted."""
        return any(member.document for member in self.phases.values())

    @property
    def went_to_archive(self) -> bool:
        """Whether it was finished, and then moved to an archive as a whole."""
        targets = {member.seal.moved_to for member in self.members if member.seal}
        unlocked = [phase for phase in filter(self.is_waiting_for, self.sequence) if phase.file not in self._attempts]
        if len(targets) != 1 or self.exists or unlocked:
            return False
        site = self._locator.run_location(targets.pop())
        return site is not None and site.is_archive

    def requires(self, phase: Phase) -> bool:
        return phase.need == ALWAYS or (phase.need == WITH_PROFILE and bool(self.profile))

    def is_waiting_for(self, phase: Phase) -> bool:
        """Whether the phase is required or has begun, and is not locked."""
        member = self.phases.get(phase.file)
        if member and member.form:
            will_seal = member.form.trigger is not Trigger.NEVER and not self.is_archived
            awaits_list = bool(member.form.lists) and not self.has_locked("summary")
            is_sealable = member.document is not None and member.document.outline.has_sealed_part
            return is_sealable and (awaits_list or (will_seal and not member.locked))
        if member and member.begun:
            return not member.locked
        return self.requires(phase)

    def is_unchanged_since_archiving(self, path: str) -> bool:
        """Whether `path` is as it was when the run moved to an archive. It was judged before that."""
        if not self._archived:
            return False
        member = self.member_at(path)
        name = member.name if member else path.removeprefix(f"{self.folder}/")
        if name in self.receipts or any(member.name == name for member in (*self.members, *self.misfiled)):
            return name in self._archived
        return self._archived.issuperset(self.phases)

    def phase_for(self, role: str) -> Phase | None:
        """Where git seals, the summary is whichever phase has the file list. Of alternatives, the one that is there."""
        if not self.by_git:
            return self._by_role.get(role)
        if role == "summary":
            phases = [phase for phase in self.sequence if phase.form and phase.form.lists]
        else:
            phases = [phase for phase in self.sequence if phase.role == role]
        return max(phases, key=lambda phase: phase.file in self.phases, default=None)

    def member_for(self, role: str) -> Member | None:
        phase = self.phase_for(role)
        return self.phases.get(phase.file) if phase else None

    def member_at(self, path: str) -> Member | None:
        return next((member for member in self.members if member.path == path), None)

    def has_locked(self, role: str) -> bool:
        """Whether that phase is agreed. For the summary: whether its list counts."""
        member = self.member_for(role)
        if member is None or member.form is None or member.document is None:
            return member is not None and member.locked
        if role == "summary":
            return member.form.lists_under(member.document.status)
        # Only a status records agreement. Any other document is sealed when the work is over.
        return member.locked or member.form.trigger is not Trigger.STATUS

    @property
    def takes_code(self) -> bool:
        return self.layout is not None and self.layout.takes_code

    @property
    def may_land_code(self) -> bool:
        """Until then, a list in an addendum covers nothing."""
        return self.by_git or self.has_locked("plan") or self.has_locked("summary")

    def addenda_to(self, phase: Phase | None) -> list[Member]:
        return [
            addendum for addendum in self.addenda if addendum.document and phase in (addendum.phase, addendum.about)
        ]

    def may_list(self, member: Member) -> bool:
        """Only the summary, later phases and their addenda say what code changed."""
        summary = self.phase_for("summary")
        if member.form:
            has_list = member.document is not None and bool(member.document.outline.list_digest)
            return has_list and member.phase == summary and self.has_locked("summary")
        return bool(summary and member.phase and member.document and member.phase.step >= summary.step)

    @property
    def lists(self) -> list[Member]:
        return [member for member in self.members if self.may_list(member)]

    def path_of(self, phase: Phase) -> str:
        return join(self.folder, phase.file)

    def receipt_name(self, member: Member) -> str:
        return f"locks/{basename(member.name).removesuffix('.md')}{RECEIPT_SUFFIX}"

    @property
    def current(self) -> Phase | None:
        """The furthest phase that has begun, or else the first that is there."""
        present = [phase for phase in self.sequence if phase.file in self.phases]
        begun = [phase for phase in present if self.phases[phase.file].begun]
        if begun:
            return begun[-1]
        return present[0] if present else None

    @property
    def next(self) -> Phase | None:
        """The first phase that is a draft, or required and missing. None once the run is complete."""
        waiting = [phase for phase in self.sequence if self.is_waiting_for(phase)]
        if self.by_git:
            # A document that waits for another is done as far as its author is concerned.
            waiting.sort(key=lambda phase: phase.file in self.phases)
        return waiting[0] if waiting else None

    @property
    def unfinished(self) -> bool:
        """Whether more code may be on its way."""
        if self.by_git:
            return self.phase_for("summary") is not None and not self.has_locked("summary")
        if not self.has_locked("summary"):
            return True
        later = (self.member_for("review"), self.member_for("tests"), *self.addenda)
        return any(member and member.begun and not member.locked for member in later)


@lru_cache(maxsize=4096)
def _phases_named(addendum: str, files: tuple[str, ...]) -> tuple[str, str]:
    """Of these phases' files, the one that an addendum adds to and the earlier one that it corrects."""
    name = basename(addendum)
    return _file_starting(name, files), _file_starting(name.partition(UPSTREAM_GAP)[2], files)


def _file_starting(name: str, files: tuple[str, ...]) -> str:
    stems = {file.removesuffix(".md"): file for file in files}
    starts = [stem for stem in stems if name.startswith((f"{stem}.", f"{stem}-addendum"))]
    return stems[max(starts, key=len)] if starts else ""


def _sealings(phases: dict[str, Member]) -> list[set[str]]:
    """The phases that were sealed together, oldest first."""
    by_age: dict[int, set[str]] = {}
    for name, member in phases.items():
        if member.seal:
            by_age.setdefault(len(member.seal.beside), set()).add(name)
    return [names for _, names in sorted(by_age.items())]


def label(folder: str, name: str) -> str:
    """A member's path within the folder on disk."""
    return basename(join(folder, name)) if name.startswith(STEM) else name


def _id(folder: str) -> str:
    return basename(folder).removesuffix(STEM)


def named_folders(folders: Collection[str], wanted: str) -> list[str]:
    """The run folders that a person means by a folder, an id, or an id's number."""
    wanted = wanted.removeprefix("./").strip("/").removesuffix(".md")
    exact = [folder for folder in folders if f"/{folder}".endswith((f"/{wanted}", f"/{wanted}{STEM}"))]
    found = exact or [folder for folder in folders if basename(folder).startswith(f"{wanted}-")]
    if not found:
        meant = nearest(wanted, map(_id, folders))
        raise GateError(f"there is no run {wanted}", f"did you mean {meant}?" if meant else "this repository has none")
    return sorted(found)
