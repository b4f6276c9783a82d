"""Points out the requirements that a finished or landing run has not met."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from recursive_gate.model.requirements import RequirementStatus, TracedRequirement
from recursive_gate.model.review import Attention, Kind, ReviewedRun
from recursive_gate.views.brief.context import BriefContext, is_complete
from recursive_gate.wording import list_first_few

_MAX_TITLE_LENGTH = 70
_MAX_OPEN_ITEMS = 3
_MAX_IDS_NAMED = 8

# How a message goes on after one requirement and after several, if not with "is" and the status.
_PREDICATES = {
    RequirementStatus.OPEN: ("is still open", "are still open"),
    RequirementStatus.FAILED: ("failed", "failed"),
    RequirementStatus.DROPPED: ("was dropped", "were dropped"),
    RequirementStatus.UNTRACED: ("is untraced", "are untraced"),
    RequirementStatus.UNREADABLE: ("has an unreadable status", "have an unreadable status"),
}


def unmet_requirements(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each cause of an unmet requirement that no earlier brief has shown."""
    for run in context.runs:
        unmet = [requirement for requirement in run.trace if requirement.needs_attention]
        if not unmet:
            continue
        if not is_complete(context.runs_at_head[run.folder]) and not _lands_work(context, run):
            continue

        old_statuses = _statuses_already_reviewed(context, run.folder)
        newly_unmet = [one for one in unmet if old_statuses.get(one.id) is not one.status]
        for group in _group_by_cause(newly_unmet):
            first = group[0]
            message = _describe(group)
            yield Attention(
                Kind.REQUIREMENT,
                first.path,
                message,
                run.folder,
                line=first.line,
                requirement_count=len(group),
            )


def _lands_work(context: BriefContext, run: ReviewedRun) -> bool:
    """Return whether the range lands code of a run that has begun."""
    files = context.files_of(run.folder)
    if not context.is_landing or not files:
        return False
    # A story that is only being written, beside code that is none of its own, has not begun.
    if run.folder in context.runs_at_base or any(file.listed_in or file.planned for file in files):
        return True
    return any(one.status is not RequirementStatus.OPEN for one in run.trace)


def _statuses_already_reviewed(context: BriefContext, folder: str) -> dict[str, RequirementStatus]:
    """Return each requirement's status at the base, if an earlier change's brief has shown it.

    It has if the run was complete at the base. It also has if the run lands in parts, and this part
    is neither the first nor the last.
    """
    if folder not in context.runs_at_base:
        return {}
    was_complete = context.was_complete(folder)
    if not was_complete and is_complete(context.runs_at_head[folder]):
        return {}

    # Imported here, so that a brief with a warm cache seldom loads the readers.
    from recursive_gate.model.tracing import trace_requirements

    run = context.runs_at_base[folder]
    requirements = trace_requirements(run, context.changes[0].base, context.texts)
    if not was_complete and not any(requirement.status.is_done for requirement in requirements):
        return {}
    return {requirement.id: requirement.status for requirement in requirements}


def _group_by_cause(unmet: Sequence[TracedRequirement]) -> list[list[TracedRequirement]]:
    """Group the requirements that have one status for one reason, such as one open task."""
    groups: dict[tuple[RequirementStatus, str], list[TracedRequirement]] = {}
    for requirement in unmet:
        groups.setdefault((requirement.status, requirement.reason), []).append(requirement)

    # A run that lands in parts has dozens of open tasks, and that is one thing to know.
    open_keys = [key for key in groups if key[0] is RequirementStatus.OPEN]
    if len(open_keys) <= _MAX_OPEN_ITEMS:
        return list(groups.values())
    others = [group for key, group in groups.items() if key not in open_keys]
    return [*others, [one for one in unmet if one.status is RequirementStatus.OPEN]]


def _describe(group: Sequence[TracedRequirement]) -> str:
    """Return a sentence such as 'R2 Lockout is deferred: "no time"'."""
    first = group[0]
    singular, plural = _PREDICATES.get(first.status, (f"is {first.status}", f"are {first.status}"))
    if len(group) == 1:
        sentence = f"{_name(first)} {singular}"
    else:
        ids = list_first_few([one.id for one in group], _MAX_IDS_NAMED)
        sentence = f"{len(group):,} requirements ({ids}) {plural}"

    if not first.reason or any(one.reason != first.reason for one in group):
        return sentence
    if first.status.is_stated:
        return f'{sentence}: "{first.reason}"'
    return f"{sentence}: {first.reason}"


def _name(requirement: TracedRequirement) -> str:
    """Return the id and the title. A title that is cut short is set off by brackets."""
    title = requirement.title.rstrip(".")
    if not title or title == requirement.id:
        return requirement.id
    if len(title) > _MAX_TITLE_LENGTH:
        title = f"({textwrap.shorten(title, _MAX_TITLE_LENGTH, placeholder='...')})"
    return f"{requirement.id} {title}"
