"""Unusual repositories and environments: the same verdict, or exit 2 with the cause."""

import os
import signal
import subprocess

import pytest
from project import FOLDER, PHASES, PLAN, SUMMARY, Project, errors, everything, file_list, git_processes

from recursive_gate import GateError

pytestmark = pytest.mark.slow

REWRITE = [("locked-edited", PLAN)]


@pytest.fixture
def rewritten(landed):
    landed.tamper()
    landed.commit()
    return landed


def test_restoring_more_documents_starts_no_more_git_processes(landed):
    counts = []
    for paths in (PHASES[:1], PHASES):
        for path in paths:
            landed.tamper(path)
        landed.git("add", "-A")
        counts.append(len(git_processes(landed, "restore", FOLDER)))
        assert landed.git("status", "--porcelain") == ""
    assert counts[1] <= counts[0]


@pytest.mark.parametrize("command", [["check"], ["check", "--base", "main~1", "--steps"], ["audit"], ["export"]])
def test_the_number_of_git_processes_does_not_grow(landed, command):
    landed.finish("app/second.py", folder=".recursive/run/09-second")
    landed.land()
    few = git_processes(landed, *command, "--no-cache")
    for number in range(4):
        landed.finish(f"app/part{number}.py", folder=f".recursive/run/1{number}-more")
        landed.land()
    assert len(git_processes(landed, *command, "--no-cache")) == len(few)


def test_a_partial_clone_fetches_documents_in_one_batch_and_no_code(rewritten):
    rewritten.git("config", "uploadpack.allowFilter", "true")
    rewritten.git("config", "uploadpack.allowAnySHA1InWant", "true")
    clone = rewritten.clone("partial", "--filter=blob:none", "--bare")
    assert sum(line.startswith("fetch") for line in git_processes(clone, "audit")) == 1
    assert errors(clone.audit()) == REWRITE
    code = rewritten.git("rev-parse", "HEAD:app/report.py")
    assert f"?{code}" in clone.git("rev-list", "--objects", "--missing=print", "HEAD")


def test_a_partial_clone_that_cannot_fetch_gives_no_verdict(rewritten):
    rewritten.git("config", "uploadpack.allowFilter", "true")
    clone = rewritten.clone("partial", "--filter=blob:none", "--bare")
    clone.git("remote", "set-url", "origin", str(clone.path / "nowhere"))
    assert "fetch" in clone.cli("audit", code=2).stderr


def test_a_graft_or_a_replacement_hides_nothing(rewritten):
    rewritten.write(".git/info/grafts", rewritten.git("rev-parse", "HEAD") + "\n")
    rewritten.git("replace", "--graft", "HEAD")
    assert errors(rewritten.check()) == errors(rewritten.audit()) == REWRITE


def test_a_submodule_change_cannot_be_ignored(project):
    library = Project.start(project.path.parent / "library")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "vendor/library")
    project.git("config", "-f", ".gitmodules", "submodule.vendor/library.ignore", "all")
    project.land()
    project.finish()
    project.code("vendor/library/README.md")
    assert project.check().ok
    Project(project.path / "vendor/library").commit()
    unlisted = [("diff-unlisted", "vendor/library")]
    assert errors(project.check()) == unlisted
    project.git("add", "-f", "vendor/library")
    assert errors(project.staged()) == errors(project.at_merge()) == unlisted


def test_intent_to_add_is_not_in_the_index(landed):
    landed.lock(f"{FOLDER}/addenda/05-manual-qa.addendum-01.md")
    landed.git("add", "-A")
    landed.code("app/later.py")
    landed.git("add", "-N", "app/later.py")
    assert landed.check(staged=True).ok
    assert errors(landed.check()) == [("diff-unlisted", "app/later.py")]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(landed, flag):
    landed.git("update-index", flag, PLAN, "app/report.py")
    assert everything(landed.check()) == []
    landed.tamper()
    assert errors(landed.check()) == REWRITE


def test_a_conflicted_merge_has_no_staged_verdict_until_it_is_resolved(project):
    project.finish()
    project.commit()
    project.git("switch", "-q", "main")
    project.write("app/report.py", "CONFLICT = True\n")
    project.code("app/legacy.py")
    project.commit()
    project.git("switch", "-q", "work")
    assert project.run("git", "merge", "main").returncode
    with pytest.raises(GateError, match=r"app/report\.py has an unresolved conflict"):
        project.check(staged=True)
    assert project.check().ok
    project.write("app/report.py", "RESOLVED = True\n")
    assert everything(project.staged()) == [("diff-after-lock", "app/report.py")]


