"""Times the parsers on hostile input of two sizes, under a cap on memory and time."""

from __future__ import annotations

import resource
import signal
import sys
import time

from parsers import parse_everything

LARGE, GROWTH = 10_000_000, 8
MEMORY_BYTES, SECONDS = 2 << 30, 400
# Linear would be GROWTH, and quadratic its square. Memory caches cost something in between.
WORST_RATIO = 3 * GROWTH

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
}


def seconds_for(start: str, unit: str, size: int) -> float:
    data = (start + unit * (size // len(unit)) + "\n---\n").encode()
    signal.alarm(SECONDS)
    began = time.process_time()
    parse_everything(data)
    return time.process_time() - began


def main() -> int:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    print(f"| Input | 10 MB | Against 1/{GROWTH} of that |\n|---|---|---|")
    worst = 0.0
    for name, shape in SHAPES.items():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        small, large = (seconds_for(*shape, size) for size in (LARGE // GROWTH, LARGE))
        worst = max(worst, large / small)
        print(f"| {name} | {large:.1f} s | {large / small:.1f} times |", flush=True)
    return int(worst > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
