"""What the reviewer's brief adds to a check of a large change."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from generate import importing
from timing import GATE, Bench, Job, Row

FILES = 500
TEST_FILES = 100
FUNCTIONS_PER_FILE = 20


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.repository("brief", build)
    check = [GATE, "check", "--base", "main", "--head", "work", "--merge", "--format"]
    # The JSON report has the brief, and the text report does not.
    for cache, cold in (("warm", False), ("cold", True)):
        with_brief = Job([*check, "json"], folder, cold=cold)
        without_brief = Job([*check, "text"], folder, cold=cold)
        ratio = bench.ratio(with_brief, without_brief)
        work = f"A check of {FILES} changed files with the brief, {cache} cache"
        yield Row(work, ratio, "times one without it", 1.3)


def build(folder: Path) -> None:
    """A branch with one whole run, and with an edit to each of many files, some of them tests."""
    paths = [f"tests/test_m{number}.py" for number in range(TEST_FILES)]
    paths += [f"app/m{number}.py" for number in range(FILES - TEST_FILES)]
    with importing(folder, FILES) as history:
        old = {path: source(path, FUNCTIONS_PER_FILE) for path in paths}
        start = history.commit("main", "Add the code", old, history.start())
        _, run = history.run("01-export", start)
        new = {path: source(path, FUNCTIONS_PER_FILE + 1) for path in paths}
        history.commit("work", "Change every file", run | new, start)


def source(path: str, functions: int) -> str:
    lines = [f"# {path}"]
    for number in range(functions):
        lines += ["", "", f"def test_case_{number}():", f"    result = export({number})"]
        lines += [f"    assert result.rows == {number}", "    assert result.is_valid"]
    return "\n".join(lines) + "\n"
