"""A backport repeats, on another branch, a change that a landed run lists. It needs no run of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from recursive_gate.changes.branches import Fork, shared_branches
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.steps import Step
from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.model.change import FileStatus, Owned
from recursive_gate.repo.picks import sources_of_pending_pick, sources_of_picks
from recursive_gate.repo.snapshot import Snapshot


class Backports:
    def __init__(self, loaded: LoadedRange, files_in: Callable[[CommitRange], Sequence[Owned]]) -> None:
        """`files_in` is the ownership pass, for the landed commits that a backport names."""
        self._loaded = loaded
        self._repo = loaded.session.repo
        self._files_in = files_in
        self._originals: dict[str, dict[str, Owned]] = {}

    def recognised(self, step: Step, files: list[Owned]) -> list[Owned]:
        if not any(file.status.is_fault for file in files) or not self._sources:
            return files
        originals: dict[str, Owned] = {}
        new_work: set[str] = set()
        for commit, deltas in step.commits:
            repeated = self._repeated_by(commit, deltas, step)
            originals.update(repeated)
            new_work.update(delta.path for delta in deltas if delta.path not in repeated)
        # A merge can write a file too, so the net change must be what the picks left.
        left = {delta.path: delta.new for _, deltas in step.commits for delta in deltas}
        recognised = []
        for file in files:
            is_only_picked = file.path in originals and file.path not in new_work and file.steps == (step.commit,)
            if is_only_picked and file.status.is_fault and left[file.path] == file.delta.new:
                original = originals[file.path]
                file = file._replace(status=FileStatus.BACKPORTED, runs=original.runs, claims=original.claims)
            recognised.append(file)
        return recognised

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        commit_range = self._loaded.range
        tips = [tip for tip in commit_range.tips if tip != commit_range.fork.base]
        sources = sources_of_picks(self._repo, tips, commit_range.excluded) if tips else {}
        if not commit_range.head.is_commit and (pending := sources_of_pending_pick(self._repo)):
            sources[UNCOMMITTED] = pending
        return sources

    def _repeated_by(self, commit: str, deltas: Sequence[Delta], step: Step) -> dict[str, Owned]:
        from recursive_gate.store.patches import line_digests

        repo, session = self._repo, self._loaded.session
        tip = commit or self._loaded.range.head.commit
        repeated = {}
        for source in self._sources.get(commit, ()):
            # Picking a commit that this branch already holds undoes its revert, which is new work.
            if not tip or not repo.objects.resolve(source) or repo.contains(tip, source):
                continue
            listed = self._listed_in(source)
            theirs = {delta.path: delta for delta in repo.changes(repo.objects.commit(source).first_parent, source)}
            mine = [delta for delta in deltas if delta.path in listed and delta.path in theirs]
            mine = self._without_reverted(mine, source, step)
            wanted = line_digests(session, [theirs[delta.path] for delta in mine])
            for delta, lines, original_lines in zip(mine, line_digests(session, mine), wanted, strict=True):
                if lines == original_lines:
                    repeated[delta.path] = listed[delta.path]
        return repeated

    def _without_reverted(self, deltas: list[Delta], source: str, step: Step) -> list[Delta]:
        """A branch that holds the original and would still take its change has reverted it."""
        commit_range = self._loaded.range
        target = step.base.tree if commit_range.steps else Snapshot(self._repo, commit_range.fork.tip)
        if not (step.is_merge and target.commit and self._repo.contains(target.commit, source)):
            return deltas
        return [delta for delta in deltas if target.file(delta.path) != step.base.tree.file(delta.path)]

    def _listed_in(self, source: str) -> dict[str, Owned]:
        if source not in self._originals:
            tip = next((tip for tip in self._shared_tips if self._repo.contains(tip, source)), None)
            parent = self._repo.objects.commit(source).first_parent
            files: Sequence[Owned] = ()
            if tip and parent:
                files = self._files_in(CommitRange(Snapshot(self._repo, tip), Fork("", parent, parent), steps=True))
            listed = (file for file in files if file.status is FileStatus.LISTED)
            self._originals[source] = {file.path: file for file in listed if source in (*file.commits, *file.steps)}
        return self._originals[source]

    @cached_property
    def _shared_tips(self) -> list[str]:
        return [tip for branch in shared_branches(self._loaded.session) for tip in branch.copies.values()]
