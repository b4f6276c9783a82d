"""Whose file is this? The same answer however a change lands."""

import pytest
from landings import LANDINGS, blamed, open_errors, verdicts_after, verdicts_since
from project import (
    CONFIG,
    FOLDER,
    NEXT,
    PLAN,
    QA,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    errors,
    everything,
    file_list,
    rules,
)

NO_RUN = ("diff-no-run", "app/report.py")


@pytest.fixture
def strict(project):
    """Code in app/ needs a run."""
    project.write(CONFIG, "require-run: [app/]\n")
    project.land()
    return project


def commit_code(project, *paths):
    project.code(*paths)
    return project.commit()


def close(project, *listed):
    project.lock(SUMMARY, file_list(*listed))
    project.commit()
    project.lock(TESTS)
    project.lock(QA)
    project.commit()


def lands_green(project):
    assert errors(project.at_merge()) == []
    for how in LANDINGS:
        assert [errors(report) for report in verdicts_after(project, how)] == [[]] * 4, how


def lands_red(project, path):
    assert path in blamed(project.at_merge().errors)
    for how in LANDINGS:
        assert all(path in blamed(report.errors) for report in verdicts_after(project, how)), how


def test_a_scratch_file_is_nothing_and_a_review_fix_is_a_warning(strict):
    strict.plan()
    strict.commit()
    commit_code(strict, "app/debug.py")
    commit_code(strict, "app/report.py")
    strict.remove("app/debug.py")
    strict.commit()
    close(strict, "app/report.py")
    commit_code(strict, "app/report.py")
    lands_green(strict)
    assert everything(verdicts_after(strict, "rebase").push) == [("diff-after-lock", "app/report.py")]


@pytest.mark.parametrize("undone", [True, False])
def test_a_change_after_the_lock_that_is_undone_is_nothing(project, undone):
    project.write(CONFIG, "preset: strict\nrules: {section-missing: 'off', requirement-untraced: 'off'}\n")
    project.land()
    project.finish()
    project.commit()
    listed = project.read("app/report.py")
    commit_code(project, "app/report.py")
    project.write("app/report.py", listed if undone else f"# Other.\n{listed}")
    project.commit()
    if undone:
        lands_green(project)
    else:
        assert errors(project.at_merge()) == [("diff-after-lock", "app/report.py")]


def test_a_commit_after_a_merged_run_is_no_review_fix(strict):
    strict.finish()
    strict.land()
    commit_code(strict, "app/report.py")
    lands_red(strict, "app/report.py")


def test_a_commit_that_touches_more_than_the_listed_files_is_no_review_fix(strict):
    strict.finish()
    strict.commit()
    commit_code(strict, "app/report.py", "README.md")
    assert errors(strict.check(base="main", steps=True)) == [NO_RUN]


def test_plain_commits_that_pass_as_one_pull_request_pass_as_a_push(strict):
    commit_code(strict, "app/report.py")
    strict.finish()
    strict.commit()
    strict.finish("app/legacy.py", folder=NEXT)
    strict.code("app/report.py")
    assert strict.at_merge().ok
    push, steps, range_audit, whole_audit = verdicts_after(strict, "rebase")
    assert push.ok and steps.ok and range_audit.ok and NO_RUN in errors(whole_audit)


def test_two_merges_do_not_pass_as_one(strict):
    start = strict.git("rev-parse", "main")
    strict.finish()
    strict.land()
    strict.code("app/report.py")
    strict.land()
    assert errors(verdicts_since(strict, start).push) == [NO_RUN]


def test_code_with_no_summary_is_refused_however_it_lands(strict):
    strict.plan()
    strict.code("app/report.py")
    lands_red(strict, "app/report.py")


def test_an_invented_file_is_refused_however_it_lands(strict):
    strict.finish(summary=file_list("app/report.py", "app/ghost.py"))
    lands_red(strict, SUMMARY)


