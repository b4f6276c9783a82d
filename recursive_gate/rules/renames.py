"""A list may give only one of a renamed file's two names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from recursive_gate.files import File, basename
from recursive_gate.matching.change import Change

# Contents are compared only when ids do not settle it, and for no more pairs than this.
_PAIRS_COMPARED = 10_000
_LEAST_SIMILARITY = 0.5


def renamed_from_listed(change: Change, unlisted: Iterable[str], is_listed: Callable[[str], bool]) -> set[str]:
    """The `unlisted` paths that are the other name of a listed file."""
    deltas = change.deltas.values()
    added = {delta.path: delta.new for delta in deltas if delta.new and not delta.old}
    deleted = {delta.path: delta.old for delta in deltas if delta.old and not delta.new}
    wanted = set(unlisted)
    found: set[str] = set()
    for side, other_side in ((added, deleted), (deleted, added)):
        open_names = {path: file for path, file in side.items() if path in wanted}
        partners = {path: file for path, file in other_side.items() if is_listed(path)}
        if not open_names or not partners:
            continue
        # A partner whose text went to a listed name is spoken for.
        spoken_for = {file.blob for path, file in side.items() if is_listed(path)}
        partners = {path: file for path, file in partners.items() if file.blob not in spoken_for}
        found |= _pair(change, open_names, partners, [file for path, file in side.items() if is_listed(path)])
    return found


def _pair(change: Change, open_names: dict[str, File], partners: dict[str, File], rivals: list[File]) -> set[str]:
    found = set()
    # Equal files, such as empty ones, pair up by name before any is left to chance.
    for by_name in (True, False):
        equal: dict[tuple[str, str], list[str]] = {}
        for path, file in partners.items():
            equal.setdefault((file.blob, basename(path) if by_name else ""), []).append(path)
        for path, file in list(open_names.items()):
            if twins := equal.get((file.blob, basename(path) if by_name else "")):
                del partners[twins.pop()], open_names[path]
                found.add(path)
    if not open_names or not partners or (len(open_names) + len(rivals)) * len(partners) > _PAIRS_COMPARED:
        return found

    contents = change.context.texts.contents([*open_names.values(), *partners.values(), *rivals])
    lines = {blob: Counter(content.splitlines()) for blob, content in contents.items()}
    candidates: list[tuple[str, File]] = [*open_names.items(), *(("", file) for file in rivals)]
    scores = [
        (_similarity(lines[file.blob], lines[other.blob]), partner, path)
        for path, file in candidates
        for partner, other in partners.items()
        if file.blob in lines and other.blob in lines
    ]
    for score, partner, path in sorted(scores, key=lambda scored: (-scored[0], scored[2])):
        if score >= _LEAST_SIMILARITY and partner in partners and path not in found:
            del partners[partner]
            found.update([path] if path else [])
    return found


def _similarity(one: Counter[bytes], other: Counter[bytes]) -> float:
    return _size(one & other) / max(_size(one), _size(other), 1)


def _size(lines: Counter[bytes]) -> int:
    return sum((len(line) + 1) * times for line, times in lines.items())
