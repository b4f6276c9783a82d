"""Points out the requirements that a finished or landing run has not met."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.requirements import RequirementStatus, TracedRequirement
from recursive_gate.model.review import Attention, Kind
from recursive_gate.model.tracing import trace_requirements
from recursive_gate.views.brief.context import BriefContext, is_finished

_MAX_TITLE_LENGTH = 70

# How a message ends, where "is" and the status would not explain it.
_PREDICATES = {
    RequirementStatus.OPEN: "is still open",
    RequirementStatus.FAILED: "failed",
    RequirementStatus.DROPPED: "was dropped",
    RequirementStatus.UNTRACED: "is not mentioned after the plan",
    RequirementStatus.UNREADABLE: "has a status that cannot be read",
}


def unmet_requirements(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each such requirement, unless the run had already ended that way."""
    for run in context.runs:
        unmet = [requirement for requirement in run.trace if requirement.needs_attention]
        lands_code = context.is_landing and bool(context.files_of(run.folder))
        if not unmet or not (lands_code or is_finished(context.runs_at_head[run.folder])):
            continue

        old_statuses = _final_statuses_at_base(context, run.folder)
        for requirement in unmet:
            if old_statuses.get(requirement.id) is not requirement.status:
                message = _describe(requirement)
                yield Attention(
                    Kind.REQUIREMENT, requirement.path, message, run.folder, line=requirement.line
                )


def _final_statuses_at_base(context: BriefContext, folder: str) -> dict[str, RequirementStatus]:
    if not context.was_finished(folder):
        return {}
    run = context.runs_at_base[folder]
    requirements = trace_requirements(run, context.changes[0].base, context.texts)
    return {requirement.id: requirement.status for requirement in requirements}


def _describe(requirement: TracedRequirement) -> str:
    """Return a sentence such as 'R2 Lockout is deferred: "no time"'."""
    title = requirement.title.rstrip(".")
    if len(title) > _MAX_TITLE_LENGTH:
        title = f"{title[:_MAX_TITLE_LENGTH].rstrip()}..."

    words = [requirement.id]
    if title and title != requirement.id:
        words.append(title)
    words.append(_PREDICATES.get(requirement.status, f"is {requirement.status}"))
    sentence = " ".join(words)
    if not requirement.reason:
        return sentence
    if requirement.status.is_stated:
        return f'{sentence}: "{requirement.reason}"'
    return f"{sentence}: {requirement.reason}"
