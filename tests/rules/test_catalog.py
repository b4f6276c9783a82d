import pytest
from faults import FAULTS, RECEIPT, write_receipt
from faults.record import update_ledgers
from project import FOLDER, PLAN, QA, REQUIREMENTS, SUMMARY, WORKTREE, errors, everything, file_list

from recursive_gate.rules.catalog import RULES

ERRORS_AT_A_MERGE = (
    "lock-mismatch", "lock-malformed", "lock-unearned", "doc-unreadable", "phase-skipped", "phase-early",
    "phase-backfilled", "locked-edited", "locked-deleted", "addendum-unlocked", "diff-unlisted", "diff-no-summary",
    "diff-invented", "receipt-invalid", "receipt-stale", "qa-failed", "qa-unsigned", "approval-missing",
    "approval-invalid",
)  # fmt: skip


def verdict(project, rule):
    if rule == "lock-reopened":
        project.commit()
        return project.audit(ignore=["workflow-changed"])
    return project.staged() if rule == "code-before-plan" else project.at_merge()


def test_every_rule_has_a_fault():
    # That one takes a push, and is tested with the hooks.
    assert set(FAULTS) == set(RULES) - {"seal-dropped"}


@pytest.mark.parametrize("rule", FAULTS)
def test_breaking_one_promise_gives_that_one_finding(project, rule):
    path = FAULTS[rule](project, True)
    report = verdict(project, rule)
    assert everything(report) == [(rule, path)]
    assert report.ok == (rule not in ERRORS_AT_A_MERGE)
    assert report.findings[0].run == (None if rule in ("diff-no-run", "workflow-changed") else "07-export")


@pytest.mark.parametrize("rule", FAULTS)
def test_a_near_miss_gives_none(project, rule):
    FAULTS[rule](project, False)
    assert everything(verdict(project, rule)) == []


@pytest.mark.parametrize("rule", ERRORS_AT_A_MERGE)
def test_the_audit_finds_each_error_once_it_has_landed(project, rule):
    path = FAULTS[rule](project, True)
    project.land()
    found = errors(project.audit())
    # The commit that held a summary and no plan is a fault of its own.
    assert [pair for pair in found if (rule, pair[0]) != ("phase-backfilled", "phase-skipped")] == [(rule, path)]


def test_failed_qa_is_answered_by_an_addendum(project):
    FAULTS["qa-failed"](project, True)
    (finding,) = project.at_merge().findings
    project.follow(f"{finding.hint} --message 'Fixed the quoting.' --lock")
    assert everything(project.at_merge()) == [("qa-failed", finding.path)]
    scenario = finding.message.rpartition(": ")[2]
    project.follow(f"{finding.hint} --message='- {scenario}: PASS' --lock")
    assert everything(project.at_merge()) == []


@pytest.mark.parametrize(("group", "rule"), [("hashes", "lock-mismatch"), ("addenda", "locked-edited")])
def test_either_group_alone_catches_a_plain_edit(landed, group, rule):
    landed.tamper(rehash=False)
    assert errors(landed.check(select=[group])) == [(rule, PLAN)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "not a JSON object"),
        ('{"artifact": 1}', "artifact is missing"),
        (
            '{"artifact": "", "artifact_hash": "", "receipt_hash": "", "prerequisite_hashes": [1]}',
            "prerequisite_hashes",
        ),
        ('{"artifact": "", "artifact_hash": "", "receipt_hash": ""}', "receipt_hash"),
        ("[" * 100_000, "limit of 50"),
        (" " * (2 << 20), "limit of 1 MiB"),
    ],
    ids=range(7),
)
def test_a_broken_receipt_names_its_cause(project, content, cause):
    project.finish()
    project.write(RECEIPT, content)
    (finding,) = project.check().findings
    assert finding.rule == "receipt-invalid" and cause in finding.message


def test_a_tampered_document_is_not_also_its_receipts_fault(project):
    project.finish()
    write_receipt(project)
    project.land()
    project.tamper(PLAN)
    project.tamper(f"{FOLDER}/01-as-is.md")
    assert {found.rule for found in project.check().findings} == {"locked-edited"}


def test_a_receipt_without_its_document_is_invalid(project):
    project.plan()
    write_receipt(project)
    project.remove(PLAN)
    assert everything(project.check()) == [("receipt-invalid", RECEIPT)]


def test_a_workflow_version_requires_the_worktree_and_its_sections(project):
    project.plan()
    project.lock(REQUIREMENTS, header="Workflow version: `recursive-mode-audit-v2`\n")
    project.remove(WORKTREE)
    report = project.check()
    assert errors(report) == [("phase-skipped", WORKTREE)]
    (plan,) = [found.message for found in report.warnings if found.path == PLAN]
    assert (
        plan == "the plan lacks the line `Audit: PASS`, the field Inputs, the field Outputs, "
        "the section Traceability and 12 more"
    )


@pytest.mark.parametrize(("path", "expected"), [(QA, [("requirement-untraced", QA)]), (PLAN, [])])
def test_only_a_closing_phase_may_not_leave_a_requirement_blocked(project, path, expected):
    project.finish()
    project.lock(path, "## Requirement Completion Status\n\n- R1 | Status: blocked | Blocking Evidence: none\n")
    assert everything(project.check()) == expected


@pytest.mark.parametrize("ledger_changes", [True, False])
def test_the_state_ledger_may_change_in_any_part_of_the_run(project, ledger_changes):
    project.write(".recursive/STATE.md", "Before.\n")
    project.land()
    project.finish()
    if ledger_changes:
        project.write(".recursive/STATE.md", "After.\n")
    project.land()
    update_ledgers(project, state=False)
    state = f"{FOLDER}/07-state-update.md"
    project.lock(state, file_list("app/report.py"))
    assert everything(project.at_merge()) == ([] if ledger_changes else [("ledger-stale", state)])


def test_memory_is_held_to_code_that_landed_before_the_closing_phase(project):
    path = FAULTS["memory-stale"](project, True)
    text = project.read(path)
    project.remove(path)
    project.land()
    project.write(path, text)
    assert everything(project.at_merge()) == [("memory-stale", path)]
    project.code(".recursive/memory/domains/reports.md")
    assert everything(project.at_merge()) == []


def test_evidence_may_change_until_the_run_is_complete_and_may_move_with_it(project):
    log = f"{FOLDER}/evidence/tests.log"
    project.plan()
    project.write(log, "2 failed\n")
    project.land()
    project.finish()
    project.write(log, "0 failed\n")
    assert everything(project.at_merge()) == []
    project.land()
    project.git("mv", FOLDER, ".recursive/run/08-export")
    assert {found.rule for found in project.at_merge().findings} == {"locked-moved"}


def test_a_formatters_edit_says_so_and_gives_the_exclude_line(landed):
    landed.write(SUMMARY, landed.read(SUMMARY).replace("\n\n", "\n"))
    (finding,) = landed.check().findings
    assert "only whitespace differs" in finding.message and r"exclude: '^\.recursive/run/'" in finding.note
    landed.follow(finding.hint)
    assert landed.git("status", "--porcelain") == ""
