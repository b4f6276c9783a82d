"""What an approval of QA covers."""

import pytest
from approvers import assert_every_way, land, on_main, requiring, signatures
from project import QA, SUMMARY, SUMMARY_ADDENDUM, file_list

pytestmark = pytest.mark.slow

CODE, PICTURE, OLD, SCRIPT = "app/report.py", "app/logo.png", "app/legacy.py", "app/run.sh"


def replace(project, old, new, path=CODE):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


@pytest.fixture
def approved(project):
    lead = requiring(project, "qa")
    project.finish(CODE, PICTURE, OLD, SCRIPT)
    replace(project, "COLUMN_10 = 10\n", "check()\nsend()\n")
    project.write(PICTURE, b"\x89PNG\0one")
    project.remove(OLD)
    lead.approve(QA)
    project.commit()
    return project


LATER_CHANGES = {
    "a line": (CODE, lambda project: replace(project, "check()", "skip()")),
    "the order": (CODE, lambda project: replace(project, "check()\nsend()\n", "send()\ncheck()\n")),
    "a removal": (CODE, lambda project: replace(project, "COLUMN_5 = 5\n", "")),
    "taken out": (CODE, lambda project: project.git("checkout", "main~1", "--", CODE)),
    "a mode": (SCRIPT, lambda project: (project.path / SCRIPT).chmod(0o755)),
    "a binary file": (PICTURE, lambda project: project.write(PICTURE, b"\x89PNG\0two")),
    "a deletion": (SCRIPT, lambda project: project.remove(SCRIPT)),
    "a deletion undone": (OLD, lambda project: project.git("checkout", "main", "--", OLD)),
}


@pytest.mark.parametrize("name", LATER_CHANGES)
def test_a_later_change_is_named_also_when_the_base_has_moved(approved, name):
    path, change = LATER_CHANGES[name]
    on_main(approved, {CODE: "import csv\n" + approved.git("show", f"main:{CODE}") + "\n"})
    change(approved)
    for _ in ("as it forked", "rebased"):
        (finding,) = approved.at_merge(select=["approval-missing"]).errors
        assert finding.files == (path,)
        approved.git("rebase", "-q", "main")


def test_the_same_lines_in_another_place_are_a_change(approved):
    replace(approved, "send()\n", "")
    replace(approved, "COLUMN_15 = 15\n", "COLUMN_15 = 15\nsend()\n")
    assert approved.at_merge().errors[0].files == (CODE,)


def test_no_setting_of_git_changes_what_is_covered(approved):
    on_main(approved, {CODE: "import csv\n" + approved.git("show", f"main:{CODE}") + "\n"})
    approved.git("rebase", "-q", "main")
    for name, value in {
        "diff.noprefix": "true",
        "diff.context": "0",
        "color.ui": "always",
        "diff.external": "false",
    }.items():
        approved.git("config", name, value)
    assert approved.at_merge().ok


def test_a_renamed_file_survives_other_work_under_its_old_name(project):
    lead = requiring(project, "qa")
    project.finish(summary=file_list(CODE, "app/export.py"))
    project.git("mv", CODE, "app/export.py")
    lead.approve(QA)
    project.commit()
    on_main(project, {CODE: "import csv\n" + project.git("show", f"main:{CODE}") + "\n"})
    assert_every_way(project)


def test_an_approval_that_has_landed_does_not_cover_the_same_lines_again(project):
    lead = requiring(project, "qa")
    project.finish()
    line = project.read(CODE).splitlines(keepends=True)[-1]
    lead.approve(QA)
    project.commit()
    land(project, "merge")
    project.write(CODE, "import csv\n" + project.read(CODE))
    project.land()
    project.write(CODE, project.read(CODE) + line)
    project.lock(SUMMARY_ADDENDUM, file_list(CODE))
    (file,) = signatures(project)
    file.write_bytes(file.read_bytes() + b"\n")
    assert [(found.rule, found.files) for found in project.at_merge().errors] == [("approval-missing", (CODE,))]


def test_a_working_tree_with_other_line_ends_signs_what_is_committed(project):
    lead = requiring(project, "qa")
    project.git("config", "core.autocrlf", "true")
    project.finish()
    for path in (CODE, SUMMARY, QA):
        project.write(path, project.read(path).replace("\n", "\r\n"))
    lead.approve(QA)
    project.commit()
    on_main(project, {CODE: "import csv\n" + project.git("show", f"main:{CODE}") + "\n"})
    project.git("rebase", "-q", "main")
    assert project.at_merge().ok
