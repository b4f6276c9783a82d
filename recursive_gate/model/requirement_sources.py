"""Finds the documents that define a run's requirements, and those that say what became of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property

from recursive_gate.documents import header, requirement_ids
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.header import ParsedDocument, field_name
from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.tracing.citations import cited_ids
from recursive_gate.documents.tracing.definitions import (
    Definition,
    definitions_in_text,
    read_definitions,
)
from recursive_gate.documents.tracing.statements import read_statements
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename
from recursive_gate.model.change import Side, Texts
from recursive_gate.model.readings import read_entry
from recursive_gate.model.requirements import RequirementStatus, TracedRequirement
from recursive_gate.model.shared_requirements import SharedRequirements
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run

OUTCOME_ROLES = ROLES[ROLES.index("summary") :]
_INTENT_ROLES = ("requirements", "plan")


class SourceStage(Enum):
    """Where a document comes in its run, which limits what it can say about a requirement."""

    INTENT = auto()  # The requirements and the plan, which can only drop or defer it.
    TASKS = auto()  # A task list.
    OUTCOME = auto()  # The summary, and everything after it.


class RequirementSource:
    """A parsed document that may define or cite requirements."""

    def __init__(
        self, path: str, text: str, stage: SourceStage, member: Member | None = None
    ) -> None:
        self.path = path
        self.folder = posixpath.dirname(path)
        self.stage = stage
        self.is_addendum = False
        self.is_draft = False
        self.defining_lines: set[int] = set()
        self.problem = ""  # Why it cannot be read.

        cause = ""
        if member and member.document and not member.document.readable:
            cause = member.document.fault_cause
        try:
            self._parsed: ParsedDocument = header.parse(text)
        except Unreadable as error:
            self._parsed = header.parse("")
            cause = error.cause
        if cause:
            self.problem = f"{basename(path)} cannot be read: {cause}"

    @property
    def markdown(self) -> Markdown:
        return self._parsed.markdown

    def front_matter_list(self, key: str) -> tuple[list[str], int] | None:
        """Return the items under a key and the key's line, or None if there is no such key."""
        fields = self._parsed.fields_named(field_name(key))
        if not key or not fields:
            return None
        return self._parsed.items(field_name(key)), fields[0].line


class RunDocuments:
    """The documents of one run, and those beside it that its layout names."""

    def __init__(self, run: Run, side: Side, texts: Texts) -> None:
        assert run.layout
        self.form = run.layout.requirements
        self._run = run
        self._side = side
        self._texts = texts
        self._sources: dict[str, RequirementSource] = {}

    def requirements(self) -> list[TracedRequirement]:
        """Return the run's requirements as they are defined, before any work on them."""
        if self.form.defined_in:
            return self._taken_from_shared_files()

        by_id: dict[str, TracedRequirement] = {}
        for member in self._defining_members():
            source = self._source(member)
            if source.problem:
                status = RequirementStatus.UNREADABLE
                by_id[member.label] = TracedRequirement(
                    member.label, "", status, source.problem, member.path, 1
                )
            for definition in read_definitions(source.markdown, self.form):
                if definition.id in by_id:
                    continue
                by_id[definition.id] = _as_defined(definition, member.path)
                source.defining_lines.update(range(definition.line, definition.end_line))
        return list(by_id.values())

    def in_order(self) -> Iterator[RequirementSource]:
        """Yield what may give a status: each phase and then its addenda, then the verification."""
        run = self._run
        for phase in run.layout_phases:
            if phase.role not in (*_INTENT_ROLES, *OUTCOME_ROLES) and phase.file != self.form.tasks:
                continue
            addenda = [addendum for addendum in run.addenda if addendum.phase == phase]
            for member in (run.phases.get(phase.file), *addenda):
                if member and member.document and member.begun:
                    yield self._source(member)
        for addendum in run.addenda:
            if addendum.phase is None and addendum.document:
                yield self._source(addendum)
        yield from self._verifications

    @cached_property
    def has_outcome(self) -> bool:
        """Whether the run has reached its summary."""
        for member in self._run.phases.values():
            if member.document and member.begun and member.role in OUTCOME_ROLES:
                return True
        return False

    @cached_property
    def listed_paths(self) -> set[str]:
        """The paths that the run's file lists name."""
        paths: set[str] = set()
        for member in self._run.file_list_members:
            for entry in self._side.listing(member).entries:
                options = read_entry(entry.text, self._run.home, self._run.folder).paths
                paths.update(path for path in options if self._side.tree.file(path))
        return paths

    def _defining_members(self) -> list[Member]:
        """Return the requirements documents and their addenda. A BMAD story is only a plan."""
        run = self._run
        role = "requirements" if run.phase_for("requirements") else "plan"
        members = [member for member in run.members if member.role == role and member.document]
        if members:
            members += run.addenda_to(run.phase_for(role))
        return members

    def _source(self, member: Member) -> RequirementSource:
        if member.path not in self._sources:
            source = RequirementSource(
                member.path, _text(member, self._texts), self._stage(member), member
            )
            source.is_addendum = member in self._run.addenda
            source.is_draft = member.sealing.has_lock_header and not member.locked
            self._sources[member.path] = source
        return self._sources[member.path]

    def _stage(self, member: Member) -> SourceStage:
        if member.phase is None:
            # An addendum that names no phase belongs to the stage that the run has reached.
            return SourceStage.OUTCOME if self.has_outcome else SourceStage.INTENT
        if member.name == self.form.tasks:
            return SourceStage.TASKS
        if member.phase.role in OUTCOME_ROLES:
            return SourceStage.OUTCOME
        return SourceStage.INTENT

    # Requirements that all runs share, as in GSD

    @cached_property
    def _verifications(self) -> list[RequirementSource]:
        """The documents beside the run that report on several runs, once it has a summary."""
        if not self.form.verified_in or not self.has_outcome:
            return []
        folder = self._run.folder
        if not self._run.layout or not self._run.layout.has_folders:
            folder = posixpath.dirname(folder)
        sources = []
        for path, file in sorted(self._side.tree.files_under(folder)):
            if fnmatchcase(basename(path), self.form.verified_in):
                sources.append(RequirementSource(path, self._texts.text(file), SourceStage.OUTCOME))
        return sources

    def _taken_from_shared_files(self) -> list[TracedRequirement]:
        """Return the requirements that the run takes on, with titles from the shared files."""
        shared = SharedRequirements(self._run.folder, self.form, self._side, self._texts)

        taken = []
        for requirement_id, (path, line) in self._ids_in_front_matter().items():
            title = shared.title(requirement_id)
            status = RequirementStatus.OPEN
            taken.append(TracedRequirement(requirement_id, title, status, "", path, line))
        if taken:
            return taken

        # Older plans have no such key. Then the requirements are those that the summary cites.
        summary = self._run.member_for("summary")
        if summary is None or summary.document is None:
            return []
        text = self._source(summary).markdown.visible
        for requirement_id in cited_ids(text, self.form, shared.ids):
            definition, path = shared.find(requirement_id)
            taken.append(_as_defined(definition, path))
        return taken

    def _ids_in_front_matter(self) -> dict[str, tuple[str, int]]:
        """Return each id that the run plans or completes, with the first path and line of it."""
        places: dict[str, tuple[str, int]] = {}
        for member in self._run.phases.values():
            if not member.document:
                continue
            for key in (self.form.planned_key, self.form.completed_key):
                items, line = self._source(member).front_matter_list(key) or ([], 1)
                for item in items:
                    for requirement_id in ids_in_item(item, self.form):
                        places.setdefault(requirement_id, (member.path, line))
        return places


