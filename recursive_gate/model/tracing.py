"""Follows each requirement of a run through the run's documents.

The requirements come from `requirement_sources.py`. The last document that states a status decides.
In a workflow of tasks, the boxes do. Where nothing does, the status says how far the run has come.
The commit hook does not import this.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.documents import braces
from recursive_gate.documents.lists.paths import looks_like_file
from recursive_gate.documents.tracing.citations import cited_ids
from recursive_gate.documents.tracing.paths import possible_paths
from recursive_gate.documents.tracing.statements import (
    Statement,
    decisive,
    has_caveat,
    read_statements,
)
from recursive_gate.documents.tracing.tasks import Task, read_tasks
from recursive_gate.files import Tree, join
from recursive_gate.model.change import Side, Texts
from recursive_gate.model.readings import read_entry
from recursive_gate.model.requirement_sources import RunDocuments, Source, Stage, ids_in_item
from recursive_gate.model.requirements import RequirementStatus as Status
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.runs.run import Run
from recursive_gate.wording import count

# What a plan can settle. Its other statuses are about work to come: "blocked" means "not yet".
_SETTLED_EARLY = (Status.DROPPED, Status.DEFERRED)
# Where tasks cite fewer of the requirements than this, it means nothing that one is not cited.
_MIN_CITED_SHARE = 0.25


def trace_requirements(run: Run, side: Side, texts: Texts) -> tuple[TracedRequirement, ...]:
    """Return the run's requirements in the order of their definitions. `side` holds the run."""
    if run.layout is None:
        return ()
    documents = RunDocuments(run, side, texts)
    requirements = documents.requirements()
    if not requirements:
        return ()
    return _Tracer(run, side.tree, documents, requirements).trace()


