"""Seals through merges and moves."""

import pytest
from landings import verdicts_after
from project import (
    CONFIG,
    FOLDER,
    MOVED,
    PHASES,
    PLAN,
    SUMMARY,
    errors,
    everything,
    file_list,
    rehashed,
    rules,
)


def lock_a_rival_plan(project, landing):
    """While what `landing` writes reaches main, the branch `rival` seals another text of the plan."""
    project.git("branch", "rival")
    landing()
    project.land()
    project.git("switch", "-q", "rival")
    project.plan()
    project.tamper()
    project.commit()


def test_a_rewrite_shows_its_diff_line_and_commits(project):
    project.finish()
    sealed = project.commit()
    project.tamper()
    rewritten = project.commit()
    project.write(PLAN, project.read(PLAN).replace("\n", "\r\n"))
    project.land()
    (finding,) = project.check().findings
    assert (finding.sealed_in, finding.commit, finding.line, finding.inherited) == (sealed, rewritten, 6, True)
    assert "+Scope note: Not CSV export." in finding.diff


def test_a_deletion_keeps_its_commit_through_a_merge(landed):
    landed.remove(PLAN)
    deleted = landed.commit()
    landed.land()
    assert [found.commit for found in landed.check().findings] == [deleted]


def test_a_moved_document_keeps_its_seal_and_its_commit(project):
    project.finish()
    sealed = project.commit()
    project.git("mv", FOLDER, MOVED)
    project.land()
    assert everything(project.check()) == []
    project.tamper(PLAN.replace(FOLDER, MOVED))
    (finding,) = project.check().findings
    assert (finding.rule, finding.sealed_in) == ("locked-edited", sealed)


def test_a_move_and_a_later_edit_on_one_branch_give_one_error(landed):
    landed.git("mv", FOLDER, MOVED)
    landed.commit()
    landed.tamper(PLAN.replace(FOLDER, MOVED))
    landed.land()
    assert errors(landed.check()) == [("locked-edited", PLAN.replace(FOLDER, MOVED))]


def test_moving_a_run_away_does_not_free_its_path(landed):
    landed.git("mv", FOLDER, MOVED)
    landed.land()
    landed.lock(PLAN, "R1, but differently.\n")
    assert errors(landed.check()) == [("locked-edited", PLAN)]


def test_moving_there_and_back_and_then_deleting_is_a_deletion(landed):
    for source, target in ((FOLDER, MOVED), (MOVED, FOLDER)):
        landed.git("mv", source, target)
        landed.commit()
    landed.remove(PLAN)
    assert errors(landed.check()) == [("locked-deleted", PLAN)]


def test_a_run_may_be_deleted_in_one_commit_and_reappear_elsewhere_in_the_next(landed):
    texts = {path: landed.read(path) for path in PHASES}
    landed.git("rm", "-rq", FOLDER)
    landed.commit()
    for path, text in texts.items():
        landed.write(path.replace(FOLDER, MOVED), text)
    assert landed.at_merge().ok


def test_a_merge_that_drops_the_other_sides_run_deletes_it(project):
    project.finish()
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-s", "ours", "-m", "Merge", "work")
    assert errors(project.check()) == [("locked-deleted", path) for path in PHASES]


def test_taking_the_bases_text_settles_two_rival_locks(project):
    lock_a_rival_plan(project, landing=project.finish)
    project.git("merge", "-q", "-X", "theirs", "-m", "Merge main", "main")
    assert everything(project.at_merge()) == []


def test_mending_a_faulty_lock_is_no_backfill(project):
    project.finish()
    project.tamper(rehash=False)
    project.commit()
    project.draft(PLAN)
    project.commit()
    project.lock(PLAN)
    assert everything(project.at_merge()) == []


def test_restoring_a_summary_that_was_rewritten_on_main_puts_no_run_in_play(landed):
    sealed = landed.read(SUMMARY)
    landed.tamper(SUMMARY)
    landed.land()
    landed.write(SUMMARY, sealed)
    landed.code("app/legacy.py")
    assert everything(landed.at_merge()) == [("diff-no-run", "app/legacy.py")]


def test_a_faulty_lock_seals_nothing_even_when_it_is_mended_on_another_branch(project):
    project.finish()
    project.tamper(rehash=False)
    project.land()
    project.lock(PLAN, "R1, in other words.\n")
    project.land()
    assert everything(project.check()) == [("mend-rewritten", PLAN)]


def test_a_draft_is_no_attempt_at_a_lock(project):
    project.plan()
    project.draft(PLAN)
    project.commit()
    project.finish()
    project.draft(PLAN)
    project.commit()
    project.lock(PLAN)
    assert errors(project.check()) == [("phase-backfilled", PLAN)]


def test_an_attempt_that_was_set_back_to_draft_survives_a_merge(project):
    project.finish()
    project.tamper(rehash=False)
    project.commit()
    project.draft(PLAN)
    project.land()
    project.lock(PLAN)
    assert everything(project.check()) == []


def test_a_rewrite_before_a_merge_stays_one_unless_locks_seal_at_the_merge(project):
    project.finish()
    project.commit()
    project.tamper()
    project.land()
    assert errors(project.check()) == [("locked-edited", PLAN)]
    project.write(CONFIG, "seal-at: merge\n")
    assert project.check().ok


