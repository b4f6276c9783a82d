r"""Recognizes backports, which need no run of their own.

    main     ───A───P───C───S      C changes app.py, and S lists it
                 \
    release       B                B is `git cherry-pick -x C`

app.py is BACKPORTED in B, as long as B adds and removes the same lines of it as C does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from recursive_gate.changes.branches import Fork, shared_branches
from recursive_gate.changes.ownership import StepFiles
from recursive_gate.changes.ranges import CommitRange, LoadedRange
from recursive_gate.changes.steps import Step
from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.model.change import FileStatus, OwnedFile
from recursive_gate.repo.cherry_picks import cherry_pick_sources, pending_cherry_pick_sources
from recursive_gate.repo.snapshot import Snapshot


class Backports:
    """Finds the files of a range that only repeat a listed change of another commit, the source."""

    def __init__(
        self, loaded: LoadedRange, files_in: Callable[[CommitRange], Sequence[OwnedFile]]
    ) -> None:
        """`files_in` runs the ownership pass on another range: the one that holds a source."""
        self._loaded = loaded
        self._repo = loaded.session.repo
        self._files_in = files_in
        self._listed_by_source: dict[str, dict[str, OwnedFile]] = {}

    def mark(self, result: StepFiles) -> StepFiles:
        """Return the step's files, with BACKPORTED in place of a fault where that applies."""
        step = result.step
        if step.is_past or not any(file.status.is_fault for file in result.files):
            return result
        if not self._sources_by_commit:
            return result

        originals: dict[str, OwnedFile] = {}
        new_work = set()
        for commit, deltas in step.commits:
            repeated = self._repeated_files(commit, deltas, step)
            originals.update(repeated)
            for delta in deltas:
                if delta.path not in repeated:
                    new_work.add(delta.path)

        files = []
        for file in result.files:
            is_only_picked = file.path in originals and file.path not in new_work
            is_own_fault = file.status.is_fault and file.steps == (step.commit,)
            if is_only_picked and is_own_fault and self._is_as_picked(file.delta, step):
                original = originals[file.path]
                file = file._replace(
                    status=FileStatus.BACKPORTED, runs=original.runs, claims=original.claims
                )
            files.append(file)
        return result._replace(files=files)

    def _is_as_picked(self, delta: Delta, step: Step) -> bool:
        """Return whether a file's net change has the lines of its commits, and no others.

        A merge can add lines that `step.commits` does not show, if git is too old to redo it.
        """
        from recursive_gate.store.patches import line_digests

        edits = []
        for _, deltas in step.commits:
            edits += [edit for edit in deltas if edit.path == delta.path]
        picked = Delta(delta.path, edits[0].old, edits[-1].new)
        if picked.new == delta.new:
            return True
        digest, picked_digest = line_digests(self._loaded.session, [delta, picked])
        return digest == picked_digest

    @cached_property
    def _sources_by_commit(self) -> dict[str, list[str]]:
        """Return the commits that each cherry-pick in the range says that it was picked from."""
        commit_range = self._loaded.range.before_merging or self._loaded.range
        sources = {}
        if commit_range.new_tips:
            sources = cherry_pick_sources(self._repo, commit_range.new_tips, commit_range.excluded)
        if not commit_range.head.is_commit:
            pending = pending_cherry_pick_sources(self._repo)
            if pending:
                sources[UNCOMMITTED] = pending
        return sources

    def _repeated_files(
        self, commit: str, deltas: Sequence[Delta], step: Step
    ) -> dict[str, OwnedFile]:
        """Return, by path, the listed originals of the changes that a commit repeats."""
        tip = commit or self._loaded.range.head.commit
        if not tip:
            return {}

        repeated = {}
        for source in self._sources_by_commit.get(commit, ()):
            if not self._repo.objects.resolve(source):
                continue
            # Picking a commit that this branch already has undoes its revert, which is new work.
            if self._repo.has_ancestor(tip, source):
                continue
            repeated.update(self._repeated_from(source, deltas, step))
        return repeated

    def _repeated_from(
        self, source: str, deltas: Sequence[Delta], step: Step
    ) -> dict[str, OwnedFile]:
        # Imported here, so that the commit hook only loads it for a cherry-pick.
        from recursive_gate.store.patches import line_digests

        listed = self._listed_files(source)
        parent = self._repo.objects.commit(source).first_parent
        originals = {delta.path: delta for delta in self._repo.changes(parent, source)}
        picked = [delta for delta in deltas if delta.path in listed and delta.path in originals]
        picked = self._without_reverted(picked, source, step)

        session = self._loaded.session
        expected_digests = line_digests(session, [originals[delta.path] for delta in picked])
        digests = line_digests(session, picked)

        repeated = {}
        for delta, digest, expected in zip(picked, digests, expected_digests, strict=True):
            if digest == expected:
                repeated[delta.path] = listed[delta.path]
        return repeated

    def _without_reverted(self, deltas: list[Delta], source: str, step: Step) -> list[Delta]:
        """Drop the changes that the target branch has reverted, since those are new work.

        A branch that contains the source, and would still take its change, has reverted it.
        """
        commit_range = self._loaded.range
        if commit_range.steps:
            target = step.base.tree
        else:
            target = Snapshot(self._repo, commit_range.fork.tip)
        if not (step.is_merge and target.commit and self._repo.has_ancestor(target.commit, source)):
            return deltas

        base = step.base.tree
        return [delta for delta in deltas if target.file(delta.path) != base.file(delta.path)]

    def _listed_files(self, source: str) -> dict[str, OwnedFile]:
        """Return, by path, the files of a source commit that were LISTED where it landed."""
        if source not in self._listed_by_source:
            listed = {}
            for file in self._files_since(source):
                is_from_source = source in file.commits or source in file.steps
                if file.status is FileStatus.LISTED and is_from_source:
                    listed[file.path] = file
            self._listed_by_source[source] = listed
        return self._listed_by_source[source]

    def _files_since(self, source: str) -> Sequence[OwnedFile]:
        """Return the files that changed from `source` on, on the branch where it landed."""
        parent = self._repo.objects.commit(source).first_parent
        if not parent:
            return ()
        for tip in self._shared_tips:
            if self._repo.has_ancestor(tip, source):
                head = Snapshot(self._repo, tip)
                return self._files_in(CommitRange(head, Fork("", parent, parent), steps=True))
        return ()

    @cached_property
    def _shared_tips(self) -> list[str]:
        tips: list[str] = []
        for branch in shared_branches(self._loaded.session):
            tips.extend(branch.copies.values())
        return tips
