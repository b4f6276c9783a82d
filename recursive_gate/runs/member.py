"""One document of a run, with what history knows about it."""

from __future__ import annotations

from recursive_gate.documents.document import SKIPPED, Document
from recursive_gate.documents.forms import Comparison
from recursive_gate.files import STEM, basename, join
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.locator import PathLocation
from recursive_gate.runs.record import FileVersion, Seal
from recursive_gate.runs.record_builder import TextReader


class Member:
    """One document of a run's folder, with what history knows about it."""

    __slots__ = (
        "comparison",
        "corrected_phase",
        "document",
        "form",
        "kind",
        "name",
        "path",
        "phase",
        "role",
        "seal",
        "sealing",
        "version",
    )

    def __init__(
        self,
        location: PathLocation,
        version: FileVersion,
        document: Document | None,
        seal: Seal | None,
    ) -> None:
        self.path = join(location.folder, location.name)
        self.name = location.name
        self.kind = location.kind
        self.role = location.role  # Empty for an addendum: see `phase`.
        self.form = location.form  # None if a lock header seals it.
        self.sealing = location.sealing
        self.version = version
        self.document = document  # None if it was sealed and is now gone.
        self.seal = seal
        # What its present text keeps of the sealed one.
        self.comparison = Comparison()
        # The phase that it is the document of, or that it is an addendum to.
        self.phase: Phase | None = None
        # The earlier phase that an upstream-gap addendum corrects.
        self.corrected_phase: Phase | None = None

    def compare_with_seal(self, location: PathLocation, texts: TextReader) -> None:
        """Set `comparison`, and make the version's digest agree with it.

        Signatures and fingerprints use the digest, so it must equal the seal's exactly when the
        text keeps its seal. Without lock headers that needs correcting both ways: a formatter can
        change the digest of a text, and an edit can leave it alone.
        """
        if self.seal is None or self.document is None:
            return
        self.comparison = texts.compare(location, self.seal.blob, self.version.file)
        if self.comparison.keeps_seal:
            self.version = self.version._replace(digest=self.seal.digest)
        elif self.version.digest == self.seal.digest and self.comparison.keeps_amendments:
            self.version = self.version._replace(digest=self.document.outline.sealed_hash)

    @property
    def amendments(self) -> tuple[str, ...]:
        """The blocks of its Amendments. While its seal holds, formatting does not change them."""
        if self.document is None:
            return ()
        if self.seal is None or self.altered or self.comparison.adds_amendments:
            return self.document.outline.amendments
        return self.seal.amendments

    @property
    def locked(self) -> bool:
        """Whether it counts as locked. A faulty lock counts, and is reported by its own rule."""
        if self.seal is not None:
            return True
        if self.document is None:
            return False
        return self.sealing.claims_seal(self, self.document)

    @property
    def label(self) -> str:
        """Its name as a message shows it."""
        if self.name.startswith(STEM):
            return basename(self.path)
        return self.name

    @property
    def altered(self) -> bool:
        """Whether it is sealed, and has since been edited or removed."""
        if self.seal is None:
            return False
        return self.document is None or not self.comparison.keeps_seal

    @property
    def rewritten_amendments(self) -> str:
        """Its present amendments if they alone break its seal, or else "".

        The digest does not cover amendments, so this is what tells one such edit from another.
        """
        if self.seal is None or self.document is None:
            return ""
        if self.version.digest != self.seal.digest or not self.altered:
            return ""
        return f"Amendments {' '.join(self.document.outline.amendments)}"

    @property
    def former_path(self) -> str:
        """The path from which it moved with a text that is not the sealed one, or ""."""
        if self.seal is None or self.seal.moved_edit is None:
            return ""
        return self.seal.moved_edit.former_path

    @property
    def edited_at(self) -> str:
        """The path that it had when it got its present text, if that was before a move, or ""."""
        if self.seal is None or self.seal.moved_edit is None:
            return ""
        if self.seal.moved_edit.digest != self.version.digest:
            return ""
        return self.seal.moved_edit.former_path

    @property
    def faulty_blob(self) -> str:
        """The blob of the faulty lock that its seal replaced, or "" if there was none."""
        if self.seal is None:
            return ""
        return self.seal.faulty_blob

    @property
    def skipped(self) -> bool:
        """Whether its status marks the phase as skipped."""
        if self.document is None or self.locked:
            return False
        return self.document.status == SKIPPED

    @property
    def begun(self) -> bool:
        """False if it is marked as skipped, or is still the scaffold that a tool created."""
        if self.document is None or self.locked:
            return True
        return not self.document.is_scaffold and self.document.status != SKIPPED

    @property
    def locked_document(self) -> Document | None:
        """The document if its header says that it is locked and it is readable, or else None."""
        if self.document and self.document.claims_lock and self.document.readable:
            return self.document
        return None