@pytest.fixture
def reopenable(project):
    """Locks seal at the merge, and the branch has committed a run."""
    project.write(CONFIG, "seal-at: merge\n")
    project.land()
    project.finish()
    project.commit()
    return project


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("lock-mismatch", "CSV", "PDF"),
        ("lock-malformed", "LockHash: `", "LockHash: `no"),
        ("doc-unreadable", "R", "\0"),
    ],
)
def test_a_lock_that_has_not_sealed_yet_must_still_be_true(reopenable, rule, old, new):
    reopenable.write(PLAN, reopenable.read(PLAN).replace(old, new))
    (asked,) = [found for found in reopenable.at_merge().errors if found.path == PLAN]
    before_landing = [reopenable.check(base="main", head="work", steps=True), reopenable.audit("main..work")]
    for report in (*before_landing, *verdicts_after(reopenable, "merge")):
        assert [(found.rule, found.hint) for found in report.errors if found.path == PLAN] == [(rule, asked.hint)]


@pytest.mark.parametrize("has_landed", [True, False])
def test_an_audit_keeps_its_mended_hash_only_if_that_had_landed(reopenable, has_landed):
    reopenable.tamper(rehash=False)
    reopenable.land() if has_landed else reopenable.commit()
    reopenable.write(PLAN, rehashed(reopenable.read(PLAN)))
    reopenable.land()
    assert errors(reopenable.audit()) == ([("lock-mismatch", PLAN)] if has_landed else [])


def test_the_bases_seal_wins_over_a_rival_that_was_merged_over_it(project):
    lock_a_rival_plan(project, landing=project.plan)
    project.git("merge", "-q", "-X", "ours", "-m", "Merge main", "main")
    assert errors(project.at_merge()) == [("locked-edited", PLAN)]


def test_two_branches_that_move_a_run_opposite_ways_cannot_lose_it(landed):
    landed.git("mv", FOLDER, MOVED)
    landed.land()
    landed.git("mv", MOVED, FOLDER)
    landed.commit()
    landed.git("switch", "-q", "main")
    landed.git("merge", "-q", "--no-ff", "--no-commit", "work")
    landed.git("rm", "-rqf", FOLDER)
    landed.commit()
    assert {rule for rule, _ in errors(landed.check())} == {"locked-deleted"}


def test_a_document_under_locked_paths_does_not_move(project):
    project.write(CONFIG, "locked-paths: [skills/]\n")
    project.lock("skills/a/SKILL.md")
    project.land()
    project.git("mv", "skills/a", "skills/b")
    assert errors(project.check()) == [("locked-deleted", "skills/a/SKILL.md")]


def test_a_document_that_moves_into_an_existing_run_brings_its_commit(project):
    project.lock(PHASES[0].replace(FOLDER, MOVED))
    project.plan()
    sealed = project.commit()
    project.git("mv", *PHASES[1:4], MOVED)
    project.commit()
    project.tamper(PLAN.replace(FOLDER, MOVED))
    assert [found.sealed_in for found in project.check().errors] == [sealed]


def test_a_run_opens_with_its_first_real_phase_and_only_once(project):
    project.git("switch", "-q", "main")
    project.lock(PHASES[0])
    project.code("README.md")
    project.commit()
    for path in PHASES[1:4]:
        project.lock(path)
        project.code("app/legacy.py" if path == PHASES[1] else "app/report.py")
        project.commit()
    project.lock(SUMMARY, file_list("app/report.py"))
    assert errors(project.staged()) == [("diff-unlisted", "app/legacy.py")]


def test_the_first_parents_seal_wins_over_a_rival_that_a_merge_takes(project):
    lock_a_rival_plan(project, landing=project.plan)
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "-X", "theirs", "-m", "Merge", "rival")
    assert errors(project.check()) == errors(project.audit()) == [("locked-edited", PLAN)]


def test_a_run_may_be_copied_in_one_commit_and_deleted_in_the_next(landed):
    for path in PHASES:
        landed.write(path.replace(FOLDER, MOVED), landed.read(path))
    landed.land()
    landed.git("rm", "-rq", FOLDER)
    assert rules(landed.at_merge()) == ["locked-moved"]


@pytest.mark.parametrize("into_the_run", [True, False])
def test_nothing_moves_between_a_run_and_locked_paths(project, into_the_run):
    paths = [PHASES[0], "skills/00-requirements.md"]
    source, target = reversed(paths) if into_the_run else paths
    project.write(CONFIG, "locked-paths: [skills/]\n")
    project.lock(source)
    project.land()
    project.write(target, project.read(source))
    project.remove(source)
    assert errors(project.check()) == [("locked-deleted", source)]


def test_a_move_onto_a_path_that_the_base_has_since_sealed_loses_the_document(project):
    source, target = PHASES[0], PHASES[0].replace(FOLDER, MOVED)
    project.lock(source)
    project.land()
    project.git("mv", FOLDER, MOVED)
    project.commit()
    project.git("switch", "-q", "main")
    project.lock(target, "R1: something else.\n")
    project.commit()
    project.git("merge", "-q", "-s", "ours", "--no-commit", "work")
    project.remove(source)
    project.commit()
    assert errors(project.check()) == [("locked-deleted", source)]