@pytest.mark.parametrize("is_undone", [True, False])
def test_a_retracted_entry_covers_nothing(strict, is_undone):
    strict.finish("app/report.py", "app/legacy.py")
    strict.commit()
    if is_undone:
        strict.git("checkout", "main", "--", "app/legacy.py")
        strict.commit()
    strict.cli("addendum", SUMMARY, "--retract", "app/legacy.py", "--lock", "--message", "It was left alone.")
    if not is_undone:
        lands_red(strict, "app/legacy.py")
        strict.follow(strict.at_merge().errors[0].hint)
    lands_green(strict)


def test_a_draft_addendum_is_refused_however_it_lands(strict):
    strict.finish()
    strict.commit()
    strict.draft(SUMMARY_ADDENDUM)
    lands_red(strict, SUMMARY_ADDENDUM)


def test_a_draft_addendum_that_the_branch_goes_on_to_lock_is_no_error(strict):
    strict.finish()
    strict.draft(SUMMARY_ADDENDUM)
    strict.commit()
    strict.lock(SUMMARY_ADDENDUM)
    lands_green(strict)


@pytest.mark.parametrize("how", LANDINGS)
def test_a_run_that_lands_before_its_qa_is_incomplete_however_it_lands(strict, how):
    strict.finish()
    strict.remove(QA)
    strict.commit()
    assert all(("run-incomplete", QA) in everything(report) for report in verdicts_after(strict, how))


def test_a_branch_that_caught_up_with_main_stays_green_as_a_fast_forward(strict):
    commit_code(strict, "app/report.py", "app/legacy.py")
    strict.git("switch", "-q", "main")
    before = commit_code(strict, "README.md")
    strict.git("switch", "-q", "work")
    strict.git("merge", "-q", "--no-edit", "main")
    strict.finish("app/report.py", "app/legacy.py")
    assert strict.at_merge().ok
    strict.git("branch", "-f", "main", "work")
    assert [errors(report) for report in verdicts_since(strict, before)[:3]] == [[]] * 3


@pytest.mark.parametrize(
    ("config", "found"),
    [("", ("warning", "workflow-changed")), ("rules: {diff-no-run: error}\n", ("error", "diff-no-run"))],
)
def test_an_agents_settings_are_code_where_all_code_needs_a_run(project, config, found):
    project.write(CONFIG, config)
    project.land()
    project.write(".claude/settings.json", "{}\n")
    assert [(one.severity, one.rule) for one in project.at_merge().findings] == [found]


def test_without_require_run_a_squash_with_no_summary_is_a_warning(project):
    project.plan()
    project.code("app/report.py")
    project.commit()
    push = verdicts_after(project, "squash").push
    assert push.ok and everything(push) == [("diff-no-summary", SUMMARY)]


def test_the_hook_lets_work_on_a_landed_plan_pass_and_the_merge_asks_for_a_list(strict):
    strict.plan()
    strict.land()
    strict.code("app/report.py")
    assert everything(strict.staged()) == []
    (finding,) = strict.at_merge().errors
    assert (finding.rule, finding.path) == NO_RUN and "addendum RUN" in finding.note
    strict.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    assert everything(strict.at_merge()) == [("run-incomplete", QA)]
    lands_green(strict)


def test_a_slice_needs_a_sealed_plan(strict):
    strict.plan()
    strict.draft(PLAN)
    strict.code("app/report.py")
    strict.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    assert errors(strict.at_merge()) == [("diff-no-summary", SUMMARY)]


@pytest.mark.parametrize("has_a_plan", [True, False])
def test_an_addendum_makes_earlier_code_good_only_under_a_sealed_plan(strict, has_a_plan):
    strict.plan()
    if not has_a_plan:
        strict.draft(PLAN)
    strict.commit()
    commit_code(strict, "app/report.py")
    strict.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    if has_a_plan:
        lands_green(strict)
    else:
        lands_red(strict, "app/report.py")


