"""The choice of base, steps, and the audit."""

import pytest
from project import (
    CONFIG,
    FOLDER,
    MOVED,
    PLAN,
    QA,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    errors,
    everything,
    file_list,
)

from recursive_gate import GateError

OTHER = ".recursive/run/09-import"


def test_gate_base_names_the_branch_below_a_stacked_one(project):
    project.code("app/legacy.py")
    project.commit()
    project.git("switch", "-qc", "stacked")
    project.finish()
    assert errors(project.check()) == [("diff-unlisted", "app/legacy.py")]
    project.git("config", "branch.stacked.gateBase", "work")
    assert everything(project.check()) == []
    project.git("config", "branch.stacked.gateBase", "gone")
    with pytest.raises(GateError, match="gone"):
        project.check()


def test_a_configured_base_is_used_but_a_branch_cannot_name_itself(project):
    project.write(CONFIG, "base: work\n")
    project.finish()
    project.code("app/legacy.py")
    project.commit()
    assert errors(project.check()) == [("diff-unlisted", "app/legacy.py")]
    project.git("switch", "-qc", "next")
    assert project.check().compared.base == "work"


@pytest.mark.parametrize("ahead", ["main", "origin/main"])
def test_the_nearer_copy_of_the_default_branch_is_the_base(project, ahead):
    project.git("switch", "-q", "main")
    clone = project.clone("clone")
    source = clone if ahead == "main" else project
    source.code("app/legacy.py")
    source.commit()
    clone.git("fetch", "-q")
    clone.git("switch", "-qc", "topic", ahead)
    clone.finish()
    report = clone.check()
    assert everything(report) == [] and report.compared.base == ahead


def test_without_a_default_branch_it_says_so_and_will_not_judge_a_merge(project):
    project.git("branch", "-m", "main", "stable")
    assert "no default branch" in project.check().notes[0]
    with pytest.raises(GateError, match="no default branch"):
        project.check(merge=True)


def test_an_orphan_branch_is_judged_whole(landed):
    landed.git("switch", "-q", "--orphan", "pages")
    landed.write("index.html", "Hello\n")
    landed.commit()
    assert everything(landed.check()) == [("diff-no-run", "index.html")]
    with pytest.raises(GateError, match="share no history"):
        landed.check(base="main")


def test_merging_into_the_default_branch_is_judged_as_landing(project):
    project.plan()
    project.code("app/report.py")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-commit", "work")
    assert errors(project.check(staged=True)) == [("diff-no-summary", SUMMARY)]


def test_pulling_several_landed_changes_into_main_is_not_one_change(project):
    project.git("switch", "-q", "main")
    clone = project.clone("clone")
    project.git("switch", "-q", "work")
    project.finish()
    project.land()
    project.code("app/legacy.py")
    project.land()
    clone.code("README.md")
    clone.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-commit")
    assert everything(clone.check(staged=True)) == []


def test_an_audit_does_not_blame_a_branch_for_catching_up(project):
    project.git("branch", "slow")
    project.finish()
    project.land()
    project.code("app/legacy.py")
    project.land()
    project.git("switch", "-q", "slow")
    project.commit()
    project.git("merge", "-q", "-m", "Catch up", "main")
    assert project.audit().ok


def commit_to_main_in_steps(project, *, stray):
    project.git("switch", "-q", "main")
    project.write(CONFIG, "require-run: ['app/**']\n")
    start = project.commit()
    project.plan()
    project.commit()
    project.code("app/report.py", *stray)
    project.commit()
    project.code("README.md")
    project.commit()
    project.lock(SUMMARY, file_list("app/report.py"))
    project.commit()
    return start


def test_a_summary_on_main_answers_for_its_earlier_commits_and_no_others(project):
    start = commit_to_main_in_steps(project, stray=[])
    for report in (project.check(base=start, steps=True), project.audit(f"{start}..HEAD")):
        assert everything(report) == [("diff-no-run", "README.md"), ("run-incomplete", QA)]


def test_a_later_addendum_completes_a_summary_on_main(project):
    start = commit_to_main_in_steps(project, stray=["app/legacy.py"])
    (finding,) = project.check(base=start, steps=True).errors
    assert (finding.rule, finding.path) == ("diff-unlisted", "app/legacy.py")
    project.follow(finding.hint)
    project.commit()
    assert project.check(base=start, steps=True).ok and project.audit(f"{start}..").ok


def test_reaching_back_leaves_out_another_runs_commit(project):
    project.git("switch", "-q", "main")
    project.plan()
    project.code("app/report.py")
    project.commit()
    project.finish("app/report.py", "app/legacy.py", folder=OTHER)
    project.commit()
    project.lock(SUMMARY, file_list("app/report.py"))
    assert everything(project.staged()) == []


def test_an_unlisted_file_that_landed_is_resolved_by_a_later_addendum(project):
    start = project.git("rev-parse", "HEAD")
    project.finish()
    project.code("app/legacy.py")
    merge = project.land()
    project.lock(SUMMARY_ADDENDUM, file_list("app/legacy.py"))
    listed = project.commit()
    project.land()
    assert [(found.commit, found.resolved_in) for found in project.audit().errors] == [(merge, listed)]
    assert project.check(base=start, steps=True).ok


