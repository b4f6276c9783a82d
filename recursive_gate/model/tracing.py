"""Follows each requirement of a run through the run's documents.

The requirements come from `requirement_sources.py`. The last document that states a status decides.
In a workflow of tasks, the boxes do. Where nothing does, the status says how far the run has come.
The commit hook does not import this.
"""

from __future__ import annotations

from recursive_gate.documents.tracing.citations import cited_ids
from recursive_gate.documents.tracing.paths import possible_paths
from recursive_gate.documents.tracing.statements import (
    Statement,
    deciding_statements,
    read_statements,
)
from recursive_gate.documents.tracing.status_phrases import has_caveat
from recursive_gate.documents.tracing.tasks import Task, read_tasks
from recursive_gate.files import Tree
from recursive_gate.model.change import Side, Texts
from recursive_gate.model.requirement_sources import (
    RequirementSource,
    RunDocuments,
    SourceStage,
    ids_in_item,
)
from recursive_gate.model.requirements import RequirementStatus as Status
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.model.reverts import find_revert
from recursive_gate.model.written_paths import PathResolver
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import count

# The statuses that count in a plan. Any other is about work to come: "blocked" means "not yet".
_SETTLED_EARLY = (Status.DROPPED, Status.DEFERRED)
# If tasks cite a smaller share of the requirements than this, an uncited one is no cause for doubt.
_MIN_CITED_SHARE = 0.25


def trace_requirements(run: Run, side: Side, texts: Texts) -> tuple[TracedRequirement, ...]:
    """Return the run's requirements in the order of their definitions. `side` holds the run."""
    if run.layout is None:
        return ()
    documents = RunDocuments(run, side, texts)
    requirements = documents.requirements()
    if not requirements:
        return ()
    traced = _Tracer(run, side.tree, documents, requirements).trace()

    revert = find_revert(run, side)
    if revert:
        return tuple(_as_reverted(requirement, revert, texts) for requirement in traced)
    return traced


def _as_reverted(requirement: TracedRequirement, revert: Member, texts: Texts) -> TracedRequirement:
    """Return a requirement as dropped by the revert, unless it was not done in the first place."""
    if requirement.status.is_unfinished:
        return requirement
    assert revert.document and revert.document.reverted_line
    line = revert.document.reverted_line
    reason = texts.text(revert.version.file).split("\n")[line - 1].strip()
    # The brief reports the revert once, instead of listing each requirement.
    return requirement._replace(
        status=Status.DROPPED, reason=reason, path=revert.path, line=line, is_noteworthy=False
    )


