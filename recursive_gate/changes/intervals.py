"""A stint: the stretch of steps in which one run was under way, and the lists that it wrote there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from recursive_gate.changes.grouping.cutting import LOOK_BACK
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.documents.document import Entry
from recursive_gate.files import Delta, net_change
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.runs.kinds import ADDENDUM, PHASE
from recursive_gate.runs.run import Member, Run


class FileList(NamedTuple):
    step: int  # The step that brings it, or in which an older one counts again.
    run: Run
    member: Member


class RunInterval:
    """Steps are named by their place in `steps`."""

    def __init__(self, steps: Sequence[Step], folder: str, first: int) -> None:
        self._steps = steps
        self.folder = folder  # Where the run is at the end of the range.
        self.first = self.last = first
        self.states: dict[int, Run] = {}  # The run after each step that has it in play.
        self.lists: list[FileList] = []
        self.lead_in: list[int] = []  # The run-less steps just before it that it answers for.
        self._changed_before: list[str] = []  # Listed files that changed there, among other work too.

    @property
    def run(self) -> Run:
        return next(reversed(self.states.values()))

    @property
    def places(self) -> list[int]:
        return [*self.lead_in, *range(self.first, self.last + 1)]

    def state_at(self, place: int) -> Run:
        return self.states[max(at for at in self.states if at <= place)]

    def finished_at(self, place: int) -> int | None:
        """The first step from `place` on after which no more code is on its way."""
        return next((at for at, run in self.states.items() if at >= place and not run.unfinished), None)

    def add(self, place: int, run: Run, final: Run | None, drafts_count: bool) -> None:
        """`final` is the run at the end of the range."""
        step = self._steps[place]
        before = step.base.run(run.folder)
        # The phases that follow a summary may find something to repair in the files that it lists.
        if before and not run.by_git and before.next and step.adds_phase(run):
            known = {listed.member.version.blob for listed in self.lists}
            sealed = (as_it_lasts(member, final) for member in before.lists if member.seal)
            self.lists += [FileList(place, before, one) for one in sealed if one and one.version.blob not in known]
        for owner, member in step.lists:
            if owner is not run or not (drafts_count or run.by_git or (member.locked and run.may_land_code)):
                continue
            if lasting := as_it_lasts(member, final):
                self.lists.append(FileList(place, run, lasting))
        self.states[place] = run
        self.last = place

    def coverage_of(self, changed: Iterable[str], side: StoredSide) -> Coverage:
        return Coverage(self._claims(side), changed, side.tree)

    def _claims(self, side: StoredSide) -> Iterator[Claim]:
        for _, run, member in self.lists:
            claims = (Claim(run, member, entry) for entry in side.listing(member).entries)
            if retracted := self._retracted_from(member, side):
                claims = (claim for claim in claims if retracted.isdisjoint(claim.reading.paths))
            yield from claims

    def _retracted_from(self, member: Member, side: StoredSide) -> set[str]:
        """Files that the run changed, and that an addendum takes off a phase's list and none lists again."""
        addenda = [(run, other) for _, run, other in self.lists if other.kind == ADDENDUM]
        paths: set[str] = set()
        for run, addendum in addenda if member.kind == PHASE else ():
            if (addendum.about or addendum.phase) == member.phase:
                paths |= _paths_of(run, addendum, side.listing(addendum).retracted)
        if not paths:
            return paths
        for run, addendum in addenda:
            listed = [entry for entry in side.listing(addendum).entries if entry.firm]
            paths -= _paths_of(run, addendum, listed)
        steps = self._steps[self.first : self.last + 1]
        return paths & {delta.path for delta in net_change(step.deltas.values() for step in steps)}

    @cached_property
    def changed(self) -> dict[str, None]:
        own = (path for step in self._steps[self.first : self.last + 1] for path in step.deltas)
        return dict.fromkeys((*self._changed_before, *own))

    @cached_property
    def coverage(self) -> Coverage:
        head = self._steps[self.last].head
        coverage = self.coverage_of(self.changed, head)
        if renamed := self._renamed_by_the_base(coverage):
            return Coverage((renamed.get(claim, claim) for claim in self._claims(head)), self.changed, head.tree)
        return coverage

    def _renamed_by_the_base(self, coverage: Coverage) -> dict[Claim, Claim]:
        """A landing takes the branch's edit to the file's new name, and a sealed list still gives the old one."""
        steps = self._steps[self.first : self.last + 1]
        unlisted = {
            path for step in steps for path in step.code if path not in coverage.claims and step.deltas[path].old
        }
        if not unlisted:
            return {}
        claims = {path: claim for claim in coverage.unmatched for path in claim.reading.paths}
        return {
            claims[old]: claims[old]._replace(entry=claims[old].entry._replace(text=new))
            for old, new in steps[0].base.later_names(claims).items()
            if new in unlisted
        }

    @cached_property
    def net(self) -> dict[str, Delta]:
        steps = self._steps[self.first : self.last + 1]
        return {delta.path: delta for delta in net_change(step.deltas.values() for step in steps)}

    @cached_property
    def written(self) -> dict[str, int]:
        """For each blob and commit, how many of the stint's commits came before it."""
        order: dict[str, int] = {}
        for number, (commit, deltas) in enumerate(self._commits()):
            order[commit] = number
            for delta in deltas:
                if delta.new:
                    order.setdefault(delta.new.blob, number)
        return order

    def _commits(self) -> Iterator[tuple[str, Sequence[Delta]]]:
        return (commit for place in self.places for commit in self._steps[place].commits)

    @cached_property
    def _edits(self) -> dict[str, list[tuple[int, Delta]]]:
        """By path, each with the place of its commit among the stint's."""
        edits: dict[str, list[tuple[int, Delta]]] = {}
        for number, (_, deltas) in enumerate(self._commits()):
            for delta in deltas:
                edits.setdefault(delta.path, []).append((number, delta))
        return edits

    def puts_back(self, path: str, after: int) -> bool:
        """Whether the commits after that one change the file, and the stint ends with it as they found it."""
        later = [delta for number, delta in self._edits.get(path, ()) if number > after]
        return len(later) > 1 and later[0].old == self._steps[self.last].head.tree.file(path)

    @cached_property
    def sealed_at(self) -> dict[Member, int]:
        """Each list's place among the stint's commits. One that a merge wrote has the last word."""
        places = dict.fromkeys(self._step_of, -1)
        for member, step in self._step_of.items():
            if member.path in self._steps[step].deltas:
                places[member] = self.written.get(member.version.blob, len(self.written))
        return places

    def claims_on(self, path: str, place: int) -> list[tuple[int, Claim]]:
        """The entries that cover a file of that step, each with the step of its list."""
        claims = [(self._step_of[claim.member], claim) for claim in self.coverage.claims.get(path, ())]
        return sorted((pair for pair in claims if self._reaches(pair[0], place)), key=lambda pair: pair[0])

    @cached_property
    def _step_of(self) -> dict[Member, int]:
        return {listed.member: listed.step for listed in reversed(self.lists)}

    def _reaches(self, listed: int, place: int) -> bool:
        step, run = self._steps[place], self.states.get(place)
        if listed == place or (listed < place and run and step.adds_phase(run)):
            return True
        if step.is_merge and self._steps[listed].is_merge:
            return False  # Two pull requests do not cover each other.
        # A step that finished its run had to list its own code. A later list can only make that good.
        return listed < place or run is None or run.unfinished

    def draws_in(self, place: int) -> bool:
        """Whether the run-less step right after the stint is more of its work, or a review fix."""
        step = self._steps[place]
        if step.active_runs or not _are_neighbours(self._steps[place - 1], step):
            return False
        if self.run.unfinished or not step.code:
            return True
        covered = self.coverage_of(step.deltas, step.head).claims
        return all(path in covered for path in step.code)

    def look_back(self) -> None:
        """Takes the listed files that the stint did not change from the run-less commits just before it."""
        own = self._steps[self.first : self.last + 1]
        has_code = any(step.code for step in own)
        seen = {path for step in own for path in step.deltas}
        for place in range(self.first - 1, max(self.first - 1 - LOOK_BACK, -1), -1):
            step = self._steps[place]
            if step.active_runs or step.is_merge or not step.base.tree.commit or (has_code and step.is_past):
                return
            unseen = [path for path in step.code if path not in seen]
            if has_code and len(unseen) < len(step.code):
                return
            if not unseen:
                continue
            coverage = self.coverage_of(unseen, step.head)
            covered = list(filter(coverage.names, coverage.claims))
            is_all_listed = len(covered) == len(step.code)
            if has_code and not is_all_listed:
                return
            self._changed_before += covered
            if covered and is_all_listed:
                self.lead_in.insert(0, place)


