"""What findings call a document, and the hints that several rules share."""

from __future__ import annotations

from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.run import Member
from recursive_gate.wording import command

_NOUNS = {
    "requirements": "requirements document",
    "worktree": "worktree document",
    "analysis": "analysis",
    "root-cause": "root-cause analysis",
    "plan": "plan",
    "summary": "implementation summary",
    "review": "code review",
    "tests": "test summary",
    "qa": "QA document",
    "decisions": "decisions update",
    "state": "state update",
    "memory": "memory review",
}


def noun(member: Member) -> str:
    if member.form:
        return f"the {member.form.called}"
    if member.kind == ADDENDUM:
        return "the addendum"
    return f"the {_NOUNS.get(member.phase.role if member.phase else '', 'document')}"


def explain_by_addendum(member: Member, what: str) -> str:
    if member.form:
        return f"record {what} in {member.label}{', under Amendments' if member.form.seals_whole else ''}"
    return f"record {what} in an addendum: {command('addendum', member.path)}"


def with_a_reason(path: str, *options: str) -> str:
    """The end of a hint whose command writes a whole addendum. It runs as printed, but should be told why."""
    return f"saying why with --message: {command('addendum', path, *options)}"


def restore_or_keep(member: Member) -> tuple[str, str]:
    """The hint and the note for an edit of a sealed text."""
    place, options = ("under Amendments", ()) if member.form else ("in an addendum", ("--lock",))
    hint = f"restore the sealed text; or keep the edit {place}, {with_a_reason(member.path, '--from-edit', *options)}"
    return hint, f"to restore it: {command('restore', member.path)}"
