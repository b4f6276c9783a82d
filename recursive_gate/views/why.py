"""The data behind `why`: the runs that changed a file, or one of its lines."""

from __future__ import annotations

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from recursive_gate.changes.owner_index import CachedClaim, CachedOwner, OwnerIndex
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.errors import GateError
from recursive_gate.files import FOLDER, REGULAR, UNCOMMITTED, Delta, File, join
from recursive_gate.model import globs
from recursive_gate.model.change import FileStatus
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.model.reverts import find_revert
from recursive_gate.repo.lineage import FileCommit, blame_line, commits_of_file
from recursive_gate.repo.objects import Author
from recursive_gate.repo.repository import UNSHALLOW_REMEDY
from recursive_gate.runs.run import Run
from recursive_gate.store import codec
from recursive_gate.store.cache import Cache
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session
from recursive_gate.wording import command, count


class QuotedEntry(NamedTuple):
    """The line of a file list that names the file. The fields are keys of the JSON output."""

    path: str  # Of the document that has the list.
    line: int
    text: str


class Origin(NamedTuple):
    """What one run did to the file, or what one commit did to it outside any run."""

    run: Run | None
    status: FileStatus
    touches: tuple[FileCommit, ...]  # The commits that changed the file, newest first.
    landed_in: str  # The first-parent commit in which the newest of them landed.
    requirements: tuple[TracedRequirement, ...] = ()  # All of the run's.
    serves: tuple[TracedRequirement, ...] = ()  # Those that name the file.
    entry: QuotedEntry | None = None
    resolved_in: str | None = None  # The commit that listed the file, if that happened late.
    is_reverted: bool = False  # Whether the run has been reverted since.

    @property
    def agreed_in(self) -> str | None:
        """The path of the document that says what the run was for."""
        if self.run is None:
            return None
        member = self.run.member_for("requirements") or self.run.member_for("plan")
        if member is None:
            return None
        return member.path


class FileOrigins(NamedTuple):
    """The result of `why`."""

    path: str
    line: int | None
    origins: list[Origin]  # Newest first.
    authors: dict[str, Author]  # For each commit in `origins`.
    notes: list[str]


def find_file_origins(session: Session, path: str, line: int | None = None) -> FileOrigins:
    """Return the runs and commits that changed a file, or the last to change one of its lines."""
    repo = session.repo
    tip = repo.head()
    if tip is None:
        raise GateError("this branch has no commits yet", "commit the file first")

    store = session.store(session.config(session.commit_snapshot(tip)).settings)
    head = StoredSide.at(store, tip)
    file = head.tree.file(path)
    if file and file.mode == FOLDER:
        raise GateError(f"{path or '.'} is a folder", "name one file in it")
    if store.locator.locate(path):
        raise GateError(
            f"{path} is a workflow document, not code",
            f"for its history, run: {command('log', path)}",
        )

    # Both of these make git walk all of history, so run them at the same time.
    with ThreadPoolExecutor() as executor:
        owner_index = executor.submit(OwnerIndex, session, store, tip)
        touches = _find_touches(session, tip, path, line, file)
    finder = _OriginFinder(store, head, owner_index.result(), session.cache)

    notes = []
    # A step that changes only this file tells whether the file counts as code.
    if not Step(store.locator, tip, [Delta(path, file, file)], (head, head)).code:
        notes.append("the gate does not count this file as code, so no run has to list it")
    if repo.shallow:
        notes.append(f"this clone is shallow, so older runs are missing: {UNSHALLOW_REMEDY}")

    origins = finder.origins(touches)
    return FileOrigins(path, line, origins, _authors(session, origins), notes)


def _authors(session: Session, origins: list[Origin]) -> dict[str, Author]:
    authors = {}
    for origin in origins:
        for touch in origin.touches:
            if touch.commit != UNCOMMITTED and touch.commit not in authors:
                authors[touch.commit] = session.repo.objects.author(touch.commit)
    return authors


def _find_touches(
    session: Session, tip: str, path: str, line: int | None, committed: File | None
) -> list[FileCommit]:
    """Return every commit that changed the file. With `line`, return the last to change it."""
    repo = session.repo
    path_on_disk = Path(repo.disk_path(path))
    is_on_disk = repo.has_work_tree and path_on_disk.is_file()

    if committed and line:
        if is_on_disk:
            _require_line(path, path_on_disk.read_bytes(), line)
            return [blame_line(repo, path, line)]
        if not repo.has_work_tree:
            _require_line(path, session.texts.data(committed.blob), line)
            return [blame_line(repo, path, line)]

    touches = commits_of_file(repo, tip, path)
    if not touches:
        remedy = "check the spelling"
        if is_on_disk:
            remedy = "for uncommitted work, run: recursive-gate review"
        raise GateError(f"{path} is in no commit of this branch", remedy)
    if line:
        raise GateError(
            f"{path} was deleted, so it has no line {line}",
            f"ask about the file: {command('why', path)}",
        )
    return touches