def defined_ids(member: Member, form: RequirementForm, texts: Texts) -> list[str]:
    """Return the ids of the requirements that one document defines."""
    return [definition.id for definition in definitions_in_text(_text(member, texts), form)]


def uncited_ids(
    defining: Member, citing: list[Member], form: RequirementForm, texts: Texts
) -> tuple[str, ...]:
    """Return the ids that one document defines, and that none of the others cites."""
    ids = defined_ids(defining, form, texts)
    cited = set()
    for member in citing:
        cited.update(cited_ids(Markdown(_text(member, texts)).visible, form, ids))
    return tuple(one for one in ids if one not in cited)


def blocked_ids(run: Run, member: Member, texts: Texts) -> dict[str, int]:
    """Return each requirement that one document reports as blocked, with its line."""
    assert run.layout
    form = run.layout.requirements
    text = _text(member, texts)
    defining = run.member_for("requirements")
    ids = []
    if form.ids:
        # Take the ids from this text, so that one counts even if its definition is unreadable.
        ids = ids_in_item(text, form)
    elif defining and defining.document:
        ids = defined_ids(defining, form, texts)

    line_by_id: dict[str, int] = {}
    for statement in read_statements(Markdown(text), form, list(dict.fromkeys(ids))):
        if statement.status == RequirementStatus.BLOCKED:
            for requirement_id in statement.ids:
                line_by_id.setdefault(requirement_id, statement.line)
    return line_by_id


def _text(member: Member, texts: Texts) -> str:
    return texts.text(member.version.file)


def ids_in_item(item: str, form: RequirementForm) -> list[str]:
    """Return the ids in an item of front matter. One of another form, such as "D1", is kept too."""
    ids = re.findall(rf"\b{requirement_ids.id_pattern(form.ids)}", item)
    # One word with a digit in it. That leaves out "none".
    if not ids and re.fullmatch(r"(?=.*\d)[\w.-]{1,40}", item):
        return [item]
    return ids


def _as_defined(definition: Definition, path: str) -> TracedRequirement:
    """Return a requirement as its definition gives it: open, unless a heading drops it."""
    requirement = TracedRequirement(
        definition.id, definition.title, RequirementStatus.OPEN, "", path, definition.line
    )
    if not definition.dropped_under:
        return requirement
    # Removing it is what the run set out to do, so that is no unfinished work.
    return requirement._replace(
        status=RequirementStatus.DROPPED, reason=definition.dropped_under, is_noteworthy=False
    )
