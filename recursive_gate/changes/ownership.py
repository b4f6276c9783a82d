"""The ownership pass: for each file of each step, the run that it belongs to and the documents that list it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from recursive_gate.changes.intervals import RunInterval
from recursive_gate.changes.ranges import CommitRange
from recursive_gate.changes.rebased import maybe_rebased
from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.model.coverage import Claim
from recursive_gate.repo.renames import Renames, find_renames
from recursive_gate.runs.paths import is_lock_file
from recursive_gate.runs.run import Run

_NO_RENAMES = Renames({})


class Ownership:
    """`files[n]` holds the files whose verdict falls at step n: its own, and earlier ones that it answers for."""

    def __init__(
        self,
        commit_range: CommitRange,
        steps: Sequence[Step],
        stints: Sequence[RunInterval],
        awaiting_code: Callable[[], Sequence[Run]] = tuple,
    ) -> None:
        """`awaiting_code` gives the runs that have a sealed plan and no summary."""
        self._range = commit_range
        self._steps = steps
        self._awaiting_code = awaiting_code
        self._renames: dict[RunInterval, dict[str, str]] = {}
        self._cut_short: set[RunInterval] = set()
        self._maybe_rebased = maybe_rebased(steps) if any(stint.run.by_git for stint in stints) else set()
        self.around: list[list[RunInterval]] = [[] for _ in steps]
        for stint in stints:
            for place in stint.places:
                self.around[place].append(stint)

        judged: list[dict[tuple[str, FileStatus], Owned]] = [{} for _ in steps]
        for place in range(len(steps)):
            for due, file in self._files_of(place):
                earlier = judged[due].get((file.path, file.status))
                judged[due][file.path, file.status] = _both(earlier, file) if earlier else file
        self.files = [_with_a_net_change(files.values()) for files in judged]

    def _files_of(self, place: int) -> Iterator[tuple[int, Owned]]:
        step, stints = self._steps[place], self.around[place]
        if not step.code or (step.is_past and not stints):
            return
        commits: dict[str, list[str]] = {}
        for commit, deltas in step.commits if stints else ():
            for delta in deltas:
                commits.setdefault(delta.path, []).append(commit)
        unlisted = []
        for path in step.code:
            file = Owned(step.deltas[path], FileStatus.NO_RUN, (step.commit,), tuple(commits.get(path, ())))
            if listed := self._listed(file, place):
                yield listed
            else:
                unlisted.append(file)
        answerable = self._answerable(place) if unlisted else []
        lasting = [file for file in unlisted if not self._came_and_went(file.path, place)]
        # A commit of no run that leaves something behind is other work, all of it.
        is_other_work = bool(lasting) and not answerable
        for file in unlisted if is_other_work else lasting:
            yield self._unlisted(file, place, answerable)

    def _came_and_went(self, path: str, place: int) -> bool:
        return not self._steps[place].is_merge and any(path not in stint.net for stint in self._own(place))

    def _own(self, place: int) -> list[RunInterval]:
        return [stint for stint in self.around[place] if place >= stint.first]

    def _listed(self, file: Owned, place: int) -> tuple[int, Owned] | None:
        stints = self.around[place]
        found = {stint: claims for stint in stints if (claims := stint.claims_on(file.path, place))}
        if not found:
            for stint in stints:
                other = self._other_names(stint).get(file.path)
                if other and (claims := stint.claims_on(other, place)):
                    found[stint] = claims
                    file = file._replace(other_name=other)
        if not found:
            return None
        listed = sorted((pair for claims in found.values() for pair in claims), key=lambda pair: pair[0])
        file = file._replace(
            status=FileStatus.LISTED,
            runs=tuple(stint.run for stint in found),
            claims=tuple(claim for _, claim in listed),
            after_lock=all(_is_after_lock(file, stint, claims) for stint, claims in found.items()),
            before_plan=all(_is_before_plan(file, stint) for stint in found),
        )
        step = self._steps[place]
        is_beside_the_run = file.after_lock or all(place in stint.lead_in for stint in found)
        if is_beside_the_run and not step.active_runs and not step.is_merge and self._may_have_landed_alone(step):
            file = file._replace(in_doubt=True)
        return next((at for at, _ in listed if at >= place), place), file

    def _other_names(self, stint: RunInterval) -> dict[str, str]:
        """A list may give only one of a renamed file's two names."""
        if stint not in self._renames:
            renames = _NO_RENAMES
            if _may_list_half_a_rename(stint):
                # A listed file whose text went to another listed name is spoken for.
                repo, listed = self._range.head.repo, stint.coverage.claims
                settled = find_renames(repo, (delta for path, delta in stint.net.items() if path in listed)).old_names
                taken = {*settled, *settled.values()}
                renames = find_renames(repo, (delta for path, delta in stint.net.items() if path not in taken))
            self._renames[stint] = renames.old_names | {old: new for new, old in renames.old_names.items()}
            if renames.cut_short:
                self._cut_short.add(stint)
        return self._renames[stint]

    def _answerable(self, place: int) -> list[RunInterval]:
        """The stints that should have listed the code of a step."""
        step = self._steps[place]
        active_runs = [stint for stint in self.around[place] if place in stint.states and stint.run.takes_code]
        if active_runs or step.is_merge:
            return active_runs
        return [stint for stint in self._own(place) if self._shows_to_be_of(stint, place)]

    def _shows_to_be_of(self, stint: RunInterval, place: int) -> bool:
        """A commit that brings no document, while a run is unfinished, may be anyone's."""
        step, end = self._steps[place], stint.finished_at(place)
        if end is None or not stint.state_at(place).unfinished:
            return False
        if step.touches(stint.run):
            return True
        listed = [path for path in step.code if path in stint.coverage.claims]
        if self._may_have_landed_alone(step):
            # A file that another commit of the run changes is on its list anyway, so sharing it shows nothing.
            others = [*self._steps[stint.first : place], *self._steps[place + 1 : end]]
            listed = [path for path in listed if not any(path in other.deltas for other in others)]
        return bool(listed) and not self._steps[end].code

    def _may_have_landed_alone(self, step: Step) -> bool:
        """An old tip says where a pull request began. In a whole history, nothing does."""
        return step.is_past or (self._range.steps and self._range.fork.tip is None)

    def _unlisted(self, file: Owned, place: int, stints: list[RunInterval]) -> tuple[int, Owned]:
        step, commit_range = self._steps[place], self._range
        is_landing = commit_range.merge or commit_range.steps
        stints = [stint for stint in stints if not (stint.run.by_git and step.is_other_work(stint.run, file.commits))]
        listing = [stint for stint in stints if self._asks_for_a_list(stint, place, file.path)]
        if not listing:
            in_doubt = place in self._maybe_rebased and not any(stint.lists for stint in self.around[place])
            file = file._replace(in_doubt=in_doubt)
            return place, self._without_lists(file, step, stints, is_landing)
        if not is_landing and (others := self._next_in_line(stints, listing)):
            return place, file._replace(status=FileStatus.UNDER_WAY, runs=tuple(others))

        # An unfinished run's code is judged when the run finishes, unless it has to be complete now.
        ends = {stint: place if step.is_merge else stint.finished_at(place) for stint in listing}
        due = max(max(place, *stint.states) if end is None else end for stint, end in ends.items())
        states = {stint: stint.state_at(due) for stint in listing}
        unsummarised = [run for run in states.values() if not run.has_locked("summary")]
        is_unfinished = None in ends.values()
        if is_unfinished and not is_landing:
            status = FileStatus.UNDER_WAY
        elif unsummarised:
            status = FileStatus.UNSUMMARISED
        else:
            status = FileStatus.UNLISTED
        ends_with_other_code = due > place and bool(self._steps[due].code)
        last_to_list = max(reversed(listing), key=lambda stint: bool(stint.lists))
        return due, file._replace(
            status=status,
            runs=tuple(unsummarised or [states[last_to_list]]),
            in_doubt=not commit_range.merge if is_unfinished else ends_with_other_code,
            renames_cut_short=not self._cut_short.isdisjoint(listing),
            before_plan=all(_is_before_plan(file, stint, is_landing) for stint in listing),
        )

    def _asks_for_a_list(self, stint: RunInterval, place: int, path: str) -> bool:
        """Where git seals, code may land with no list. Only one that is there must be whole."""
        if not stint.run.by_git:
            return stint.run.phase_for("summary") is not None
        end = place if self._steps[place].is_merge else stint.finished_at(place)
        return not is_lock_file(path) and any(listed.step == end for listed in stint.lists)

    def _next_in_line(self, stints: list[RunInterval], listing: list[RunInterval]) -> list[Run]:
        """Where git seals, one branch often works through several runs, and the code may be the next one's."""
        if not all(stint.run.by_git for stint in listing):
            return []
        active_runs = [stint.run for stint in stints if stint.run.by_git and stint.run.unfinished]
        # A plan that waits for a separate summary is not touched while its work goes on.
        layouts = [stint.run.layout for stint in listing]
        waiting = (run for run in self._awaiting_code() if run.layout in layouts and not run.member_for("summary"))
        return active_runs or list(waiting)

    def _without_lists(self, file: Owned, step: Step, stints: list[RunInterval], is_landing: bool) -> Owned:
        if planned := [stint.run for stint in stints if stint.run.by_git or stint.run.has_locked("plan")]:
            return file._replace(status=FileStatus.UNASKED, runs=tuple(planned))
        if step.is_import:
            return file._replace(status=FileStatus.IMPORTED)
        if is_landing:
            return file
        if runs := [stint.run for stint in stints] or self._awaiting_code():
            return file._replace(status=FileStatus.UNDER_WAY, runs=tuple(runs), before_plan=bool(stints))
        return file


