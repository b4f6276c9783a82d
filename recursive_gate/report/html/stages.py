"""Where a run stands on the board."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.model.story import Story
from recursive_gate.policy.verdict import blocks
from recursive_gate.report.html.highlights import GRAVITY, title_of
from recursive_gate.rules.finding import Finding

UNDER_WAY, FINISHED = "Under way", "Finished"
_ROLES = {
    "Requirements": ("requirements", "worktree"),
    "Analysis": ("analysis", "root-cause"),
    "Plan": ("plan",),
    "Implementation": ("summary",),
    "Verification": ("review", "tests", "qa"),
    "Closeout": ("decisions", "state", "memory"),
}
_STAGE_OF_ROLE = {role: stage for stage, roles in _ROLES.items() for role in roles}


def stages_for(stories: Sequence[Story]) -> list[str]:
    """The workflows that git alone seals have no such phases, so their runs share one lane."""
    stages = [] if stories and all(story.by_git for story in stories) else list(_ROLES)
    if any(story.by_git for story in stories):
        stages.append(UNDER_WAY)
    return [*stages, FINISHED]


def stage_of(story: Story) -> str:
    """A custom phase with no role stays under the last phase that has one."""
    if story.next is None:
        return FINISHED
    if story.by_git:
        return UNDER_WAY
    roles = [story.role, *(member.role for member in reversed(story.members) if member.kind == "phase")]
    return next((_STAGE_OF_ROLE[role] for role in roles if role in _STAGE_OF_ROLE), next(iter(_ROLES)))


def mark_of(findings: Sequence[Finding], strict: bool) -> str:
    if any(blocks(found, strict) for found in findings):
        return "broken"
    return "waived" if any(found.waived for found in findings) else "clean"


def reasons_of(findings: Sequence[Finding], strict: bool) -> list[str]:
    """Why a run is broken, gravest first."""
    by_rule: dict[str, list[Finding]] = {}
    for found in findings:
        if blocks(found, strict):
            by_rule.setdefault(found.rule, []).append(found)
    return [title_of(by_rule[rule]) for rule in sorted(by_rule, key=GRAVITY.__getitem__)]