class _Tracer:
    """Takes a run's requirements through its documents, which may each change their status."""

    def __init__(
        self, run: Run, tree: Tree, documents: RunDocuments, defined: list[TracedRequirement]
    ) -> None:
        self._run = run
        self._paths = PathResolver(run, tree, documents)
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
            elif source.stage is SourceStage.OUTCOME:
                self._read_outcome(source)
            elif source.stage is SourceStage.TASKS:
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

    def _mark_unreadable(self, source: RequirementSource) -> None:
        """Mark every requirement unreadable, since this document may have changed any status."""
        if source.stage is not SourceStage.INTENT:
            for requirement_id in self._ids:
                self._decide(requirement_id, Status.UNREADABLE, source.problem, source, 1)

    def _read_intent(self, source: RequirementSource) -> None:
        """Apply what the requirements or the plan drop. Apply deferrals once there is a summary."""
        for requirement_id, statement in deciding_statements(self._statements(source)).items():
            status = Status(statement.status)
            is_settled = status in _SETTLED_EARLY and self._documents.has_outcome
            if is_settled or status is Status.DROPPED:
                self._decide(requirement_id, status, statement.reason, source, statement.line)

    def _read_outcome(self, source: RequirementSource) -> None:
        self._note_mentions(source)
        self._read_completed_list(source)
        self._apply_statements(source)

    def _read_completed_list(self, source: RequirementSource) -> None:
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

    def _apply_statements(self, source: RequirementSource) -> None:
        statements = self._statements(source)
        for statement in statements:
            files = self._paths.resolve(statement.files, source.folder, keep_missing=True)
            evidence = self._paths.resolve(statement.evidence, source.folder, keep_missing=True)
            for requirement_id in statement.ids:
                self._add_paths(requirement_id, files, evidence)
        for requirement_id, statement in deciding_statements(statements).items():
            status = Status(statement.status)
            self._decide(requirement_id, status, statement.reason, source, statement.line)

    def _statements(self, source: RequirementSource) -> list[Statement]:
        statements = read_statements(source.markdown, self._form, self._ids, source.is_addendum)
        # A definition such as "R3: failed, then retried" describes the work, and not its result.
        return [one for one in statements if one.line not in source.defining_lines]

    def _read_tasks(self, source: RequirementSource) -> None:
        """Give each requirement the status of its tasks, or else the one that the text states."""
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
            self._decide_by_tasks(requirement_id, citing, source)
            self._add_files_of_tasks(requirement_id, citing, source)

    def _decide_by_tasks(
        self, requirement_id: str, tasks: list[Task], source: RequirementSource
    ) -> None:
        status, task = _status_of_tasks(tasks)

        # Ticked boxes add nothing to "verified", and do not undo "failed".
        stated = self._by_id[requirement_id].status
        if status.is_done and requirement_id in self._decided and stated is not Status.IMPLEMENTED:
            return

        reason = ""
        if status is Status.OPEN:
            reason = f"a task is not ticked: {task.title}"
        elif status is Status.DEFERRED:
            reason = task.title
        self._decide(requirement_id, status, reason.replace("**", ""), source, task.line)

    def _add_files_of_tasks(
        self, requirement_id: str, tasks: list[Task], source: RequirementSource
    ) -> None:
        """Give a requirement the existing files that its ticked tasks name."""
        ticked_lines = []
        for task in tasks:
            if task.is_ticked:
                ticked_lines += task.lines
        written = possible_paths(" ".join(ticked_lines))
        files = self._paths.resolve(written, source.folder, keep_missing=False)
        self._add_paths(requirement_id, files, [])

    def _note_mentions(self, source: RequirementSource) -> None:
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
        self, requirement_id: str, status: Status, reason: str, source: RequirementSource, line: int
    ) -> None:
        """Set a requirement's status, and record the line that gives it."""
        # Anyone can write a draft, so it cannot declare done what a locked document has decided.
        if status.is_done and source.is_draft and self._decided.get(requirement_id):
            return
        self._decided[requirement_id] = not source.is_draft
        self._by_id[requirement_id] = self._by_id[requirement_id]._replace(
            status=status, reason=reason, path=source.path, line=line
        )

    def _without_status(self, requirement: TracedRequirement) -> TracedRequirement:
        """Return a requirement that nothing gave a status, as mentioned, open or untraced."""
        is_noteworthy = not self._form.is_seldom_cited
        if self._form.tasks and len(self._cited_by_tasks) < len(self._ids) * _MIN_CITED_SHARE:
            is_noteworthy = False

        reason = self._why_unfinished()
        if requirement.status is Status.MENTIONED and not (reason and self._form.tasks):
            return requirement
        status = Status.OPEN if reason else Status.UNTRACED
        return requirement._replace(status=status, reason=reason, is_noteworthy=is_noteworthy)

    def _why_unfinished(self) -> str:
        """Return why the run has not come to a requirement, or "" if it is finished."""
        run = self._run
        if run.is_abandoned:
            return "the run was abandoned"
        if not self._form.tasks:
            if not self._documents.has_outcome:
                return "the run has not reached its summary"
            return "the run is not finished" if run.may_change_more_code else ""

        if run.is_archived or run.has_locked("summary"):
            return ""
        if run.may_change_more_code:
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
        if not task.is_ticked and not task.is_deferred:
            return Status.OPEN, task
    for task in tasks:
        if task.is_deferred:
            return Status.DEFERRED, task
    return Status.IMPLEMENTED, tasks[0]
