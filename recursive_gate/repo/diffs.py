"""Compares trees through long-lived `git diff-tree` processes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence

from recursive_gate.files import Delta, File
from recursive_gate.repo.git import (
    LITERAL_PATHS,
    WITHOUT_INDEX,
    Git,
    Process,
    as_lines,
    decode,
    git_error,
)

_DIFF_TREE = (
    "diff-tree",
    "--stdin",
    "-r",
    "--no-renames",
    "--ignore-submodules=none",  # A submodule's `ignore = all` would hide its changes.
    "--no-ext-diff",
    "--no-textconv",
)
_RAW_FORMAT = ("--raw", "-z", "--no-abbrev")
_PATCH_FORMAT = ("--patch", "--full-index")

# The mode that git prints for the missing side of an addition or a deletion.
_ABSENT_MODE = "000000"
# Results are cached because history, grouping and ownership all ask about the same commits.
_MAX_CACHED_DELTAS = 20_000
# A command line has room for this many paths.
_MAX_PATH_ARGUMENTS = 100

_TreePair = tuple[str, str]  # The ids of the old tree and the new tree.


class Diffs:
    """Reports which files differ between trees, and caches the results in memory."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._processes: dict[tuple[str, ...], Process] = {}  # By output format.
        self._cache: dict[_TreePair, list[Delta]] = {}
        self._cache_space = _MAX_CACHED_DELTAS
        # git echoes any input line that is not an object id, which lets us mark where each
        # response ends. The marker is random so that no file name can contain it.
        self._end_marker = f"-{os.urandom(8).hex()}\n".encode()

    def between(self, old_tree: str, new_tree: str) -> list[Delta]:
        """Return the files that differ between two trees."""
        if old_tree == new_tree:
            return []
        return next(self.each([(old_tree, new_tree)]))

    def each(self, pairs: Sequence[_TreePair]) -> Iterator[list[Delta]]:
        """Yield the deltas for each pair of trees.

        The pairs share one process, so read all the results before making another request.
        """
        cached = {}
        uncached = []
        for pair in pairs:
            if pair in self._cache:
                cached[pair] = self._cache[pair]
            else:
                uncached.append(pair)

        responses = self._request(_RAW_FORMAT, uncached)
        for pair in pairs:
            if pair in cached:
                deltas = cached[pair]
            else:
                deltas = parse_raw(decode(next(responses)))
                self._add_to_cache(pair, deltas)
            yield list(deltas)

    def of_commits(
        self, parents: Mapping[str, Sequence[str]], paths: Collection[str]
    ) -> dict[str, list[Delta]]:
        """Return what each commit changes against its first parent.

        `parents` maps each commit to its parents. The result covers `paths`, and may cover more.
        This starts its own process, so any thread may call it.
        """
        requests = []
        for commit, commit_parents in parents.items():
            requests.append(" ".join([commit, *commit_parents[:1]]))
        arguments = [*_DIFF_TREE, *_RAW_FORMAT, "--root", "--always", "--"]
        if len(paths) <= _MAX_PATH_ARGUMENTS:
            arguments.extend(paths)
        env = WITHOUT_INDEX | LITERAL_PATHS
        output = self._git.run(*arguments, stdin=as_lines(requests), env=env)

        # Each commit id is followed by a summary and a path for every file that it changes.
        changes: dict[str, list[Delta]] = {}
        fields = iter(output.split("\0"))
        for field in fields:
            if field in parents:
                deltas: list[Delta] = []
                changes[field] = deltas
            elif field:
                deltas.append(_parse_delta(field, next(fields)))
        if len(changes) != len(parents):
            raise git_error("diff-tree", "it passed over a commit that it could not read")
        return changes

    def patches(self, old_tree: str, new_tree: str) -> dict[str, str]:
        """Return the patch of each changed path. git reduces a binary file's patch to one line."""
        response = next(self._request(_PATCH_FORMAT, [(old_tree, new_tree)]))
        patches = _split_patch(response.decode("utf-8", "replace"))
        paths = [delta.path for delta in self.between(old_tree, new_tree)]
        return dict(zip(paths, patches, strict=False))

    def close(self) -> None:
        """End the git processes. Another request starts a new one."""
        for process in self._processes.values():
            process.close()
        self._processes.clear()

    def _add_to_cache(self, pair: _TreePair, deltas: list[Delta]) -> None:
        if pair not in self._cache and len(deltas) < self._cache_space:
            self._cache[pair] = deltas
            self._cache_space -= len(deltas) + 1

    def _request(self, options: tuple[str, ...], pairs: Sequence[_TreePair]) -> Iterator[bytes]:
        """Send all the pairs to git, and yield its response to each."""
        if not pairs:
            return
        if options not in self._processes:
            self._processes[options] = self._git.start(*_DIFF_TREE, *options, env=WITHOUT_INDEX)
        process = self._processes[options]

        requests = [f"{old} {new}\n".encode() for old, new in pairs]
        process.send(self._end_marker.join(requests) + self._end_marker)
        for request in requests:
            # git repeats each pair before its diff, but skips a pair that it cannot read. That
            # must not look like "no changes".
            if process.output.readline() != request:
                raise process.failure()
            yield self._read_to_marker(process)

    def _read_to_marker(self, process: Process) -> bytes:
        lines = []
        for line in process.output:
            if line.endswith(self._end_marker):
                lines.append(line.removesuffix(self._end_marker))
                return b"".join(lines)
            lines.append(line)
        raise process.failure()


def parse_raw(output: str) -> list[Delta]:
    """Parse git's `--raw -z` format. The output must not contain renames."""
    return [_parse_delta(summary, path) for summary, path in split_raw(output)]


def split_raw(output: str) -> Iterator[tuple[str, str]]:
    """Return the summary and the path of each entry in git's `--raw -z` format."""
    fields = output.split("\0")
    return zip(fields[::2], fields[1::2], strict=False)


def _parse_delta(summary: str, path: str) -> Delta:
    """Parse a summary such as `:100644 100755 <old id> <new id> M`."""
    old_mode, new_mode, old_blob, new_blob, _status = summary[1:].split(" ")
    old = new = None
    if old_mode != _ABSENT_MODE:
        old = File(old_mode, old_blob)
    if new_mode != _ABSENT_MODE:
        new = File(new_mode, new_blob)
    return Delta(path, old, new)


def _split_patch(patch: str) -> list[str]:
    """Split a patch into one text for each file."""
    sections = ("\n" + patch.removesuffix("\n")).split("\ndiff --git ")[1:]
    texts: list[str] = []
    previous_header = None
    for section in sections:
        header = section.partition("\n")[0]
        text = f"diff --git {section}\n"
        if header == previous_header:
            # A file that changes type has two sections with the same header.
            texts[-1] += text
        else:
            texts.append(text)
        previous_header = header
    return texts
