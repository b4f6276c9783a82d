"""Works out the page's board of runs: its columns, and each run's column and mark."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.model.story import Story
from recursive_gate.policy.verdict import blocks
from recursive_gate.report.html.highlights import RULE_RANKS
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

_STAGE_BY_ROLE = {
    "requirements": "Requirements",
    "worktree": "Requirements",
    "analysis": "Analysis",
    "root-cause": "Analysis",
    "plan": "Plan",
    "summary": "Implementation",
    "review": "Verification",
    "tests": "Verification",
    "qa": "Verification",
    "decisions": "Closeout",
    "state": "Closeout",
    "memory": "Closeout",
}
_PHASE_STAGES = tuple(dict.fromkeys(_STAGE_BY_ROLE.values()))
# Layouts without lock headers have no such phases, so their unfinished runs share one stage.
_UNDER_WAY = "Under way"
_FINISHED = "Finished"
_ABANDONED = "Abandoned"


def stage_names(stories: Sequence[Story]) -> list[str]:
    """Return the stages that the board needs for unfinished runs, in order."""
    stages: list[str] = []
    if not stories or not all(story.by_git for story in stories):
        stages += _PHASE_STAGES
    if any(story.by_git for story in stories):
        stages.append(_UNDER_WAY)
    return stages


def end_stage_names(stories: Sequence[Story]) -> list[str]:
    """Return the stages that the board needs for runs that have ended."""
    if any(story.is_abandoned for story in stories):
        return [_FINISHED, _ABANDONED]
    return [_FINISHED]


def stage_of(story: Story) -> str:
    """Return the stage that a run has reached."""
    if story.is_abandoned:
        return _ABANDONED
    if story.next is None:
        return _FINISHED
    if story.by_git:
        return _UNDER_WAY
    if story.role in _STAGE_BY_ROLE:
        return _STAGE_BY_ROLE[story.role]

    # A custom phase may have no role. The run then stays under the last phase that has one.
    for member in reversed(story.members):
        if member.kind == "phase" and member.role in _STAGE_BY_ROLE:
            return _STAGE_BY_ROLE[member.role]
    return _PHASE_STAGES[0]


def run_health(findings: Sequence[Finding], strict: bool) -> str:
    """Return "broken", "waived" or "clean" for a run that has these findings."""
    if any(blocks(finding, strict) for finding in findings):
        return "broken"
    if any(finding.waived for finding in findings):
        return "waived"
    return "clean"


def failure_reasons(findings: Sequence[Finding], strict: bool) -> list[str]:
    """Return the summary of each rule that makes a run broken, the most serious first."""
    rule_ids = {finding.rule for finding in findings if blocks(finding, strict)}
    return [RULES[rule_id].summary for rule_id in sorted(rule_ids, key=RULE_RANKS.__getitem__)]
