"""A folder of the record, read as a run: its layout, phases and addenda."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.documents.document import SKIPPED, Document
from recursive_gate.errors import GateError, nearest
from recursive_gate.files import File, basename, join
from recursive_gate.runs import layouts
from recursive_gate.runs.layouts import ALWAYS, WITH_PROFILE, Layout, Phase
from recursive_gate.runs.locator import ADDENDUM, MISFILED, PHASE, RECEIPT, RECEIPT_SUFFIX, STRAY, Locator, Place
from recursive_gate.runs.record import Folder, Held, Seal
from recursive_gate.runs.seals import Read

UPSTREAM_GAP = ".upstream-gap."


class Member:
    """One document of a folder. `document` is None for a sealed one that is gone."""

    __slots__ = ("about", "document", "held", "kind", "name", "path", "phase", "seal")

    def __init__(self, place: Place, held: Held, document: Document | None, seal: Seal | None) -> None:
        self.path = join(place.folder, place.name)
        self.name = place.name
        self.kind = place.kind
        self.held = held
        self.document = document
        self.seal = seal
        self.phase: Phase | None = None  # The phase that it is, or that it adds to.
        self.about: Phase | None = None  # The earlier phase that an upstream-gap addendum corrects.

    @property
    def locked(self) -> bool:
        """Whether it counts as locked. What is wrong with the lock is another rule's business."""
        document = self.document
        return self.seal is not None or (document is not None and (document.claims_lock or not document.readable))

    @property
    def altered(self) -> bool:
        return self.seal is not None and self.held.digest != self.seal.digest

    @property
    def mended(self) -> str:
        """The blob of the faulty lock that its seal replaced, if there was one."""
        return self.seal.mended if self.seal else ""

    @property
    def skipped(self) -> bool:
        return not self.locked and self.document is not None and self.document.status == SKIPPED

    @property
    def begun(self) -> bool:
        """False for a phase that is marked as skipped, or is still as a tool created it."""
        is_scaffold = not self.locked and self.document is not None and self.document.is_scaffold
        return not (is_scaffold or self.skipped)

    @property
    def sound(self) -> Document | None:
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
        self.receipts: dict[str, Held] = {}
        self.reopened = folder.reopened
        self._attempts = folder.attempts
        self._archived = {name for name, held in folder.files.items() if folder.archived.get(name) == held.blob}
        for name, held in sorted(folder.files.items()):
            place = locator.follow(join(folder.path, name))
            assert place
            if place.kind == RECEIPT:
                self.receipts[name] = held
                continue
            document = read(place, File(held.mode, held.blob)) if held.blob else None
            member = Member(place, held, document, folder.seals.get(name))
            (self.misfiled if place.kind == MISFILED else self.members).append(member)

        self.site = locator.site_of(folder.path)
        self.home = self.site.home if self.site else ""
        self.candidates = locator.layouts(self.site) if self.site else ()
        self.is_archived = self.site is not None and self.site.is_archive
        self.layout: Layout | None = None
        self.profile = ""
        self.phases: dict[str, Member] = {}
        self.addenda = [member for member in self.members if member.kind == ADDENDUM]
        self._locator = locator
        self._choose_layout()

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
        for addendum in self.addenda:
            name = basename(addendum.name)
            addendum.phase = self._phase_starting(name)
            if UPSTREAM_GAP in name:
                addendum.about = self._phase_starting(name.partition(UPSTREAM_GAP)[2])

    def _phase_starting(self, name: str) -> Phase | None:
        starts = (phase for phase in self.sequence if name.startswith((f"{phase.stem}.", f"{phase.stem}-addendum")))
        return max(starts, key=lambda phase: len(phase.stem), default=None)

    @property
    def id(self) -> str | None:
        return basename(self.folder) if self.layout else None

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
        site = self._locator.site_of(targets.pop())
        return site is not None and site.is_archive

    def requires(self, phase: Phase) -> bool:
        return phase.need == ALWAYS or (phase.need == WITH_PROFILE and bool(self.profile))

    def is_waiting_for(self, phase: Phase) -> bool:
        """Whether the phase is required or has begun, and is not locked."""
        member = self.phases.get(phase.file)
        if member and member.begun:
            return not member.locked
        return self.requires(phase)

    def is_put_away(self, path: str) -> bool:
        """Whether `path` is as it was when the run moved to an archive. It was judged before that."""
        name = path.removeprefix(f"{self.folder}/")
        if name in self.receipts or any(member.name == name for member in (*self.members, *self.misfiled)):
            return name in self._archived
        return bool(self._archived) and self._archived.issuperset(self.phases)

    def phase_for(self, role: str) -> Phase | None:
        return next((phase for phase in self.sequence if phase.role == role), None)

    def member_for(self, role: str) -> Member | None:
        phase = self.phase_for(role)
        return self.phases.get(phase.file) if phase else None

    def member_at(self, path: str) -> Member | None:
        return next((member for member in self.members if member.path == path), None)

    def has_locked(self, role: str) -> bool:
        member = self.member_for(role)
        return member is not None and member.locked

    def addenda_to(self, phase: Phase | None) -> list[Member]:
        return [
            addendum for addendum in self.addenda if addendum.document and phase in (addendum.phase, addendum.about)
        ]

    def may_list(self, member: Member) -> bool:
        """Only the summary, later phases and their addenda say what code changed."""
        summary = self.phase_for("summary")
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
        return next(filter(self.is_waiting_for, self.sequence), None)

    @property
    def unfinished(self) -> bool:
        """Whether more code may be on its way."""
        if not self.has_locked("summary"):
            return True
        later = (self.member_for("review"), self.member_for("tests"), *self.addenda)
        return any(member and member.begun and not member.locked for member in later)


def _sealings(phases: dict[str, Member]) -> list[set[str]]:
    """The phases that were sealed together, oldest first."""
    by_age: dict[int, set[str]] = {}
    for name, member in phases.items():
        if member.seal:
            by_age.setdefault(len(member.seal.beside), set()).add(name)
    return [names for _, names in sorted(by_age.items())]


def named_folders(folders: Collection[str], wanted: str) -> list[str]:
    """The run folders that a person means by a folder, an id, or an id's number."""
    wanted = wanted.removeprefix("./").strip("/")
    exact = [folder for folder in folders if f"/{folder}".endswith(f"/{wanted}")]
    found = exact or [folder for folder in folders if basename(folder).startswith(f"{wanted}-")]
    if not found:
        meant = nearest(wanted, map(basename, folders))
        raise GateError(f"there is no run {wanted}", f"did you mean {meant}?" if meant else "this repository has none")
    return sorted(found)