@pytest.mark.parametrize(
    "twin", [PLAN.replace("to-be", "To-Be"), PLAN.replace("export", "Export"), PLAN.replace(".rec", ".Rec")]
)
def test_a_name_that_would_overwrite_a_sealed_document_elsewhere(landed, twin):
    if (landed.path / twin).exists():
        pytest.skip("this file system ignores letter case")
    landed.write(twin, "Another plan.\n")
    assert ("doc-unreadable", twin) in errors(landed.at_merge())


def test_a_sha256_repository(tmp_path):
    project = Project.start(tmp_path / "sha256", "--object-format=sha256")
    project.finish()
    assert project.check().ok
    project.land()
    project.tamper()
    assert errors(project.check()) == errors(project.staged()) == REWRITE


def test_a_shallow_clone_says_how_far_it_sees(rewritten):
    rewritten.land()
    clone = rewritten.clone("shallow", "--depth=1", "--branch=main")
    report = clone.check()
    assert report.ok and "shallow" in report.notes[0]
    assert "--unshallow" in clone.cli("audit", code=2).stderr


def test_a_missing_tree_is_not_an_empty_change(rewritten):
    tree = rewritten.git("rev-parse", f"HEAD:{FOLDER}")
    rewritten.remove(f".git/objects/{tree[:2]}/{tree[2:]}")
    rewritten.cli("check", "--base", "main", "--head", "HEAD", code=2)


def test_a_missing_head_is_not_an_empty_repository(rewritten):
    head = rewritten.git("rev-parse", "HEAD")
    rewritten.remove(f".git/objects/{head[:2]}/{head[2:]}")
    assert "HEAD" in rewritten.cli("audit", code=2).stderr


def test_awkward_names_round_trip_through_an_addendum(project):
    names = [
        "a b/c, d.py",
        "tick`s.py",
        "two\nlines.py",
        "back\\slash.py",
        "x -> y.py",
        "{a,b}.py",
        "line.py:12",
        "-rf",
    ]
    project.finish()
    project.code(*names, os.fsdecode(b"caf\xe9.py"))
    assert len(project.check().errors) == len(names) + 1
    project.cli("addendum", SUMMARY, "--unlisted", "--lock", "-m", "They belong to the export.")
    assert everything(project.at_merge()) == []


def test_a_hint_survives_a_run_name_that_a_shell_would_run(project):
    folder = ".recursive/run/07 $(touch pwned)'\n"
    project.finish(folder=folder, summary=file_list("app/report.py"))
    project.land()
    project.remove(f"{folder}/02-to-be-plan.md")
    project.follow(project.check().errors[0].hint)
    assert project.git("status", "--porcelain") == ""


def test_checking_writes_nothing_but_the_cache(rewritten):
    def files():
        return {path: path.stat().st_mtime_ns for path in rewritten.path.rglob("*") if path.is_file()}

    rewritten.code("app/new.py")
    os.utime(rewritten.path / "README.md")
    before = files()
    for command in ("check", "audit", "status"):
        rewritten.run("recursive-gate", command, "--no-cache")
    assert files() == before


def test_a_closed_pipe_keeps_the_verdict(rewritten):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(["recursive-gate", "check"], cwd=rewritten.path, stdout=write_end, stderr=subprocess.PIPE)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c_is_no_pass_and_no_traceback(landed):
    pipe = landed.path.parent / "report"
    os.mkfifo(pipe)
    # The gate is certainly running once its clean filter is.
    landed.write(".git/info/attributes", "*.py filter=wait\n")
    landed.git("config", "filter.wait.clean", f"echo >'{pipe}'; sleep 60")
    landed.code("app/new.py")
    process = subprocess.Popen(
        ["recursive-gate", "check"],
        cwd=landed.path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background inherits an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    pipe.read_text()
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=50)[1].strip(), process.returncode) == (b"error: interrupted", 130)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "--select", "hashs"], "did you mean `hashes`"),
        (["check", "--staged", "--head", "HEAD"], "--staged"),
        (["check", "--base=--all"], "names no commit"),
        (["check", "--base", ""], "names no commit"),
        (["check", "-C", "nowhere"], "nowhere"),
        (["check", "--output", "nowhere/report.txt"], "nowhere/report.txt"),
        (["audit", "main...work"], "A..B"),
        (["explain", "locked-edit"], "did you mean `locked-edited`"),
        (["lock", "README.md"], "not a workflow document"),
        (["lock", "../outside.md"], "outside the repository"),
    ],
)
def test_bad_usage_is_exit_2_with_the_cause(project, arguments, said):
    assert said in project.cli(*arguments, code=2).stderr
