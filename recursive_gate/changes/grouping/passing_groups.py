"""Splits one run's steps into the pull requests that they most likely were.

This is retry 4 in the package's docstring.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar


class GroupableStep(Protocol):
    """What grouping needs to know about a step."""

    @property
    def is_merge(self) -> bool: ...

    @property
    def changes_code(self) -> bool: ...

    @property
    def changes_signatures(self) -> bool: ...


class StepGroup(NamedTuple):
    """The steps `steps[start:end]`, taken as one pull request."""

    start: int
    end: int


_Step = TypeVar("_Step", bound=GroupableStep)


class StepGrouper(Generic[_Step]):
    """Finds the longest groups of consecutive steps that pass a check.

    A merge is a pull request by itself. Plain commits may be pull requests that were rebased.
    """

    def __init__(self, steps: Sequence[_Step], passes: Callable[[Sequence[_Step]], bool]) -> None:
        """`steps` are those of one run, oldest first. `passes` checks a group of them."""
        self._steps = steps
        self._passes = passes

    def groups(self) -> Iterator[StepGroup]:
        """Yield groups that hold each step once, oldest first. Some of them may fail."""
        start = 0
        while start < len(self._steps):
            end = self._end_of_longest_passing(start, including=start)
            if end is None:
                end = self._end_of_failing(start)
            yield StepGroup(start, end)
            start = end

    def resolving_step(self, group: StepGroup) -> _Step | None:
        """Return the first later step whose signatures make a failing group pass."""
        for index in range(group.end, len(self._steps)):
            step = self._steps[index]
            if step.changes_signatures and self._passes(self._steps[group.start : index + 1]):
                return step
        return None

    def _latest_end(self, start: int) -> int:
        """Return where a group that begins at `start` ends at the latest.

        Only the run's own merges end a group. A merge of other work is not among the steps,
        since it may be the branch catching up.
        """
        if self._steps[start].is_merge:
            return start + 1
        for index in range(start, len(self._steps)):
            if self._steps[index].is_merge:
                return index
        return len(self._steps)

    def _end_of_longest_passing(self, start: int, including: int) -> int | None:
        """Return the end of the longest passing group that has the steps `start` to `including`."""
        for end in range(self._latest_end(start), including, -1):
            if self._passes(self._steps[start:end]):
                return end
        return None

    def _end_of_failing(self, start: int) -> int:
        """Return the end of a group that fails at every length.

        It lasts until newly signed code follows, so that it is reported as its pull request was.
        """
        latest_end = self._latest_end(start)
        for end in range(start + 1, latest_end):
            if self._begins_signed_code(end, latest_end):
                return end
        return latest_end

    def _begins_signed_code(self, start: int, latest_end: int) -> bool:
        """Return whether a passing group with both code and a signature begins at `start`."""
        for index in range(start, latest_end):
            if not self._steps[index].changes_signatures:
                continue
            end = self._end_of_longest_passing(start, including=index)
            if end is None:
                return False
            return any(step.changes_code for step in self._steps[start:end])
        return False
