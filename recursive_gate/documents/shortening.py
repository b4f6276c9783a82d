"""Makes a diff fit its reader: lines are compared whole, then cut around what changed, and every cut is marked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from recursive_gate.wording import count

Mark = Callable[[int], str]  # What stands in for so many characters.
Stretch = tuple[str, str]  # The same part of a line, before and after.

# A path is one word, and takes its punctuation along. Chinese and the like are compared a character at a time.
_WORD = re.compile(r"(?:`[^`\s]{1,200}`|\w[\w./-]{0,199}|.)[ ,;:|]{0,9}", re.ASCII | re.DOTALL)
_CUT = re.compile(r"\[[\d,]+ characters cut\]")
_REMARK = "\\ "  # How a unified diff starts a remark.
# Matching is quadratic. With more words than this, difflib passes over the common ones.
_FEW_WORDS = 600
_MOST_WORDS = 20_000


def counted(characters: int) -> str:
    return f"[{characters:,} characters cut]"


def is_shortened(diff: Sequence[str]) -> bool:
    return any(line.startswith(_REMARK) or _CUT.search(line) for line in diff)


def lines_cut(diff: Sequence[str]) -> int:
    """How many changed lines `fewer_lines` left out."""
    remark = diff[-1] if diff and diff[-1].startswith(_REMARK) else ""
    return int("".join(filter(str.isdigit, remark)) or 0)


def fewer_lines(diff: Sequence[str], most: int) -> list[str]:
    """A replacement that does not fit keeps some of each side, or it would read as a deletion."""
    if len(diff) <= most:
        return list(diff)
    kept: list[str] = []
    for block in _blocks(diff):
        room = most - 1 - len(kept)
        if len(block) <= room:
            kept += block
            continue
        removed, added = _sides(block)
        if removed or added:
            removed = removed[: max(room // 2, room - len(added))]
            block = removed + added
        kept += block[:room]
        break
    left_out = sum(map(len, _sides(diff))) - sum(map(len, _sides(kept)))
    return [*kept, f"{_REMARK}not shown: {count(left_out, 'more changed line')}"] if left_out else kept


def narrowed(diff: Sequence[str], width: int, mark: Mark = counted) -> list[str]:
    """The same lines, none much longer than `width`."""
    lines: list[str] = []
    for block in _blocks(diff):
        shortened: dict[int, str] = {}
        if any(len(line) > width for line in block):
            for old, new in _pairs(block):
                before, after = _narrowed_pair(block[old][1:], block[new][1:], width, mark)
                shortened[old], shortened[new] = f"-{before}", f"+{after}"
        lines += [shortened.get(at) or _cut_end(line, width, mark) for at, line in enumerate(block)]
    return lines


def _blocks(diff: Sequence[str]) -> Iterator[list[str]]:
    """Changed lines and the others, by turns."""
    return (list(block) for _, block in groupby(diff, key=lambda line: line.startswith(("-", "+"))))


def _sides(block: Sequence[str]) -> tuple[list[str], list[str]]:
    return [line for line in block if line.startswith("-")], [line for line in block if line.startswith("+")]


def _pairs(block: list[str]) -> Iterator[tuple[int, int]]:
    """The places of each removed line and the added one that is most like it."""
    removed = [at for at, line in enumerate(block) if line.startswith("-")]
    added = [at for at, line in enumerate(block) if line.startswith("+")]
    words = [set(line[1:].split()) for line in block]

    def unlikeness(pair: tuple[int, int]) -> float:
        old, new = words[pair[0]], words[pair[1]]
        return 1 - 2 * len(old & new) / (len(old) + len(new) or 1)

    taken: set[int] = set()
    for pair in sorted(((old, new) for old in removed for new in added), key=unlikeness):
        if taken.isdisjoint(pair):
            taken.update(pair)
            yield pair


def _narrowed_pair(old: str, new: str, width: int, mark: Mark) -> Stretch:
    if max(len(old), len(new)) < width:
        return old, new
    context = width // 5
    stretches = list(_stretches(old, new))
    before = after = ""
    for place, (was, now) in enumerate(stretches):
        is_last = place == len(stretches) - 1
        if was == now:
            was = now = _cut_middle(was, context if place else 0, 0 if is_last else context, mark)
        else:
            shared = shared_start(was, now)
            lead = _cut_middle(was[:shared], 0, context, mark)
            was, now = (lead + _cut_end(text[shared:], width // 2, mark) for text in (was, now))
        if place > 1 and max(len(before + was), len(after + now)) > width:
            # Both stop at one place, so that neither seems to lack the other's words.
            old_rest, new_rest = (sum(map(len, side)) for side in zip(*stretches[place:], strict=True))
            return before + (mark(old_rest) if old_rest else ""), after + (mark(new_rest) if new_rest else "")
        before, after = before + was, after + now
    return before, after


def _stretches(old: str, new: str) -> Iterator[Stretch]:
    """Equal and changed stretches, by turns."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    start = shared_start(was, now)
    end = shared_start(was[start:][::-1], now[start:][::-1])
    head, tail = "".join(was[:start]), "".join(was[len(was) - end :])
    was, now = was[start : len(was) - end], now[start : len(now) - end]
    if head:
        yield head, head
    longest = max(len(was), len(now))
    if longest > _MOST_WORDS:
        yield "".join(was), "".join(now)
    else:
        matcher = SequenceMatcher(None, was, now, autojunk=longest > _FEW_WORDS)
        for _, old_from, old_to, new_from, new_to in matcher.get_opcodes():
            yield "".join(was[old_from:old_to]), "".join(now[new_from:new_to])
    if tail:
        yield tail, tail


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


def _cut_end(text: str, width: int, mark: Mark) -> str:
    return _cut_middle(text, width, 0, mark)


def _cut_middle(text: str, head: int, tail: int, mark: Mark) -> str:
    hidden = len(text) - head - tail
    if hidden <= len(mark(hidden)):
        return text
    return text[:head] + mark(hidden) + text[len(text) - tail :]
