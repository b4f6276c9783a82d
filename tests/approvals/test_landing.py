"""One verdict with approvals on, however a branch lands."""

import shutil

import pytest
from approvers import LANDINGS, Person, assert_every_way, land, on_main, requiring, signatures, trusting, verdicts
from project import (
    CONFIG,
    FOLDER,
    MOVED,
    NEXT,
    PLAN,
    PLAN_ADDENDUM,
    QA,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    errors,
    everything,
    file_list,
)

pytestmark = pytest.mark.slow

MISSING, INVALID = "approval-missing", "approval-invalid"
CODE = "app/report.py"


def phase_by_phase(project, lead=None):
    """A commit for each step of a run. Each signature comes in a commit after what it approves."""
    project.plan()
    project.commit()
    project.code(CODE)
    project.commit()
    for path, body in ((SUMMARY, file_list(CODE)), (TESTS, "R1 holds.\n"), (QA, "R1 holds.\n")):
        project.lock(path, body)
        project.commit()
    for path in (PLAN, QA) if lead else ():
        lead.approve(path)
        project.commit()


def follow_up(project, number=1):
    project.code(CODE)
    project.lock(SUMMARY_ADDENDUM.replace("-01", f"-0{number}"), file_list(CODE))
    project.commit()


def test_signatures_in_later_commits_land_every_way_beside_other_work_in_the_same_file(project):
    phase_by_phase(project, requiring(project, "plan, qa"))
    on_main(project, {CODE: "import csv\n" + project.git("show", f"main:{CODE}") + "\n"})
    assert_every_way(project)


def test_an_unsigned_run_is_refused_every_way(project):
    requiring(project, "plan, qa")
    phase_by_phase(project)
    assert_every_way(project, (MISSING, PLAN), (MISSING, QA))


def test_it_is_a_warning_until_it_lands(project):
    requiring(project, "plan, qa")
    project.plan()
    project.commit()
    project.code(CODE)
    report = project.staged()
    assert report.ok and everything(report) == [(MISSING, PLAN)]


def test_code_after_the_approval_is_refused_every_way_until_it_is_approved(project):
    lead = requiring(project, "qa", "require-run: ['app/**']\n")
    phase_by_phase(project, lead)
    project.code(CODE)
    (finding,) = project.at_merge().errors
    assert finding.files == (CODE,) and CODE in finding.message
    assert_every_way(project, (MISSING, QA))
    lead.approve(QA)
    assert_every_way(project)


def test_where_code_needs_no_run_an_audit_cannot_tell_a_late_commit_from_separate_work(project):
    phase_by_phase(project, requiring(project, "qa"))
    project.code(CODE)
    found = verdicts(project)
    assert found.pop("audit of a rebase") == []
    assert found == {question: [(MISSING, QA)] for question in found}
    land(project, "rebase")
    assert (MISSING, QA) in everything(project.audit())


@pytest.mark.parametrize("how", LANDINGS)
def test_a_follow_up_needs_its_own_approval(project, how):
    lead = requiring(project, "plan, qa")
    phase_by_phase(project, lead)
    land(project, how)
    follow_up(project)
    assert_every_way(project, (MISSING, QA))
    lead.approve(QA)
    assert_every_way(project)


def test_code_cannot_land_ahead_of_its_qa_unless_an_approver_waives_that(project):
    lead = requiring(project, "qa")
    project.plan()
    project.commit()
    follow_up(project)
    assert_every_way(project, (MISSING, QA))
    lead.waive(MISSING, QA)
    assert_every_way(project)
    follow_up(project, 2)
    assert errors(project.at_merge()) == [(MISSING, QA)]


def test_two_runs_of_one_branch_change_one_file(project):
    lead = requiring(project, "qa")
    for folder in (FOLDER, NEXT):
        project.finish(folder=folder)
        project.commit()
    lead.approve(QA, QA.replace(FOLDER, NEXT))
    assert_every_way(project)


def test_a_plan_lands_ahead_of_its_code(project):
    lead = requiring(project, "plan, qa")
    project.plan()
    assert errors(project.at_merge()) == [(MISSING, PLAN)]
    lead.approve(PLAN)
    assert_every_way(project)


@pytest.mark.parametrize("how", LANDINGS)
def test_others_work_in_its_file_while_a_run_is_under_way(project, how):
    lead = requiring(project, "plan, qa")
    project.plan()
    lead.approve(PLAN)
    project.commit()
    land(project, how)
    on_main(project, {CODE: "import csv\n" + project.read(CODE)})
    project.git("merge", "-q", "main")
    phase_by_phase(project, lead)
    on_main(project, {CODE: "import io\n" + project.git("show", f"main:{CODE}") + "\n"})
    assert_every_way(project)


def test_a_commit_slipped_in_below_the_approved_code_is_refused_every_way(project):
    lead = requiring(project, "qa", "require-run: ['app/**']\n")
    project.plan()
    plan = project.commit()
    phase_by_phase(project, lead)
    project.git("switch", "-qc", "slipped", plan)
    project.write(CODE, "import backdoor\n" + project.read(CODE))
    project.commit()
    project.git("rebase", "-q", "slipped", "work")
    assert_every_way(project, (MISSING, QA))


def test_another_run_changes_its_file_while_a_run_is_under_way(project):
    lead = requiring(project, "qa", "require-run: ['app/**']\n")
    project.plan(NEXT)
    project.commit()
    phase_by_phase(project, lead)
    land(project, "rebase")
    project.finish(folder=NEXT)
    lead.approve(QA.replace(FOLDER, NEXT))
    assert_every_way(project)


