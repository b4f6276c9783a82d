"""Finds the documents that define a run's requirements, and those that say what became of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from recursive_gate.documents import header, requirements
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.header import ParsedDocument, field_name
from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.tracing.citations import cited_ids
from recursive_gate.documents.tracing.definitions import Definition, read_definitions
from recursive_gate.documents.tracing.statements import read_statements
from recursive_gate.errors import Unreadable
from recursive_gate.files import File, Tree, basename, join
from recursive_gate.model.change import Side, Texts
from recursive_gate.model.readings import read_entry
from recursive_gate.model.requirements import RequirementStatus, TracedRequirement
from recursive_gate.runs.layouts import ROLES
from recursive_gate.runs.run import Member, Run

OUTCOME_ROLES = ROLES[ROLES.index("summary") :]
_INTENT_ROLES = ("requirements", "plan")


class Stage(Enum):
    """Where a document comes in its run, which limits what it can say about a requirement."""

    INTENT = auto()  # The requirements and the plan, which can only drop or defer it.
    TASKS = auto()  # A task list.
    OUTCOME = auto()  # The summary, and everything after it.


class Source:
    """A parsed document that may define or cite requirements."""

    def __init__(self, path: str, text: str, stage: Stage, member: Member | None = None) -> None:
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
        self._sources: dict[str, Source] = {}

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
                requirement = _as_defined(definition, member.path)
                if definition.id in by_id:
                    continue
                by_id[definition.id] = requirement
                source.defining_lines.update(range(definition.line, definition.end_line))
        return list(by_id.values())

    def in_order(self) -> Iterator[Source]:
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

    def _source(self, member: Member) -> Source:
        if member.path not in self._sources:
            source = Source(member.path, _text(member, self._texts), self._stage(member), member)
            source.is_addendum = member in self._run.addenda
            source.is_draft = member.sealing.has_lock_header and not member.locked
            self._sources[member.path] = source
        return self._sources[member.path]

    def _stage(self, member: Member) -> Stage:
        if member.phase is None:
            # An addendum with a free name is about the run as far as it has come.
            return Stage.OUTCOME if self.has_outcome else Stage.INTENT
        if member.name == self.form.tasks:
            return Stage.TASKS
        if member.phase.role in OUTCOME_ROLES:
            return Stage.OUTCOME
        return Stage.INTENT

    # Requirements that all runs share, as in GSD

    @cached_property
    def _verifications(self) -> list[Source]:
        """The documents beside the run that report on several runs, once it has a summary."""
        if not self.form.verified_in or not self.has_outcome:
            return []
        folder = self._run.folder
        if not self._run.layout or not self._run.layout.has_folders:
            folder = posixpath.dirname(folder)
        sources = []
        for path, file in sorted(self._side.tree.files_under(folder)):
            if fnmatchcase(basename(path), self.form.verified_in):
                sources.append(Source(path, self._texts.text(file), Stage.OUTCOME))
        return sources

    def _taken_from_shared_files(self) -> list[TracedRequirement]:
        """Return the requirements that the run takes on, with titles from the shared files."""
        shared = self._shared_definitions()
        places: dict[str, tuple[str, int]] = {}
        phases = [member for member in self._run.phases.values() if member.document]
        for member in phases:
            for key in (self.form.planned_key, self.form.completed_key):
                items, line = self._source(member).front_matter_list(key) or ([], 1)
                for item in items:
                    for requirement_id in ids_in_item(item, self.form):
                        places.setdefault(requirement_id, (member.path, line))

        taken = []
        for requirement_id, (path, line) in places.items():
            title = self._choose(shared.get(requirement_id, [])).title
            status = RequirementStatus.OPEN
            taken.append(TracedRequirement(requirement_id, title, status, "", path, line))
        if taken:
            return taken

        # Older plans have no such key. Then the requirements are those that the summary cites.
        summary = self._run.member_for("summary")
        if summary is None or summary.document is None:
            return []
        text = self._source(summary).markdown.visible
        return [self._choose(shared[one]) for one in cited_ids(text, self.form, list(shared))]

    def _shared_definitions(self) -> dict[str, list[TracedRequirement]]:
        """Return every definition of each id, starting with the file that is nearest to the run."""
        files = list(self._shared_files(self._side.tree))
        files.sort(key=lambda found: _shared_length(found[0], self._run.folder), reverse=True)
        by_id: dict[str, list[TracedRequirement]] = {}
        for path, file in files:
            for definition in _definitions_in(self._texts.text(file), self.form):
                by_id.setdefault(definition.id, []).append(_as_defined(definition, path))
        return by_id

    def _shared_files(self, tree: Tree) -> Iterator[tuple[str, File]]:
        """Yield the files that `defined-in` names, looking in each folder above the run."""
        folder = self._run.folder
        while folder:
            folder = posixpath.dirname(folder)
            for pattern in self.form.defined_in:
                path = join(folder, pattern)
                file = tree.file(path)
                if file:
                    yield path, file
                elif "*" in pattern and "/" in pattern:
                    for other, file in tree.files_under(posixpath.dirname(path)):
                        if fnmatchcase(other, path) and other.count("/") == path.count("/"):
                            yield other, file

    def _choose(self, definitions: list[TracedRequirement]) -> TracedRequirement:
        """Return the definition that the run meant. A later milestone may use an id again."""
        if not definitions:
            return TracedRequirement("", "", RequirementStatus.OPEN, "", "", 1)
        if len({definition.title for definition in definitions}) > 1:
            for definition in definitions:
                if self._titles_at_start.get(definition.id) == definition.title:
                    return definition
        return definitions[0]

    @cached_property
    def _titles_at_start(self) -> dict[str, str]:
        """The title of each shared requirement just before the run began."""
        titles: dict[str, str] = {}
        tree = self._side.tree_before_run(self._run.folder)
        if tree:
            for _, file in self._shared_files(tree):
                for definition in _definitions_in(self._texts.text(file), self.form):
                    titles.setdefault(definition.id, definition.title)
        return titles


def defined_ids(member: Member, form: RequirementForm, texts: Texts) -> list[str]:
    """Return the ids of the requirements that one document defines."""
    return [definition.id for definition in _definitions_in(_text(member, texts), form)]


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
        # It counts even if its definition could not be read.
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
    return texts.text(File(member.version.mode, member.version.blob))


def ids_in_item(item: str, form: RequirementForm) -> list[str]:
    """Return the ids in an item of front matter. One of another form, such as "D1", is kept too."""
    ids = re.findall(rf"\b{requirements.id_pattern(form.ids)}", item)
    # One word with a digit in it. That leaves out "none".
    if not ids and re.fullmatch(r"(?=.*\d)[\w.-]{1,40}", item):
        return [item]
    return ids


@lru_cache(maxsize=32)
def _definitions_in(text: str, form: RequirementForm) -> list[Definition]:
    """Return what a shared file defines. Every run asks for the same few files."""
    return read_definitions(Markdown(text), form)


def _shared_length(path: str, other: str) -> int:
    """Return how many characters two paths begin with alike.

    Names count in part: `milestones/v1.0-REQUIREMENTS.md` is nearest to `milestones/v1.0-phases`.
    """
    return len(posixpath.commonprefix([path, other]))


def _as_defined(definition: Definition, path: str) -> TracedRequirement:
    requirement = TracedRequirement(
        definition.id, definition.title, RequirementStatus.OPEN, "", path, definition.line
    )
    if not definition.dropped_under:
        return requirement
    # Removing it is what the run set out to do, so that is no unfinished work.
    return requirement._replace(
        status=RequirementStatus.DROPPED, reason=definition.dropped_under, is_telling=False
    )
