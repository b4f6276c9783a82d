"""Where the conditions of the four checks begin and end."""

import pytest
from faults import FAULTS
from project import (
    ANALYSIS,
    CONFIG,
    FOLDER,
    PLAN,
    PLAN_ADDENDUM,
    QA,
    REQUIREMENTS,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    WORKTREE,
    as_locked,
    draft_text,
    errors,
    everything,
    file_list,
    rules,
)

UNLISTED = ("diff-unlisted", "app/extra.py")


@pytest.mark.parametrize(
    ("worktree", "rule"), [(None, "diff-no-run"), ("draft", "diff-no-run"), ("lock", "diff-no-summary")]
)
def test_what_puts_a_run_in_play(project, worktree, rule):
    project.lock(REQUIREMENTS)
    project.draft(f"{FOLDER}/scratch.md")
    if worktree:
        getattr(project, worktree)(WORKTREE)
    project.code("app/report.py")
    assert rules(project.at_merge()) == [rule]


@pytest.mark.parametrize("path", [PLAN, PLAN_ADDENDUM, f"{FOLDER}/addenda/misc.md", f"{FOLDER}/notes.md"])
def test_only_the_summary_and_what_follows_it_can_list(project, path):
    project.finish()
    project.code("app/extra.py")
    project.lock(path, file_list("app/extra.py"))
    assert errors(project.at_merge()) == [UNLISTED]


def test_a_draft_list_counts_until_the_merge(project):
    project.finish()
    project.code("app/extra.py")
    project.draft(QA, file_list("app/extra.py", "app/placeholder.py"))
    assert everything(project.check()) == []
    assert errors(project.at_merge()) == [UNLISTED]


def test_an_invented_file_is_a_warning_until_the_merge_and_a_draft_cannot_retract_it_then(project):
    FAULTS["diff-invented"](project, True)
    assert project.check().ok and rules(project.check()) == ["diff-invented"]
    retraction = "## Files Not Changed\n\n- `tests/test_report.py`\n"
    project.lock(f"{FOLDER}/addenda/misc.md", retraction)
    project.draft(SUMMARY_ADDENDUM, retraction)
    assert "diff-invented" not in rules(project.check())
    assert ("diff-invented", SUMMARY) in errors(project.at_merge())


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        ("legacy.py", "diff-unchanged"),
        ("ghost.py", "diff-invented"),
        ("native/ghost.c", "diff-invented"),
        ("stats/ghost.R", "diff-invented"),
        ("/legacy.py", "diff-invented"),
        ("/other/report.py", "diff-invented"),
        ("/app/app/report.py", "diff-invented"),
        ("/x/README.md", "diff-invented"),
        ("C:\\elsewhere\\ghost.py", "diff-invented"),
        ("/home/dev/.config/ghost.toml", None),
        ("/tmp/ghost.py", None),
        ("app/.../ghost.py", None),
        (".py", None),
        ("vendor/chart.js", None),
        (".recursive/STATE.md", None),
        (PLAN, None),
    ],
)
def test_what_an_entry_outside_the_diff_is(project, entry, rule):
    project.plan()
    project.code("vendor/chart.js/index.js", ".recursive/STATE.md")
    project.land()
    project.finish("app/report.py", "README.md", summary=file_list("app/report.py", "/README.md", entry))
    project.lock(TESTS, file_list(entry))
    assert everything(project.at_merge()) == ([(rule, SUMMARY)] if rule else [])


def test_a_short_name_for_two_changed_files_covers_neither_and_is_not_invented(project):
    project.finish("a/index.ts", "b/index.ts", summary=file_list("index.ts"))
    assert everything(project.at_merge()) == [("diff-unlisted", "a/index.ts"), ("diff-unlisted", "b/index.ts")]


def test_one_unchanged_file_under_two_spellings_is_one_finding(project):
    project.finish(summary=file_list("app/report.py", "app/legacy.py", "legacy.py", "lib/legacy.py"))
    assert [found.entry for found in project.check().findings] == ["lib/legacy.py", "app/legacy.py"]


