"""Builds a large, honest repository: python benchmarks/generate.py FOLDER RUNS COMMITS FILES"""

from __future__ import annotations

import hashlib
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from recursive_gate.documents.document import AUDIT_V1
from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs import profiles
from recursive_gate.runs.layouts import BUILT_IN, OPTIONAL, Phase

STRICT = "preset: strict\n"
GATES = (
    "## TODO\n\n- [x] Done\n\n"
    "## Coverage Gate\n\nCoverage: PASS\n\n"
    "## Approval Gate\n\nApproval: PASS\n"
)
DOCUMENT_BYTES = 15_000
FILES_PER_RUN = 12
PHASES = [phase for phase in BUILT_IN[0].phases if phase.need != OPTIONAL]
WORDS = (
    "request",
    "router",
    "cache",
    "schema",
    "retry",
    "token",
    "stream",
    "budget",
    "policy",
    "fixture",
    "trace",
)


def generate(folder: Path, runs: int, commits: int, files: int) -> None:
    """Each run is a branch with a commit for each phase, merged into main.

    Small commits on main fill the rest.
    """
    with importing(folder, files) as history:
        main = history.commit("main", "Adopt the gate", {CONFIG_FILE: STRICT}, history.start())
        for number in range(1, runs + 1):
            run = f"{number:04}-{history.rng.choice(WORDS)}-{history.rng.choice(WORDS)}"
            tip, written = history.run(run, main)
            main = history.commit("main", f"Merge {run}", written, main, tip)
            while history.commits < commits * number // runs:
                main = history.commit("main", "Tidy", history.edit(), main)


@contextmanager
def importing(folder: Path, files: int, checked_out: str = "main") -> Iterator[History]:
    """Makes a repository of what the caller writes to the history."""
    subprocess.run(["git", "init", "-q", "-b", checked_out, str(folder)], check=True)
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE
    ) as importer:
        assert importer.stdin
        yield History(importer.stdin, files)
    if importer.returncode:
        raise SystemExit("git fast-import failed")
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def document(folder: str, phase: Phase, files: list[str], rng: random.Random) -> str:
    """A locked phase with every section that its profile asks for."""
    sections = dict.fromkeys(profiles.required_sections(AUDIT_V1, phase.role), "")
    sections |= {
        "TODO": "- [x] Done\n",
        "Coverage Gate": "Coverage: PASS\n",
        "Approval Gate": "Approval: PASS\n",
    }
    sections |= {"Audit Verdict": "Audit: PASS\n", "Traceability": "- R1: covered\n- R2: covered\n"}
    listed = "".join(f"- `/{file}`: {rng.choice(WORDS)} handling\n" for file in files)
    if phase.role == "summary":
        sections |= {"Changes Applied": listed, "TDD Compliance Log": "TDD Compliance: PASS\n"}
    elif phase.role in ("tests", "decisions", "state", "memory"):
        sections["Worktree Diff Audit"] = f"Actual changed files reviewed:\n{listed}"
    sections["Notes"] = ""
    while sum(map(len, sections.values())) < DOCUMENT_BYTES - 1000:
        sections["Notes"] += f"- `{rng.choice(WORDS)}`: {' '.join(rng.choices(WORDS, k=18))}.\n"
    above = f"Run: `/{folder}/`\nPhase: `{phase.stem}`\n"
    below = (
        f"Workflow version: `{AUDIT_V1}`\nInputs:\n- none\n"
        f"Outputs:\n- `/{folder}/{phase.file}`\nScope note: None.\n"
    )
    if phase.role == "qa":
        below += "QA Execution Mode: agent-operated\n"
    below += "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())
    return locked(above, below)


def locked(above: str, below: str) -> str:
    """A document with a valid lock between these two parts."""
    above += "Status: `LOCKED`\nLockedAt: `2026-01-01T00:00:00Z`\n"
    return f"{above}LockHash: `{hashlib.sha256((above + below).encode()).hexdigest()}`\n{below}"


class History:
    """Writes commits for `git fast-import`. A commit is known by its number."""

    def __init__(self, stream: IO[bytes], files: int) -> None:
        self._stream = stream
        self._paths = [
            f"packages/p{number // 1000}/m{number // 25 % 40}/f{number}.py"
            for number in range(files)
        ]
        self._decisions = ""
        self.rng = random.Random(1)
        self.commits = 0

    def start(self) -> int:
        return self.commit("main", "Start", {path: f"# {path}\n" for path in self._paths})

    def edit(self) -> dict[str, str]:
        """A change to one file of code."""
        return {self.rng.choice(self._paths): f"# {self.commits}\n"}

    def run(self, run: str, start: int) -> tuple[int, dict[str, str]]:
        """A whole run on a branch from `start`. Returns its last commit, and all that it wrote."""
        folder = f".recursive/run/{run}"
        files = self.rng.sample(self._paths, FILES_PER_RUN)
        self._decisions += f"- {run}\n"
        extras = {
            "summary": {file: f"# {file} in {run}\n" for file in files},
            "decisions": {".recursive/DECISIONS.md": self._decisions},
            "state": {".recursive/STATE.md": f"After {run}\n"},
        }
        tip, written = start, {}
        for phase in PHASES:
            made = {
                f"{folder}/{phase.file}": document(folder, phase, files, self.rng),
                **extras.get(phase.role, {}),
            }
            tip = self.commit("work", f"{run}: {phase.stem}", made, tip)
            written |= made
        return tip, written

    def commit(self, branch: str, subject: str, files: dict[str, str], *parents: int) -> int:
        """`files` are its changes to its first parent."""
        self.commits += 1
        person = f"Benchmark <benchmark@example.invalid> {1_700_000_000 + 600 * self.commits} +0000"
        lines = [
            f"commit refs/heads/{branch}",
            f"mark :{self.commits}",
            f"committer {person}",
            _data(subject),
        ]
        lines += [
            f"{word} :{parent}" for word, parent in zip(("from", "merge"), parents, strict=False)
        ]
        lines += [f"M 100644 inline {path}\n{_data(text)}" for path, text in files.items()]
        self._stream.write("\n".join([*lines, ""]).encode())
        return self.commits

    def branch(self, name: str, commit: int) -> None:
        self._stream.write(f"reset refs/heads/{name}\nfrom :{commit}\n\n".encode())


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}"


if __name__ == "__main__":
    if len(sys.argv) != 5:
        raise SystemExit(__doc__)
    generate(Path(sys.argv[1]), *map(int, sys.argv[2:]))
