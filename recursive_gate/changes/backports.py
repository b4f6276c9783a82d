"""A backport repeats, on another branch, a change that a landed run lists. It needs no run of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from recursive_gate.changes.branches import Fork, usual_branch
from recursive_gate.changes.ranges import Range
from recursive_gate.changes.steps import Step
from recursive_gate.matching.change import Owned, Standing
from recursive_gate.repo.picks import changed_lines, sources_of_picks
from recursive_gate.repo.snapshot import Snapshot


class Backports:
    def __init__(self, asked: Range, files_in: Callable[[Range], Sequence[Owned]]) -> None:
        """`files_in` is the ownership pass, for the landed commits that a backport names."""
        self._range = asked
        self._repo = asked.head.repo
        self._files_in = files_in
        self._originals: dict[str, dict[str, Owned]] = {}

    def recognised(self, step: Step, files: list[Owned]) -> list[Owned]:
        if not any(file.standing.is_fault for file in files) or not self._sources:
            return files
        originals: dict[str, Owned | None] = {}
        for commit, deltas in step.commits:
            repeated = self._repeated_by(commit)
            for delta in deltas:
                # One commit of its own is enough to make the file new work.
                if originals.get(delta.path, True):
                    originals[delta.path] = repeated.get(delta.path)
        # A merge can write a file too, so the net change must be what the picks left.
        left = {delta.path: delta.new for _, deltas in step.commits for delta in deltas}
        recognised = []
        for file in files:
            original = originals.get(file.path)
            if (
                original
                and file.standing.is_fault
                and file.steps == (step.commit,)
                and left[file.path] == file.delta.new
            ):
                file = file._replace(standing=Standing.BACKPORTED, runs=original.runs, claims=original.claims)
            recognised.append(file)
        return recognised

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        tips = [tip for tip in self._range.tips if tip != self._range.fork.base]
        return sources_of_picks(self._repo, tips, self._range.excluded) if tips else {}

    def _repeated_by(self, commit: str) -> dict[str, Owned]:
        repeated = {}
        for source in self._sources.get(commit, ()):
            # Picking a commit that this branch already holds undoes its revert, which is new work.
            if not self._repo.objects.resolve(source) or self._repo.contains(commit, source):
                continue
            mine, theirs = changed_lines(self._repo, commit), changed_lines(self._repo, source)
            for path, original in self._listed_in(source).items():
                if path in mine and mine[path] == theirs.get(path):
                    repeated[path] = original
        return repeated

    def _listed_in(self, source: str) -> dict[str, Owned]:
        if source not in self._originals:
            default = usual_branch(self._repo)
            tips = [tip for tip in default.copies.values() if self._repo.contains(tip, source)] if default else []
            parent = self._repo.objects.commit(source).first_parent
            files: Sequence[Owned] = ()
            if tips and parent:
                files = self._files_in(Range(Snapshot(self._repo, tips[0]), Fork("", parent, parent), steps=True))
            listed = (file for file in files if file.standing is Standing.LISTED)
            self._originals[source] = {file.path: file for file in listed if source in (*file.commits, *file.steps)}
        return self._originals[source]