def test_a_real_name_beside_an_invented_one_does_not_excuse_it(project):
    project.finish(summary="R1\n\n## Files Changed\n\n- `app/report.py`, `app/ghost.py`\n- `app/{report,spook}.py`\n")
    assert [found.entry for found in project.at_merge().errors] == ["app/ghost.py", "app/spook.py"]


@pytest.mark.parametrize("entry", ["app/", "app/sub", "app\\sub", "app/**", "app/*/*.py"])
def test_a_folder_or_pattern_is_broad_only_for_files_that_are_not_named(project, entry):
    project.finish("app/sub/a.py", "app/sub/b.py", summary=file_list(entry, "app/sub/a.py"))
    assert [(found.rule, found.files) for found in project.at_merge().findings] == [("diff-broad", ("app/sub/b.py",))]
    project.code("app/sub/b.py")
    assert ("diff-after-lock", "app/sub/b.py") in everything(project.check())


def test_in_a_package_a_pattern_that_fits_anything_still_covers_nothing(project):
    project.finish("web/app.py", folder=f"web/{FOLDER}", summary=file_list("**/*.py", "./"))
    assert errors(project.check()) == [("diff-unlisted", "web/app.py")]


def test_a_follow_up_addendum_speaks_only_of_its_own_change(landed):
    landed.code("app/extra.py")
    landed.lock(SUMMARY_ADDENDUM, file_list("app/extra.py", "app/report.py"))
    assert everything(landed.check()) == [("diff-unchanged", SUMMARY_ADDENDUM), ("diff-untested", "app/extra.py")]
    landed.remove("app/extra.py")
    landed.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    assert everything(landed.check()) == []


@pytest.mark.parametrize(
    ("written", "unlisted"),
    [
        ({"app/other.py": 0}, ["app/other.py"]),
        ({"app/a.py": 19, "app/b.py": 18}, ["app/b.py"]),
        ({"app/legacy.py": 20}, ["app/legacy.py"]),
    ],
    ids=["unlike", "two alike", "not new"],
)
def test_what_is_no_rename(project, written, unlisted):
    lines = project.read("app/report.py").splitlines(True)
    project.finish(summary=file_list("app/report.py"))
    project.remove("app/report.py")
    for path, kept in written.items():
        project.write(path, "".join(lines[:kept]) + "NEW = True\n")
    assert errors(project.check()) == [("diff-unlisted", path) for path in unlisted]


def test_a_copy_of_a_listed_file_is_no_rename(project):
    project.write("app/extra.py", project.read("app/report.py"))
    project.finish()
    assert errors(project.check()) == [UNLISTED]


def test_an_audit_reports_run_less_code_once_a_commit_and_a_check_once_a_file(project):
    project.code("app/a.py", "app/b.py")
    assert len(project.at_merge().findings) == 2
    assert [found.files for found in project.audit().findings] == [("app/a.py", "app/b.py")]


@pytest.mark.parametrize(
    ("name", "owner", "expected"),
    [
        ("02-to-be-plan.addendum-01.md", "draft", []),
        ("02-to-be-plan.upstream-gap.02-to-be-plan.addendum-01.md", "draft", ["addendum-misnamed"]),
        ("02-to-be-plan.upstream-gap.nothing.addendum-01.md", "draft", ["addendum-misnamed"]),
        ("02-to-be-plan.addendum-01.md", "lock", ["addendum-unlocked"]),
    ],
)
def test_a_draft_addendum(project, name, owner, expected):
    project.plan()
    getattr(project, owner)(PLAN)
    project.draft(f"{FOLDER}/addenda/{name}")
    assert rules(project.at_merge()) == expected


def test_a_sealed_addendum_is_protected_and_an_old_draft_blocks_no_merge(landed):
    landed.lock(PLAN_ADDENDUM)
    landed.draft(SUMMARY_ADDENDUM)
    landed.land()
    assert landed.at_merge().ok
    landed.remove(PLAN_ADDENDUM)
    assert errors(landed.check()) == [("locked-deleted", PLAN_ADDENDUM)]


