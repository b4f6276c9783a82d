"""Where a run stands on the board."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.commands.timelines import Story
from recursive_gate.policy.verdict import blocks
from recursive_gate.rules.finding import Finding

FINISHED = "Finished"
_ROLES = {
    "Requirements": ("requirements", "worktree"),
    "Analysis": ("analysis", "root-cause"),
    "Plan": ("plan",),
    "Implementation": ("summary",),
    "Verification": ("review", "tests", "qa"),
    "Closeout": ("decisions", "state", "memory"),
}
_STAGE_OF_ROLE = {role: stage for stage, roles in _ROLES.items() for role in roles}
STAGES = (*_ROLES, FINISHED)


def stage_of(story: Story) -> str:
    """A custom phase with no role stays under the last phase that has one."""
    if story.next is None:
        return FINISHED
    roles = [story.role, *(member.role for member in reversed(story.members) if member.kind == "phase")]
    return next((_STAGE_OF_ROLE[role] for role in roles if role in _STAGE_OF_ROLE), STAGES[0])


def mark_of(findings: Sequence[Finding], strict: bool) -> str:
    if any(blocks(found, strict) for found in findings):
        return "broken"
    return "waived" if any(found.waived for found in findings) else "clean"
