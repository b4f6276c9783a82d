"""What counts as begun, what counts as backfilled, and when a lock is final."""

import pytest
from project import (
    ANALYSIS,
    CONFIG,
    FOLDER,
    MOVED,
    NEXT,
    PHASES,
    PLAN,
    SUMMARY,
    draft_text,
    errors,
    everything,
    rules,
)


def summary_without_a_plan(project):
    project.finish()
    project.remove(PLAN)
    project.commit()


def test_a_plan_from_a_side_branch_is_backfilled(project):
    project.git("branch", "side")
    summary_without_a_plan(project)
    project.git("switch", "-q", "side")
    project.plan()
    project.commit()
    project.git("switch", "-q", "work")
    project.git("merge", "-q", "--no-edit", "side")
    assert errors(project.at_merge()) == [("phase-backfilled", PLAN)]


@pytest.mark.parametrize("copied_first", [True, False])
def test_a_plan_that_arrives_with_a_new_folder_is_backfilled(project, copied_first):
    summary_without_a_plan(project)
    for path in set(PHASES) - {PLAN}:
        project.write(path.replace(FOLDER, MOVED), project.read(path))
    project.lock(PLAN.replace(FOLDER, MOVED))
    if copied_first:
        project.commit()
    project.git("rm", "-rq", FOLDER)
    assert errors(project.at_merge()) == [("phase-backfilled", PLAN.replace(FOLDER, MOVED))]


def test_a_sealed_plan_fixes_the_layout(project):
    project.plan()
    project.land()
    for name in ("02-to-be", "03-implementation", "04-verification"):
        project.lock(f"{FOLDER}/{name}.md")
    assert rules(project.at_merge()) == ["phase-unknown"]


def test_a_phase_that_only_one_layout_has_fixes_nothing(project):
    for path in PHASES[:3]:
        project.lock(path)
    project.land()
    for name in ("02-to-be", "03-implementation", "04-verification"):
        project.lock(f"{FOLDER}/{name}.md")
    assert everything(project.at_merge()) == [("phase-unknown", PHASES[1])]


def skip(project, path):
    project.write(path, draft_text(path).replace("`DRAFT`", "`SKIPPED`"))


def test_only_an_optional_phase_may_be_skipped(project):
    project.finish()
    skip(project, f"{FOLDER}/01.5-root-cause.md")
    skip(project, f"{FOLDER}/03.5-code-review.md")
    project.write(f"{FOLDER}/locks/04-test-summary.closeout.receipt.json", "{}")
    assert everything(project.staged()) == []
    assert "complete" in project.cli("status").stdout
    skip(project, ANALYSIS)
    assert everything(project.staged()) == [("phase-early", ANALYSIS), ("status-unknown", ANALYSIS)]


@pytest.fixture
def rebased(project):
    """Works on main under `seal-at: merge`, as a rebase merge leaves a branch's commits."""
    project.write(CONFIG, "seal-at: merge\n")
    project.land()
    project.git("switch", "-q", "main")
    return project


def test_a_rebased_branch_may_have_reopened_and_deleted_its_locks(rebased):
    rebased.finish()
    rebased.commit()
    rebased.draft(SUMMARY)
    rebased.commit()
    rebased.finish()
    rebased.tamper()
    rebased.remove(PHASES[1])
    rebased.commit()
    assert rebased.check().ok
    report = rebased.audit()
    assert [found.path for found in report.warnings if found.rule == "lock-reopened"] == [PHASES[1], PLAN, SUMMARY]
    assert not {"locked-edited", "locked-deleted"} & set(rules(report))


def test_a_rebased_branch_may_have_locked_its_phases_in_any_order(rebased):
    start = rebased.git("rev-parse", "HEAD")
    summary_without_a_plan(rebased)
    rebased.lock(PLAN)
    assert errors(rebased.staged()) == [("phase-backfilled", PLAN)]
    rebased.commit()
    assert rebased.check(base=start, head="HEAD").ok and rebased.check().ok


def test_what_the_base_holds_is_final(rebased):
    rebased.finish()
    base = rebased.commit()
    rebased.tamper()
    assert everything(rebased.staged()) == [("locked-edited", PLAN)]
    rebased.commit()
    assert errors(rebased.check(base=base, head="HEAD", steps=True)) == [("locked-edited", PLAN)]


@pytest.mark.parametrize("by", ["a merge", "the next run"])
def test_a_lock_becomes_final(rebased, by):
    rebased.finish()
    rebased.commit()
    if by == "a merge":
        rebased.git("switch", "-qC", "work")
        rebased.land()
        rebased.git("switch", "-q", "main")
    else:
        rebased.plan(NEXT)
        rebased.commit()
    rebased.tamper()
    rebased.commit()
    assert errors(rebased.check()) == errors(rebased.audit()) == [("locked-edited", PLAN)]


def test_a_pattern_for_files_hides_no_run(landed):
    landed.write(CONFIG, "ignore-paths: ['_*', '*.md']\n")
    landed.land()
    landed.tamper()
    assert errors(landed.check()) == [("locked-edited", PLAN)]
