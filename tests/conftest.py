import os
import shutil
import subprocess
import sys

import pytest
from project import BIN, ROOT, Project
from tools import absent

CORPUS = ROOT.parent / "shared" / "corpus" / "role-model.bundle"


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that are marked slow")
    parser.addoption("--clients", action="store_true", help="run only the tests inside real agents and Gitea")


def pytest_ignore_collect(collection_path, config):
    """The tests in clients/ run alone, and only on request."""
    is_client_test = collection_path.is_relative_to(ROOT / "tests/clients")
    if collection_path.is_file() and is_client_test != config.getoption("--clients"):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_configure():
    """No test may see the developer's git settings, or the hook or CI job that started it."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GITHEAD_", "PRE_COMMIT", "GATE_")) or name.endswith("_COLOR"):
            del os.environ[name]
    os.environ.update(
        GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}"
    )
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Test Author", f"GIT_{role}_EMAIL": "author@example.invalid"})


@pytest.fixture(scope="session")
def tool():
    return lambda name: shutil.which(name) or absent(f"{name} is not installed")


@pytest.fixture(scope="session")
def _started(tmp_path_factory):
    return Project.start(tmp_path_factory.mktemp("started"), "--template=")


@pytest.fixture
def project(_started, tmp_path):
    """A repository with one commit on main, and the branch `work` checked out."""
    return Project(shutil.copytree(_started.path, tmp_path.resolve() / "project"))


@pytest.fixture
def landed(project):
    """The same, after a whole run has been merged."""
    project.finish()
    project.land()
    return project


@pytest.fixture
def corpus(tmp_path):
    if not CORPUS.exists():
        pytest.skip("the role-model history is not in ../shared")
    subprocess.run(["git", "clone", "-q", CORPUS, tmp_path / "role-model"], check=True)
    return Project(tmp_path / "role-model")


@pytest.fixture(scope="session")
def gate_repository(tmp_path_factory):
    """This project as a git repository of one commit, so that installs see work that is not committed yet."""
    copy = Project(tmp_path_factory.mktemp("gate"))
    for name in ("recursive_gate", "hooks"):
        shutil.copytree(ROOT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "action.yml", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.path)
    copy.git("init", "-q", "-b", "main")
    copy.commit("recursive-gate")
    return copy


@pytest.fixture(scope="session")
def offline_pip(tmp_path_factory):
    """Variables with which pip installs the gate from the wheels that the Action's lock names."""
    wheels = tmp_path_factory.mktemp("wheels")
    lock = ROOT / "recursive_gate" / "action" / "requirements.txt"
    download = ["download", "-q", "--only-binary", ":all:", "--dest", wheels, "-r", lock]
    done = subprocess.run([sys.executable, "-m", "pip", *download], capture_output=True, text=True)
    if done.returncode:
        absent(f"pip could not get the gate's dependencies: {done.stderr[-300:]}")
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