@pytest.mark.parametrize("instead", [None, "app/report.py", "app/legacy.py"])
def test_a_reopened_addendum_makes_good_what_it_lists_in_the_end(project, instead):
    project.write(CONFIG, "seal-at: merge\nrequire-run: [app/]\n")
    project.land()
    project.finish()
    project.commit()
    commit_code(project, "app/legacy.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/legacy.py"))
    project.commit()
    project.remove(SUMMARY_ADDENDUM)
    if instead:
        project.lock(SUMMARY_ADDENDUM, f"Reworded.\n\n{file_list(instead)}")
    if instead == "app/legacy.py":
        lands_green(project)
    else:
        lands_red(project, "app/legacy.py")


def test_a_pull_request_that_finishes_a_run_answers_for_what_went_straight_to_main(strict):
    strict.git("switch", "-q", "main")
    strict.plan()
    commit_code(strict, "app/legacy.py")
    strict.git("switch", "-qC", "work")
    strict.finish()
    lands_red(strict, "app/legacy.py")


@pytest.mark.parametrize("changes_it_again", [False, True])
def test_an_addendum_answers_for_a_landed_change_only_if_it_makes_none_itself(strict, changes_it_again):
    strict.finish()
    strict.land()
    strict.code("app/report.py")
    strict.land()
    strict.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    if changes_it_again:
        strict.code("app/report.py")
    strict.land()
    assert errors(strict.audit()) == [NO_RUN]
    assert open_errors(strict.audit()) == ([NO_RUN] if changes_it_again else [])


def test_an_addendum_with_no_code_owns_the_commits_just_before_it(strict):
    strict.finish()
    strict.land()
    strict.git("switch", "-q", "main")
    commit_code(strict, "app/legacy.py")
    strict.lock(SUMMARY_ADDENDUM, file_list("app/legacy.py"))
    strict.commit()
    assert [found for found in strict.audit().findings if found.path.startswith("app/") and found.rule in NO_RUN] == []
    assert "diff-unchanged" not in rules(strict.audit())


def test_a_file_that_main_changed_in_the_same_way_did_not_change(project):
    project.finish()
    project.code("app/legacy.py")
    project.commit()
    project.git("switch", "-q", "main")
    commit_code(project, "app/legacy.py")
    project.git("switch", "-q", "work")
    assert everything(project.at_merge()) == []


@pytest.mark.parametrize("was_there", [True, False])
def test_a_listed_deletion_that_main_made_first_is_no_invention(project, was_there):
    project.remove("app/legacy.py")
    project.land()
    project.finish(summary=file_list("app/report.py", "app/legacy.py" if was_there else "app/ghost.py"))
    assert errors(project.at_merge()) == ([] if was_there else [("diff-invented", SUMMARY)])


@pytest.mark.parametrize("drops", [True, False])
def test_what_a_catch_up_merge_drops_is_a_change(strict, drops):
    strict.finish()
    strict.commit()
    strict.git("switch", "-q", "main")
    strict.finish("app/legacy.py", folder=NEXT)
    before = strict.commit()
    strict.git("switch", "-q", "work")
    strict.git("merge", "-q", "--no-commit", "main")
    if drops:
        strict.git("checkout", "HEAD", "--", "app")
    strict.git("branch", "-f", "main", strict.commit())
    assert errors(verdicts_since(strict, before).push) == ([("diff-no-run", "app/legacy.py")] if drops else [])


def test_a_merge_cannot_pass_itself_off_as_a_pull(project):
    before = project.git("rev-parse", "main")
    project.finish()
    project.commit()
    commit_code(project, "app/legacy.py")
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Merge branch 'main' of example.invalid:reports", "work")
    assert {tuple(errors(report)) for report in verdicts_since(project, before)[:3]} == {
        (("diff-unlisted", "app/legacy.py"),)
    }


def test_a_squash_into_the_default_branch_is_a_landing(project):
    project.plan()
    commit_code(project, "app/report.py")
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--squash", "work")
    assert errors(project.check(staged=True)) == [("diff-no-summary", SUMMARY)]