def _require_line(path: str, content: bytes | None, line: int) -> None:
    """Raise an error if the file is too short to have that line."""
    if content is None:
        return
    # Like git, end lines only at "\n". `bytes.splitlines` would also end them at "\r".
    line_count = len(io.BytesIO(content).readlines())
    if line > line_count:
        raise GateError(
            f"{path} has {count(line_count, 'line')}, so there is no line {line}",
            "name one that it has",
        )


class _OriginFinder:
    """Groups the commits that changed a file by the run that each belongs to."""

    def __init__(
        self, store: RunStore, head: StoredSide, owner_index: OwnerIndex, cache: Cache
    ) -> None:
        self._store = store
        self._cache = cache
        self._head = head
        self._owner_index = owner_index
        self._names: list[str] = []  # The file has more than one if it was renamed.
        self._requirements_by_run: dict[Run, tuple[TracedRequirement, ...]] = {}

    def origins(self, touches: list[FileCommit]) -> list[Origin]:
        """Return the origins of these commits, newest first."""
        if touches[0].commit == UNCOMMITTED:
            return [Origin(None, FileStatus.NO_RUN, tuple(touches), UNCOMMITTED)]

        self._names = list(dict.fromkeys(touch.path for touch in touches))
        newest_first = sorted(self._drop_redundant_merges(touches), key=self._age, reverse=True)

        origins = []
        touches_by_owner: dict[CachedOwner, list[FileCommit]] = {}
        for touch in newest_first:
            owner = self._owner_index.owner(touch.commit, [touch.path, *self._names])
            if owner and owner.folders:
                touches_by_owner.setdefault(owner, []).append(touch)
            else:
                origins.append(self._origin_without_run(owner, touch))

        for owner, owner_touches in touches_by_owner.items():
            origins += self._origins_of_owner(owner, owner_touches)

        origins.sort(key=lambda origin: self._age(origin.touches[0]), reverse=True)
        return _merge_adjacent(origins)

    def _origins_of_owner(self, owner: CachedOwner, touches: list[FileCommit]) -> list[Origin]:
        """Return an origin for each owning run. A commit from before the run began gets its own."""
        origins = []
        credited = set()
        for folder in reversed(owner.folders):
            run_touches = []
            for touch in self._touches_of_run(owner, folder, touches):
                if self._had_begun(owner, folder, touch.commit):
                    run_touches.append(touch)
            if run_touches:
                origins.append(self._origin_in_run(owner, folder, run_touches))
                credited.update(run_touches)

        for touch in touches:
            if touch not in credited:
                origins.append(self._origin_before_run(touch))
        return origins

    def _had_begun(self, owner: CachedOwner, folder: str, commit: str) -> bool:
        """Return whether a commit has any document of the run, wherever it has moved since."""
        side = StoredSide.at(self._store, commit)
        run = self._find_run(folder, [self._owner_index.landing_commit(commit), *owner.commits])
        if run is None or side.tree.file(folder):
            return True
        if any(side.tree.file(join(folder, member.name)) for member in run.members):
            return True

        # Only now is the commit's record needed, which takes longer.
        for old_folder, _ in side.record.lazy_folders():
            if not self._head.tree.file(old_folder):
                old_run = side.run(old_folder)
                if old_run and self._head.final_folder(old_run) == run.folder:
                    return True
        return False

    def _origin_before_run(self, touch: FileCommit) -> Origin:
        """Return the origin of a commit that only a later run lists.

        It is the run whose documents the commit changes, if there is exactly one.
        """
        repo = self._store.repo
        folders = set()
        for delta in repo.changes(repo.objects.commit(touch.commit).first_parent, touch.commit):
            location = self._store.locator.locate(delta.path)
            if location and delta.new:
                folders.add(location.folder)

        if len(folders) == 1:
            folder = folders.pop()
            run = self._find_run(folder, [touch.commit])
            if run and run.takes_code:
                status = FileStatus.UNSUMMARISED
                if run.has_locked("summary") or not run.sealing.requires_file_list:
                    status = FileStatus.UNLISTED
                owner = CachedOwner(status, (touch.commit,), (folder,), (), None)
                return self._origin_in_run(owner, folder, [touch])
        return self._origin_without_run(None, touch)

    def _age(self, touch: FileCommit) -> tuple[int, int]:
        """Return a key that sorts commits in the order that they landed."""
        return self._owner_index.landing_order(touch.commit)

    def _drop_redundant_merges(self, touches: list[FileCommit]) -> list[FileCommit]:
        """Leave out each merge commit that landed together with an ordinary change of the file.

        A merge that joins two changes of the file is not a third change.
        """
        kept = []
        landings = set()
        for touch in touches:
            if len(self._store.repo.objects.commit(touch.commit).parents) < 2:
                kept.append(touch)
                landings.add(self._owner_index.landing_commit(touch.commit))

        for touch in touches:
            if self._owner_index.landing_commit(touch.commit) not in landings:
                kept.append(touch)
        return kept

    def _touches_of_run(
        self, owner: CachedOwner, folder: str, touches: list[FileCommit]
    ) -> list[FileCommit]:
        """Return the commits that belong to the run in `folder`.

        Several runs that landed together may all list the file. A commit then belongs to the run
        whose list came next after it or, if none did, to the run whose list came last.
        """
        list_ages: dict[str, tuple[int, int]] = {}
        for mention in owner.mentions:
            list_ages.setdefault(mention.folder, self._owner_index.landing_order(mention.commit))
        if folder not in list_ages:
            return touches

        last_list = max(list_ages.values())
        run_touches = []
        for touch in touches:
            later_lists = [age for age in list_ages.values() if age >= self._age(touch)]
            if min(later_lists, default=last_list) == list_ages[folder]:
                run_touches.append(touch)
        return run_touches

    def _origin_without_run(self, owner: CachedOwner | None, touch: FileCommit) -> Origin:
        status = FileStatus.NO_RUN
        if owner:
            status = owner.status
        return Origin(None, status, (touch,), self._owner_index.landing_commit(touch.commit))

    def _origin_in_run(self, owner: CachedOwner, folder: str, touches: list[FileCommit]) -> Origin:
        landed_in = self._owner_index.landing_commit(touches[0].commit)
        run = self._find_run(folder, [landed_in, *reversed(owner.commits)])

        requirements: tuple[TracedRequirement, ...] = ()
        present_folder = folder
        if run:
            requirements = self._requirements(run)
            present_folder = run.folder

        entry = None
        for mention in owner.mentions:
            if mention.folder == folder:
                entry = self._quote_entry(mention, present_folder)
                break

        return Origin(
            run=run,
            status=owner.status,
            touches=tuple(touches),
            landed_in=landed_in,
            requirements=requirements,
            serves=tuple(one for one in requirements if _names_any(one, self._names)),
            entry=entry,
            resolved_in=owner.resolved_in,
            is_reverted=run is not None and find_revert(run, self._head) is not None,
        )

    def _requirements(self, run: Run) -> tuple[TracedRequirement, ...]:
        """Return the run's requirements. They are cached, since a file may have had many runs."""
        if run not in self._requirements_by_run:
            blobs = [member.version.blob for member in run.members]
            inputs = (self._head.tree.commit, self._store.settings, run.folder, blobs)
            key = f"trace {codec.digest(inputs)}"
            requirements = self._cache.get_or_compute(key, lambda: self._trace(run))
            self._requirements_by_run[run] = requirements
        return self._requirements_by_run[run]

    def _trace(self, run: Run) -> tuple[TracedRequirement, ...]:
        # Imported here, so that an answer from the cache does not load the readers.
        from recursive_gate.model.tracing import trace_requirements

        return trace_requirements(run, self._head, self._store.texts)

    def _find_run(self, folder: str, commits: list[str]) -> Run | None:
        """Return the run as it is now or, if it was removed as a draft, as one commit has it."""
        head = self._head
        run = head.run(head.archived_as(folder) or folder)
        if run:
            return head.run(head.final_folder(run)) or run

        for commit in commits:
            run = self._store.run(self._store.history.at(commit), folder)
            if run:
                return run
        return None

    def _quote_entry(self, mention: CachedClaim, folder: str) -> QuotedEntry:
        lines = self._store.texts.text(File(REGULAR, mention.blob)).split("\n")
        text = ""
        if 1 <= mention.line <= len(lines):
            text = lines[mention.line - 1].strip()
        return QuotedEntry(join(folder, mention.name), mention.line, text)


def _names_any(requirement: TracedRequirement, paths: list[str]) -> bool:
    """Return whether a requirement's files have one of the paths, or a pattern that covers it."""
    for file in requirement.files:
        if any(file == path or globs.matches(file, path) for path in paths):
            return True
    return False


def _merge_adjacent(origins: list[Origin]) -> list[Origin]:
    """Combine neighbouring origins that have the same run, status and list entry."""
    merged: list[Origin] = []
    for origin in origins:
        if merged and _can_merge(merged[-1], origin):
            merged[-1] = merged[-1]._replace(touches=merged[-1].touches + origin.touches)
        else:
            merged.append(origin)
    return merged


def _can_merge(first: Origin, second: Origin) -> bool:
    if second.run is None:
        return False
    return first.run == second.run and first.status == second.status and first.entry == second.entry
