"""Times the readers on the worst documents that the limits allow, and on larger ones.

For each shape it finds the largest document that is still read, and then reads that one and one of
16 MiB, each in a new process. It exits with 1 if either takes more than 30 F of processor time, or
more than 400 MB. Give the names of shapes to run only those.
"""

from __future__ import annotations

import multiprocessing
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import FLOOR, Cost, Job, once

from recursive_gate.documents.comparison import is_within_parsing_limits
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.header import parse
from recursive_gate.documents.size_limits import check_size_limits
from recursive_gate.documents.text import DOCUMENT_LIMIT
from recursive_gate.errors import Unreadable

MAX_F = 30
MAX_MEGABYTES = 400
# The search for the largest document stops when it is this close.
PRECISION = 0.05
# A document is read in one way, which depends on its name. These are the most costly ones.
READINGS = ("addendum", "qa", "story", "edit", "brief")
PARSERS = Path(__file__).with_name("parsers.py")

LOCKED = "Status: LOCKED\nQA Execution Mode: human\n"
LIST = f"{LOCKED}## Files Changed\n"
# What comes first, and what is then repeated.
SHAPES = {
    "one line of letters": (f"{LIST}- ", "a"),
    "one line of spaces": (f"{LOCKED}a", " "),
    "one line of paths": (f"{LIST}- ", "`a/b.py`, "),
    "one line of words": (f"{LIST}- ", "a "),
    "backticks": (f"{LIST}- x", "`"),
    "open links": (f"{LIST}- ", "[a]("),
    "open braces": (f"{LIST}- a", "{"),
    "brace explosion": (f"{LIST}- a", "{a,b}"),
    "many brace patterns": (LIST, "- `{a,b,c,d,e}{a,b,c,d,e}{a,b,c,d,e}{a,b}`\n"),
    "stars": (LIST, "- `" + "*a" * 100 + "/**/a" * 50 + "c`\n"),
    "open comments": (LOCKED, "<!--"),
    "comments in code": (LOCKED, "`<!--` "),
    "open fences": (LOCKED, "```a\n"),
    "fences": (LIST, "```\na\n```\n"),
    "headings": (LOCKED, "## TODO\n"),
    "blank lines": (f"{LOCKED}Inputs:", "\n"),
    "fields": ("", "Status: LOCKED\n"),
    "hash lines": (f"{LOCKED}## A\n", f"LockHash: {'a' * 64}\n"),
    "labels": (LIST, "  - Files:\n"),
    "table cells": (f"{LIST}|File|\n", "|a"),
    "scenarios": (f"{LOCKED}## Scenarios\n", "- a: FAIL\n"),
    "requirement ranges": (f"{LOCKED}## Traceability\n- R1", "-R2 |"),
    "nested lists": (LIST, "- > "),
    "blank lines in a deep list": (f"{LIST}{'- ' * 60}a", "\n"),
    "a wrapped item": (f"{LIST}- a", "\nand `b.py`"),
    "underlines": (LOCKED, "a\n---\n"),
    "link definitions": (LIST, '[a]: b "c\n'),
    "open tags": (f"{LIST}- ", '<a b="<del>'),
    "tildes": (f"{LIST}- ", "~~a ~"),
    "runs of backticks": (f"{LIST}- <", "` `` ``` "),
    "denials": (f"{LIST}- a", " not `b.py` was"),
    "wide table": (f"{LIST}{'|File' * 5000}|\n", "|a|\n"),
    "evidence": (f"{LOCKED}## A\n", "evidence/"),
    "sign-off": (f"{LOCKED}## User Sign-Off\n", "no the "),
    "nested front matter": ("---\na: ", "["),
    "nested JSON": ("", '{"a":'),
    "long items": (LIST, "- a" + " not `b.py` was" * 3 + "\n"),
    "headed scenarios": (f"{LOCKED}## Scenarios\n", "### S\n- a: FAIL\n### T\n- a: PASS\n"),
    "scenario rows": (f"{LOCKED}## Scenarios\n|Check|Result|\n|-|-|\n", "|Sign in|FAIL, so|\n"),
    "a pasted log": (
        f"{LIST}```\n",
        "R1 passed evidence/a.log, and so on too\n",
    ),
    "a pasted log of emoji": (f"{LIST}```\n", "R1 passed evidence/a.log " * 3 + "\U0001f389\n"),
    "pasted paths": (f"{LIST}```\n", "M src/a.py\n"),
}