class _Tracer:
    """Takes a run's requirements through its documents, which may each change their status."""

    def __init__(
        self, run: Run, tree: Tree, documents: RunDocuments, defined: list[TracedRequirement]
    ) -> None:
        self._run = run
        self._tree = tree
        self._documents = documents
        self._form = documents.form
        self._defined = defined
        self._ids = tuple(requirement.id for requirement in defined)
        self._by_id = {requirement.id: requirement for requirement in defined}
        # The ids that some document has given a status, each with whether it was locked.
        self._decided: dict[str, bool] = {}
        self._tasks: list[Task] = []
        self._cited_by_tasks: set[str] = set()

    def trace(self) -> tuple[TracedRequirement, ...]:
        for source in self._documents.in_order():
            if source.problem:
                self._mark_unreadable(source)
            elif source.stage is Stage.OUTCOME:
                self._read_outcome(source)
            elif source.stage is Stage.TASKS:
                self._read_tasks(source)
            else:
                self._read_intent(source)

        traced = []
        for defined in self._defined:
            requirement = self._by_id[defined.id]
            if defined.status is not Status.OPEN:
                requirement = defined  # Its definition drops it, or cannot be read.
            elif defined.id not in self._decided:
                requirement = self._without_status(requirement)
            traced.append(requirement)
        return tuple(traced)

    def _mark_unreadable(self, source: Source) -> None:
        """What the document says is unknown, so no earlier status can be trusted to be the last."""
        if source.stage is not Stage.INTENT:
            for requirement_id in self._ids:
                self._decide(requirement_id, Status.UNREADABLE, source.problem, source, 1)

    def _read_intent(self, source: Source) -> None:
        for requirement_id, statement in decisive(self._statements(source)).items():
            status = Status(statement.status)
            is_settled = status in _SETTLED_EARLY and self._documents.has_outcome
            if is_settled or status is Status.DROPPED:
                self._decide(requirement_id, status, statement.reason, source, statement.line)

    def _read_outcome(self, source: Source) -> None:
        self._note_mentions(source)
        self._read_completed_list(source)
        self._apply_statements(source)

    def _read_completed_list(self, source: Source) -> None:
        """Apply a summary's front matter, such as `requirements-completed: [AUTH-01]`."""
        listed = source.front_matter_list(self._form.completed_key)
        if listed is None:
            return
        items, line = listed
        completed = set()
        for item in items:
            if not has_caveat(item):
                completed.update(ids_in_item(item, self._form))
        for requirement_id in self._ids:
            if requirement_id in completed:
                self._decide(requirement_id, Status.IMPLEMENTED, "", source, line)
            else:
                reason = "the summary does not list it as completed"
                self._decide(requirement_id, Status.OPEN, reason, source, line)

    def _apply_statements(self, source: Source) -> None:
        statements = self._statements(source)
        for statement in statements:
            files = self._resolve(statement.files, source, keep_missing=True)
            evidence = self._resolve(statement.evidence, source, keep_missing=True)
            for requirement_id in statement.ids:
                self._add_paths(requirement_id, files, evidence)
        for requirement_id, statement in decisive(statements).items():
            status = Status(statement.status)
            self._decide(requirement_id, status, statement.reason, source, statement.line)

    def _statements(self, source: Source) -> list[Statement]:
        statements = read_statements(source.markdown, self._form, self._ids, source.is_addendum)
        # A definition such as "R3: failed, then retried" describes the work, and not its result.
        return [one for one in statements if one.line not in source.defining_lines]

    def _read_tasks(self, source: Source) -> None:
        """Let the boxes decide. What the document states counts only where no task cites an id."""
        self._note_mentions(source)
        self._apply_statements(source)

        tasks = read_tasks(source.markdown, self._form, self._ids)
        tasks = _without_unused_boxes(tasks, source.defining_lines)
        self._tasks += tasks
        tasks_by_id: dict[str, list[Task]] = {}
        for task in tasks:
            for requirement_id in task.ids:
                tasks_by_id.setdefault(requirement_id, []).append(task)

        self._cited_by_tasks.update(tasks_by_id)

        for requirement_id, citing in tasks_by_id.items():
            status, task = _status_of_tasks(citing)
            reason = ""
            if status is Status.OPEN:
                reason = f"a task is not ticked: {task.title}"
            elif status is Status.DEFERRED:
                reason = task.title
            stated = self._by_id[requirement_id].status
            is_stated = requirement_id in self._decided and stated is not Status.IMPLEMENTED
            # Ticked boxes add nothing to "verified", and do not undo "failed".
            if not (is_stated and status.is_done):
                self._decide(requirement_id, status, reason.replace("**", ""), source, task.line)

            done = [" ".join(task.lines) for task in citing if task.is_ticked]
            files = self._resolve(possible_paths(" ".join(done)), source, keep_missing=False)
            self._add_paths(requirement_id, files, [])

    def _note_mentions(self, source: Source) -> None:
        """Point each requirement that has no status yet to the first line that cites it."""
        waiting = {one for one in self._ids if self._by_id[one].status is Status.OPEN}
        waiting -= self._decided.keys()
        for number, line in enumerate(source.markdown.visible.split("\n")):
            if not waiting:
                return
            if number in source.defining_lines or not line:
                continue
            for requirement_id in cited_ids(line, self._form, self._ids):
                if requirement_id in waiting:
                    waiting.remove(requirement_id)
                    self._by_id[requirement_id] = self._by_id[requirement_id]._replace(
                        status=Status.MENTIONED, path=source.path, line=number
                    )

    def _decide(
        self, requirement_id: str, status: Status, reason: str, source: Source, line: int
    ) -> None:
        # Anyone can write a draft, so it cannot declare done what a locked document has decided.
        if status.is_done and source.is_draft and self._decided.get(requirement_id):
            return
        self._decided[requirement_id] = not source.is_draft
        self._by_id[requirement_id] = self._by_id[requirement_id]._replace(
            status=status, reason=reason, path=source.path, line=line
        )

    def _without_status(self, requirement: TracedRequirement) -> TracedRequirement:
        """Return a requirement to which no document and no task gives a status."""
        is_telling = not self._form.is_seldom_cited
        if self._form.tasks and len(self._cited_by_tasks) < len(self._ids) * _MIN_CITED_SHARE:
            is_telling = False

        reason = self._why_unfinished()
        if requirement.status is Status.MENTIONED and not (reason and self._form.tasks):
            return requirement
        status = Status.OPEN if reason else Status.UNTRACED
        return requirement._replace(status=status, reason=reason, is_telling=is_telling)

    def _why_unfinished(self) -> str:
        """Return why the run has not come to a requirement, or "" if it is finished."""
        run = self._run
        if run.is_abandoned:
            return "the run was abandoned"
        if not self._form.tasks:
            if not self._documents.has_outcome:
                return "the run has not reached its summary"
            return "the run is not finished" if run.unfinished else ""

        if run.is_archived or run.has_locked("summary"):
            return ""
        if run.unfinished:
            return "the work is not finished"
        if not self._tasks:
            return "the run has no tasks yet"
        open_tasks = sum(not task.is_ticked for task in self._tasks)
        if open_tasks:
            return f"no task cites it, and the run has {count(open_tasks, 'open task')}"
        return ""

    def _add_paths(self, requirement_id: str, files: list[str], evidence: list[str]) -> None:
        requirement = self._by_id[requirement_id]
        self._by_id[requirement_id] = requirement._replace(
            files=tuple(dict.fromkeys([*requirement.files, *files])),
            evidence=tuple(dict.fromkeys([*requirement.evidence, *evidence])),
        )

    def _resolve(self, written: Iterable[str], source: Source, keep_missing: bool) -> list[str]:
        """Return paths from the top of the repository. A missing one may have been deleted."""
        paths = []
        for text in _expand_braces(written):
            reading = read_entry(text, self._run.home, source.folder)
            candidates = [*reading.paths, *self._in_run_folder(reading.paths)]
            found = next((path for path in candidates if self._exists(path)), None)
            if found is None and reading.tail and looks_like_file(text):
                found = self._only_path_ending(reading.tail)
            if found is None and keep_missing and not reading.outside and _is_surely_path(text):
                found = next(iter(reading.paths), None)
            if found:
                paths.append(found)
        return paths

    def _in_run_folder(self, paths: tuple[str, ...]) -> list[str]:
        """Return where `evidence/a.log` is, also if it is written with the run's former folder."""
        if not paths:
            return []
        name = paths[-1].rpartition(f"/{self._run.id}/")[2]
        return [join(self._run.folder, name)]

    def _exists(self, path: str) -> bool:
        file = self._tree.file(path.rstrip("/"))
        # A bare word that happens to be a folder's name, such as `docs`, says too little.
        return file is not None and (file.is_regular or "/" in path) and path != "./"

    def _only_path_ending(self, tail: str) -> str | None:
        """Return the file that a shortened path means, if the run's file lists leave no doubt."""
        matching = {path for path in self._documents.listed_paths if path.endswith(f"/{tail}")}
        if len(matching) != 1:
            return None
        return matching.pop()


