"""The ways to read a file's change in plain commits, which do not say where their branch began and ended."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from recursive_gate.approvals.code import edited_in_merging
from recursive_gate.approvals.landing import RunStep
from recursive_gate.approvals.trust import is_history
from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.files import Delta
from recursive_gate.model.change import Owned
from recursive_gate.runs.patterns import matches

# How many changes of a file before a landing, and after it, may be where its branch began or ended.
_EARLIER, _LATER = 50, 10


class Line:
    """The steps of a range, named by their place."""

    def __init__(
        self, loaded: LoadedRange, head: StoredSide, steps: Sequence[Step], files: Sequence[Sequence[Owned]]
    ) -> None:
        self._loaded = loaded
        self._head = head
        self._files = files
        self.steps = steps
        # Steps share a number where no merge parts them.
        borders = [step.is_merge or (place > 0 and steps[place - 1].is_merge) for place, step in enumerate(steps)]
        self.stretch = list(accumulate(map(int, borders)))

    def readings(self, stages: Sequence[RunStep], delta: Delta) -> list[Delta]:
        """`delta` is the file's net change in these stages. It comes first."""
        changing = [stage for stage in stages if any(own.path == delta.path for own in stage.code)] or stages
        last = changing[-1].place
        places = self._places.get(delta.path, [])
        earlier = places[: bisect_right(places, self._latest_start(changing[0], delta.path))][-_EARLIER:]
        later = places[bisect_right(places, last) :][:_LATER]
        olds, news = [delta.old], [delta.new]
        olds += (self.steps[place].deltas[delta.path].old for place in reversed(earlier))
        for place in later:
            if self.stretch[place] == self.stretch[last]:
                news.append(self.steps[place].deltas[delta.path].new)
        for place, edits in self._edits.items():
            if delta.path in edits and self.stretch[place] == self.stretch[last]:
                olds += [edits[delta.path].old, self.steps[place].base.tree.file(delta.path)]
                news.append(edits[delta.path].new)
        return [Delta(delta.path, old, new) for old in dict.fromkeys(olds) for new in dict.fromkeys(news)]

    def edited_by_merge(self, place: int) -> Iterator[Owned]:
        """The files of earlier steps whose lines this merge changes. No list is asked for that, but a signature is."""
        for path, delta in self._edits.get(place, {}).items():
            earlier = (file for files in reversed(self._files[:place]) for file in files if file.path == path)
            if last := next(earlier, None):
                yield last._replace(delta=delta)

    @cached_property
    def _edits(self) -> dict[int, dict[str, Delta]]:
        """By the place of each merge that is not judged as a whole."""
        session = self._loaded.session
        edits = {}
        for place, step in enumerate(self.steps):
            if not self._loaded.range.steps or step.is_merge or step.is_past:
                continue
            parents = session.repo.objects.commit(step.commit).parents
            if len(parents) > 1:
                edits[place] = {delta.path: delta for delta in edited_in_merging(session, step.commit, parents)}
        return edits

    def _latest_start(self, stage: RunStep, path: str) -> int:
        """A list also answers for others' commits while its run was under way. The branch may begin after those."""
        if stage.step.is_merge:
            return stage.place
        folder = self._head.final_folder(stage.run)
        for place in self._places.get(path, ()):
            step = self.steps[place]
            is_its_alone = place < stage.place and self._owners.get((step.commit, path)) == {folder}
            if is_its_alone and not step.is_past and not step.is_merge:
                return stage.place if self.may_have_no_run(path) else place
        return stage.place

    def may_have_no_run(self, path: str) -> bool:
        """At a push, the old tip says which commits are others' work. In history only the policy can."""
        if not is_history(self._loaded):
            return False
        policy = self._loaded.session.lenient_policy(self._head.tree)
        is_waived = any(waiver.path == path for waiver in policy.waivers)
        return is_waived or not matches(policy.config.settings.require_run, path)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """The steps that change each file."""
        places: dict[str, list[int]] = {}
        for place, step in enumerate(self.steps):
            for path in step.deltas:
                places.setdefault(path, []).append(place)
        return places

    @cached_property
    def _owners(self) -> dict[tuple[str, str], set[str]]:
        """By a step's commit and a path: the folders of the runs that answer for that change."""
        owners: dict[tuple[str, str], set[str]] = {}
        for file in (file for files in self._files for file in files if file.runs):
            for commit in file.steps:
                owners.setdefault((commit, file.path), set()).update(map(self._head.final_folder, file.runs))
        return owners
