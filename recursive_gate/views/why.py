"""`why`: the runs behind a file, or behind one of its lines."""

from __future__ import annotations

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from recursive_gate.changes.owner_index import Mention, Owner, OwnerIndex
from recursive_gate.changes.sides import StoredSide
from recursive_gate.changes.steps import Step
from recursive_gate.errors import GateError
from recursive_gate.files import FOLDER, REGULAR, UNCOMMITTED, Delta, File, join
from recursive_gate.model.change import FileStatus
from recursive_gate.repo.lineage import Touch, touch_of_line, touches_of_file
from recursive_gate.repo.objects import Author
from recursive_gate.repo.repository import DEEPEN
from recursive_gate.runs.run import Run
from recursive_gate.store.runs import RunStore
from recursive_gate.store.session import Session
from recursive_gate.views.brief.titles import Requirement, requirements_of
from recursive_gate.wording import command, count


class ListEntry(NamedTuple):
    path: str
    line: int
    text: str


class Origin(NamedTuple):
    """What one run did to the file, or what one commit did outside any run."""

    run: Run | None
    status: FileStatus
    touches: tuple[Touch, ...]  # Newest first.
    landed_in: str  # The first-parent commit that brought the newest of them.
    requirements: tuple[Requirement, ...] = ()
    entry: ListEntry | None = None
    resolved_in: str | None = None

    @property
    def agreed_in(self) -> str | None:
        """The document that says what the run was for."""
        if self.run is None:
            return None
        member = self.run.member_for("requirements") or self.run.member_for("plan")
        return member.path if member else None


class Answer(NamedTuple):
    path: str
    line: int | None
    origins: list[Origin]  # Newest first.
    commits: dict[str, Author]
    notes: list[str]


def why(session: Session, path: str, line: int | None = None) -> Answer:
    repo = session.repo
    tip = repo.head()
    if tip is None:
        raise GateError("this branch has no commits yet", "commit the file first")
    store = session.store(session.config(session.commit(tip)).settings)
    head = StoredSide.at(store, tip)
    file = head.tree.file(path)
    if file and file.mode == FOLDER:
        raise GateError(f"{path or '.'} is a folder", "name one file in it")
    if store.locator.locate(path):
        raise GateError(f"{path} is a workflow document, not code", f"for its history, run: {command('log', path)}")
    # Each has git walk all of history.
    with ThreadPoolExecutor() as beside:
        owners = beside.submit(OwnerIndex, session, store, tip)
        touches = _touches(session, tip, path, line, file)

    inquiry = _Inquiry(store, head, owners.result())
    notes = []
    if not Step(store.locator, tip, [Delta(path, file, file)], (head, head)).code:
        notes.append("the gate does not count this file as code, so no run has to list it")
    if repo.shallow:
        notes.append(f"this clone is shallow, so older runs are missing: {DEEPEN}")
    origins = inquiry.origins(touches)
    named = {touch.commit for origin in origins for touch in origin.touches} - {UNCOMMITTED}
    return Answer(path, line, origins, {commit: repo.objects.author(commit) for commit in named}, notes)


def _touches(session: Session, tip: str, path: str, line: int | None, committed: File | None) -> list[Touch]:
    repo = session.repo
    on_disk = Path(repo.on_disk(path))
    is_on_disk = repo.has_work_tree and on_disk.is_file()
    if committed and line and (is_on_disk or not repo.has_work_tree):
        content = on_disk.read_bytes() if is_on_disk else session.texts.data(committed.blob)
        if content is not None and line > (length := len(io.BytesIO(content).readlines())):
            raise GateError(f"{path} has {count(length, 'line')}, so there is no line {line}", "name one that it has")
        return [touch_of_line(repo, path, line)]
    touches = touches_of_file(repo, tip, path)
    if not touches:
        remedy = "for uncommitted work, run: recursive-gate review" if is_on_disk else "check the spelling"
        raise GateError(f"{path} is in no commit of this branch", remedy)
    if line:
        raise GateError(f"{path} was deleted, so it has no line {line}", f"ask about the file: {command('why', path)}")
    return touches


