"""A folder of the record, read as a run: its layout, phases and addenda."""

from __future__ import annotations

from collections.abc import Collection

from recursive_gate.documents.document import Document
from recursive_gate.errors import GateError, nearest
from recursive_gate.files import File, basename, join
from recursive_gate.runs import layouts
from recursive_gate.runs.layouts import ALWAYS, WITH_PROFILE, Layout, Phase
from recursive_gate.runs.locator import ADDENDUM, PHASE, RECEIPT, RECEIPT_SUFFIX, STRAY, Locator, Place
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
        self.receipts: dict[str, Held] = {}
        for name, held in sorted(folder.files.items()):
            place = locator.locate(join(folder.path, name))
            assert place
            if place.kind == RECEIPT:
                self.receipts[name] = held
            else:
                document = read(place, File(held.mode, held.blob)) if held.blob else None
                self.members.append(Member(place, held, document, folder.seals.get(name)))

        self.site = locator.site_of(folder.path)
        self.home = self.site.home if self.site else ""
        self.candidates = locator.layouts(self.site) if self.site else ()
        self.layout: Layout | None = None
        self.profile = ""
        self.phases: dict[str, Member] = {}
        self.addenda = [member for member in self.members if member.kind == ADDENDUM]
        self._choose_layout()

    def _choose_layout(self) -> None:
        named = {member.name: member for member in self.members if member.kind == PHASE}
        if not named:
            return
        first = named.get("00-requirements.md")
        self.profile = first.document.profile if first and first.document else ""
        self.layout = layouts.choose(self.candidates, set(named), bool(self.profile))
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

    def requires(self, phase: Phase) -> bool:
        return phase.need == ALWAYS or (phase.need == WITH_PROFILE and bool(self.profile))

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
        """The furthest phase that has begun."""
        return next((phase for phase in reversed(self.sequence) if phase.file in self.phases), None)

    @property
    def next(self) -> Phase | None:
        """The first phase that is a draft, or required and missing. None once the run is complete."""
        for phase in self.sequence:
            member = self.phases.get(phase.file)
            if not member.locked if member else self.requires(phase):
                return phase
        return None

    @property
    def unfinished(self) -> bool:
        """Whether more code may be on its way."""
        drafts = (self.member_for("review"), self.member_for("tests"), *self.addenda)
        return not self.has_locked("summary") or any(member and not member.locked for member in drafts)


def named_folders(folders: Collection[str], wanted: str) -> list[str]:
    """The run folders that a person means by a folder, an id, or an id's number."""
    wanted = wanted.removeprefix("./").strip("/")
    exact = [folder for folder in folders if f"/{folder}".endswith(f"/{wanted}")]
    found = exact or [folder for folder in folders if basename(folder).startswith(f"{wanted}-")]
    if not found:
        meant = nearest(wanted, map(basename, folders))
        raise GateError(f"there is no run {wanted}", f"did you mean {meant}?" if meant else "this repository has none")
    return sorted(found)
