"""From the changes of a range to its review."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename
from recursive_gate.model.change import Change, FileStatus, Owned, Texts
from recursive_gate.model.review import Attention, Kind, Qa, Review, ReviewedRun, RunlessCommit
from recursive_gate.repo.snapshot import Snapshot
from recursive_gate.runs.outlook import next_step
from recursive_gate.runs.run import Member, Run, label
from recursive_gate.views.brief import addenda, agreed, attention
from recursive_gate.views.brief.files import rows_of
from recursive_gate.views.brief.titles import requirements_of

_ORDER = {kind: place for place, kind in enumerate(Kind)}


def review_of(
    changes: Sequence[Change], head: StoredSide, texts: Texts, policy: Snapshot, loosened: Mapping[str, str]
) -> Review:
    """`policy` holds the configuration and waivers that the range was judged under.

    `loosened` says, for those of the two files that ask for less than before, in what way.
    """
    runs = _Runs(head)
    owned: dict[Run | None, list[Owned]] = {}
    for change in changes:
        for run in (*change.active_runs, *(run for run, _ in change.added_documents)):
            owned.setdefault(runs.final(run), [])
        for file in change.files:
            for run in file.runs:
                owned.setdefault(runs.final(run), []).append(file)
            if not file.runs:
                owned.setdefault(None, []).append(file)

    rows = [row for run, files in owned.items() for row in rows_of(run, files, head)]
    described = [addenda.describe(run, member, texts) for run, member in _addenda(changes, runs)]
    items = [
        *(amended for _, amended in described if amended),
        *(item for change in changes for item in agreed.amended(change)),
        *attention.of_files(rows, changes),
        *attention.of_untested(rows, changes, head),
        *attention.of_policy(changes, loosened),
    ]
    return Review(
        runs=tuple(_described(run, texts) for run, files in owned.items() if run and (files or runs.remains(run))),
        files=tuple(sorted(rows, key=lambda row: row.path)),
        addenda=tuple(addendum for addendum, _ in described),
        attention=tuple(sorted(items, key=_place)),
        runless=tuple(_runless(changes)),
        policy=tuple((path, held.blob) for path in (CONFIG_FILE, WAIVERS_FILE) if (held := policy.file(path))),
        has_locks=not changes or not all(layout.by_git for layout in changes[-1].settings.layouts),
    )


class _Runs:
    """One value for each run, whatever state and folder a step saw it in."""

    def __init__(self, head: StoredSide) -> None:
        self._head = head
        self._by_folder: dict[str, Run] = {}

    def final(self, run: Run) -> Run:
        folder = self._head.final_folder(run)
        if folder not in self._by_folder:
            last = self._head.run(folder)
            self._by_folder[folder] = last if last and last.exists else run
        return self._by_folder[folder]

    def remains(self, run: Run) -> bool:
        return run is self._head.run(run.folder)


def _addenda(changes: Sequence[Change], runs: _Runs) -> Iterator[tuple[Run, Member]]:
    """As they stand at the end. One may have been edited as a draft, or renumbered, since a step brought it."""
    brought: dict[Run, set[str]] = {}
    for change in changes:
        for run, member in change.added_documents:
            brought.setdefault(runs.final(run), set()).update((member.name, member.version.digest))
    for run, known in brought.items():
        for member in run.addenda:
            if member.document and not known.isdisjoint((member.name, member.version.digest)):
                yield run, member


def _described(run: Run, texts: Texts) -> ReviewedRun:
    requirements, qa = requirements_of(run, texts), run.member_for("qa")
    signed = qa.locked_document if qa else None
    upcoming = run.next
    return ReviewedRun(
        id=run.id or basename(run.folder),
        folder=run.folder,
        requirements=tuple(requirement.id for requirement in requirements),
        titles=requirements,
        qa=Qa(signed.qa_mode or None, signed.signed_off_by or None) if signed else Qa(),
        qa_path=qa.path if qa else None,
        is_queued=not run.by_git and all(_is_queued(member) for member in run.members),
        waits_for=label(run.folder, upcoming.file) if upcoming else None,
        next_step=next_step(run, upcoming) if upcoming and run.by_git else "",
    )


def _is_queued(member: Member) -> bool:
    return not member.locked and (member.role == "requirements" or not member.begun)


def _runless(changes: Sequence[Change]) -> Iterator[RunlessCommit]:
    for change in changes:
        files = change.files_that_are(FileStatus.NO_RUN)
        if change.commit and files:
            yield RunlessCommit(change.commit, tuple(file.path for file in files))


def _place(item: Attention) -> tuple[int, str, str]:
    return _ORDER[item.kind], item.folder or "", item.path
