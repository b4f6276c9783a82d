"""Real git repositories that follow the workflow, and the real gate run on them."""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import recursive_gate

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("RECURSIVE_GATE_TEST_TOOLS", ROOT / ".tools"))
BIN = Path(sys.executable).parent
FOLDER = ".recursive/run/07-export"
REQUIREMENTS, WORKTREE, ANALYSIS, PLAN, SUMMARY, TESTS, QA = PHASES = [
    f"{FOLDER}/{stem}.md"
    for stem in (
        "00-requirements",
        "00-worktree",
        "01-as-is",
        "02-to-be-plan",
        "03-implementation-summary",
        "04-test-summary",
        "05-manual-qa",
    )
]
MOVED = ".recursive/run/08-export"
NEXT = ".recursive/run/08-next"
PLAN_ADDENDUM = f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md"
SUMMARY_ADDENDUM = f"{FOLDER}/addenda/03-implementation-summary.addendum-01.md"
CONFIG, WAIVERS = ".recursive-gate.yaml", ".recursive-gate-waivers.yaml"
BODY = "R1: reports download as CSV.\n"


def reference_hash(text):
    """The workflow's recipe, written apart from the gate's so that each checks the other."""
    unix = text.replace("\r\n", "\n").replace("\r", "\n")
    return hashlib.sha256(re.sub(r"(?m)^[ \t]*LockHash:.*\n?", "", unix).encode()).hexdigest()


def rehashed(text):
    return re.sub(r"LockHash: `\w*`", f"LockHash: `{reference_hash(text)}`", text, count=1)


def draft_text(path, body=BODY, header=""):
    return (
        f"Run: `/{path.rpartition('/')[0].removesuffix('/addenda')}/`\nPhase: `{Path(path).stem}`\nStatus: `DRAFT`\n"
        f"{header}Scope note: CSV export.\n\n## TODO\n\n- [x] Think it through\n\n## Details\n\n{body}\n"
        "## Coverage Gate\n\nCoverage: PASS\n\n## Approval Gate\n\nApproval: PASS\n"
    )


def as_locked(draft):
    fields = "Status: `LOCKED`\nLockedAt: `2026-02-03T04:05:06Z`\nLockHash: ``\n"
    return rehashed(draft.replace("Status: `DRAFT`\n", fields, 1))


def file_list(*paths):
    return BODY + "\n## Files Changed\n\n" + "".join(f"- `{path}`\n" for path in paths)


def errors(report):
    return sorted((found.rule, found.path) for found in report.errors)


def everything(report):
    return sorted((found.rule, found.path) for found in report.findings)


def rules(report):
    return sorted({found.rule for found in report.findings})


def git_processes(project, *command):
    trace = project.path.parent / "trace"
    trace.unlink(missing_ok=True)
    project.run("recursive-gate", *command, GIT_TRACE=str(trace))
    return [line.partition("built-in: git ")[2] for line in trace.read_text().splitlines() if "built-in: git " in line]


class Project:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def start(cls, path, *init_options):
        """One commit on main, with the branch `work` checked out."""
        project = cls(path)
        project.path.mkdir(parents=True, exist_ok=True)
        project.git("init", "-q", "-b", "main", *init_options)
        project.write("README.md", "Reports.\n")
        project.write("app/report.py", "".join(f"COLUMN_{number} = {number}\n" for number in range(20)))
        project.write("app/legacy.py", "OLD = True\n")
        project.commit("Start")
        project.git("switch", "-qc", "work")
        return project

    def run(self, *command, stdin="", cwd=".", **env):
        options = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 600}
        return subprocess.run(command, cwd=self.path / cwd, env={**os.environ, **env}, input=stdin, **options)

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def cli(self, *args, code=0, **options):
        done = self.run("recursive-gate", *args, **options)
        assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def follow(self, hint):
        """Runs the command that a hint ends with, exactly as printed."""
        command = hint[hint.index("recursive-gate ") :]
        assert shlex.split(command)[0] == "recursive-gate"
        done = self.run("bash", "-c", command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(self.path.parent / name))
        return Project(self.path.parent / name)

    def read(self, path):
        return (self.path / path).read_bytes().decode()

    def write(self, path, content):
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def remove(self, path):
        (self.path / path).unlink()

    def code(self, *paths):
        for path in paths:
            file = self.path / path
            old = file.read_bytes() if file.exists() else b""
            self.write(path, old + f"# {path!a} {len(old)}\n".encode())

    def draft(self, path, body=BODY, header=""):
        self.write(path, draft_text(path, body, header))

    def lock(self, path, body=BODY, header=""):
        self.write(path, as_locked(draft_text(path, body, header)))

    def plan(self, folder=FOLDER):
        for path in PHASES[:4]:
            self.lock(path.replace(FOLDER, folder))

    def finish(self, *files, folder=FOLDER, summary=None):
        """A whole run that changes `files`. Its summary lists them, or says `summary`."""
        files = files or ("app/report.py",)
        self.plan(folder)
        self.code(*files)
        self.lock(SUMMARY.replace(FOLDER, folder), file_list(*files) if summary is None else summary)
        for path in (TESTS, QA):
            self.lock(path.replace(FOLDER, folder))

    def tamper(self, path=PLAN, *, rehash=True):
        text = self.read(path).replace("Scope note: ", "Scope note: Not ", 1)
        self.write(path, rehashed(text) if rehash else text)

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-qn", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def land(self):
        """Commits, merges `work` into main, and starts `work` anew. Returns the merge."""
        self.commit()
        self.git("switch", "-q", "main")
        self.git("merge", "-q", "--no-ff", "--no-verify", "-m", "Merge", "work")
        self.git("switch", "-qC", "work")
        return self.git("rev-parse", "HEAD")

    def check(self, **options):
        return recursive_gate.check(self.path, **options)

    def staged(self, **options):
        self.git("add", "-A")
        return self.check(staged=True, **options)

    def at_merge(self, **options):
        self.commit()
        return self.check(base="main", head="HEAD", merge=True, **options)

    def audit(self, *revisions, **options):
        return recursive_gate.audit(self.path, *revisions, **options)
