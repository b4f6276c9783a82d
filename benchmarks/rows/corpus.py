"""A real project with a few dozen runs."""

from __future__ import annotations

import json
import shlex
import subprocess
import venv
from collections.abc import Iterator
from pathlib import Path

from timing import GATE, STAGED, Bench, Job, Row, stage_a_change

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "1343a28"  # Version 0.2.0.


def rows(bench: Bench) -> Iterator[Row]:
    if not bench.corpus:
        return
    folder = bench.clone(bench.corpus)
    stage_a_change(folder)
    for work, command, target in (
        ("`check --staged`, warm cache", STAGED, 1.5),
        ("`check`, no cache", [GATE, "check", "--no-cache"], 4),
    ):
        yield Row(f"Corpus: {work}", bench.ratio(Job(command, folder)), "F", target)
    yield audit_against_release(bench, folder)
    if bench.peer:
        yield Row(f"Corpus: `{bench.peer}`", bench.ratio(Job(shlex.split(bench.peer), folder)), "F")
    yield from guarding(bench, folder)


def audit_against_release(bench: Bench, folder: Path) -> Row:
    arguments = ["audit", "--no-cache"]
    current = Job([GATE, *arguments], folder)
    released = Job([install_release(bench), *arguments], folder)
    ratio = bench.ratio(current, released)
    return Row("Corpus: `audit`, no cache", ratio, f"times release {RELEASE}", 1.1)


def install_release(bench: Bench) -> str:
    """Install the release from this repository's history, and return the path of its command."""
    environment = bench.kept / f"release-{RELEASE}"
    command = environment / "bin" / "recursive-gate"
    if not command.exists():
        venv.create(environment, with_pip=True)
        source = f"git+{ROOT.as_uri()}@{RELEASE}"
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", source], check=True)
    return str(command)


def guarding(bench: Bench, folder: Path) -> Iterator[Row]:
    """With a configuration, which the guard must not have to parse each time."""
    (folder / ".recursive-gate.yaml").write_text("require-run: ['src/**']\n")
    plan = min(folder.glob(".recursive/run/*/02-*.md"))
    draft = plan.with_name("notes.md")
    draft.write_text("Status: `DRAFT`\n")
    for work, tool, arguments, code in (
        ("refusing an edit", "Edit", {"file_path": str(plan)}, 2),
        ("allowing an edit of a draft", "Edit", {"file_path": str(draft)}, 0),
        (
            "allowing a shell command",
            "Bash",
            {"command": "git add -A && git commit -m Work > log.txt"},
            0,
        ),
    ):
        event = json.dumps({"tool_name": tool, "tool_input": arguments})
        job = Job([GATE, "guard"], folder, event, exits=(code,))
        yield Row(f"Corpus: `guard`, {work}", bench.ratio(job), "F", 0.6)