def test_reverted_code_lands_again_with_a_new_approval(project):
    lead = requiring(project, "qa")
    before = project.read(CODE)
    phase_by_phase(project, lead)
    land(project, "merge")
    project.write(CODE, before)
    project.land()
    follow_up(project)
    assert errors(project.at_merge()) == [(MISSING, QA)]
    lead.approve(QA)
    assert_every_way(project)


def test_an_addendum_to_the_plan_keeps_its_signature_under_a_new_number(project):
    lead = requiring(project, "plan")
    project.plan()
    lead.approve(PLAN)
    project.lock(PLAN_ADDENDUM)
    assert errors(project.at_merge()) == [(MISSING, PLAN_ADDENDUM)]
    lead.approve(PLAN_ADDENDUM)
    project.commit()
    project.git("mv", PLAN_ADDENDUM, PLAN_ADDENDUM.replace("-01", "-02"))
    assert_every_way(project)


def test_a_renumbered_run_keeps_its_signatures(project):
    phase_by_phase(project, requiring(project, "plan, qa"))
    project.git("mv", FOLDER, MOVED)
    assert_every_way(project)
    (run,) = project.check().review.runs
    assert [approval.path for approval in run.approvals] == [path.replace(FOLDER, MOVED) for path in (PLAN, QA)]


def test_a_run_under_another_name_does_not(project):
    phase_by_phase(project, requiring(project, "plan"))
    project.git("mv", FOLDER, NEXT)
    (finding, _) = project.at_merge().errors
    assert finding.rule == INVALID and "another run" in finding.message


@pytest.mark.parametrize("copy", [MOVED, f"packages/web/{FOLDER}"])
def test_a_copy_under_the_same_name_is_not_approved(project, copy):
    lead = requiring(project, "plan")
    project.plan()
    lead.approve(PLAN)
    project.land()
    shutil.copytree(project.path / FOLDER, project.path / copy)
    (finding,) = project.at_merge().errors
    assert (finding.rule, finding.path) == (INVALID, PLAN.replace(FOLDER, copy)) and "a copy" in finding.message


def test_a_change_cannot_bring_its_own_approver_in_an_earlier_commit(project):
    lead, agent = requiring(project, "plan"), Person(project, "agent")
    project.write(CONFIG, trusting(lead, agent, roles="plan"))
    project.commit()
    project.finish()
    agent.approve(PLAN)
    found = verdicts(project)
    # Once the commits have landed one by one, nothing tells them from two pull requests.
    assert found.pop("audit of a rebase") == []
    assert found == {question: [(INVALID, PLAN)] for question in found}
    assert any(f"{agent.name} may approve" in found.message for found in project.check().warnings)


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_rotating_a_key_spoils_no_history_and_ends_its_power(project, how):
    old, new = requiring(project, "plan, qa"), Person(project, "successor")
    phase_by_phase(project, old)
    land(project, how)
    project.write(CONFIG, trusting(old, new, roles="plan, qa"))
    project.commit()
    land(project, how)
    project.plan(NEXT)
    next_plan = PLAN.replace(FOLDER, NEXT)
    old.approve(next_plan)
    project.commit()
    on_main(project, {CONFIG: trusting(new, roles="plan, qa")})
    assert project.audit("main").ok
    assert_every_way(project, (INVALID, next_plan))
    new.approve(next_plan)
    assert_every_way(project)
    assert errors(project.audit("main", policy_from="main")) == [(INVALID, PLAN), (INVALID, QA)]


def test_archiving_a_run_asks_nothing_of_its_retired_approver(project):
    phase_by_phase(project, requiring(project, "plan, qa"))
    land(project, "merge")
    project.write(CONFIG, trusting(Person(project, "successor"), roles="plan, qa"))
    project.land()
    project.cli("archive", "07")
    assert_every_way(project)
    (run,) = project.audit().review.runs
    assert [approval.by for approval in run.approvals] == ["lead@example.invalid"] * 2


def test_the_setting_holds_from_its_commit_unless_one_policy_is_applied_to_all(landed):
    requiring(landed, "plan")
    assert landed.audit().ok
    assert errors(landed.audit(policy_from="main")) == [(MISSING, PLAN)]
    follow_up(landed)
    assert_every_way(landed, (MISSING, PLAN))


def test_a_change_cannot_drop_the_setting_for_itself(project):
    requiring(project, "plan")
    project.write(CONFIG, "")
    project.finish()
    report = project.at_merge()
    assert errors(report) == [(MISSING, PLAN)] and "no longer includes plan" in report.warnings[0].message


def test_a_first_push_is_held_to_it(project):
    requiring(project, "plan")
    project.finish()
    project.land()
    project.write(".recursive-gate-waivers.yaml", "version: 1\n")
    project.land()
    push = f"refs/heads/main {project.git('rev-parse', 'main')} refs/heads/main {'0' * 40}\n"
    assert MISSING in project.cli("hook", "pre-push", stdin=push, code=1).stdout


def test_a_signature_after_the_merge_mends_the_push_and_stays_in_the_audit(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.commit()
    old = land(project, "merge")
    for path in (PLAN, QA):
        project.cli("approve", path, "--base", old, "--key", str(lead.key))
    signed = project.commit()
    land(project, "rebase")
    assert project.check(base=old, head="main", steps=True).ok
    assert [found.resolved_in for found in project.audit("main").errors] == [signed, signed]


def test_a_layout_without_qa_has_its_tests_approved(project):
    lead = requiring(project, "qa")
    for name in ("00-requirements", "01-as-is", "02-to-be", "04-verification"):
        project.lock(f"{FOLDER}/{name}.md")
    project.lock(f"{FOLDER}/03-implementation.md", file_list(CODE))
    project.code(CODE)
    assert errors(project.at_merge()) == [(MISSING, f"{FOLDER}/04-verification.md")]
    lead.approve(f"{FOLDER}/04-verification.md")
    assert project.at_merge().ok and len(signatures(project)) == 1
