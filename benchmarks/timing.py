"""The tools that the modules in rows/ share: commands to time, repositories, and results."""

from __future__ import annotations

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

GATE = str(Path(sys.executable).with_name("recursive-gate"))
# The time of this command is F.
FLOOR = [sys.executable, "-c", "import click, git"]
STAGED = [GATE, "check", "--staged"]
A_TENTH = "times a tenth of that size"
SLOW_ROUNDS = 3  # For work that takes seconds.


class Job(NamedTuple):
    command: list[str]
    folder: Path
    stdin: str = ""
    exits: tuple[int, ...] = (0, 1)  # Any other exit code means that the work was not done.
    cold: bool = False  # It finds the cache empty, and fills it, as in a fresh clone.


class Row(NamedTuple):
    work: str
    measured: float
    unit: str
    target: float | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and self.measured > self.target


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # The peak of the largest process.


class Bench(NamedTuple):
    kept: Path  # Generated repositories, which a later run may reuse.
    scratch: Path
    rounds: int
    corpus: (
        Path | None
    )  # A repository or bundle with real runs. Other workflows' bundles may lie beside it.
    peer: str | None
    quick: bool
    processor_time: bool

    def repository(self, name: str, build: Callable[[Path], None]) -> Path:
        """The kept repository of this name.

        `build` makes it, in a folder that does not exist yet.
        """
        folder = self.kept / name
        if not folder.exists():
            print(f"building {folder}", file=sys.stderr)
            self.kept.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.kept) as unfinished:
                build(Path(unfinished, name))
                Path(unfinished, name).rename(folder)
        return folder

    def clone(self, source: Path) -> Path:
        """A clone that the caller may change."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        git(folder, "clone", "-q", str(source), ".")
        # Until the index is a second younger than a file, git reads that file in every comparison.
        time.sleep(1)
        git(folder, "update-index", "--refresh", "--force-write-index")
        return folder

    def seconds(self, *jobs: Job) -> float:
        costs = map(once, jobs)
        return sum(
            cost.processor_seconds if self.processor_time else cost.seconds for cost in costs
        )

    def ratio(self, job: Job, *reference: Job, rounds: int | None = None) -> float:
        """`job` against the sum of `reference`, or else against F.

        They take turns, so a busy moment slows both.
        """
        reference = reference or (Job(FLOOR, job.folder),)
        for one in (job, *reference):
            if not one.cold and "--no-cache" not in one.command:
                once(one)
        return statistics.median(
            self.seconds(job) / self.seconds(*reference) for _ in range(rounds or self.rounds)
        )


def once(job: Job) -> Cost:
    if job.cold:
        shutil.rmtree(job.folder / ".git/recursive-gate/cache", ignore_errors=True)
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    with subprocess.Popen(
        job.command, cwd=job.folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    ) as process:
        assert process.stdin
        process.stdin.write(job.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if (code := os.waitstatus_to_exitcode(status)) not in job.exits:
        raise SystemExit(f"{shlex.join(job.command)} exited with {code} in {job.folder}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def git(folder: Path, *arguments: str) -> None:
    person = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    subprocess.run(["git", *person, *arguments], cwd=folder, check=True)


def stage_a_change(folder: Path) -> None:
    (folder / "benchmark.py").write_text("# A change for the hook to judge.\n")
    git(folder, "add", "benchmark.py")
