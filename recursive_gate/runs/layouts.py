"""A layout describes a workflow: where it keeps its runs, and which phases each goes through."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS, Form, RequirementForm
from recursive_gate.files import STEM
from recursive_gate.runs.patterns import Pattern
from recursive_gate.runs.sealing import sealing_for
from recursive_gate.runs.sealing.strategy import Sealing

# What a phase can be for.
ROLES = (
    "requirements",
    "worktree",
    "analysis",
    "root-cause",
    "plan",
    "summary",
    "review",
    "tests",
    "qa",
    "decisions",
    "state",
    "memory",
)

# When a run needs a phase.
ALWAYS = "always"
OPTIONAL = "optional"
WITH_PROFILE = "with-profile"  # Only if the run declares a workflow version.

# The archive of a layout that configures none is this prefix plus the layout's name.
DEFAULT_ARCHIVE_PREFIX = ".recursive/archive-"


class Phase(NamedTuple):
    """One stage of a workflow, which ends in one document."""

    file: str
    role: str
    # Its position in the workflow. Phases that share a step may be locked in either order.
    step: int
    need: str = ALWAYS
    # None if a lock header seals its document.
    form: Form | None = None

    @property
    def sealing(self) -> Sealing:
        return sealing_for(self.form)

    @property
    def stem(self) -> str:
        """The file name without its extension."""
        return self.file.removesuffix(".md")


class Layout(NamedTuple):
    """A workflow as data."""

    name: str
    # The folders that hold runs.
    roots: tuple[str, ...]
    phases: tuple[Phase, ...]
    # One more root, to which finished runs move.
    archive: str
    # Further folders to which the workflow's own commands move finished runs.
    other_archives: tuple[str, ...] = ()
    # Whether its roots may be in any subfolder, as in a monorepo.
    anywhere: bool = False
    # The roots that may hold code as well as runs, such as a package of the same name.
    shared_roots: tuple[str, ...] = ()
    # The roots next to which its ledgers may be.
    ledgers_beside: tuple[str, ...] = ()
    # Whether its documents end with gate lines.
    has_gates: bool = False
    # The file of the phase that may declare a workflow version.
    profile_in: str = ""
    # Patterns for a run's name. If empty, any name will do. One that starts with `!` excludes.
    ids: tuple[str, ...] = ()
    # In a layout without lock headers: how any other Markdown in a run's folder is read.
    others: Phase | None = None
    # The workflow's files outside its runs. They do not count as code.
    own_files: tuple[Pattern, ...] = ()
    # The files that tell agents what to do. A change to one is pointed out to the reviewer.
    instructions: tuple[Pattern, ...] = ()
    # Pairs of a rule's id and the severity that it has in this layout's runs.
    severities: tuple[tuple[str, str], ...] = ()
    requirements: RequirementForm = DEFAULT_REQUIREMENTS
    # Globs for what its tool's installer writes. They show the workflow before its first run does.
    markers: tuple[str, ...] = ()

    @property
    def sealing(self) -> Sealing:
        """How its documents seal. All the phases of a layout seal in the same way."""
        return sealing_for(self.phases[0].form)

    @property
    def archives(self) -> tuple[str, ...]:
        return (self.archive, *self.other_archives)

    @property
    def takes_code(self) -> bool:
        """Whether its runs come with code. Decision records, for example, do not."""
        return any(phase.sealing.describes_code(phase) for phase in self.phases)

    @property
    def has_folders(self) -> bool:
        """Whether each run is a folder, and not one or two files that share a prefix."""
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


def narrow_by_seals(
    layouts: Sequence[Layout], sealed_groups: Iterable[Collection[str]]
) -> Sequence[Layout]:
    """Return the layouts that agree best with a run's sealed phases.

    Each group has the file names that were sealed together, and the oldest group comes first.
    For example, a sealed 02-to-be.md rules out every layout whose plan is 02-to-be-plan.md.
    """
    for names in sealed_groups:
        sealed_roles = set()
        for layout in layouts:
            for phase in layout.phases:
                if phase.role and phase.file in names:
                    sealed_roles.add(phase.role)

        conflicts = [_count_conflicts(layout, sealed_roles, names) for layout in layouts]
        fewest = min(conflicts, default=0)
        layouts = [layout for index, layout in enumerate(layouts) if conflicts[index] == fewest]
    return layouts


def _count_conflicts(layout: Layout, sealed_roles: set[str], names: Collection[str]) -> int:
    """Return for how many of the sealed roles the layout expects another file name."""
    conflicts = 0
    for phase in layout.phases:
        if phase.role in sealed_roles and phase.file not in names:
            conflicts += 1
    return conflicts


def best_fit(layouts: Sequence[Layout], names: Collection[str], has_profile: bool) -> Layout:
    """Return the layout that has the most of these file names.

    In a tie, a run that declares a workflow version prefers a layout that uses one. After that,
    the layout with the fewest required phases wins.
    """

    def score(layout: Layout) -> tuple[int, bool, int]:
        matching_files = sum(phase.file in names for phase in layout.phases)
        needs = [phase.need for phase in layout.phases]
        uses_profile = has_profile and WITH_PROFILE in needs
        return matching_files, uses_profile, -needs.count(ALWAYS)

    return max(layouts, key=score)
