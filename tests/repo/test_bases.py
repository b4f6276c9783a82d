"""The base is the branch that was meant, whatever else bears its name."""

import pytest
from project import Project, everything

from recursive_gate.changes.branches import named_base, usual_branch
from recursive_gate.repo.repository import Repository


def ask(project, question, *arguments):
    repo = Repository(project.path)
    try:
        return question(repo, *arguments)
    finally:
        repo.close()


def test_a_branch_outranks_a_tag(landed):
    main, before = landed.git("rev-parse", "main", "main~1").split()
    work = landed.commit()
    landed.git("tag", "main")
    landed.git("tag", "v1")
    assert ask(landed, named_base, "main") == ("main", main)
    assert ask(landed, named_base, "main~1") == ("main~1", before)
    assert ask(landed, named_base, "tags/main") == ("tags/main", work)
    assert ask(landed, named_base, "v1") == ("v1", work)
    assert ask(landed, named_base, main) == (main[:7], main)


def test_a_base_is_found_on_the_remote(project):
    main = project.git("rev-parse", "main")
    project.commit()
    clone = project.clone("clone")
    head = clone.commit()
    clone.git("tag", "origin/main")
    assert ask(clone, named_base, "main") == ask(clone, named_base, "origin/main") == ("origin/main", main)
    assert ask(clone, named_base, "HEAD") == ("HEAD", head)


def cloned_before_a_rename(project, new_name, *fetch_options):
    project.git("switch", "-q", "main")
    project.git("branch", "-m", "master")
    clone = project.clone("clone")
    project.git("branch", "-m", new_name)
    project.code("app/legacy.py")
    project.commit()
    clone.git("-c", "remote.origin.followRemoteHEAD=never", "fetch", "-q", *fetch_options)
    clone.git("switch", "-qc", "feature", f"origin/{new_name}")
    clone.finish()
    return clone


@pytest.mark.parametrize(("name", "option"), [("main", "--prune"), ("main", "--no-prune"), ("trunk", "--prune")])
def test_a_renamed_default_branch_is_followed(project, name, option):
    assert everything(cloned_before_a_rename(project, name, option).staged()) == []


def test_a_rename_that_cannot_be_followed_gets_a_note_that_works(project):
    clone = cloned_before_a_rename(project, "stable", "--prune")
    (note,) = clone.staged().notes
    clone.git(*note.partition("run: git ")[2].split())
    assert everything(clone.staged()) == []


def test_a_main_that_left_master_is_no_rename(project):
    project.git("switch", "-qc", "master")
    project.commit("Only on master")
    assert ask(project.clone("clone"), usual_branch).name == "master"


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_rebase_keeps_its_branch(project, backend):
    project.git("switch", "-q", "main")
    clone = project.clone("clone")
    for side in (project, clone):
        side.write("app/legacy.py", f"SIDE = '{side.path.name}'\n")
        side.commit()
    clone.git("fetch", "-q")
    assert clone.run("git", "rebase", backend, "origin/main").returncode
    assert ask(clone, Repository.branch) == "main"
    clone.git("rebase", "--abort")
    clone.git("switch", "-q", "--detach")
    assert clone.run("git", "rebase", backend, "origin/main").returncode
    assert ask(clone, Repository.branch) is None


def test_a_squash_is_seen_until_it_is_committed(tmp_path):
    project = Project.start(tmp_path / "project")
    project.code("app/report.py")
    project.commit("Café")
    project.git("switch", "-q", "main")
    project.git("merge", "--squash", "work")
    assert ask(project, Repository.is_squashing)
    project.commit()
    assert not ask(project, Repository.is_squashing)
