"""Compares trees through long-lived `git diff-tree` processes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from recursive_gate.files import Delta, File
from recursive_gate.repo.failures import failure
from recursive_gate.repo.git import LITERAL_PATHS, WITHOUT_INDEX, Git, Process, as_lines, decode

# A submodule's `ignore = all` would otherwise hide its changes.
_COMMON = ("diff-tree", "--stdin", "-r", "--no-renames", "--ignore-submodules=none", "--no-ext-diff", "--no-textconv")
_RAW = ("--raw", "-z", "--no-abbrev")
_ABSENT = "000000"
_DELTAS_KEPT = 20_000  # History, the steps and ownership each ask about the same commits.
_MOST_PATHS = 100  # A command line has room for these.


class Diffs:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._processes: dict[tuple[str, ...], Process] = {}
        self._known: dict[tuple[str, str], list[Delta]] = {}
        self._room = _DELTAS_KEPT
        # git echoes a line that is no object id. No file name can hold this one.
        self._end = f"-{os.urandom(8).hex()}\n".encode()

    def between(self, old_tree: str, new_tree: str) -> list[Delta]:
        return [] if old_tree == new_tree else next(self.each([(old_tree, new_tree)]))

    def each(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Delta]]:
        """Streams many comparisons. Read them all before asking for another."""
        known = {pair: self._known[pair] for pair in pairs if pair in self._known}
        answers = self._answers(_RAW, [pair for pair in pairs if pair not in known])
        for pair in pairs:
            deltas = known[pair] if pair in known else parse_raw(decode(next(answers)))
            if pair not in self._known and len(deltas) < self._room:
                self._known[pair] = deltas
                self._room -= len(deltas) + 1
            yield list(deltas)

    def of_commits(self, parents: Mapping[str, Sequence[str]], paths: Collection[str]) -> dict[str, list[Delta]]:
        """What each commit changes against its first parent, at least within `paths`. Any thread may call this."""
        request = as_lines(" ".join([commit, *own[:1]]) for commit, own in parents.items())
        limits = paths if len(paths) <= _MOST_PATHS else ()
        options = (*_RAW, "--root", "--always", "--", *limits)
        fields = iter(self._git.run(*_COMMON, *options, stdin=request, env=WITHOUT_INDEX | LITERAL_PATHS).split("\0"))
        changes: dict[str, list[Delta]] = {}
        for field in fields:
            if field in parents:
                deltas = changes[field] = []
            elif field:
                deltas.append(_delta(field, next(fields)))
        if len(changes) != len(parents):
            raise failure("diff-tree", "it passed over a commit that it could not read")
        return changes

    def patches(self, old_tree: str, new_tree: str) -> dict[str, str]:
        """Each changed path's patch. git reduces a binary file's to one line."""
        answer = next(self._answers(("--patch", "--full-index"), [(old_tree, new_tree)]))
        sections = ("\n" + answer.decode("utf-8", "replace").removesuffix("\n")).split("\ndiff --git ")[1:]
        # A file that changes type has two sections under one header.
        by_file = groupby(sections, key=lambda section: section.partition("\n")[0])
        texts = ["".join(f"diff --git {section}\n" for section in group) for _, group in by_file]
        return dict(zip((delta.path for delta in self.between(old_tree, new_tree)), texts, strict=False))

    def close(self) -> None:
        for process in self._processes.values():
            process.close()

    def _answers(self, options: tuple[str, ...], pairs: Sequence[tuple[str, str]]) -> Iterator[bytes]:
        if not pairs:
            return
        if options not in self._processes:
            self._processes[options] = self._git.start(*_COMMON, *options, env=WITHOUT_INDEX)
        process = self._processes[options]
        requests = [f"{old} {new}\n".encode() for old, new in pairs]
        process.send(self._end.join(requests) + self._end)
        for request in requests:
            # git skips a pair that it cannot read, which must not look like "no changes".
            if process.output.readline() != request:
                raise process.failure()
            lines = []
            while not (line := process.output.readline()).endswith(self._end):
                if not line:
                    raise process.failure()
                lines.append(line)
            yield b"".join(lines) + line[: -len(self._end)]


def parse_raw(output: str) -> list[Delta]:
    """Reads git's `--raw -z` format, without renames."""
    fields = output.split("\0")
    return [_delta(summary, path) for summary, path in zip(fields[::2], fields[1::2], strict=False)]


def _delta(summary: str, path: str) -> Delta:
    old_mode, new_mode, old_blob, new_blob, _ = summary[1:].split(" ")
    old = None if old_mode == _ABSENT else File(old_mode, old_blob)
    return Delta(path, old, None if new_mode == _ABSENT else File(new_mode, new_blob))