def document(start: str, unit: str, repeats: int) -> str:
    closing_fence = "```\n" if start.endswith("```\n") else ""
    return f"{start}{unit * repeats}\n{closing_fence}---\n"


def is_within_size_limits(text: str) -> bool:
    try:
        check_size_limits(text)
    except Unreadable:
        return False
    return True


def is_within_list_limits(text: str) -> bool:
    try:
        read_listing(parse(text), addendum=True)
    except Unreadable:
        return False
    return True


def most_repeats(start: str, unit: str, upper: int, is_allowed: Callable[[str], bool]) -> int:
    """Return about the most repeats, up to `upper`, that stay within the limits."""
    if is_allowed(document(start, unit, upper)):
        return upper
    lower = 1
    while upper - lower > max(PRECISION * upper, 1):
        middle = int((lower * upper) ** 0.5) + 1
        if is_allowed(document(start, unit, middle)):
            lower = middle
        else:
            upper = middle
    return lower


def worst_cost(text: str) -> Cost:
    """Return the most time and the most memory that any one reading of the text takes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "document.md").write_text(text, encoding="utf-8")
        jobs = []
        for reading in READINGS:
            command = [sys.executable, str(PARSERS), reading, "document.md"]
            jobs.append(Job(command, Path(folder), exits=(0,)))
        # A process starts with the peak memory of its parent, so a small one must start them.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as starter:
            costs = list(starter.map(once, jobs))
    return Cost(*map(max, zip(*costs, strict=True)))


def measure(name: str) -> bool:
    """Print the row of one shape, and return whether it keeps to the targets."""
    start, unit = SHAPES[name]
    largest = (DOCUMENT_LIMIT - len(start) - 20) // len(unit.encode())
    # A document that is past only a limit on lists is refused late, so it is measured too.
    within_size = most_repeats(start, unit, largest, is_within_size_limits)
    within_all = most_repeats(start, unit, within_size, is_within_list_limits)
    within_parser = most_repeats(start, unit, within_size, is_within_parsing_limits)

    sizes = {within_parser, within_all, within_size, largest}
    costs = {repeats: worst_cost(document(start, unit, repeats)) for repeats in sizes}
    # F is taken anew for each shape, since a machine's speed drifts over a long run.
    floor = statistics.median(once(Job(FLOOR, Path.cwd())).processor_seconds for _ in range(5))
    times = {repeats: cost.processor_seconds / floor for repeats, cost in costs.items()}
    megabytes = max(cost.megabytes for cost in costs.values())
    kilobytes = len(document(start, unit, within_all).encode()) // 1000
    print(
        f"| {name} | {kilobytes:,} KB | {times[within_all]:.1f} F | {max(times.values()):.1f} F "
        f"| {megabytes:.0f} MB |",
        flush=True,
    )
    return max(times.values()) <= MAX_F and megabytes <= MAX_MEGABYTES


def main() -> int:
    names = sys.argv[1:] or list(SHAPES)
    unknown = [name for name in names if name not in SHAPES]
    if unknown:
        raise SystemExit(f"no shape is called {unknown[0]!r}; there are: {', '.join(SHAPES)}")

    print(f"At most {MAX_F} F and {MAX_MEGABYTES} MB\n")
    print("| Shape | Largest that is read | Its time | Most time at any size | Most memory |")
    print("|---|---|---|---|---|")
    kept_to_targets = [measure(name) for name in names]
    return int(not all(kept_to_targets))


if __name__ == "__main__":
    sys.exit(main())
