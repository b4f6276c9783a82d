"""A layout: where a workflow keeps its runs, and the phases that it takes each through."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from recursive_gate.documents.forms import Form
from recursive_gate.files import STEM
from recursive_gate.runs.patterns import Pattern
from recursive_gate.runs.sealing import sealing_for
from recursive_gate.runs.sealing.strategy import Sealing

ROLES = (
    "requirements", "worktree", "analysis", "root-cause", "plan", "summary",
    "review", "tests", "qa", "decisions", "state", "memory",
)  # fmt: skip

ALWAYS, OPTIONAL, WITH_PROFILE = "always", "optional", "with-profile"

# With its name after this, the archive of a layout that names none.
OWN_ARCHIVES = ".recursive/archive-"


class Phase(NamedTuple):
    file: str
    role: str
    step: int  # Phases that share a step may be locked in either order.
    need: str = ALWAYS
    form: Form | None = None  # None where its lock header seals it.

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.form)

    @property
    def stem(self) -> str:
        return self.file.removesuffix(".md")


class Layout(NamedTuple):
    name: str
    roots: tuple[str, ...]  # The folders that hold runs.
    phases: tuple[Phase, ...]
    archive: str  # One more root, to which finished runs move.
    anywhere: bool = False  # Its roots may stand in any subfolder, as in a monorepo.
    shared_roots: tuple[str, ...] = ()  # Those of its roots that may hold code as well, such as a package of that name.
    ledgers_beside: tuple[str, ...] = ()  # Those of its roots beside which its ledgers may stand.
    has_gates: bool = False  # Its documents end with gate lines.
    profile_in: str = ""  # The phase that may declare a workflow version.
    ids: tuple[str, ...] = ()  # Patterns for a run's name. With none, any name will do.
    others: Phase | None = None  # How the rest of the Markdown in a run's folder is read, where git seals.
    own_files: tuple[Pattern, ...] = ()  # The workflow's files outside its runs. They are no code.
    instructions: tuple[Pattern, ...] = ()  # Those that tell agents what to do. A change to one gets a second look.
    severities: tuple[tuple[str, str], ...] = ()  # Of rules, for its runs.

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.phases[0].form)

    @property
    def by_git(self) -> bool:
        """Whether its documents have no lock header, so that git alone seals them."""
        return self.phases[0].form is not None

    @property
    def takes_code(self) -> bool:
        roles = ("requirements", "plan", "summary") if self.by_git else ("plan", "summary")
        return any(phase.role in roles or (phase.form and phase.form.lists) for phase in self.phases)

    @property
    def has_folders(self) -> bool:
        """False where a run is a pair or one file."""
        return not self.phases[0].file.startswith(STEM)


_REQUIREMENTS = Phase("00-requirements.md", "requirements", 0)
_WORKTREE = Phase("00-worktree.md", "worktree", 0, WITH_PROFILE)
_ANALYSIS = Phase("01-as-is.md", "analysis", 1)
_SHORT_PLAN = Phase("02-to-be.md", "plan", 3)
_SUMMARY = Phase("03-implementation-summary.md", "summary", 4)
_ANALYSIS_TO_QA = (
    _ANALYSIS,
    Phase("01.5-root-cause.md", "root-cause", 2, OPTIONAL),
    Phase("02-to-be-plan.md", "plan", 3),
    _SUMMARY,
    Phase("03.5-code-review.md", "review", 5, OPTIONAL),
    Phase("04-test-summary.md", "tests", 6),
    Phase("05-manual-qa.md", "qa", 7),
)

BUILT_IN = (
    Layout(
        "recursive-mode",
        roots=(".recursive/run",),
        phases=(
            _REQUIREMENTS,
            _WORKTREE,
            *_ANALYSIS_TO_QA,
            Phase("06-decisions-update.md", "decisions", 8, WITH_PROFILE),
            Phase("07-state-update.md", "state", 9, WITH_PROFILE),
            Phase("08-memory-impact.md", "memory", 10, WITH_PROFILE),
        ),
        archive=".recursive/archive",
        anywhere=True,
        has_gates=True,
        profile_in=_REQUIREMENTS.file,
    ),
    Layout(
        "rlm-workflow",
        roots=(".codex/rlm", "rlm"),
        phases=(_REQUIREMENTS, _WORKTREE._replace(need=OPTIONAL), *_ANALYSIS_TO_QA),
        archive=".codex/rlm-archive",
        anywhere=True,
        shared_roots=("rlm",),
        ledgers_beside=("rlm",),
        has_gates=True,
        profile_in=_REQUIREMENTS.file,
    ),
    Layout(
        "recursive-short",
        roots=(".recursive/run",),
        phases=(
            _REQUIREMENTS,
            _ANALYSIS,
            _SHORT_PLAN,
            Phase("03-implementation.md", "summary", 4),
            Phase("04-verification.md", "tests", 6),
        ),
        archive=".recursive/archive",
        anywhere=True,
        has_gates=True,
        profile_in=_REQUIREMENTS.file,
    ),
    Layout(
        "rlm",
        roots=("rlm",),
        phases=(_REQUIREMENTS, _ANALYSIS, _SHORT_PLAN, _SUMMARY, Phase("04-manual-qa.md", "qa", 7)),
        archive=".codex/rlm-archive",
        anywhere=True,
        shared_roots=("rlm",),
        ledgers_beside=("rlm",),
        profile_in=_REQUIREMENTS.file,
    ),
)


def fixed_by(layouts: Sequence[Layout], sealings: Iterable[Collection[str]]) -> Sequence[Layout]:
    """The layouts that a run's seals leave open. `sealings` has the names that were sealed together, oldest first.

    A sealed plan rules out every layout that knows the plan by another name.
    """
    for names in sealings:
        roles = {phase.role for layout in layouts for phase in layout.phases if phase.role and phase.file in names}
        clashes = [
            sum(phase.role in roles and phase.file not in names for phase in layout.phases) for layout in layouts
        ]
        layouts = [layout for layout, number in zip(layouts, clashes, strict=True) if number == min(clashes)]
    return layouts


def choose(layouts: Sequence[Layout], names: Collection[str], has_profile: bool) -> Layout:
    """The layout with the most of these file names, then the one that asks for least."""

    def fit(layout: Layout) -> tuple[int, bool, int]:
        needs = [phase.need for phase in layout.phases]
        matches = sum(phase.file in names for phase in layout.phases)
        return matches, has_profile and WITH_PROFILE in needs, -needs.count(ALWAYS)

    return max(layouts, key=fit)
