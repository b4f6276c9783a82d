"""One run that is followed up again and again."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from generate import GATES, STRICT, importing, locked
from timing import A_TENTH, GATE, SLOW_ROUNDS, Bench, Job, Row

from recursive_gate.files import CONFIG_FILE

ADDENDA = 500
RUN = "0001-work"
SUMMARY = "03-implementation-summary"


def build(addenda: int, folder: Path) -> None:
    """Each addendum is committed with the file that it lists."""
    with importing(folder, files=1_000) as history:
        main = history.commit("main", "Adopt the gate", {CONFIG_FILE: STRICT}, history.start())
        tip, files = history.run(RUN, main)
        main = history.commit("main", "Merge the run", files, main, tip)
        for number in range(1, addenda + 1):
            code = f"src/follow_up_{number}.py"
            body = (
                f"\n## Reason\n\nReview asked for case {number}.\n\n"
                f"## Files Changed\n\n- `{code}`\n\n"
                f"## Tests\n\n- `pytest`: PASS\n\n{GATES}"
            )
            path = f".recursive/run/{RUN}/addenda/{SUMMARY}.addendum-{number:02}.md"
            made = {
                path: locked(f"Run: `/.recursive/run/{RUN}/`\n", body),
                code: f"# Case {number}\n",
            }
            main = history.commit("main", f"Follow up {number}", made, main)


def rows(bench: Bench) -> Iterator[Row]:
    folders = [
        bench.repository(f"{size}-addenda", partial(build, size))
        for size in (ADDENDA, ADDENDA // 10)
    ]
    many, few = (Job([GATE, "audit", "--no-cache"], folder, exits=(0,)) for folder in folders)
    yield Row(
        "One run with 500 addenda: `audit`, no cache",
        bench.ratio(many, few, rounds=SLOW_ROUNDS),
        A_TENTH,
        12,
    )
