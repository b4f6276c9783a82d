"""Builds a large, honest repository: python benchmarks/generate.py FOLDER RUNS COMMITS FILES"""

from __future__ import annotations

import hashlib
import random
import subprocess
import sys
from pathlib import Path
from typing import IO

from recursive_gate.documents.document import AUDIT_V1
from recursive_gate.runs import profiles
from recursive_gate.runs.layouts import BUILT_IN, OPTIONAL, Phase

DOCUMENT_BYTES = 15_000
FILES_PER_RUN = 12
PHASES = [phase for phase in BUILT_IN[0].phases if phase.need != OPTIONAL]
WORDS = ("request", "router", "cache", "schema", "retry", "token", "stream", "budget", "policy", "fixture", "trace")


def generate(folder: Path, runs: int, commits: int, files: int) -> None:
    """Each run is a branch with a commit for each phase, merged into main. Small commits on main fill the rest."""
    subprocess.run(["git", "init", "-q", "-b", "main", str(folder)], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        _History(importer.stdin, files).write(runs, commits)
    if importer.returncode:
        raise SystemExit("git fast-import failed")
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def document(folder: str, phase: Phase, files: list[str], rng: random.Random) -> str:
    """A locked phase with every section that its profile asks for."""
    sections = dict.fromkeys(profiles.sections(AUDIT_V1, phase.role), "")
    sections |= {"TODO": "- [x] Done\n", "Coverage Gate": "Coverage: PASS\n", "Approval Gate": "Approval: PASS\n"}
    sections |= {"Audit Verdict": "Audit: PASS\n", "Traceability": "- R1: covered\n- R2: covered\n"}
    listed = "".join(f"- `/{file}`: {rng.choice(WORDS)} handling\n" for file in files)
    if phase.role == "summary":
        sections |= {"Changes Applied": listed, "TDD Compliance Log": "TDD Compliance: PASS\n"}
    elif phase.role in ("tests", "decisions", "state", "memory"):
        sections["Worktree Diff Audit"] = f"Actual changed files reviewed:\n{listed}"
    sections["Notes"] = ""
    while sum(map(len, sections.values())) < DOCUMENT_BYTES - 1000:
        sections["Notes"] += f"- `{rng.choice(WORDS)}`: {' '.join(rng.choices(WORDS, k=18))}.\n"
    above = f"Run: `/{folder}/`\nPhase: `{phase.stem}`\nStatus: `LOCKED`\nLockedAt: `2026-01-01T00:00:00Z`\n"
    below = (
        f"Workflow version: `{AUDIT_V1}`\nInputs:\n- none\nOutputs:\n- `/{folder}/{phase.file}`\nScope note: None.\n"
    )
    below += "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())
    return f"{above}LockHash: `{hashlib.sha256((above + below).encode()).hexdigest()}`\n{below}"


class _History:
    def __init__(self, stream: IO[bytes], files: int) -> None:
        self._stream = stream
        self._rng = random.Random(1)
        self._paths = [f"packages/p{number // 1000}/m{number // 25 % 40}/f{number}.py" for number in range(files)]
        self._marks = 0

    def write(self, runs: int, commits: int) -> None:
        main = self._commit("main", "Start", {path: f"# {path}\n" for path in self._paths})
        decisions = ""
        for number in range(1, runs + 1):
            run = f"{number:04}-{self._rng.choice(WORDS)}-{self._rng.choice(WORDS)}"
            folder = f".recursive/run/{run}"
            files = self._rng.sample(self._paths, FILES_PER_RUN)
            decisions += f"- {run}\n"
            extras = {
                "summary": {file: f"# {file} in {run}\n" for file in files},
                "decisions": {".recursive/DECISIONS.md": decisions},
                "state": {".recursive/STATE.md": f"After {run}\n"},
            }
            tip, whole = main, {}
            for phase in PHASES:
                made = {
                    f"{folder}/{phase.file}": document(folder, phase, files, self._rng),
                    **extras.get(phase.role, {}),
                }
                tip = self._commit("work", f"{run}: {phase.stem}", made, tip)
                whole |= made
            main = self._commit("main", f"Merge {run}", whole, main, tip)
            while self._marks < commits * number // runs:
                main = self._commit("main", "Tidy", {self._rng.choice(self._paths): f"# {self._marks}\n"}, main)

    def _commit(self, branch: str, subject: str, files: dict[str, str], *parents: int) -> int:
        self._marks += 1
        person = f"Benchmark <benchmark@example.invalid> {1_700_000_000 + 600 * self._marks} +0000"
        lines = [f"commit refs/heads/{branch}", f"mark :{self._marks}", f"committer {person}", _data(subject)]
        lines += [f"{word} :{parent}" for word, parent in zip(("from", "merge"), parents, strict=False)]
        lines += [f"M 100644 inline {path}\n{_data(text)}" for path, text in files.items()]
        self._stream.write("\n".join([*lines, ""]).encode())
        return self._marks


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}"


if __name__ == "__main__":
    if len(sys.argv) != 5:
        raise SystemExit(__doc__)
    generate(Path(sys.argv[1]), *map(int, sys.argv[2:]))