class _Inquiry:
    def __init__(self, store: RunStore, head: StoredSide, owners: OwnerIndex) -> None:
        self._store = store
        self._head = head
        self._owners = owners

    def origins(self, touches: list[Touch]) -> list[Origin]:
        if touches[0].commit == UNCOMMITTED:
            return [Origin(None, FileStatus.NO_RUN, tuple(touches), UNCOMMITTED)]
        names = list(dict.fromkeys(touch.path for touch in touches))
        by_owner: dict[Owner, list[Touch]] = {}
        origins = []
        for touch in sorted(self._without_plain_merges(touches), key=self._age, reverse=True):
            owner = self._owners.owner(touch.commit, [touch.path, *names])
            if owner and owner.folders:
                by_owner.setdefault(owner, []).append(touch)
            else:
                status = owner.status if owner else FileStatus.NO_RUN
                origins.append(Origin(None, status, (touch,), self._owners.landing(touch.commit)))
        for owner, owned in by_owner.items():
            for folder in reversed(owner.folders):
                if share := self._share(owner, folder, owned):
                    origins.append(self._origin(owner, folder, share))
        origins.sort(key=lambda origin: self._age(origin.touches[0]), reverse=True)
        return _joined(origins)

    def _age(self, touch: Touch) -> tuple[int, int]:
        return self._owners.age(touch.commit)

    def _without_plain_merges(self, touches: list[Touch]) -> list[Touch]:
        """A merge that joins two changes of the file is no third one."""
        objects = self._store.repo.objects
        plain = [touch for touch in touches if len(objects.commit(touch.commit).parents) < 2]
        explained = {self._owners.landing(touch.commit) for touch in plain}
        return plain + [touch for touch in touches if self._owners.landing(touch.commit) not in explained]

    def _share(self, owner: Owner, folder: str, touches: list[Touch]) -> list[Touch]:
        """Where runs that landed together list the file, a commit is of the one whose list came next."""
        listed_at: dict[str, tuple[int, int]] = {}
        for mention in owner.mentions:
            listed_at.setdefault(mention.folder, self._owners.age(mention.commit))
        if folder not in listed_at:
            return touches

        def next_list(touch: Touch) -> tuple[int, int]:
            later = [age for age in listed_at.values() if age >= self._age(touch)]
            return min(later, default=max(listed_at.values()))

        return [touch for touch in touches if next_list(touch) == listed_at[folder]]

    def _origin(self, owner: Owner, folder: str, touches: list[Touch]) -> Origin:
        landed_in = self._owners.landing(touches[0].commit)
        run = self._run(folder, [landed_in, *reversed(owner.commits)])
        mention = next((mention for mention in owner.mentions if mention.folder == folder), None)
        return Origin(
            run=run,
            status=owner.status,
            touches=tuple(touches),
            landed_in=landed_in,
            requirements=requirements_of(run, self._store.texts) if run else (),
            entry=self._entry(mention, run.folder if run else folder) if mention else None,
            resolved_in=owner.resolved_in,
        )

    def _run(self, folder: str, commits: list[str]) -> Run | None:
        """As it stands now; or, if it was removed as a draft, as it stood in one of those commits."""
        head = self._head
        run = head.run(head.archived_as(folder) or folder)
        if run:
            return head.run(head.final_folder(run)) or run
        runs = (self._store.run(self._store.history.at(commit), folder) for commit in commits)
        return next(filter(None, runs), None)

    def _entry(self, mention: Mention, folder: str) -> ListEntry:
        lines = self._store.texts.text(File(REGULAR, mention.blob)).split("\n")
        text = "".join(lines[mention.line - 1 : mention.line])
        return ListEntry(join(folder, mention.name), mention.line, text.strip())


def _joined(origins: list[Origin]) -> list[Origin]:
    """Neighbours that say the same of one run are one."""
    joined: list[Origin] = []
    for origin in origins:
        last = joined[-1] if joined else None
        if last and origin.run and (last.run, last.status, last.entry) == (origin.run, origin.status, origin.entry):
            joined[-1] = last._replace(touches=last.touches + origin.touches)
        else:
            joined.append(origin)
    return joined
