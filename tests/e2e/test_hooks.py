"""The scripts in hooks/, run by git itself."""

import shutil

import pytest
from project import CONFIG, PLAN, ROOT, Project

from recursive_gate.setup.texts import hook_script

pytestmark = pytest.mark.slow

HOOKS = ("pre-commit", "pre-merge-commit", "pre-push", "pre-receive")


def install(git_dir, *names):
    (git_dir / "hooks").mkdir(exist_ok=True)
    for name in names:
        shutil.copy(ROOT / "hooks" / name, git_dir / "hooks")


def refused(project, *command, saying):
    done = project.run("git", *command)
    assert done.returncode and saying in done.stdout + done.stderr, done.stdout + done.stderr


@pytest.mark.parametrize("name", HOOKS)
def test_a_hook_fails_with_the_install_command_when_the_gate_is_missing(project, name):
    assert (ROOT / "hooks" / name).read_text() == hook_script(name)
    done = project.run(str(ROOT / "hooks" / name), PATH="/nowhere")
    assert done.returncode == 2 and "pipx install" in done.stderr


def test_the_commit_hook_sees_the_index_that_git_is_committing(landed):
    install(landed.path / ".git", "pre-commit")
    landed.tamper()
    landed.code("README.md")
    refused(landed, "commit", "-am", "All", saying="locked-edited")
    refused(landed, "commit", "-m", "One", PLAN, saying="locked-edited")
    landed.git("commit", "-m", "The other", "README.md")


def test_the_merge_hook_knows_the_seals_of_what_is_being_merged(project):
    install(project.path / ".git", "pre-merge-commit")
    project.finish()
    project.commit()
    project.git("branch", "honest")
    project.tamper()
    project.commit()
    project.git("switch", "-q", "main")
    refused(project, "merge", "--no-ff", "-m", "Merge", "work", saying="locked-edited")
    project.git("merge", "--abort")
    project.git("merge", "--no-ff", "-m", "Merge", "honest")


@pytest.fixture(params=["pre-push", "pre-receive"])
def pushing(request, project):
    """A project whose `origin` is an empty bare repository, with one of the two push hooks in place."""
    server = project.path.parent / "server.git"
    project.git("init", "-q", "--bare", "-b", "main", str(server))
    Project(server).git("config", "receive.denyDeleteCurrent", "ignore")
    project.git("remote", "add", "origin", str(server))
    install(server if request.param == "pre-receive" else project.path / ".git", request.param)
    return project


@pytest.fixture
def published(pushing):
    pushing.finish()
    pushing.land()
    pushing.git("push", "origin", "main")
    return pushing


def test_a_first_push_is_judged_whole_until_it_has_a_baseline(pushing):
    pushing.finish()
    pushing.code("app/legacy.py")
    pushing.land()
    refused(pushing, "push", "origin", "main", saying="diff-unlisted")
    pushing.tamper()
    pushing.land()
    refused(pushing, "push", "origin", "work", saying="locked-edited")
    pushing.cli("baseline")
    pushing.land()
    pushing.commit()
    pushing.git("push", "origin", "work", "main")


def test_every_ref_of_a_push_is_judged(published):
    published.plan(".recursive/run/08-next")
    published.code("app/legacy.py")
    published.commit()
    published.git("branch", "a-unfinished")
    published.tamper()
    published.commit()
    refused(published, "push", "origin", "a-unfinished", "work", saying="locked-edited")
    published.git("push", "origin", "a-unfinished")
    published.git("push", "origin", "--force", "main:a-unfinished")
    published.git("push", "origin", ":a-unfinished")


def test_tags(published):
    published.git("tag", "-am", "Release", "v1")
    published.git("tag", "a-blob", "HEAD:README.md")
    published.git("push", "origin", "v1", "a-blob")
    published.git("push", "origin", ":v1")
    published.tamper()
    published.commit()
    published.git("tag", "-am", "Release", "v2")
    refused(published, "push", "origin", "v2", saying="locked-edited")


