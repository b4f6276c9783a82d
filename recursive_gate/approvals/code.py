"""Whether the code that lands is the code that an approver saw."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from recursive_gate.approvals.statements import Covered
from recursive_gate.files import Delta, File
from recursive_gate.repo.renames import find_renames
from recursive_gate.store.patches import line_digests
from recursive_gate.store.session import Session

# The changes of a file that an approver may have been shown, likeliest first.
Readings = Callable[[str], Sequence[Delta]]


def covering(session: Session, code: Sequence[Delta]) -> dict[str, Covered]:
    """What a statement says about these changes."""
    olds = {delta.path: delta.old for delta in code}
    old_names = find_renames(session.repo, code).old_names
    compared = [delta._replace(old=olds[old_names.get(delta.path, delta.path)]) for delta in code]
    return {
        delta.path: Covered(delta.old, delta.new, lines, old_names.get(delta.path, ""))
        for delta, lines in zip(compared, line_digests(session, compared), strict=True)
    }


def uncovered(session: Session, approved: Mapping[str, Covered], code: Sequence[Delta], read: Readings) -> list[Delta]:
    """The files that land otherwise than approved, those whose approved change was taken out included."""
    landing = {delta.path: delta for delta in code}
    renamed = {covered.renamed_from for covered in approved.values()}
    open_files = [delta for delta in code if delta.path not in approved]
    in_doubt: dict[str, Sequence[Delta]] = {}
    for path, covered in approved.items():
        if path in landing and (landing[path].old, landing[path].new) == (covered.old, covered.new):
            continue
        readings = _readings_of(path, covered, read)
        # The base may hold the approved text already, and what a renamed file held is judged under its new name.
        if (path not in landing or path in renamed) and readings[0].new == covered.new:
            continue
        if any((delta.old, delta.new) == (covered.old, covered.new) for delta in readings):
            continue
        in_doubt[path] = readings
    # The likeliest reading nearly always settles it, and spares comparing the others.
    for part in (slice(1), slice(1, None)):
        deltas = [delta for readings in in_doubt.values() for delta in readings[part]]
        for path in _with_the_approved_lines(session, approved, deltas):
            del in_doubt[path]
    open_files += (readings[0] for readings in in_doubt.values())
    return sorted(open_files, key=lambda delta: delta.path)


def edited_in_merging(session: Session, merge: str, parents: Sequence[str]) -> Iterator[Delta]:
    """Against the parent that is taken in: files that both sides changed, where the merge alters the first's lines."""
    repo, first = session.repo, parents[0]
    result = session.commit(merge)
    for other in parents[1:]:
        fork = repo.merge_base(other, [first])
        theirs = {delta.path: delta.new for delta in repo.changes(fork, other)}
        before = [delta for delta in repo.changes(fork, first) if delta.path in theirs]
        after = [Delta(delta.path, theirs[delta.path], result.file(delta.path)) for delta in before]
        for delta, old, new in zip(after, line_digests(session, before), line_digests(session, after), strict=True):
            if old != new and delta.old != delta.new:
                yield delta


def _with_the_approved_lines(session: Session, approved: Mapping[str, Covered], deltas: list[Delta]) -> set[str]:
    deltas = [delta for delta in deltas if _has_other_work(approved[delta.path], delta.old)]
    digests = zip(deltas, line_digests(session, deltas), strict=True)
    return {delta.path for delta, lines in digests if lines == approved[delta.path].lines}


def _readings_of(path: str, covered: Covered, read: Readings) -> Sequence[Delta]:
    readings = read(path)
    if not covered.renamed_from or readings[0].old:
        return readings
    olds = dict.fromkeys(delta.old for delta in read(covered.renamed_from))
    return [delta._replace(old=old) for old in olds for delta in readings]


def _has_other_work(covered: Covered, old: File | None) -> bool:
    """Without it, only the very same file will do. The same lines once more are a new change, too."""
    return old not in (covered.old, covered.new)