def _with_a_net_change(files: Iterable[Owned]) -> list[Owned]:
    return [file for file in files if file.delta.old != file.delta.new]


def _may_list_half_a_rename(stint: RunInterval) -> bool:
    listed = stint.coverage.claims
    added = {path in listed for path, delta in stint.net.items() if not delta.old}
    deleted = {path in listed for path, delta in stint.net.items() if not delta.new}
    return any(one != other for one in added for other in deleted)


def _is_after_lock(file: Owned, stint: RunInterval, claims: list[tuple[int, Claim]]) -> bool:
    if not file.commits:
        return False
    if not all(claim.member.seal for _, claim in claims):
        return False
    sealed_at = max(stint.sealed_at[claim.member] for _, claim in claims)
    return sealed_at < stint.written[file.commits[-1]] and not stint.puts_back(file.path, sealed_at)


def _is_before_plan(file: Owned, stint: RunInterval, is_landing: bool = True) -> bool:
    run = stint.run
    plan, summary = run.member_for("plan"), run.member_for("summary")
    if plan is None or not plan.locked:
        # With a summary, phase-skipped or phase-early says it; at a landing, diff-no-summary does.
        return bool(run.phase_for("plan")) and summary is None and not is_landing
    sealed = stint.written.get(plan.seal.blob if plan.seal else plan.version.blob, -1)
    if summary and stint.written.get(summary.version.blob, sealed) < sealed:
        return False  # phase-backfilled says it.
    return bool(file.commits) and stint.written[file.commits[0]] < sealed


def _both(earlier: Owned, later: Owned) -> Owned:
    """Two changes of one file, as their net change."""
    return later._replace(
        delta=Delta(later.path, earlier.delta.old, later.delta.new),
        steps=earlier.steps + later.steps,
        commits=earlier.commits + later.commits,
        in_doubt=earlier.in_doubt and later.in_doubt,
        before_plan=earlier.before_plan or later.before_plan,
    )