def test_a_note_is_judged_only_once_it_has_sealed(landed):
    note = f"{FOLDER}/findings.md"
    landed.write(note, "Status: normative\n")
    assert everything(landed.at_merge()) == []
    landed.lock(note)
    landed.commit()
    landed.tamper(note, rehash=False)
    assert everything(landed.check()) == [("lock-mismatch", note)]


def test_locked_paths_pass_over_images_but_not_over_faulty_locks(project):
    project.write(CONFIG, "locked-paths: [skills/]\nrules: {diff-no-run: off}\n")
    project.land()
    for path, content in {"a.png": b"\0", "b.md": b"\0", "c.txt": "Status: LOCKED\n", "d.md": "Status: beta\n"}.items():
        project.write(f"skills/{path}", content)
    project.lock("skills/e.md")
    project.commit()
    project.tamper("skills/e.md")
    report = project.check()
    assert [path for _, path in everything(report)] == ["skills/b.md", "skills/c.txt", "skills/e.md"]
    assert report.errors[-1].hint == "recursive-gate restore skills/e.md"


def test_the_two_first_documents_seal_in_either_order(project):
    project.draft(REQUIREMENTS)
    project.lock(WORKTREE)
    project.commit()
    project.lock(REQUIREMENTS)
    assert everything(project.at_merge()) == []


def test_a_misspelt_phase_suggests_the_right_name(project):
    FAULTS["phase-unknown"](project, True)
    (finding,) = project.check().findings
    assert finding.message.endswith("did you mean 03-implementation-summary.md?") and finding.hint.endswith(SUMMARY)


def test_an_unlisted_new_file_is_no_rename_of_an_unlisted_deletion(project):
    project.finish()
    project.git("mv", "app/legacy.py", "app/modern.py")
    assert errors(project.check()) == [("diff-unlisted", "app/legacy.py"), ("diff-unlisted", "app/modern.py")]


def test_a_listed_rename_does_not_also_cover_a_second_copy(project):
    project.finish(summary=file_list("app/report.py", "app/legacy.py", "app/modern.py"))
    project.git("mv", "app/legacy.py", "app/modern.py")
    project.write("app/extra.py", project.read("app/modern.py"))
    assert errors(project.check()) == [UNLISTED]


def test_a_renamed_link_or_large_file_is_a_rename(project):
    large = "A = 1\n" * 200_000
    project.write("data/a.txt", large)
    (project.path / "data/link").symlink_to("a.txt")
    project.land()
    project.finish(summary=file_list("app/report.py", "data/a.txt", "data/link"))
    project.git("mv", "data", "moved")
    assert errors(project.check()) == []
    project.code("moved/a.txt")
    assert errors(project.check()) == []


def test_of_two_equal_files_a_rename_takes_the_one_with_its_name(project):
    for name in ("a.py", "b.py"):
        project.write(f"old/{name}", "")
    project.land()
    project.finish(summary=file_list("app/report.py", "new/b.py"))
    project.git("mv", "old", "new")
    assert errors(project.check()) == [("diff-unlisted", "new/a.py"), ("diff-unlisted", "old/a.py")]


def test_a_short_name_fits_whole_names_only(project):
    project.finish("app/myapi/client.py", summary=file_list("api/client.py"))
    assert errors(project.check()) == [("diff-unlisted", "app/myapi/client.py")]


def test_a_packages_path_may_be_meant_from_the_package_and_from_the_top(project):
    project.finish("web/a.py", "a.py", "b.py", "web/b.py", folder=f"web/{FOLDER}", summary=file_list("a.py", "/b.py"))
    assert errors(project.check()) == [("diff-unlisted", "a.py"), ("diff-unlisted", "web/b.py")]


def test_a_path_in_a_worktree_is_read_from_its_top(project):
    project.finish(summary=file_list(".worktrees/07-export/app/report.py", ".worktrees/07-export/app/ghost.py"))
    assert errors(project.at_merge()) == [("diff-invented", SUMMARY)]


