"""The phases that each workflow takes a run through."""

from __future__ import annotations

from typing import NamedTuple

ROLES = (
    "requirements", "worktree", "analysis", "root-cause", "plan", "summary",
    "review", "tests", "qa", "decisions", "state", "memory",
)  # fmt: skip

ALWAYS, OPTIONAL, WITH_PROFILE = "always", "optional", "with-profile"


class Phase(NamedTuple):
    file: str
    role: str
    step: int  # Phases that share a step may be locked in either order.
    need: str

    @property
    def stem(self) -> str:
        return self.file.removesuffix(".md")


class Layout(NamedTuple):
    name: str
    roots: tuple[str, ...]
    phases: tuple[Phase, ...]
    built_in: bool = True  # A built-in layout's root may stand in any subfolder.


def _layout(name: str, roots: tuple[str, ...], *phases: tuple[str, str, str]) -> Layout:
    return Layout(
        name,
        roots,
        tuple(
            Phase(f"{stem}.md", role, 0 if stem.startswith("00") else step, need)
            for step, (stem, role, need) in enumerate(phases)
        ),
    )


_REQUIREMENTS = ("00-requirements", "requirements", ALWAYS)
_ANALYSIS = ("01-as-is", "analysis", ALWAYS)
_SUMMARY = ("03-implementation-summary", "summary", ALWAYS)
_SHORT_PLAN = ("02-to-be", "plan", ALWAYS)
_ANALYSIS_TO_QA = (
    _ANALYSIS,
    ("01.5-root-cause", "root-cause", OPTIONAL),
    ("02-to-be-plan", "plan", ALWAYS),
    _SUMMARY,
    ("03.5-code-review", "review", OPTIONAL),
    ("04-test-summary", "tests", ALWAYS),
    ("05-manual-qa", "qa", ALWAYS),
)

BUILT_IN = (
    _layout(
        "recursive-mode",
        (".recursive/run",),
        _REQUIREMENTS,
        ("00-worktree", "worktree", WITH_PROFILE),
        *_ANALYSIS_TO_QA,
        ("06-decisions-update", "decisions", WITH_PROFILE),
        ("07-state-update", "state", WITH_PROFILE),
        ("08-memory-impact", "memory", WITH_PROFILE),
    ),
    _layout(
        "rlm-workflow", (".codex/rlm", "rlm"), _REQUIREMENTS, ("00-worktree", "worktree", OPTIONAL), *_ANALYSIS_TO_QA
    ),
    _layout(
        "recursive-short",
        (".recursive/run",),
        _REQUIREMENTS,
        _ANALYSIS,
        _SHORT_PLAN,
        ("03-implementation", "summary", ALWAYS),
        ("04-verification", "tests", ALWAYS),
    ),
    _layout("rlm", ("rlm",), _REQUIREMENTS, _ANALYSIS, _SHORT_PLAN, _SUMMARY, ("04-manual-qa", "qa", ALWAYS)),
)


def choose(layouts: tuple[Layout, ...], names: set[str], has_profile: bool) -> Layout:
    """The layout with the most of these file names, then the one that asks for least."""

    def fit(layout: Layout) -> tuple[int, bool, int]:
        needs = [phase.need for phase in layout.phases]
        matches = sum(phase.file in names for phase in layout.phases)
        return matches, has_profile and WITH_PROFILE in needs, -needs.count(ALWAYS)

    return max(layouts, key=fit)
