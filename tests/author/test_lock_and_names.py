import pytest
from project import BODY, FOLDER, NEXT, PHASES, PLAN, QA, SUMMARY, draft_text, everything, file_list, rules

pytestmark = pytest.mark.slow


def addenda(project):
    return sorted(path.name for path in (project.path / FOLDER / "addenda").iterdir())


@pytest.mark.parametrize(
    ("locked", "about", "name"),
    [
        (4, PLAN, "02-to-be-plan"),
        (5, PLAN, "04-test-summary.upstream-gap.02-to-be-plan"),
        (6, SUMMARY, "05-manual-qa.upstream-gap.03-implementation-summary"),
        (7, PLAN, "02-to-be-plan.correction"),
        (7, QA, "05-manual-qa"),
    ],
)
def test_an_addendums_name_puts_no_duty_on_a_sealed_phase(project, locked, about, name):
    for path in PHASES[:locked]:
        project.lock(path)
    for _ in range(2):
        project.cli("addendum", about, "--lock", "-m", "Dates are in UTC.")
    assert addenda(project) == [f"{name}.addendum-01.md", f"{name}.addendum-02.md"]


def test_files_that_an_addendum_to_a_finished_runs_plan_lists_are_covered(project):
    project.finish()
    project.code("app/legacy.py")
    project.cli("addendum", PLAN, "--unlisted", "--lock", "-m", "It needs the old reader too.")
    assert "diff-unlisted" not in rules(project.at_merge())


def test_a_slice_is_listed_before_there_is_a_summary(project):
    project.plan()
    project.code("app/report.py")
    project.cli("addendum", SUMMARY, "--unlisted", "--lock", "-m", "The model lands first.")
    assert addenda(project) == ["03-implementation-summary.addendum-01.md"]
    assert rules(project.at_merge()) == ["run-incomplete"]


@pytest.fixture
def untraced(project):
    """A plan that can be locked, with a warning."""
    for path in PHASES[:3]:
        project.lock(path)
    project.draft(PLAN, "Nothing about the requirement.\n")
    return project


@pytest.mark.parametrize(("option", "code"), [("--dry-run", 0), ("--strict", 1)])
def test_a_draft_stays_a_draft_and_is_advised_no_addendum(untraced, option, code):
    before = untraced.read(PLAN)
    said = untraced.cli("lock", PLAN, option, code=code)
    assert "requirement-untraced" in said.stdout and "addendum" not in said.stdout + said.stderr
    assert untraced.read(PLAN) == before and not (untraced.path / FOLDER / "locks").exists()


def test_the_advice_on_a_lock_with_warnings_works(untraced):
    assert "before you commit it" in untraced.cli("lock", PLAN).stdout
    untraced.write(PLAN, untraced.read(PLAN).replace("Nothing about the requirement.\n", BODY))
    untraced.cli("lock", PLAN)
    assert everything(untraced.check()) == []


def test_only_the_requirements_may_be_locked_without_gates(project):
    for path, code in zip(PHASES[:2], (0, 1), strict=True):
        project.write(path, draft_text(path).partition("## Coverage Gate")[0])
        assert "section-missing" in project.cli("lock", path, code=code).stdout


@pytest.mark.parametrize("is_copy", [True, False])
def test_a_long_copy_is_found_under_a_new_header(project, is_copy):
    text = BODY + "The export of RUN keeps every column. " * 40 + "\n"
    project.lock(PHASES[0], text.replace("RUN", "07-export"))
    project.land()
    path = PHASES[0].replace(FOLDER, NEXT)
    project.lock(path, text.replace("RUN", "08-next" if is_copy else "a month"))
    assert everything(project.check()) == ([("doc-copied", path)] if is_copy else [])


def test_under_a_workflow_version_a_phase_must_name_its_own_upstream_gap(project):
    project.lock(PHASES[0], header="Workflow version: `memory-phase8`\n")
    for path in PHASES[1:4]:
        project.lock(path)
    project.cli("addendum", PHASES[2], "--lock", "-m", "There are two exports.")
    project.commit()
    project.draft(SUMMARY)
    assert "error[addendum-unread]" in project.cli("lock", SUMMARY, code=1).stdout
    project.draft(SUMMARY, header=f"Inputs:\n- `/{FOLDER}/addenda/{addenda(project)[0]}`\n")
    project.cli("lock", SUMMARY)


@pytest.mark.parametrize("is_kept", [True, False])
def test_deleting_an_unearned_lock_is_noticed_and_moving_it_is_not(project, is_kept):
    path = f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md"
    project.finish()
    project.lock(path, "## Approval Gate\n\n**Result:** FAIL\n")
    project.land()
    if is_kept:
        project.write(path.replace("-01", "-02"), project.read(path))
    project.remove(path)
    assert (("mend-rewritten", path) in everything(project.check())) != is_kept


@pytest.mark.parametrize("given", [FOLDER, "00-requirements.md"])
def test_a_path_that_is_nearly_a_documents_gets_the_whole_one(project, given):
    project.draft(f"{FOLDER}/00-requirements.md")
    assert f" {FOLDER}/00-requirements.md" in project.cli("lock", given, code=2).stderr


@pytest.mark.parametrize(("entry", "is_noted"), [("app/gohst.py", True), ("app/ghost.py", False)])
def test_retracting_what_no_list_names_is_pointed_out(project, entry, is_noted):
    project.finish(summary=file_list("app/report.py", "/app/ghost.py"))
    said = project.cli("addendum", SUMMARY, "--retract", entry, "--message", "It was never written.").stdout
    assert (f"no list of 07-export names `{entry}`" in said) == is_noted