def test_several_merges_pushed_at_once_are_judged_one_by_one(published):
    published.finish("app/next.py", folder=".recursive/run/08-next")
    published.land()
    published.code("README.md")
    published.land()
    published.git("push", "origin", "main")


@pytest.mark.parametrize("start", [["--detach", "main~1"], ["--orphan", "anew"]], ids=["rewound", "unrelated"])
def test_a_forced_push_cannot_replace_the_default_branchs_seals(published, start):
    published.git("switch", "-q", *start)
    published.commit("Nothing")
    refused(published, "push", "--force", "origin", "HEAD:main", saying="locked-deleted")
    published.finish()
    published.tamper()
    published.git("add", "-A")
    published.git("commit", "-q", "--amend", "-m", "Again")
    refused(published, "push", "--force", "origin", "HEAD:main", saying="git reset --soft")
    published.lock(PLAN)
    published.git("commit", "-qa", "--amend", "-m", "The same record")
    published.git("push", "--force", "origin", "HEAD:main")


def test_the_default_branch_cannot_be_deleted(published):
    refused(published, "push", "origin", ":main", saying="sealed documents")


def test_a_push_cannot_excuse_itself(published):
    published.write(CONFIG, "rules: {locked-edited: off}\n")
    published.commit()
    published.tamper()
    published.land()
    refused(published, "push", "origin", "main", saying="cannot excuse")


def test_a_configured_base_is_protected_too(published):
    published.write(CONFIG, "base: develop\n")
    published.land()
    published.git("push", "origin", "main")
    published.finish("app/next.py", folder=".recursive/run/08-next")
    published.commit()
    published.git("push", "origin", "HEAD:refs/heads/develop")
    refused(published, "push", "--force", "origin", "main:develop", saying="locked-deleted")


def test_a_default_branch_of_any_name_keeps_its_seals(pushing):
    pushing.finish()
    pushing.land()
    pushing.git("branch", "-m", "main", "stable")
    Project(pushing.path.parent / "server.git").git("symbolic-ref", "HEAD", "refs/heads/stable")
    pushing.git("push", "origin", "stable")
    refused(pushing, "push", "--force", "origin", "stable~1:stable", saying="locked-deleted")


def test_a_first_push_after_adopting_require_run(pushing):
    pushing.code("app/report.py")
    pushing.commit()
    pushing.write(CONFIG, "require-run: [app/]\n")
    adopted = pushing.land()
    pushing.code("app/report.py")
    pushing.land()
    refused(pushing, "push", "origin", "main", saying="diff-no-run")
    pushing.git("push", "origin", f"{adopted}:refs/heads/main")


@pytest.mark.parametrize("late_file", [CONFIG, ".recursive-gate-waivers.yaml"])
def test_a_first_push_is_excused_only_up_to_its_first_configuration(pushing, late_file):
    pushing.write(CONFIG, "require-run: [app/]\n")
    pushing.land()
    pushing.finish()
    pushing.code("app/legacy.py")
    pushing.land()
    if late_file == CONFIG:
        pushing.remove(CONFIG)
        pushing.land()
    pushing.write(late_file, "require-run: [app/]\n" if late_file == CONFIG else "version: 1\nwaivers: []\n")
    pushing.land()
    refused(pushing, "push", "origin", "main", saying="diff-unlisted")


@pytest.mark.parametrize("rewrite", [True, False])
def test_a_forced_push_to_a_branch_is_warned_of_a_seal_that_it_replaces(pushing, rewrite):
    pushing.git("push", "origin", "main")
    pushing.finish()
    pushing.commit()
    pushing.git("push", "origin", "work")
    if rewrite:
        pushing.tamper()
    pushing.git("commit", "-qa", "--amend", "-m", "Again")
    done = pushing.run("git", "push", "--force", "origin", "work")
    assert done.returncode == 0
    assert ("warning[seal-dropped]: this forced push rewrites the plan" in done.stdout + done.stderr) == rewrite
