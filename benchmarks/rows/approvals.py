"""The same 350 runs twice: with every plan and QA signed, and with no approvals."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from hashlib import sha1
from pathlib import Path

from generate import PHASES, STRICT, importing
from timing import GATE, SLOW_ROUNDS, STAGED, Bench, Job, Row, stage_a_change

from recursive_gate.approvals import ssh
from recursive_gate.approvals.statements import (
    ApprovalStatement,
    ApprovedFile,
    Purpose,
    write_approval,
)
from recursive_gate.documents.text import sha256
from recursive_gate.files import CONFIG_FILE, REGULAR, File

RUNS, COMMITS, FILES = 350, 10_000, 30_000
ROLES = ("plan", "qa")
UNSIGNED = "times that with none"


def build(folder: Path, signs: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch, importing(folder, FILES) as history:
        key = Path(scratch, "key")
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        public_key = key.with_suffix(".pub").read_text()
        trust = f"approvers:\n  lead: {public_key}require-approval: [{', '.join(ROLES)}]\n"
        main = history.commit(
            "main",
            "Adopt the gate",
            {CONFIG_FILE: STRICT + (trust if signs else "")},
            history.start(),
        )
        edited: dict[str, str] = {}
        for number in range(1, RUNS + 1):
            run = f"{number:04}-work"
            tip, written = history.run(run, main)
            signatures = (
                dict(_signatures(f".recursive/run/{run}", written, edited, key)) if signs else {}
            )
            tip = history.commit("work", "Approve", signatures, tip)
            main = history.commit("main", f"Merge {run}", written | signatures, main, tip)
            edited |= written
            while history.commits < COMMITS * number // RUNS:
                edit = history.edit()
                main = history.commit("main", "Tidy", edit, main)
                edited |= edit


def _signatures(
    run: str, written: dict[str, str], edited: dict[str, str], key: Path
) -> Iterator[tuple[str, str]]:
    """What `approve` would write.

    The base never moves under these runs, so no digest of lines is needed.
    """
    code = {
        path: ApprovedFile(_file(edited.get(path, f"# {path}\n")), _file(text), lines="unused")
        for path, text in written.items()
        if path.endswith(".py")
    }
    for phase in (phase for phase in PHASES if phase.role in ROLES):
        digest = sha256(written[f"{run}/{phase.file}"])
        statement = ApprovalStatement(
            run, phase.file, phase.role, digest, code if phase.role == "qa" else {}
        )
        signed = ssh.sign(Purpose.APPROVAL, statement.text(), ssh.SigningKey(str(key)))
        yield f"{run}/approvals/{phase.role}-{digest[:12]}.sig", write_approval(signed).decode()


def _file(text: str) -> File:
    return File(REGULAR, sha1(f"blob {len(text)}\0{text}".encode()).hexdigest())


def rows(bench: Bench) -> Iterator[Row]:
    if not shutil.which("ssh-keygen"):
        raise SystemExit("the rows about approvals need ssh-keygen")
    signed = bench.repository("350-signed-runs", partial(build, signs=True))
    unsigned = bench.repository("350-unsigned-runs", partial(build, signs=False))
    audits = [
        Job([GATE, "audit", "--no-cache"], folder, exits=(0,)) for folder in (signed, unsigned)
    ]
    yield Row(
        "350 runs, 700 signatures: `audit`, no cache",
        bench.ratio(*audits, rounds=SLOW_ROUNDS),
        UNSIGNED,
        2,
    )
    for folder in (signed, unsigned):
        stage_a_change(folder)
    hooks = [Job(STAGED, folder, exits=(0,)) for folder in (signed, unsigned)]
    yield Row(
        "350 runs, 700 signatures: `check --staged`, warm cache", bench.ratio(*hooks), UNSIGNED
    )
