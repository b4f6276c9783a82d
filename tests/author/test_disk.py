"""Writing commands in a sparse checkout, beside another git command, and after a kill."""

import os
import signal
import subprocess

import pytest
from project import FOLDER, PLAN, QA, WAIVERS, everything

from recursive_gate.author.disk import WritePlan
from recursive_gate.documents.text import DATA_LIMIT
from recursive_gate.repo.repository import Repository

pytestmark = pytest.mark.slow

AMEND = ("addendum", PLAN, "--from-edit", "--lock", "--message", "Sign-in is optional.")


def addenda(project):
    return sorted((project.path / FOLDER).glob("addenda/*"))


@pytest.fixture
def refused(landed):
    """A rewrite is staged, as after a commit that the hook refused."""
    landed.tamper()
    landed.git("add", "-A")
    return landed


def test_a_file_outside_a_sparse_checkout_is_there_to_a_plan(project):
    project.write("tools/run", "#!/bin/sh\n")
    (project.path / "tools/run").chmod(0o755)
    project.commit()
    project.git("sparse-checkout", "set", "app")
    project.remove("app/legacy.py")
    repo = Repository(project.path)
    plan = WritePlan(repo)
    assert plan.read("tools/run") == b"#!/bin/sh\n" and plan.files_in("tools") == ["tools/run"]
    assert plan.exists("tools") and not plan.exists("tool")
    assert plan.read("app/legacy.py") is None
    plan.write("tools/run", b"#!/bin/sh\nexit\n")
    plan.apply_writes()
    repo.close()
    assert project.git("diff", "--raw", "tools").split()[:2] == [":100755", "100755"]


def test_baseline_keeps_the_waivers_outside_a_sparse_checkout(project):
    project.finish()
    project.tamper(rehash=False)
    project.tamper(QA, rehash=False)
    project.land()
    project.cli("waive", "lock-mismatch", PLAN, "--reason", "Agreed in review")
    project.land()
    project.git("sparse-checkout", "set", "--no-cone", "/app/")
    hint = project.cli("baseline").stdout.partition("next: ")[2]
    assert project.run("sh", "-c", hint).returncode == 0
    staged = project.git("show", f":{WAIVERS}")
    assert "Agreed in review" in staged and QA in staged


@pytest.mark.parametrize("index", ["--no-sparse-index", "--sparse-index"])
def test_an_addendum_outside_a_sparse_checkout_is_really_staged(landed, index):
    landed.git("sparse-checkout", "set", index, "app")
    landed.code("app/legacy.py")
    landed.git("add", "app")
    said = landed.cli("addendum", f"{FOLDER}/03-implementation-summary.md", "--unlisted", "--lock", "--message", "Tidy")
    assert "staged with" in said.stdout
    assert "/addenda/" in landed.git("diff", "--cached", "--name-only")
    assert landed.check(staged=True).ok


def test_an_ignored_file_is_not_called_staged(refused):
    refused.write(".git/info/exclude", "addenda/\n")
    said = refused.cli(*AMEND).stdout
    assert "staged with" not in said
    assert refused.run("sh", "-c", said.partition("to stage that too: ")[2]).returncode == 0
    assert "/addenda/" in refused.git("diff", "--cached", "--name-only")


def test_nothing_is_written_while_the_index_is_locked(refused):
    edited = refused.read(PLAN)
    refused.write(".git/index.lock", "")
    said = refused.cli(*AMEND, code=2).stderr
    assert "nothing was written" in said and "index.lock" in said
    assert (addenda(refused), refused.read(PLAN)) == ([], edited)


def while_staging(project, command):
    """Has git run a shell command once the files are written, and the index is locked."""
    project.write(".git/info/attributes", "*.md filter=late\n")
    project.git("config", "filter.late.clean", f"if [ -e .git/index.lock ]; then {command}; fi; cat")
    project.git("config", "filter.late.required", "true")


def fail_to_stage(project):
    while_staging(project, "exit 1")
    assert "written but not staged" in project.cli(*AMEND, code=2).stderr
    project.remove(".git/info/attributes")


def kill_while_staging(project):
    pipe = project.path.parent / "staging"
    os.mkfifo(pipe)
    while_staging(project, f"echo >'{pipe}'; sleep 60")
    process = subprocess.Popen(["recursive-gate", *AMEND], cwd=project.path, start_new_session=True)
    pipe.read_text()
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    project.remove(".git/info/attributes")
    project.remove(".git/index.lock")


@pytest.mark.parametrize("interrupt", [fail_to_stage, kill_while_staging])
def test_a_retry_finishes_the_work_and_makes_no_second_addendum(refused, interrupt):
    edited = refused.read(PLAN)
    interrupt(refused)
    refused.write(PLAN, edited)  # As if the end had come between the two files.
    assert "finished a command that was interrupted" in refused.cli(*AMEND).stdout
    assert len(addenda(refused)) == 1
    assert everything(refused.check(staged=True)) == everything(refused.check()) == []


def test_another_command_says_that_it_finished_the_first(refused):
    fail_to_stage(refused)
    assert "interrupted" in refused.cli("baseline", code=2).stderr
    assert refused.check(staged=True).ok
    refused.cli("baseline")


def test_an_edit_made_since_the_interruption_is_kept(refused):
    fail_to_stage(refused)
    refused.write(PLAN, "My own words.\n")
    refused.cli("baseline")
    assert refused.read(PLAN) == "My own words.\n"


@pytest.mark.parametrize(("options", "remedy"), [([], "ignore-paths"), (["--audit"], "audit COMMIT..HEAD")])
def test_a_full_waivers_file_gets_a_remedy_for_that_command(landed, options, remedy):
    landed.tamper(rehash=False)
    landed.write(WAIVERS, "#" * (DATA_LIMIT - 40) + "\nversion: 1\nwaivers: []\n")
    landed.land()
    assert remedy in landed.cli("baseline", *options, code=2).stderr
