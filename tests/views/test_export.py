import json

import pytest
from project import FOLDER, MOVED, NEXT, PHASES, PLAN, SUMMARY_ADDENDUM, file_list

pytestmark = pytest.mark.slow


def test_export_gives_true_runs_with_a_patch_that_applies(project):
    start = project.git("rev-parse", "HEAD")
    project.write("app/logo.png", b"\x89PNG\0secret")
    project.finish("app/report.py", "app/new.py", summary=file_list("app/report.py", "app/new.py", "app/logo.png"))
    project.finish("app/legacy.py", folder=NEXT)
    project.land()
    project.code("app/report.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    project.tamper(PLAN.replace(FOLDER, NEXT))
    project.plan(".recursive/run/09-open")
    project.land()
    done = project.cli("export")
    (line,) = map(json.loads, done.stdout.splitlines())
    assert [document["path"] for document in line["documents"]] == [*PHASES[:5], SUMMARY_ADDENDUM, *PHASES[5:]]
    assert (
        line["run"] == "07-export" and line["documents"][3]["text"] == project.read(PLAN) and len(line["commits"]) == 4
    )
    assert "08-next: it has errors: locked-edited" in done.stderr and "09-open: it is not finished" in done.stderr
    assert "secret" not in line["diff"] and "legacy" not in line["diff"] and ".recursive" not in line["diff"]
    project.git("switch", "-q", "--detach", start)
    assert project.run("git", "apply", "--exclude=*.png", stdin=line["diff"]).returncode == 0
    assert project.read("app/report.py").strip() == project.git("show", "main:app/report.py")


def test_a_run_keeps_its_errors_under_a_new_name(project):
    project.finish(summary=file_list("README.md"))
    project.land()
    project.git("mv", FOLDER, MOVED)
    project.land()
    for name in ("07-export", "08-export"):
        done = project.cli("export", "--run", name)
        assert not done.stdout and "08-export: it has errors: diff-unlisted" in done.stderr


def test_export_finds_code_that_was_committed_before_its_summary(project):
    project.git("switch", "-q", "main")
    project.plan()
    project.commit()
    for path in ("app/report.py", "README.md"):
        project.code(path)
        project.commit()
    for path in PHASES[4:]:
        project.lock(path, file_list("app/report.py"))
    project.commit()
    diff = json.loads(project.cli("export").stdout)["diff"]
    assert diff.count("diff --git") == 1 and "+++ b/app/report.py" in diff


def test_export_has_the_listed_code_of_unfinished_commits_and_no_other(project):
    project.git("switch", "-q", "main")
    project.plan()
    project.code("app/early.py", "scratch.txt")
    project.commit()
    project.finish(summary=file_list("app/early.py", "app/report.py"))
    project.commit()
    diff = json.loads(project.cli("export").stdout)["diff"]
    assert [line[6:] for line in diff.splitlines() if line.startswith("+++")] == ["app/early.py", "app/report.py"]


def test_export_leaves_out_a_waived_run_unless_asked(landed):
    landed.tamper()
    landed.land()
    landed.cli("baseline")
    landed.commit()
    assert landed.cli("export").stdout == "" and json.loads(landed.cli("export", "--include-waived").stdout)