def _without_unused_boxes(tasks: list[Task], defining_lines: set[int]) -> list[Task]:
    """Return the tasks without the criteria's own boxes, if nobody ticks those.

    BMAD's tech specs put a box before each criterion, and its agents tick only the tasks.
    """
    criteria = [task for task in tasks if task.line in defining_lines]
    others = [task for task in tasks if task.line not in defining_lines]
    is_unused = len(criteria) > 1 and not any(task.is_ticked for task in criteria)
    if is_unused and others and all(task.is_ticked for task in others):
        return others
    return tasks


def _status_of_tasks(tasks: list[Task]) -> tuple[Status, Task]:
    """Return the status that the tasks give a requirement, and the task that shows it."""
    for task in tasks:
        if not task.is_ticked and not task.is_closed_undone:
            return Status.OPEN, task
    for task in tasks:
        if task.is_closed_undone:
            return Status.DEFERRED, task
    return Status.IMPLEMENTED, tasks[0]


def _expand_braces(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        if "{" in path and braces.count(path) <= braces.PATH_LIMIT:
            yield from braces.expand(path)
        else:
            yield path


def _is_surely_path(text: str) -> bool:
    """Return whether a word is a file's path, and not a route, a command or a symbol."""
    has_folder = "/" in text.replace("\\", "/").lstrip("/")
    return has_folder and " " not in text and (looks_like_file(text) or text.endswith("*"))
