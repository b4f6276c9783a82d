"""Where each rule's conditions begin and end."""

import pytest
from faults import FAULTS, RECEIPT, write_receipt
from project import (
    ANALYSIS,
    CONFIG,
    FOLDER,
    PLAN,
    QA,
    REQUIREMENTS,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    WORKTREE,
    errors,
    everything,
    file_list,
    reference_hash,
)

PLAN_ADDENDUM = f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md"
MEMORY = f"{FOLDER}/08-memory-impact.md"
OTHER = ".recursive/run/08-other"
UNLISTED = ("diff-unlisted", "app/extra.py")


def rules(report):
    return sorted({found.rule for found in report.findings})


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
        ("C:\\elsewhere\\ghost.py", None),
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
    assert everything(landed.check()) == [("diff-unchanged", SUMMARY_ADDENDUM)]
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


@pytest.mark.parametrize("has_code", [True, False])
def test_an_incomplete_run_matters_only_when_it_lands_code(project, has_code):
    project.finish(summary="R1 needs no code.\n" if not has_code else None)
    if not has_code:
        project.git("checkout", "app")
    project.draft(QA)
    assert everything(project.check()) == []
    assert rules(project.at_merge()) == (["run-incomplete"] if has_code else [])


def test_closing_phases_are_held_to_the_repository_only_once_locked(project):
    FAULTS["memory-stale"](project, True)
    project.draft(MEMORY)
    assert everything(project.check()) == []


def test_a_ledger_may_name_its_run_by_number(project):
    FAULTS["ledger-stale"](project, True)
    project.write(".recursive/DECISIONS.md", "## Run 7: exports\n")
    assert everything(project.check()) == []


def test_memory_is_not_held_to_another_runs_code(project):
    FAULTS["memory-stale"](project, True)
    project.finish(folder=OTHER)
    project.finish("lib/csv.py")
    assert everything(project.check()) == []


def test_what_a_subagent_may_claim_without_a_diff(project):
    project.write(".gitignore", "dist/\n")
    project.land()
    project.finish()
    claims = (
        "## Claimed File Impact\n### Created\n- `dist/a.js`\n- `Report.render`\n- `C:\\tmp\\a.py`\n- `app/report.py`\n"
    )
    project.write(f"{FOLDER}/subagents/writer.md", claims)
    project.write(f"{FOLDER}/evidence/subagents/copy.md", claims + "- `app/ghost.py`\n")
    assert everything(project.at_merge()) == []
    project.land()
    project.git("mv", FOLDER, OTHER)
    assert rules(project.at_merge()) == ["locked-moved"]


def test_removed_evidence_is_reported_and_a_change_of_mode_is_not(project):
    log = FAULTS["evidence-edited"](project, False)
    project.code("app/evidence/a.txt")
    project.land()
    (project.path / log).chmod(0o755)
    project.remove("app/evidence/a.txt")
    assert rules(project.check()) == ["diff-no-run"]
    project.remove(log)
    assert ("evidence-edited", log) in everything(project.check())


@pytest.mark.parametrize(
    ("prerequisite", "expected"), [("01.5-root-cause.md", ["receipt-stale"]), ("01-as-is.md", ["phase-skipped"])]
)
def test_a_prerequisite_that_has_gone(project, prerequisite, expected):
    project.plan()
    write_receipt(project, prerequisite_hashes={prerequisite: reference_hash(project.read(ANALYSIS))})
    (project.path / FOLDER / prerequisite).unlink(missing_ok=True)
    assert rules(project.check()) == expected


@pytest.mark.parametrize("path", [ANALYSIS, PLAN])
def test_an_edit_without_a_new_hash_is_not_also_a_receipts_fault(project, path):
    project.plan()
    write_receipt(project)
    project.tamper(path, rehash=False)
    assert everything(project.check()) == [("lock-mismatch", path)]
    project.draft(PLAN)
    assert ("receipt-invalid", RECEIPT) in errors(project.check())


def test_only_qa_is_read_for_scenarios_and_only_in_its_sealed_text(landed):
    landed.lock(QA, "## Scenarios\n\n- Download: FAIL\n")
    assert rules(landed.check()) == ["locked-edited"]


@pytest.mark.parametrize("mention", ["R1, R3-R4", "R1, SRC-1 to SRC-3", "R0-R1, R3"])
def test_a_range_traces_only_what_it_spans(project, mention):
    project.plan()
    project.lock(REQUIREMENTS, "### R1 CSV\n\n### R2 Dates\n")
    project.lock(PLAN, mention + "\n")
    assert [found.message for found in project.check().findings] == ["the plan never mentions R2"]
    project.lock(PLAN_ADDENDUM, "R2-R3 too.\n")
    assert everything(project.check()) == []


def test_a_blocked_requirement_in_a_closing_phase_is_settled_by_an_addendum(project):
    project.finish()
    project.lock(MEMORY, "## Requirement Completion Status\n\n- R1 | Status: blocked\n")
    assert everything(project.check()) == [("requirement-untraced", MEMORY)]
    project.lock(f"{FOLDER}/addenda/08-memory-impact.addendum-01.md")
    assert everything(project.check()) == []


def test_an_addendum_is_unread_only_if_it_came_first_and_nothing_names_it(project):
    FAULTS["addendum-unread"](project, True)
    project.commit()
    project.lock(PLAN_ADDENDUM.replace("01.md", "02.md"))
    project.lock(SUMMARY_ADDENDUM)
    (finding,) = project.check().findings
    assert "addendum-01" in finding.message and "addendum-02" not in finding.message
    project.lock(SUMMARY_ADDENDUM, header=f"Inputs:\n- `/{PLAN_ADDENDUM}`\n")
    assert everything(project.check()) == []
