"""Checks that the code which lands is the code that an approver saw.

A statement records each file's old and new blob, and a digest of the lines that were added and
removed. The digest keeps an approval valid when other work changes other lines of the file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from recursive_gate.approvals.statements import ApprovedFile
from recursive_gate.files import Delta
from recursive_gate.repo.renames import find_renames
from recursive_gate.store.patches import line_digests
from recursive_gate.store.session import Session

# Takes a path, and returns the diffs of it that an approver may have seen, likeliest first.
CandidateDiffs = Callable[[str], Sequence[Delta]]


def describe_code_for_statement(session: Session, code: Sequence[Delta]) -> dict[str, ApprovedFile]:
    """Return what a statement records about these changes, by path."""
    old_files = {delta.path: delta.old for delta in code}
    old_names = find_renames(session.repo, code).old_names

    # A renamed file is compared with what it held under its old name.
    diffs = []
    for delta in code:
        old_path = old_names.get(delta.path, delta.path)
        diffs.append(delta._replace(old=old_files[old_path]))

    files = {}
    for diff, digest in zip(diffs, line_digests(session, diffs), strict=True):
        files[diff.path] = ApprovedFile(diff.old, diff.new, digest, old_names.get(diff.path, ""))
    return files


def unapproved_changes(
    session: Session,
    approved: Mapping[str, ApprovedFile],
    code: Sequence[Delta],
    candidate_diffs: CandidateDiffs,
) -> list[Delta]:
    """Return the changes that differ from what was approved, sorted by path.

    That includes a file whose approved change has since been taken out.
    """
    unmatched = _unmatched_by_blob(approved, code, candidate_diffs)

    # The likeliest diff nearly always matches, which saves comparing the lines of the others.
    likeliest = [diffs[0] for diffs in unmatched.values()]
    for path in _paths_with_approved_lines(session, approved, likeliest):
        del unmatched[path]

    others: list[Delta] = []
    for diffs in unmatched.values():
        others.extend(diffs[1:])
    for path in _paths_with_approved_lines(session, approved, others):
        del unmatched[path]

    unapproved = [delta for delta in code if delta.path not in approved]
    for diffs in unmatched.values():
        unapproved.append(diffs[0])
    return sorted(unapproved, key=lambda delta: delta.path)


def _unmatched_by_blob(
    approved: Mapping[str, ApprovedFile], code: Sequence[Delta], candidate_diffs: CandidateDiffs
) -> dict[str, Sequence[Delta]]:
    """Return the candidate diffs of each approved file that blob ids alone cannot confirm."""
    changed = {delta.path: delta for delta in code}
    rename_sources = {approved_file.renamed_from for approved_file in approved.values()}

    unmatched = {}
    for path, approved_file in approved.items():
        if path in changed and _has_same_blobs(changed[path], approved_file):
            continue
        diffs = _diffs_following_rename(path, approved_file, candidate_diffs)

        # The base may hold the approved text already. And the old content of a renamed file is
        # checked under its new name.
        only_result_matters = path not in changed or path in rename_sources
        if only_result_matters and diffs[0].new == approved_file.new:
            continue
        if not any(_has_same_blobs(diff, approved_file) for diff in diffs):
            unmatched[path] = diffs
    return unmatched


def _has_same_blobs(delta: Delta, approved_file: ApprovedFile) -> bool:
    return delta.old == approved_file.old and delta.new == approved_file.new


def _diffs_following_rename(
    path: str, approved_file: ApprovedFile, candidate_diffs: CandidateDiffs
) -> Sequence[Delta]:
    """Return a file's candidate diffs. For a renamed file, they start from its old name."""
    diffs = candidate_diffs(path)
    if not approved_file.renamed_from or diffs[0].old:
        return diffs

    old_files = dict.fromkeys(diff.old for diff in candidate_diffs(approved_file.renamed_from))
    renamed_diffs = []
    for old_file in old_files:
        for diff in diffs:
            renamed_diffs.append(diff._replace(old=old_file))
    return renamed_diffs


def _paths_with_approved_lines(
    session: Session, approved: Mapping[str, ApprovedFile], diffs: list[Delta]
) -> set[str]:
    """Return the paths for which a diff adds and removes exactly the approved lines."""
    # Lines are compared only if other work has changed the file. If it starts from the approved
    # old blob, only the approved new blob will do. If it starts from the approved new blob, the
    # same lines once more are a new change.
    rebased_diffs = []
    for diff in diffs:
        approved_file = approved[diff.path]
        if diff.old not in (approved_file.old, approved_file.new):
            rebased_diffs.append(diff)

    paths = set()
    for diff, digest in zip(rebased_diffs, line_digests(session, rebased_diffs), strict=True):
        if digest == approved[diff.path].lines:
            paths.add(diff.path)
    return paths


def edits_made_by_merge(session: Session, merge: str, parents: Sequence[str]) -> Iterator[Delta]:
    """Yield the files that both sides changed, and in which the merge alters our side's lines.

    Our side is the first parent. Each delta is against the parent that was merged in.
    """
    repo = session.repo
    first_parent = parents[0]
    merged = session.commit_snapshot(merge)
    for other_parent in parents[1:]:
        merge_base = repo.merge_base(other_parent, [first_parent])
        their_files = {delta.path: delta.new for delta in repo.changes(merge_base, other_parent)}

        # Our change of each such file, before the merge and after it.
        before = []
        after = []
        for delta in repo.changes(merge_base, first_parent):
            if delta.path in their_files:
                before.append(delta)
                after.append(Delta(delta.path, their_files[delta.path], merged.file(delta.path)))

        old_digests = line_digests(session, before)
        new_digests = line_digests(session, after)
        for delta, old_digest, new_digest in zip(after, old_digests, new_digests, strict=True):
            if old_digest != new_digest and delta.old != delta.new:
                yield delta
