"""git may be talkative, slow to fetch, or fail: the gate neither hangs nor gives the wrong advice."""

import pytest
from project import PLAN, errors, git_processes

from recursive_gate import GateError
from recursive_gate.repo.git import Git

pytestmark = pytest.mark.slow


def test_a_flood_on_standard_error_stops_nothing_and_hides_no_cause(project):
    flood = "yes 'For authorised users only.' | head -n 20000 >&2"
    project.git("config", "alias.talk", f"!{flood}; echo answer; echo 'fatal: bad object 123' >&2; exit 1")
    lines = Git(str(project.path)).lines("talk")
    assert next(lines) == "answer"
    with pytest.raises(GateError) as raised:
        next(lines)
    assert raised.value.cause == "git talk failed: fatal: bad object 123"


@pytest.mark.parametrize("depth", [0, 1])
@pytest.mark.parametrize("command", ["check --base main~1 --head main", "audit main"])
def test_a_treeless_clone_fetches_no_more_often_for_a_longer_history(landed, depth, command):
    landed.git("config", "uploadpack.allowFilter", "true")
    landed.git("config", "uploadpack.allowAnySHA1InWant", "true")
    fetches = []
    for name in ("short", "long"):
        for _ in range(4):
            landed.code("app/legacy.py")
            landed.commit()
        landed.land()
        landed.tamper()
        landed.land()
        clone = landed.clone(name, f"--filter=tree:{depth}", "--bare")
        fetches.append(sum(line.startswith("fetch") for line in git_processes(clone, *command.split())))
    assert 0 < fetches[1] <= fetches[0]
    assert errors(clone.audit("main")) == errors(landed.audit("main"))
    assert ("locked-edited", PLAN) in errors(clone.audit("main"))


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({".git/index": "damaged" * 20}, "git reset"),
        ({".git/config": "[broken\n"}, "git setting"),
        (
            {
                ".git/config": '[filter "x"]\nclean = false\nrequired = true\n',
                ".gitattributes": "*.py filter=x\n",
                "app/new.py": "NEW = True\n",
            },
            ".gitattributes",
        ),
    ],
)
def test_the_remedy_fits_the_cause(project, files, advice):
    for path, content in files.items():
        project.write(path, content)
    said = project.cli("check", code=2).stderr
    assert advice in said.partition("= fix:")[2] and "fsck" not in said
