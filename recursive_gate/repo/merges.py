"""Has git merge two commits in memory: to see what would land, or what a merge commit added."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recursive_gate.files import Delta, File, net_change
from recursive_gate.repo import scratch
from recursive_gate.repo.repository import Repository
from recursive_gate.repo.snapshot import Snapshot

# The user's settings must not change the result. New files follow a folder that was renamed.
_MERGE_TREE = (
    *("-c", "merge.conflictStyle=merge"),
    *("-c", "merge.renames=true"),
    *("-c", "merge.directoryRenames=true"),
    "merge-tree",
    "--write-tree",
    "--allow-unrelated-histories",
    "--name-only",
    "-z",
)
# The exit codes of a clean merge, of a conflict, and of a git before 2.38, which prints its usage.
_EXIT_CODES = (0, 1, 129)

# The lines with which git marks a conflict: "<<<<<<< ours", "=======" and ">>>>>>> theirs".
_CONFLICT_MARKER = re.compile(rb"^(?:<{7,} .*|={7,}\r?|>{7,} .*)\n", re.MULTILINE)
_MAX_CONFLICT_BYTES = 16 << 20


class AutomaticMerge(NamedTuple):
    """What git makes of two commits without help."""

    tree: str  # A file with a conflict holds git's markers.
    is_clean: bool
    conflicts: frozenset[str]  # Paths. A merge can fail without any, over a folder's new name.


def merge_commits(repo: Repository, ours: str, theirs: str) -> AutomaticMerge | None:
    """Return the merge of two commits, or None if git is too old to say."""
    env = scratch.writing_env(repo)
    output = repo.git.run(*_MERGE_TREE, ours, theirs, accept=_EXIT_CODES, env=env)
    if not output:
        return None

    # The tree comes first. A conflict adds its paths, an empty field, and then messages.
    tree, *fields = output.split("\0")
    paths = fields[: fields.index("")]
    return AutomaticMerge(tree, is_clean=len(fields) == 1, conflicts=frozenset(paths))


def merged_snapshot(head: Snapshot, incoming: Sequence[str], target: str) -> Snapshot | None:
    """Return the files that merging `head` into `target` gives, as changes to its commit.

    `incoming` are the commits that `head` is in the middle of merging. Return None if there is a
    conflict, or if git is too old.
    """
    repo = head.repo
    assert head.commit
    commit = head.commit
    if head.uncommitted or incoming:
        files = {path: delta.new for path, delta in head.uncommitted.items()}
        tree = scratch.write_tree(repo, files, repo.tree_of(head.commit))
        commit = scratch.write_commit(repo, tree, [head.commit, *incoming])

    merge = merge_commits(repo, target, commit)
    if merge is None or not merge.is_clean:
        return None
    deltas = repo.diffs.between(repo.tree_of(head.commit), merge.tree)
    return Snapshot(repo, head.commit, deltas, head.label)


def written_by_merge(
    merge: Snapshot, first: str | None, others: Sequence[str], fork: str | None
) -> list[Delta]:
    """Return what a merge itself writes or drops. `first` and `others` are its parents.

    That is how it differs from git's automatic merge. Where git cannot redo the merge, because it
    is too old or there are over two parents, a file that both sides changed is left out.
    `fork` is the parents' merge base, if the caller knows it.
    """
    repo = merge.repo
    one_sided, has_shared_files = _compare_whole_files(merge, first, others, fork)
    if not one_sided and not has_shared_files:
        return []
    if first is None or len(others) != 1:
        return one_sided
    automatic = merge_commits(repo, first, others[0])
    if automatic is None:
        return one_sided

    committed = repo.diffs.between(automatic.tree, repo.tree_of(merge.commit))
    parents = [Snapshot(repo, first), Snapshot(repo, others[0])]
    edits = []
    for delta in net_change([committed, merge.uncommitted.values()]):
        versions = [parent.file(delta.path) for parent in parents]
        if delta.path in automatic.conflicts:
            if not _only_takes_sides(repo, delta, versions):
                edits.append(delta._replace(old=versions[0]))
        elif not _stays_out_of_renamed_folder(delta, versions, one_sided):
            edits.append(delta)
    return edits


def _compare_whole_files(
    merge: Snapshot, first: str | None, others: Sequence[str], fork: str | None
) -> tuple[list[Delta], bool]:
    """Compare a merge with its parents by blob id, which reads no file and settles most merges.

    Return the merge's own edits to the files that at most one side changed, and whether there is a
    file that both sides changed.
    """
    repo = merge.repo
    deltas = {delta.path: delta for delta in merge.changes_since(first)}
    has_shared_files = False
    for other in others:
        merge_base = fork
        if first and not fork:
            merge_base = repo.merge_base(other, [first])
        our_paths = {delta.path for delta in repo.changes(merge_base, first)}

        for theirs in repo.changes(merge_base, other):
            merged_file = theirs.old
            if theirs.path in deltas:
                merged_file = deltas.pop(theirs.path).new
            if theirs.path in our_paths:
                has_shared_files = True
            elif merged_file != theirs.new:
                deltas[theirs.path] = Delta(theirs.path, theirs.new, merged_file)
    return sorted(deltas.values(), key=lambda delta: delta.path), has_shared_files


def _stays_out_of_renamed_folder(
    delta: Delta, versions: list[File | None], one_sided: list[Delta]
) -> bool:
    """Return whether a merge only differs from git's by leaving a new file where it was added.

    One side adds `old/new.py`, and the other renames `old/`. Whether the file follows is a setting.
    """
    if delta.new is None:
        return not any(versions)
    is_edited = any(edit.path == delta.path for edit in one_sided)
    return delta.old is None and delta.new in versions and not is_edited


def _only_takes_sides(repo: Repository, delta: Delta, versions: list[File | None]) -> bool:
    """Return whether a file's conflicts were resolved without writing anything.

    `delta` leads from the file with git's markers to the resolved one, and `versions` are the
    parents'. Each conflict may keep either side, or both.
    """
    texts = []
    for file in (delta.old, delta.new):
        if file and file.is_regular:
            texts.append(repo.objects.blob(file.blob, _MAX_CONFLICT_BYTES))
    if len(texts) < 2 or texts[0] is None or texts[1] is None:
        return delta.new in versions
    marked, resolved = texts[0], texts[1]

    # The parts are common text, ours, theirs, common text, and so on.
    parts = _CONFLICT_MARKER.split(marked)
    if len(parts) == 1 or len(parts) % 3 != 1:
        return delta.new in versions

    # Match the resolved text piece by piece. `ends` has every offset that a match has reached.
    ends = _offsets_after(resolved, {0}, [parts[0]])
    for ours, theirs, common in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        ends = _offsets_after(resolved, ends, [ours, theirs, ours + theirs, theirs + ours])
        ends = _offsets_after(resolved, ends, [common])
    return len(resolved) in ends


def _offsets_after(text: bytes, starts: set[int], choices: list[bytes]) -> set[int]:
    """Return the offset after each of `choices` that `text` has at one of `starts`."""
    ends = set()
    for start in starts:
        for choice in choices:
            if text.startswith(choice, start):
                ends.add(start + len(choice))
    return ends
