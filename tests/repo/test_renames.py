import random

import pytest
from project import SUMMARY, errors, file_list

from recursive_gate.repo import renames

pytestmark = pytest.mark.slow

NOISE = random.Random(7).randbytes(3 << 20)
CONTENTS = {
    "many edited files": {f"f{n}.py": "".join(f"line {at} of {n}\n" for at in range(30)).encode() for n in range(120)},
    "one line of JSON": {"a.json": str([{"id": n, "name": f"row {n}"} for n in range(200)]).encode()},
    "a large binary": {"a.bin": NOISE},
}


def move_and_edit(project, contents, new_name=str):
    for name, content in contents.items():
        project.write(f"old/{name}", content)
    project.land()
    project.finish()
    project.git("rm", "-rq", "old")
    for name, content in contents.items():
        project.write(f"new/{new_name(name)}", content + b" ")
    project.lock(SUMMARY, file_list("app/report.py", *(f"new/{new_name(name)}" for name in contents)))


@pytest.mark.parametrize("kind", CONTENTS)
def test_a_renamed_and_edited_file_needs_one_of_its_names(project, kind):
    move_and_edit(project, CONTENTS[kind])
    objects = project.git("count-objects")
    assert errors(project.check()) == [] and project.git("count-objects") == objects
    assert errors(project.staged()) == errors(project.at_merge()) == []


def test_the_server_hook_sees_the_pushed_content(project):
    move_and_edit(project, CONTENTS["one line of JSON"])
    server = project.clone("server.git", "--bare", "--branch=main")
    server.write("hooks/pre-receive", "#!/bin/sh\nexec recursive-gate hook pre-receive\n")
    (server.path / "hooks/pre-receive").chmod(0o755)
    project.land()
    assert "passed" in project.run("git", "push", str(server.path), "main").stderr


def test_a_finding_says_when_the_search_was_cut_short(project, monkeypatch):
    monkeypatch.setattr(renames, "RENAME_LIMIT", 2)
    move_and_edit(project, dict(list(CONTENTS["many edited files"].items())[:3]), "other-{}".format)
    assert ["limit" in found.note for found in project.at_merge().errors] == [True] * 3
