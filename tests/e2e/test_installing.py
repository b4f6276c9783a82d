"""The gate as users get it: through pre-commit from a git URL, from a wheel, and from git."""

import sys

import pytest
import yaml
from project import PLAN, Project

pytestmark = pytest.mark.slow

ONE_EACH = ["hashes", "order", "addenda", "diff", "record"]


@pytest.fixture(scope="module")
def env(offline_pip, tmp_path_factory):
    # Without the test run's own copy on PATH, only the one that pre-commit installs can answer.
    return offline_pip | {
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit")),
        "PATH": "/usr/local/bin:/usr/bin:/bin",
    }


@pytest.fixture
def hooked(landed, gate_repository, env):
    hooks = [{"id": f"recursive-gate{suffix}"} for suffix in ("", "-push", *(f"-{group}" for group in ONE_EACH))]
    repo = {"repo": gate_repository.path.as_uri(), "rev": gate_repository.git("rev-parse", "HEAD"), "hooks": hooks}
    landed.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [repo]}))
    landed.land()
    pre_commit(landed, env, "install", "-tpre-commit", "-tpre-merge-commit", "-tpre-push")
    return landed


def pre_commit(project, env, *arguments):
    return project.run(sys.executable, "-m", "pre_commit", *arguments, **env)


def failing(done):
    lines = (done.stdout + done.stderr).splitlines()
    return [line.partition("..")[0] for line in lines if line.endswith("Failed")]


def test_an_honest_commit_passes_and_one_that_only_deletes_does_not(hooked, env):
    hooked.finish("app/next.py", folder=".recursive/run/08-next")
    hooked.git("add", "-A")
    done = hooked.run("git", "commit", "-m", "Next", **env)
    assert done.returncode == 0 and done.stderr.count("Passed") == 6, done.stderr
    hooked.git("rm", "-q", PLAN)
    done = hooked.run("git", "commit", "-m", "Tidy", **env)
    assert failing(done) == ["recursive-gate", "recursive-gate (addenda)"] and "not on your PATH" in done.stderr


def test_all_files_means_the_files_on_disk_and_refs_mean_commits(hooked, env):
    hooked.tamper()
    assert failing(pre_commit(hooked, env, "run", "recursive-gate", "--all-files")) == ["recursive-gate"]
    hooked.commit()
    hooked.git("switch", "-q", "main")
    assert failing(pre_commit(hooked, env, "run", "recursive-gate", "--from-ref", "main", "--to-ref", "work")) == [
        "recursive-gate"
    ]
    assert "locked-edited" in hooked.run("git", "merge", "--no-ff", "-m", "Merge", "work", **env).stderr


def test_the_push_hook(hooked, env):
    hooked.git("init", "-q", "--bare", "../server.git")
    hooked.git("remote", "add", "origin", "../server.git")
    assert hooked.run("git", "push", "origin", "main", **env).returncode == 0
    hooked.git("reset", "-q", "--hard", "main~2")
    hooked.git("checkout", "main", "--", ".pre-commit-config.yaml")
    hooked.commit()
    assert hooked.run("git", "push", "origin", "work", **env).returncode == 0
    hooked.commit()
    assert failing(hooked.run("git", "push", "--force", "origin", "work:main", **env)) == ["recursive-gate (push)"]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_outside_the_checkout(landed, gate_repository, offline_pip, tmp_path, way):
    outside = Project(tmp_path)
    pip = [sys.executable, "-m", "pip"]
    source = f"git+{gate_repository.path.as_uri()}"
    if way == "wheel":
        assert outside.run(*pip, "wheel", "--no-deps", str(gate_repository.path), **offline_pip).returncode == 0
        source = str(next(tmp_path.glob("*.whl")))
    outside.run(sys.executable, "-m", "venv", "--without-pip", "venv")
    done = outside.run(*pip, "--python", "venv/bin/python", "install", source, **offline_pip)
    assert done.returncode == 0 and "pre_commit" not in done.stdout.splitlines()[-1].replace("-", "_"), done.stderr
    landed.tamper()
    for command, said in (
        (["check"], "locked-edited"),
        (["explain", "qa-failed"], "Fix: "),
        (["audit", "--format", "html"], "<script"),
    ):
        assert said in landed.run(str(tmp_path / "venv/bin/recursive-gate"), *command).stdout
