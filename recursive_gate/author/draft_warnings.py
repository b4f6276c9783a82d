"""For `lock`: warns of flaws that break no rule, while the draft can still be edited.

They are QA results and requirements that the gate cannot read, and lines that recursive-mode's own
scripts would miss. With `--strict`, most of them are refused.
"""

from __future__ import annotations

from recursive_gate.author import workflow_lint
from recursive_gate.author.disk import WritePlan
from recursive_gate.documents import header, qa
from recursive_gate.documents.forms import RequirementForm
from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.text import to_text
from recursive_gate.documents.tracing.definitions import read_definitions
from recursive_gate.documents.tracing.statements import deciding_statements, read_statements
from recursive_gate.documents.tracing.status_phrases import UNREADABLE
from recursive_gate.errors import Refusal
from recursive_gate.model.change import Texts
from recursive_gate.model.requirement_sources import OUTCOME_ROLES, defined_ids
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, list_first_few

# How the lines of a warning start, among the messages that say what was written.
WARNING_STARTS = ("warning: ", "   = fix: ")


def warn_about_draft(
    workspace: Workspace, plan: WritePlan, run: Run, member: Member, locked: bytes, strict: bool
) -> None:
    """Add any warnings to the plan's messages. `locked` is the draft as it will be once locked."""
    path = member.path
    if member.kind == PHASE and member.role == "qa":
        _warn_of_unread_results(plan, path, locked, strict)
    if member.kind == PHASE and member.role == "requirements":
        missing = workflow_lint.missing_from_requirements(workspace, run, to_text(locked))
        _warn_of_workflow_lint(plan, path, missing, strict)
    _warn_of_unread_requirements(plan, run, member, locked, workspace.session.texts, strict)


def _warn_of_unread_results(plan: WritePlan, path: str, locked: bytes, strict: bool) -> None:
    """Say if a QA document has results that the gate cannot read."""
    markdown = header.parse(to_text(locked)).markdown
    names = [f'"{scenario.name}"' for scenario in qa.unreadable_results(markdown)]
    if names:
        problem = f"the result of {list_first_few(names, 3)} is neither a pass nor a failure"
    elif not any(qa.read_scenarios(markdown)):
        problem = "no scenario has a result that can be read"
    else:
        return

    form = "write `- Sign in: PASS`, or `Result: FAIL` under the scenario's heading"
    if strict and names:
        raise Refusal(f"{path} was not locked: {problem}", form)
    plan.messages.append(f"warning: in {path}, {problem}")
    plan.messages.append(
        f"   = fix: before you commit it, {form}, then run: {command('lock', path)}"
    )


def _warn_of_workflow_lint(plan: WritePlan, path: str, missing: list[str], strict: bool) -> None:
    """Say if recursive-mode's own scripts would refuse a document."""
    if not missing:
        return
    lines = ", ".join(f"`{line}`" for line in missing)
    problem = f"recursive-mode's own lock script and lint refuse {path}: it lacks {lines}"
    fix = f"add what it lacks, then run: {command('lock', path)}"
    if strict:
        raise Refusal(problem, fix)
    plan.messages.append(f"warning: {problem}")
    plan.messages.append(f"   = fix: before you commit it, {fix}")


def _warn_of_unread_requirements(
    plan: WritePlan, run: Run, member: Member, locked: bytes, texts: Texts, strict: bool
) -> None:
    """Plan a warning if the draft's requirements, or their statuses, cannot be read.

    With `strict`, raise Refusal for a status. A run is free to give its requirements no ids.
    """
    if run.layout is None:
        return
    form = run.layout.requirements
    markdown = header.parse(to_text(locked)).markdown

    if member is run.member_for("requirements"):
        if read_definitions(markdown, form):
            return
        problem = "no requirement can be read, so `trace` will show none"
        remedy = f"write each like {_example_definition(form)}"
    else:
        ids = _ids_without_readable_status(run, member, markdown, texts)
        if not ids:
            return
        problem = f"the status of {list_first_few(ids, 3)} cannot be read"
        remedy = (
            f"write `- {ids[0]} | Status: verified`, or one of implemented, deferred, blocked, "
            "failed and out-of-scope"
        )
        if strict:
            raise Refusal(f"{member.path} was not locked: {problem}", remedy)

    lock_again = command("lock", member.path)
    plan.messages.append(f"warning: in {member.path}, {problem}")
    plan.messages.append(f"   = fix: before you commit it, {remedy}, then run: {lock_again}")


def _ids_without_readable_status(
    run: Run, member: Member, markdown: Markdown, texts: Texts
) -> list[str]:
    assert run.layout
    source = run.member_for("requirements")
    is_before_summary = member.phase is not None and member.phase.role not in OUTCOME_ROLES
    if source is None or source.document is None or is_before_summary:
        return []

    form = run.layout.requirements
    ids = defined_ids(source, form, texts)
    by_id = deciding_statements(read_statements(markdown, form, ids, member.kind == ADDENDUM))
    return [one for one in ids if one in by_id and by_id[one].status == UNREADABLE]


def _example_definition(form: RequirementForm) -> str:
    if form.numbered_under:
        return f"`1. People sign in` under `## {form.numbered_under[0].title()}`"
    if form.is_named:
        return f"`### {form.label}: Sign in`"
    example_id = form.ids[0].replace("*", "AUTH").replace("#", "1")
    return f"`### {example_id} Sign in`"
