"""Which folders' history a command follows, in a repository old enough for git to be asked to search it."""

import json
import shutil

import pytest
from project import CONFIG, FOLDER, PLAN, errors, git_processes

pytestmark = pytest.mark.slow

NESTED = f"web/{FOLDER}"
NESTED_PLAN = f"web/{PLAN}"


def grow_old(project):
    """Adds 250 commits to main, and starts `work` anew."""
    commit = "commit refs/heads/main\ncommitter A <a@example.invalid> 2000000000 +0000\ndata 4\nWait\n"
    stream = f"{commit}from refs/heads/main^0\n" + commit * 249
    assert project.run("git", "fast-import", "--quiet", stdin=stream).returncode == 0
    project.git("switch", "-qC", "work", "main")


def searches(project, *command):
    return [line for line in git_processes(project, *command) if "--full-history" in line]


@pytest.mark.parametrize("home", ["", "web/", "odd *\n name/"])
def test_an_old_rewrite_is_seen(project, home):
    project.finish(folder=home + FOLDER)
    project.land()
    project.tamper(home + PLAN)
    project.land()
    grow_old(project)
    assert errors(project.check()) == [("locked-edited", home + PLAN)]
    assert project.check() == project.check(cache=False)


@pytest.mark.parametrize("pattern", ["docs/terms/*.txt", "/docs/terms/one.txt", "d*/terms/", "one.txt"])
def test_a_locked_path_is_followed(project, pattern):
    project.write(CONFIG, f"locked-paths: ['{pattern}']\n")
    project.lock("docs/terms/one.txt")
    project.land()
    project.tamper("docs/terms/one.txt")
    project.land()
    grow_old(project)
    assert errors(project.check()) == [("locked-edited", "docs/terms/one.txt")]


def test_a_nested_folder_that_the_change_deletes_is_seen(project):
    project.finish(folder=NESTED)
    project.land()
    grow_old(project)
    shutil.rmtree(project.path / "web")
    assert ("locked-deleted", NESTED_PLAN) in errors(project.staged())
    assert ("locked-deleted", NESTED_PLAN) in errors(project.at_merge())


def test_a_nested_folder_that_comes_and_goes_within_the_change_is_seen(project):
    grow_old(project)
    project.plan(NESTED)
    project.commit()
    shutil.rmtree(project.path / "web")
    assert ("locked-deleted", NESTED_PLAN) in errors(project.at_merge())


def test_a_nested_folder_deleted_before_the_base_is_left_to_the_audit_until_it_returns(project):
    project.finish(folder=NESTED)
    sealed = project.land()
    shutil.rmtree(project.path / "web")
    project.land()
    assert ("locked-deleted", NESTED_PLAN) in errors(project.audit())
    assert errors(project.check()) == []
    project.cli("baseline", "--audit", "--reason", "Retired")
    project.land()
    assert not any("covering nothing" in note for note in project.check().notes)

    project.git("checkout", sealed, "--", "web")
    project.tamper(NESTED_PLAN)
    assert errors(project.check()) == [("locked-edited", NESTED_PLAN)]


def test_a_change_of_configuration_needs_one_search(landed):
    grow_old(landed)
    landed.write(CONFIG, "locked-paths: [docs/terms/]\n")
    landed.commit()
    assert len(searches(landed, "check")) == 1
    landed.commit()
    assert not searches(landed, "check")


def test_log_and_export_follow_a_run_out_of_a_folder_that_is_gone(project):
    grow_old(project)
    project.finish(folder=NESTED)
    project.land()
    project.git("mv", "web", "site")
    project.land()
    grow_old(project)
    assert "moved" in project.cli("log", f"site/{PLAN}").stdout
    assert "moved" in project.cli("log", NESTED_PLAN).stdout
    (run,) = map(json.loads, project.cli("export").stdout.splitlines())
    assert run["folder"] == f"site/{FOLDER}" and "app/report.py" in run["diff"]


def test_export_holds_a_run_to_a_setting_from_before_the_commits_that_it_reads(project):
    """Without `require-run`, code that may be someone else's is only a warning."""
    project.write(CONFIG, "require-run: [app/]\n")
    project.land()
    grow_old(project)
    project.plan()
    project.code("app/legacy.py")
    project.commit()
    project.finish()
    project.commit()
    assert errors(project.audit()) == [("diff-unlisted", "app/legacy.py")]
    assert project.cli("export").stdout == ""


@pytest.mark.parametrize("option", ["--filter=tree:0", "--filter=blob:none", "--depth=253"])
def test_a_search_works_in_a_clone_that_lacks_things(landed, option):
    landed.tamper()
    landed.land()
    grow_old(landed)
    landed.git("config", "uploadpack.allowFilter", "true")
    clone = landed.clone("clone", option, "--branch=main")
    processes = git_processes(clone, "check")
    assert any("--full-history" in line for line in processes)
    assert sum(" fetch " in f" {line}" for line in processes) <= 3
    assert errors(clone.check()) == [("locked-edited", PLAN)]


def test_a_search_is_literal_whatever_the_environment_says(landed):
    landed.tamper()
    landed.land()
    grow_old(landed)
    assert "locked-edited" in landed.cli("check", code=1, GIT_GLOB_PATHSPECS="1", GIT_ICASE_PATHSPECS="1").stdout
