import pytest
from project import CONFIG, errors, everything, file_list

FULL = ["00-requirements", "01-as-is", "02-to-be-plan", "03-implementation-summary", "04-test-summary", "05-manual-qa"]
LAYOUTS = [
    (".recursive/run", FULL),
    (".codex/rlm", FULL),
    ("rlm", FULL),
    (".recursive/run", ["00-requirements", "01-as-is", "02-to-be", "03-implementation", "04-verification"]),
    ("rlm", ["00-requirements", "01-as-is", "02-to-be", "03-implementation-summary", "04-manual-qa"]),
]


@pytest.mark.parametrize("home", ["", "services/my api/"])
@pytest.mark.parametrize(("root", "stems"), LAYOUTS)
def test_each_layout_at_any_depth(project, home, root, stems):
    paths = [f"{home}{root}/csv/{stem}.md" for stem in stems]
    for path in paths:
        project.lock(path, file_list("lib/csv.py") if path == paths[3] else "R1: export.\n")
    project.code(f"{home}lib/csv.py", f"{home}{root}/csv/evidence/tests.log", f"{home}{root.split('/')[0]}/STATE.md")
    assert everything(project.at_merge()) == []
    project.tamper(paths[2])
    project.code(f"{home}lib/other.py")
    assert errors(project.check()) == [("diff-unlisted", f"{home}lib/other.py"), ("locked-edited", paths[2])]


def test_ledgers_at_the_top_belong_to_the_rlm_layout_alone(project):
    project.code("DECISIONS.md", "NOTES.md")
    project.write("rlm/docs/readme.md", "No run.\n")
    assert ("diff-no-run", "DECISIONS.md") in everything(project.check())
    project.write("rlm/csv/00-requirements.md", "R1: export.\n")
    assert everything(project.check()) == [("diff-no-run", "NOTES.md"), ("diff-no-run", "rlm/docs/readme.md")]


def test_a_package_called_rlm_is_code(project):
    files = [
        "rlm/core/01-intro.md",
        "rlm/core/addenda/a.md",
        "rlm/core/model.py",
        "rlm/core/subagents/a.md",
        "rlm/x/a.py",
    ]
    for path in files:
        project.write(path, "Status: LOCKED\n")
    assert everything(project.check()) == [("diff-no-run", path) for path in files]
    project.land()
    project.code("rlm/core/model.py")
    assert everything(project.check()) == [("diff-no-run", "rlm/core/model.py")]


def test_a_folder_with_no_phase_is_the_workflows_own(project):
    typo = ".recursive/run/07-export/00-requirments.md"
    project.draft(typo)
    assert everything(project.check()) == [("phase-unknown", typo), ("workflow-changed", typo)]


def test_what_a_run_holds_is_no_run(landed):
    landed.write(".recursive/run/07-export/evidence/.recursive/run/01-x/02-to-be-plan.md", "Status: LOCKED\n")
    landed.write(".recursive/run/07-export/scratch.md", "Status: LOCKED\n")
    assert everything(landed.check()) == []


def test_an_ignored_folder_hides_its_runs_and_its_code(project):
    project.write(CONFIG, "ignore-paths: [vendor/, '.recursive/run/old-*']\n")
    project.land()
    for path in ("vendor/.recursive/run/01-x/02-to-be-plan.md", ".recursive/run/old-1/02-to-be-plan.md", "vendor/a.py"):
        project.write(path, "Status: LOCKED\n")
    assert everything(project.check()) == []


def test_a_layout_with_neither_plan_nor_summary_takes_no_code(project):
    project.write(CONFIG, "layouts: {adr: {root: adr, phases: [{file: proposal.md}, {file: decision.md}]}}\n")
    project.land()
    project.lock("adr/csv/proposal.md")
    project.code("app/report.py")
    assert everything(project.check()) == everything(project.at_merge()) == [("diff-no-run", "app/report.py")]