def stints_in(steps: Sequence[Step], head: StoredSide, drafts_count: bool) -> list[RunInterval]:
    """`drafts_count` is for the lists of a last step that is not landing."""
    active_runs = [{head.final_folder(run): run for run in step.active_runs} for step in steps]
    last_phase = {
        folder: place
        for place, runs in enumerate(active_runs)
        for folder, run in runs.items()
        if steps[place].adds_phase(run)
    }

    def goes_on(stint: RunInterval, place: int) -> bool:
        if stint.run.unfinished or (stint.run.next and place <= last_phase.get(stint.folder, -1)):
            return True
        return stint.last == place - 1 and _are_neighbours(steps[place - 1], steps[place])

    stints: list[RunInterval] = []
    latest: dict[str, RunInterval] = {}
    current: list[RunInterval] = []
    for place, runs in enumerate(active_runs):
        current = [stint for stint in current if stint.draws_in(place)]
        for stint in current:
            stint.last = place
        for folder, run in runs.items():
            if folder not in latest or not goes_on(latest[folder], place):
                latest[folder] = RunInterval(steps, folder, place)
                stints.append(latest[folder])
            latest[folder].add(place, run, head.run(folder), drafts_count and not steps[place].is_past)
            current.append(latest[folder])
    for stint in stints:
        if stint.lists:
            stint.look_back()
    return stints


def _paths_of(run: Run, member: Member, entries: Iterable[Entry]) -> set[str]:
    return {path for entry in entries for path in Claim(run, member, entry).reading.paths}


def as_it_lasts(member: Member, final: Run | None) -> Member | None:
    """Under `seal-at: merge` a list can be reopened. Only the text that stays covers anything."""
    if final is None or member.form or member.name not in final.reopened:
        return member
    last = next((other for other in final.lists if other.name == member.name and other.locked), None)
    return member if last and last.version.digest == member.version.digest else last


def _are_neighbours(earlier: Step, later: Step) -> bool:
    """Whether the two may have come in one pull request."""
    return not earlier.is_merge and not later.is_merge and earlier.is_past == later.is_past
