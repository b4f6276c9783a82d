"""What findings call a document, and the hint that several rules share."""

from __future__ import annotations

from recursive_gate.runs.locator import ADDENDUM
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