@pytest.mark.parametrize("writes_over_it", [True, False])
def test_the_base_branchs_tip_gives_seals(project, writes_over_it):
    project.git("switch", "-q", "main")
    project.plan()
    project.commit()
    project.git("switch", "-q", "work")
    if writes_over_it:
        project.plan()
        project.tamper()
    assert errors(project.at_merge()) == ([("locked-edited", PLAN)] if writes_over_it else [])


@pytest.mark.parametrize("how", LANDINGS[::2])
def test_code_before_the_plan_is_still_there_once_it_has_landed(project, how):
    commit_code(project, "app/report.py")
    project.plan()
    project.commit()
    close(project, "app/report.py")
    assert everything(project.at_merge()) == [("code-before-plan", "app/report.py")]
    assert everything(verdicts_after(project, how).push) == [("code-before-plan", "app/report.py")]


@pytest.mark.parametrize(
    ("path", "warned"),
    [(f"{FOLDER}/patch.py", True), (".recursive/memory/hook.sh", True), (f"{FOLDER}/evidence/repro.py", False)],
)
def test_source_is_not_kept_in_the_record(project, path, warned):
    project.finish()
    project.code(path)
    assert everything(project.at_merge()) == ([("workflow-changed", path)] if warned else [])


def test_require_run_holds_from_the_commit_that_first_set_it(project):
    project.git("switch", "-q", "main")
    commit_code(project, "app/early.py")
    for config, path in (("require-run: [app/]\n", "README.md"), ("", "app/between.py"), ("require-run: [app/]\n", "")):
        project.write(CONFIG, config)
        commit_code(project, *filter(None, [path]))
    assert errors(project.audit()) == [("diff-no-run", "app/between.py")]
    assert len(project.audit(policy_from="HEAD").errors) == 2


def test_an_audit_of_a_branch_lets_it_excuse_itself_no_more_than_a_check_does(strict):
    strict.write(CONFIG, "ignore-paths: [app/]\n")
    strict.commit()
    commit_code(strict, "app/report.py")
    assert errors(strict.audit("main..work")) == errors(strict.check(base="main", steps=True)) == [NO_RUN]


def test_a_rewrite_is_resolved_only_when_the_sealed_text_is_back(landed):
    sealed = landed.read(PLAN)
    for _ in range(2):
        landed.tamper()
        landed.commit()
    assert [found.resolved_in for found in landed.audit().errors] == [None, None]
    landed.write(PLAN, sealed)
    back = landed.commit()
    assert [found.resolved_in for found in landed.audit().errors] == [back, back]


def test_a_deletion_that_was_put_back_whole_is_a_warning(landed):
    landed.remove(QA)
    landed.commit()
    assert not landed.audit().ok
    landed.git("revert", "--no-edit", "HEAD")
    assert landed.audit().ok and everything(landed.audit()) == [("locked-deleted", QA)]


@pytest.mark.parametrize("how", LANDINGS)
@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (["app/report.py", "app/legacy.py"], ["app/report.py"], [("diff-unlisted", "app/legacy.py")]),
        (["app/report.py", "app/legacy.py", "app/typo.py"], ["app/report.py", "app/legacy.py"], []),
        (["app/report.py"], ["app/report.py", "app/legacy.py"], []),
    ],
    ids=["a changed file is dropped", "an invented one is dropped", "one is added"],
)
def test_a_reopened_list_counts_as_it_lands(project, how, first, last, expected):
    project.write(CONFIG, "seal-at: merge\nrequire-run: [app/]\n")
    project.land()
    project.plan()
    project.code("app/report.py", "app/legacy.py")
    project.lock(SUMMARY, file_list(*first))
    project.commit()
    project.lock(TESTS)
    project.lock(QA)
    project.commit()
    project.lock(SUMMARY, file_list(*last))
    assert errors(project.at_merge()) == expected
    assert [errors(report) for report in verdicts_after(project, how)] == [expected] * 4
