import json

import pytest
from project import FOLDER, MOVED, NEXT, PLAN, REQUIREMENTS, SUMMARY, file_list

from recursive_gate.changes import owner_index
from recursive_gate.store.session import with_session
from recursive_gate.views.why import find_file_origins

pytestmark = pytest.mark.slow

REPORT = "app/report.py"


def changes(project, target):
    return json.loads(project.cli("why", target, "--format", "json").stdout)["changes"]


def runs(project, target):
    return [change["run"] for change in changes(project, target)]


def test_a_line_has_its_run_requirements_entry_and_commit(project):
    project.finish()
    project.lock(REQUIREMENTS, "### `R1` Reports download as CSV\n\n### R2: **Dates** are ISO\n\n- R1: see above\n")
    commit = project.commit("Export reports")
    merge = project.land()
    (change,) = changes(project, f"{REPORT}:21")
    assert (change["run"], change["commit"], change["landed_in"]) == ("07-export", commit, merge)
    assert change["requirements"] == [
        {"id": "R1", "title": "Reports download as CSV"},
        {"id": "R2", "title": "Dates are ISO"},
    ]
    entry = change["entry"]
    assert entry["path"] == SUMMARY
    assert entry["text"] == project.read(SUMMARY).splitlines()[entry["line"] - 1] == f"- `{REPORT}`"
    said = project.cli("why", "report.py:21:4", cwd="app").stdout
    assert "Export reports" in said and "R2  Dates are ISO" in said and f"{SUMMARY}:{entry['line']}" in said
    assert runs(project, f"{REPORT}:1") == [None]


def test_a_cached_answer_does_not_outlive_a_new_requirement(landed):
    def requirement_ids():
        return [one["id"] for one in changes(landed, f"{REPORT}:21")[0]["requirements"]]

    assert requirement_ids() == requirement_ids() == ["R1"]
    landed.cli("addendum", REQUIREMENTS, "--lock", "--message", "R2: dates are ISO.")
    landed.commit()
    assert requirement_ids() == ["R1", "R2"]


def test_renames_of_the_file_and_of_the_run_are_followed(landed):
    name = 'app/"bericht" ü[1].py'
    landed.git("mv", REPORT, name)
    landed.git("mv", FOLDER, MOVED)
    landed.land()
    assert [(change["run"], change["path"]) for change in changes(landed, name)] == [
        (None, name),
        ("08-export", REPORT),
        (None, REPORT),
    ]
    (change,) = changes(landed, f"{name}:21")
    assert (change["path"], change["entry"]["path"]) == (REPORT, SUMMARY.replace(FOLDER, MOVED))
    assert runs(landed, REPORT) == [None, "08-export", None]


def test_runs_that_land_together_each_have_their_own_lines(project):
    project.finish()
    project.commit()
    project.finish(folder=NEXT)
    project.land()
    assert runs(project, REPORT) == ["08-next", "07-export", None]
    assert (runs(project, f"{REPORT}:21"), runs(project, f"{REPORT}:22")) == (["07-export"], ["08-next"])


def test_unlisted_uncommitted_and_uncounted_work_say_so(project):
    project.finish("app/legacy.py")
    project.code(REPORT, "AGENTS.md")
    project.land()
    assert "not listed by the run" in project.cli("why", f"{REPORT}:21").stdout
    assert "does not count this file as code" in project.cli("why", "AGENTS.md").stdout
    project.write(REPORT, "FIRST = 1\n" + project.read(REPORT))
    assert "not committed yet" in project.cli("why", f"{REPORT}:1").stdout
    assert runs(project, f"{REPORT}:22") == ["07-export"]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (f"{REPORT}:22", "has 21 lines"),
        (f"{REPORT}:0", "counted from 1"),
        ("app", "is a folder"),
        ("app/reprot.py", "check the spelling"),
        (PLAN, f"recursive-gate log {PLAN}"),
    ],
)
def test_a_question_with_no_answer_names_the_cause(landed, target, cause):
    assert cause in landed.cli("why", target, code=2).stderr


def test_the_answer_is_the_same_wherever_history_is_cut_into_blocks(project, monkeypatch):
    project.git("switch", "-q", "main")
    project.plan()
    project.commit()
    for _ in range(6):
        project.code(REPORT)
        project.commit()
    project.lock(SUMMARY, file_list(REPORT))
    project.commit()

    def answer():
        origins = with_session(project.path, lambda session: find_file_origins(session, REPORT)).origins
        return [(origin.run and origin.run.id, len(origin.touches)) for origin in origins]

    assert answer() == answer() == [("07-export", 6), (None, 1)]
    monkeypatch.setattr(owner_index, "BLOCK", 2)
    monkeypatch.setattr(owner_index, "LOOK_BACK", 0)
    assert answer() == [("07-export", 6), (None, 1)]
