"""Shortens a unified diff for display.

`fewer_lines` limits the number of lines, and `narrowed` limits their length. Lines are compared
whole before they are cut, so that the changed words stay visible. Every cut is marked.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, product
from typing import NamedTuple

from recursive_gate.wording import count

# Takes a number of characters, and returns the text to show in their place.
CutMarker = Callable[[int], str]

# The unit in which two lines are compared. Examples: "src/app.py, " and "`make test` ".
_WORD = re.compile(
    r"""
    (?:
        `[^`\s]{1,200}`     # A code span.
      | \w[\w./-]{0,199}    # An ASCII word. A whole path is one word.
      | .                   # Anything else, such as Chinese, goes a character at a time.
    )
    [ ,;:|]{0,9}            # The spaces and punctuation that follow.
    """,
    re.ASCII | re.DOTALL | re.VERBOSE,
)
# What `_default_marker` writes. Example: "[1,204 characters cut]".
_DEFAULT_MARKER = re.compile(r"\[[\d,]+ characters cut\]")
# Starts a remark in a unified diff, as in "\ No newline at end of file".
_REMARK_PREFIX = "\\ "

# Matching words takes quadratic time. Above the first limit, difflib ignores common words.
# Above the second, words are not matched at all.
_MAX_WORDS_MATCHED_EXACTLY = 600
_MAX_WORDS_MATCHED = 20_000


class _Segment(NamedTuple):
    """The same part of a line, before and after an edit. The two are equal if it is unchanged."""

    old: str
    new: str


def _default_marker(characters: int) -> str:
    return f"[{characters:,} characters cut]"


def is_shortened(diff: Sequence[str]) -> bool:
    """Return whether `fewer_lines` or `narrowed` left anything out of the diff."""
    return any(line.startswith(_REMARK_PREFIX) or _DEFAULT_MARKER.search(line) for line in diff)


def lines_cut(diff: Sequence[str]) -> int:
    """Return how many changed lines `fewer_lines` left out, as its closing remark states."""
    if not diff or not diff[-1].startswith(_REMARK_PREFIX):
        return 0
    digits = "".join(char for char in diff[-1] if char.isdigit())
    return int(digits or 0)


def limit_diff_lines(diff: Sequence[str], max_lines: int) -> list[str]:
    """Return the start of the diff, with a last line that counts the changed lines left out."""
    if len(diff) <= max_lines:
        return list(diff)

    kept: list[str] = []
    for block in _blocks(diff):
        room = max_lines - 1 - len(kept)  # One line is reserved for the remark.
        if len(block) > room:
            kept += _truncate_block(block, room)
            break
        kept += block

    omitted = _count_changed(diff) - _count_changed(kept)
    if omitted:
        kept.append(f"{_REMARK_PREFIX}not shown: {count(omitted, 'more changed line')}")
    return kept


def _truncate_block(block: list[str], room: int) -> list[str]:
    """Return `room` lines of the block.

    A replacement keeps some lines of each side, or it would look like a deletion.
    """
    if not _is_changed(block[0]):
        return block[:room]
    removed = [line for line in block if line.startswith("-")]
    added = [line for line in block if line.startswith("+")]
    room_for_removed = max(room // 2, room - len(added))
    return (removed[:room_for_removed] + added)[:room]


def limit_diff_width(
    diff: Sequence[str], width: int, marker: CutMarker = _default_marker
) -> list[str]:
    """Return the same lines, cut so that none is much longer than `width`."""
    lines = []
    for block in _blocks(diff):
        lines += _narrow_block(block, width, marker)
    return lines


def _narrow_block(block: list[str], width: int, marker: CutMarker) -> list[str]:
    lines = [_cut_end(line, width, marker) for line in block]
    if all(len(line) <= width for line in block):
        return lines

    # Cutting the end off an edited line could hide the edit, so cut those around what changed.
    for old_index, new_index in _pair_similar_lines(block):
        old, new = _narrow_pair(block[old_index][1:], block[new_index][1:], width, marker)
        lines[old_index] = f"-{old}"
        lines[new_index] = f"+{new}"
    return lines


def _is_changed(line: str) -> bool:
    return line.startswith(("-", "+"))


def _count_changed(lines: Sequence[str]) -> int:
    return sum(_is_changed(line) for line in lines)


def _blocks(diff: Sequence[str]) -> Iterator[list[str]]:
    """Split the diff into alternating blocks of changed lines and of other lines."""
    for _, block in groupby(diff, key=_is_changed):
        yield list(block)


def _pair_similar_lines(block: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the index of each removed line with that of the most similar added line."""
    removed = [index for index, line in enumerate(block) if line.startswith("-")]
    added = [index for index, line in enumerate(block) if line.startswith("+")]
    words = [set(line[1:].split()) for line in block]

    def distance(pair: tuple[int, int]) -> float:
        """Return 0 for lines with the same words, and up to 1 for lines that share none."""
        old_words = words[pair[0]]
        new_words = words[pair[1]]
        total = len(old_words) + len(new_words)
        return 1 - 2 * len(old_words & new_words) / max(total, 1)

    paired: set[int] = set()
    for pair in sorted(product(removed, added), key=distance):
        if paired.isdisjoint(pair):
            paired.update(pair)
            yield pair


def _narrow_pair(old: str, new: str, width: int, marker: CutMarker) -> tuple[str, str]:
    """Return both versions of a line, cut down to the changes and some context around each."""
    if max(len(old), len(new)) < width:
        return old, new

    segments = list(_segments(old, new))
    short_old = ""
    short_new = ""
    for index, segment in enumerate(segments):
        if segment.old == segment.new:
            is_last = index == len(segments) - 1
            short = _narrow_unchanged(segment.old, width, marker, index == 0, is_last)
        else:
            short = _narrow_changed(segment, width, marker)

        length = max(len(short_old) + len(short.old), len(short_new) + len(short.new))
        # The first two segments are always shown, because the first change is one of them.
        if index > 1 and length > width:
            # Stop both lines at the same segment, so that neither seems to lack the other's words.
            rest = _mark_omitted(segments[index:], marker)
            return short_old + rest.old, short_new + rest.new
        short_old += short.old
        short_new += short.new
    return short_old, short_new


def _context_width(width: int) -> int:
    """Return how many unchanged characters to keep on each side of a change."""
    return width // 5


def _narrow_unchanged(
    text: str, width: int, marker: CutMarker, is_first: bool, is_last: bool
) -> _Segment:
    """Keep only the ends of unchanged text that are next to a change."""
    head = tail = _context_width(width)
    if is_first:
        head = 0
    if is_last:
        tail = 0
    short = _cut_middle(text, head, tail, marker)
    return _Segment(short, short)


def _narrow_changed(segment: _Segment, width: int, marker: CutMarker) -> _Segment:
    """Keep the text around the first character that differs."""
    prefix_length = common_prefix_length(segment.old, segment.new)
    prefix = _cut_middle(segment.old[:prefix_length], 0, _context_width(width), marker)
    return _Segment(
        old=prefix + _cut_end(segment.old[prefix_length:], width // 2, marker),
        new=prefix + _cut_end(segment.new[prefix_length:], width // 2, marker),
    )


def _mark_omitted(segments: list[_Segment], marker: CutMarker) -> _Segment:
    """Return the markers that replace these segments. A side with no text gets no marker."""

    def mark(characters: int) -> str:
        if characters == 0:
            return ""
        return marker(characters)

    return _Segment(
        old=mark(sum(len(segment.old) for segment in segments)),
        new=mark(sum(len(segment.new) for segment in segments)),
    )


def _segments(old: str, new: str) -> Iterator[_Segment]:
    """Split both versions of a line into alternating unchanged and changed segments."""
    old_words = _WORD.findall(old)
    new_words = _WORD.findall(new)

    # Take off the common start and end first, which leaves difflib much less to match.
    start = common_prefix_length(old_words, new_words)
    suffix_length = common_prefix_length(old_words[start:][::-1], new_words[start:][::-1])
    old_end = len(old_words) - suffix_length
    new_end = len(new_words) - suffix_length
    prefix = "".join(old_words[:start])
    suffix = "".join(old_words[old_end:])

    if prefix:
        yield _Segment(prefix, prefix)
    yield from _match_words(old_words[start:old_end], new_words[start:new_end])
    if suffix:
        yield _Segment(suffix, suffix)


def _match_words(old_words: list[str], new_words: list[str]) -> Iterator[_Segment]:
    longest = max(len(old_words), len(new_words))
    if longest > _MAX_WORDS_MATCHED:
        yield _Segment("".join(old_words), "".join(new_words))
        return

    ignore_common_words = longest > _MAX_WORDS_MATCHED_EXACTLY
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=ignore_common_words)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield _Segment("".join(old_words[old_start:old_end]), "".join(new_words[new_start:new_end]))


def common_prefix_length(left: Sequence[str], right: Sequence[str]) -> int:
    """Return how many leading characters two strings share, or how many words two lists do."""
    for index, (left_item, right_item) in enumerate(zip(left, right, strict=False)):
        if left_item != right_item:
            return index
    return min(len(left), len(right))


def _cut_end(text: str, width: int, marker: CutMarker) -> str:
    return _cut_middle(text, width, 0, marker)


def _cut_middle(text: str, head: int, tail: int, marker: CutMarker) -> str:
    """Keep `head` characters at the start and `tail` at the end, if that makes the text shorter."""
    hidden = len(text) - head - tail
    mark = marker(hidden)
    if hidden <= len(mark):
        return text
    return text[:head] + mark + text[len(text) - tail :]
