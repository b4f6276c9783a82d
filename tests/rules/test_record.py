"""Where the conditions of the group `record` begin and end."""

import pytest
from faults import FAULTS, RECEIPT, write_receipt
from faults.record import update_ledgers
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
    errors,
    everything,
    file_list,
    reference_hash,
    rules,
)

DECISIONS = f"{FOLDER}/06-decisions-update.md"
MEMORY = f"{FOLDER}/08-memory-impact.md"
OTHER = ".recursive/run/08-other"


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
    update_ledgers(project)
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


@pytest.mark.parametrize("inputs", [f"- `/{FOLDER}/addenda/*.md`\n", f"- `/{FOLDER}/addenda/`\n"])
def test_inputs_may_name_the_addenda_all_at_once(project, inputs):
    FAULTS["addendum-unread"](project, True)
    project.lock(SUMMARY, file_list("app/report.py"), f"Inputs:\n- `/{PLAN}`\n{inputs}")
    assert everything(project.at_merge()) == []


def test_an_addendum_can_supply_a_missing_section(project):
    header = "Inputs: none\nOutputs: none\nWorkflow version: `recursive-mode-audit-v1`\n"
    project.lock(REQUIREMENTS, header=header)
    project.lock(WORKTREE, header=header)
    assert everything(project.check()) == [("section-missing", WORKTREE)]
    project.lock(f"{FOLDER}/addenda/00-worktree.addendum-01.md", "## Traceability\n\nR1.\n")
    assert everything(project.check()) == []


def test_a_failed_scenario_counts_only_in_qa(project):
    project.finish()
    project.lock(TESTS, "R1\n\n## Scenarios\n\n- Download: FAIL\n")
    assert everything(project.at_merge()) == []


def test_a_draft_or_an_addendum_answers_for_no_ledger(landed):
    landed.draft(DECISIONS)
    landed.lock(f"{FOLDER}/addenda/06-decisions-update.addendum-01.md")
    assert everything(landed.check()) == []


def test_a_ledger_that_was_never_written_is_named(landed):
    landed.write("DECISIONS.md", "Run 07\n")
    landed.lock(DECISIONS)
    (finding,) = landed.check(select=["record"]).findings
    assert finding.message.endswith(".recursive/DECISIONS.md did not change")


def test_a_layout_outside_a_dot_folder_may_keep_its_ledger_at_the_top(project):
    phases = "[{file: spec.md}, {file: decided.md, role: decisions}]"
    project.write(CONFIG, f"layouts: {{specs: {{root: specs, phases: {phases}}}}}\n")
    project.write("DECISIONS.md", "Nothing yet.\n")
    project.land()
    project.lock("specs/csv/spec.md")
    project.lock("specs/csv/decided.md")
    (finding,) = project.check().findings
    assert finding.message.endswith("but DECISIONS.md did not change")
    project.write("DECISIONS.md", "csv: export.\n")
    assert everything(project.check(select=["record"])) == []


@pytest.mark.parametrize(
    ("watched", "stale"),
    [("app/report.py", True), ("app/legacy.py", False), ("README.md", False), (".recursive/STATE.md", False)],
)
def test_memory_is_held_to_the_runs_code_that_landed_earlier(project, watched, stale):
    project.write(".recursive/memory/domains/reports.md", f"Status: `CURRENT`\nOwns-Paths:\n- `/{watched}`\n")
    project.land()
    listed = file_list("app/report.py", "app/legacy.py", ".recursive/STATE.md") + "  Unlike `README.md` said.\n"
    project.finish("app/report.py", "README.md", ".recursive/STATE.md", summary=listed)
    project.land()
    update_ledgers(project)
    project.lock(MEMORY)
    assert everything(project.check()) == ([("memory-stale", MEMORY)] if stale else [])


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("reports.md holds.", True),
        ("See domains/reports.", True),
        ("`reports` holds.", True),
        ("The reports are faster.", False),
        ("old-reports.md holds.", False),
    ],
)
def test_what_names_a_memory_note(project, said, named):
    FAULTS["memory-stale"](project, True)
    project.lock(MEMORY, said + "\n")
    assert rules(project.check()) == ([] if named else ["memory-stale"])


def test_evidence_is_only_what_stands_in_the_runs_own_evidence_folder(project):
    project.code(f"{FOLDER}/scratch/evidence/a.log", f"{FOLDER}/evidence/a.log", f"{FOLDER}/evidence/old/b.log")
    project.finish()
    project.land()
    project.code(f"{FOLDER}/scratch/evidence/a.log")
    project.git("mv", f"{FOLDER}/evidence/old/b.log", f"{FOLDER}/evidence/b.log")
    assert everything(project.check()) == []
    project.write(f"{FOLDER}/evidence/old/a.log", project.read(f"{FOLDER}/evidence/a.log"))
    project.code(f"{FOLDER}/evidence/a.log")
    assert everything(project.check()) == [("evidence-edited", f"{FOLDER}/evidence/a.log")]


def test_a_name_of_several_words_needs_no_ending(project):
    project.write(".recursive/memory/domains/report-columns.md", "Status: `CURRENT`\nOwns-Paths:\n- `/app/**`\n")
    project.land()
    project.finish()
    update_ledgers(project)
    project.lock(MEMORY, "The note report-columns holds.\n")
    assert everything(project.check()) == []


def test_a_deleted_document_is_not_also_its_receipts_fault(project):
    project.plan()
    write_receipt(project)
    project.land()
    project.remove(PLAN)
    assert everything(project.check()) == [("locked-deleted", PLAN)]