@pytest.mark.parametrize("finished", [True, False])
def test_steps_about_to_land_may_be_unfinished_only_on_the_way(project, finished):
    project.plan()
    project.code("app/report.py")
    project.commit()
    if finished:
        project.lock(SUMMARY, file_list("app/report.py"))
        project.lock(TESTS)
        project.lock(QA)
    project.commit()
    assert project.check(base="main", steps=True).ok
    assert errors(project.check(base="main", steps=True, merge=True)) == (
        [] if finished else [("diff-no-summary", SUMMARY)]
    )


def test_an_audit_range_has_only_what_it_brings(landed):
    landed.tamper()
    first = landed.commit()
    landed.tamper(SUMMARY)
    landed.commit()
    assert errors(landed.audit(f"{first}..HEAD")) == [("locked-edited", SUMMARY)]


def test_a_fault_that_comes_back_is_one_open_finding(landed):
    landed.tamper()
    first = landed.commit()
    for _ in range(2):
        landed.git("revert", "--no-edit", "HEAD")
    assert [(found.commit, found.resolved_in) for found in landed.audit().errors] == [(first, None)]


def test_an_audit_filters_by_run_and_date(landed):
    landed.finish("app/legacy.py", folder=OTHER)
    landed.land()
    for path, day in ((PLAN, "2020-01-05"), (PLAN.replace(FOLDER, OTHER), "2020-03-05")):
        landed.tamper(path)
        landed.git("commit", "-qam", "Edit", f"--date={day}T12:00:00Z")
    assert [found.run for found in landed.audit(run="07").findings] == ["07-export"]
    assert [found.run for found in landed.audit(since="2020-03-05").errors] == ["09-import"]
    with pytest.raises(GateError, match="did you mean 07-export"):
        landed.audit(run="07-exprot")
    with pytest.raises(GateError, match="YYYY-MM-DD"):
        landed.audit(since="last week")


def test_seal_at_merge_frees_a_branch_but_not_main(project):
    project.write(CONFIG, "seal-at: merge\n")
    project.land()
    project.finish()
    project.commit()
    project.tamper()
    project.commit()
    assert project.audit().ok
    project.land()
    assert project.audit().ok
    project.tamper()
    project.land()
    assert errors(project.audit()) == errors(project.check()) == [("locked-edited", PLAN)]


def test_a_pull_on_main_is_not_one_change_in_a_push_or_an_audit(project):
    project.git("switch", "-q", "main")
    clone = project.clone("clone")
    project.finish()
    project.commit()
    project.code("docs/notes.md")
    project.commit()
    clone.code("README.md")
    clone.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit")
    assert everything(clone.check(base="origin/main", steps=True)) == [("diff-no-run", "README.md")]
    assert everything(clone.audit()) == [("diff-no-run", "README.md"), ("diff-no-run", "docs/notes.md")]


@pytest.mark.parametrize("unlisted", [[], ["app/legacy.py"]])
def test_a_release_merge_is_judged_by_the_merges_that_it_holds(project, unlisted):
    project.git("branch", "release")
    project.finish()
    project.code(*unlisted)
    project.land()
    project.code("README.md")
    project.land()
    project.git("switch", "-q", "release")
    project.git("merge", "-q", "--no-ff", "-m", "Release", "main")
    assert errors(project.check(base="release~1", steps=True)) == [("diff-unlisted", path) for path in unlisted]


@pytest.mark.parametrize(("complete", "rule"), [(False, "diff-after-lock"), (True, "diff-unlisted")])
def test_a_landed_summary_covers_a_repair_only_while_the_run_is_under_way(project, complete, rule):
    project.finish()
    if not complete:
        project.remove(QA)
    project.land()
    project.code("app/report.py")
    project.lock(f"{FOLDER}/03.5-code-review.md")
    project.commit()
    for steps in (False, True):
        assert everything(project.check(base="main", steps=steps)) == [(rule, "app/report.py")]


@pytest.mark.parametrize(("config", "ok"), [("", True), ("require-run: [app/]\n", False)])
def test_code_in_an_unfinished_commit_on_main_is_not_forgotten(project, config, ok):
    project.git("switch", "-q", "main")
    project.write(CONFIG, config)
    project.plan()
    project.code("app/legacy.py")
    project.commit()
    project.finish()
    report = project.staged()
    assert (everything(report), report.ok) == ([("diff-unlisted", "app/legacy.py")], ok)
    project.follow(f"{report.findings[0].hint} --message 'It went in with the plan.'")
    assert everything(project.staged()) == []


def test_code_committed_with_no_run_can_be_added_to_one(landed):
    landed.write(CONFIG, "require-run: [app/]\n")
    start = landed.land()
    landed.git("switch", "-q", "main")
    landed.code("app/legacy.py")
    landed.commit()
    (finding,) = landed.check(base=start, steps=True).errors
    landed.follow(finding.note.replace("addendum RUN", "addendum 07-export"))
    landed.commit()
    assert landed.check(base=start, steps=True).ok


def test_a_run_may_be_renumbered_to_make_way_for_another(project):
    project.git("branch", "first")
    project.finish("app/legacy.py")
    project.lock(TESTS, header=f"Outputs:\n- `/{TESTS}`\n")
    project.commit()
    project.git("mv", FOLDER, MOVED)
    assert project.at_merge().ok
    project.git("switch", "-q", "first")
    project.finish()
    project.git("branch", "-f", "main", project.commit())
    project.git("switch", "-q", "work")
    project.git("merge", "-q", "-m", "Catch up", "main")
    assert project.at_merge().ok and project.audit().ok
