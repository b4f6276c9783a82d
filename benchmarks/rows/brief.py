"""What the reviewer's brief adds to a check of a large change."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from generate import PHASES, document, importing
from timing import GATE, Bench, Job, Row

RUN = ".recursive/run/01-export"
FILES = 500
TEST_FILES = 100
FUNCTIONS_PER_FILE = 20


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.repository("brief", build)
    options = ["--base", "main", "--head", "work", "--merge"]
    # In text, `review` is `check` with the brief.
    for cache, cold in (("warm", False), ("cold", True)):
        with_brief = Job([GATE, "review", *options], folder, exits=(0,), cold=cold)
        without_brief = Job([GATE, "check", *options], folder, exits=(0,), cold=cold)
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
        new = {path: source(path, FUNCTIONS_PER_FILE + 1) for path in paths}
        for phase in PHASES:
            listed = paths if phase.role == "summary" else []
            new[f"{RUN}/{phase.file}"] = document(RUN, phase, listed, history.rng)
        history.commit("work", "Change every file", new, start)


def source(path: str, functions: int) -> str:
    lines = [f"# {path}"]
    for number in range(functions):
        lines += ["", "", f"def test_case_{number}():", f"    result = export({number})"]
        lines += [f"    assert result.rows == {number}", "    assert result.is_valid"]
    return "\n".join(lines) + "\n"