def test_an_entry_in_an_ignored_folder_is_not_invented_unless_it_is_let_back_in(project):
    project.write(".gitignore", "dist/\n*.gen.py\n")
    project.write("app/.gitignore", "!keep.gen.py\n")
    project.land()
    project.finish(summary=file_list("app/report.py", "dist/a.js", "app/other.gen.py", "app/keep.gen.py"))
    assert [found.entry for found in project.at_merge().errors] == ["app/keep.gen.py"]


def test_a_list_sealed_with_the_last_edit_is_the_last_word(project):
    FAULTS["diff-after-lock"](project, True)
    project.commit()
    project.draft(SUMMARY_ADDENDUM, file_list("app/report.py"))
    project.commit()
    project.code("app/report.py")
    assert "diff-after-lock" not in rules(project.check())
    project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    assert rules(project.at_merge()) == ["diff-untested"]


def test_an_unreadable_draft_lists_nothing(project):
    project.finish()
    project.code("app/extra.py")
    project.write(SUMMARY_ADDENDUM, file_list("app/extra.py").encode() + b"\xff")
    assert UNLISTED in errors(project.at_merge())


def test_a_deleted_phase_is_no_later_phase(project):
    project.plan()
    project.land()
    project.remove(PLAN)
    project.draft(ANALYSIS)
    assert errors(project.check()) == [("locked-deleted", PLAN), ("locked-edited", ANALYSIS)]


@pytest.mark.parametrize(
    ("path", "said"), [("app/extra.py", "added"), ("README.md", "changed"), ("app/legacy.py", "deleted")]
)
def test_an_unlisted_file_says_what_happened_to_it_and_where(project, path, said):
    project.finish()
    (project.remove if said == "deleted" else project.code)(path)
    commit = project.commit()
    assert [(found.message.split()[3], found.commit) for found in project.at_merge().errors] == [(f"{said},", commit)]


def test_a_draft_analysis_puts_a_run_in_play(project):
    project.lock(REQUIREMENTS)
    project.draft(ANALYSIS)
    project.code("app/report.py")
    assert rules(project.at_merge()) == ["diff-no-summary"]


def test_a_draft_addendum_blocks_no_commit(project):
    FAULTS["addendum-unlocked"](project, True)
    assert project.staged().ok and rules(project.staged()) == ["addendum-unlocked"]


def test_a_summary_without_a_plan_is_not_also_code_before_the_plan(project):
    project.finish()
    project.remove(PLAN)
    assert everything(project.check()) == [("phase-skipped", PLAN)]


@pytest.mark.parametrize("entry", ["D:/dev/**", "/home/me/**/*.py", "../../../**"])
def test_a_pattern_that_fits_anything_covers_nothing_behind_a_prefix(project, entry):
    project.finish(summary=file_list(entry))
    assert errors(project.check()) == [("diff-unlisted", "app/report.py")]


def test_a_pattern_may_stand_at_the_top(project):
    project.finish("setup_a.py", summary=file_list("setup_*.py"))
    assert everything(project.at_merge()) == [("diff-broad", SUMMARY)]


def test_a_misspelt_phase_is_seen_outside_a_dot_folder(project):
    project.plan("rlm/csv")
    project.draft("rlm/csv/03-implementation-sumary.md")
    assert rules(project.check()) == ["phase-unknown"]


def test_the_hint_for_a_rewrite_keeps_the_edit(landed):
    landed.tamper()
    landed.follow(landed.check().errors[0].hint)
    (addendum,) = (landed.path / FOLDER).glob("addenda/*.md")
    assert "Not CSV export." in addendum.read_text()


@pytest.mark.parametrize("item", ["app/report.py: adds the export", "'{project-root}/app/report.py'"])
def test_front_matter_lists_a_file_as_other_workflows_write_it(project, item):
    project.finish()
    project.write(SUMMARY, as_locked(f"---\nkey-files:\n  modified:\n    - {item}\n---\n{draft_text(SUMMARY)}"))
    assert everything(project.at_merge()) == []
