import pytest
from project import FOLDER, QA, as_locked, errors

from recursive_gate.documents.document import Fault
from recursive_gate.documents.reader import read_document


def read(body, role=""):
    return read_document(as_locked(f"Status: `DRAFT`\n\n{body}\n").encode(), role)


@pytest.mark.parametrize(
    ("gate", "fails"),
    [
        ("**Result:** FAIL", True),
        ("FAIL", True),
        ("\u274c Not ready", True),
        ("Approval \u2014 failed", True),
        ("<b>Approval:</b> FAIL", True),
        ("Appro\u200bval: FAIL", True),
        ("Approval: ~~PASS~~ FAIL", True),
        ("| Gate | Result |\n|-|-|\n| Approval | FAIL |", True),
        ("Verdict: FAIL\n\nApproval: PASS", True),
        ("Two reviewers object, so this is a FAIL.", True),
        ("Approval: [ ] PASS [x] FAIL", True),
        ("Approval: PASS (actually FAIL)", True),
        ("**Result:** BLOCKED", True),
        ("The gate did not pass.", True),
        ("### Result\nFAIL", True),
        ("Approval: [x] PASS [ ] FAIL", False),
        ("**Approval:**\n\nPASS", False),
        ("Approval: PASS | Failures: 0", False),
        ("Approval: PASS (FAIL on first attempt)", False),
        ("| Check | Failed |\n|-|-|\n| Unit | 0 |\n\nApproval: PASS", False),
        ("Approved.\n\n### Notes\nThe page shows FAIL for bad input.", False),
        ("Approval: ~~FAIL~~ PASS", False),
        ("- Failed checks: 0\n- If FAIL, list the fixes\n- Fail-closed is tested\n\nApproval: PASS", False),
        ("<!-- Result: FAIL -->\nApproval: PASS", False),
    ],
)
def test_a_gate_that_says_fail_in_any_form(gate, fails):
    assert (read(f"## Approval Gate\n\n{gate}").fault is Fault.UNEARNED) == fails


@pytest.mark.parametrize(
    ("body", "fails"),
    [
        ("## Gates\n| Gate | Result |\n|-|-|\n| Coverage | FAIL |", True),
        ("## Gates\nCoverage: PASS, Approval: FAIL", True),
        ("## Coverage: FAIL", True),
        ("## Notes\nThe old plan said Approval: FAIL", False),
        ("## TODO\n- \u2610 Test it", True),
        ("## TODO\n-[ ] Test it", True),
        ("## TODO\n| Task | Done |\n|-|-|\n| Test it | [ ] |", True),
        ("## TODO (phase 3)\n- [ ] Test it", True),
        ("## TODO\n- [x] Return\n  [] for no rows", False),
        ("## TODO app design\n- [ ] A box in the mock", False),
    ],
)
def test_gates_and_boxes_out_of_form(body, fails):
    assert (read(body).fault is Fault.UNEARNED) == fails


@pytest.mark.parametrize(
    ("result", "fails"),
    [
        *((result, True) for result in ("Failing", "Did not pass", ":x:", "FAIL (should PASS)", "PASS \u2192 FAIL")),
        ("PASS on Chrome, FAIL on Safari", True),
        ("FAIL on Chrome, PASS on Safari", True),
        ("\u274c (2 of 3 PASS)", True),
        ("FAIL, PASS on retest", False),
        ("FAIL (fixed, retested OK)", False),
        ("PASS (queued \u2192 FAILED)", False),
        ("Failure message shown", False),
        ("PASS / FAIL", False),
    ],
)
def test_a_result_counts_by_its_last_word(result, fails):
    assert bool(read(f"## Results\n| Check | Result |\n|-|-|\n| Open | {result} |", "qa").failed_scenarios) == fails


def test_a_lone_bar_in_a_table_of_results_is_an_empty_row():
    document = read("## Scenarios\n\n| Scenario | Result |\n|---|---|\n|\n| Sign in | FAIL |\n", "qa")
    assert [scenario.name for scenario in document.failed_scenarios] == ["Sign in"]


def test_an_audit_may_tell_of_its_earlier_rounds():
    assert read("## Audit Verdict\n\n- Verdict: FAIL\n- Repaired.\n\nAudit: PASS").seals()


@pytest.mark.parametrize("header", ["Title\n-----\nStatus: `DRAFT`\n", "Status: `DRAFT`\n---\n"])
def test_an_underline_does_not_unseal_a_header(header):
    assert read_document(as_locked(header).encode()).seals()


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("## Done\n- Sign in: FAIL", ["Sign in"]),
        (
            "## Done\n- Sign in with a password that\n  has expired **FAIL**",
            ["Sign in with a password that has expired"],
        ),
        ("## Done\n| Check | Edge | Safari |\n|-|-|-|\n| Open | PASS | FAIL |", ["Open"]),
        ("## Results\n### Open\n| Field | Value |\n|-|-|\n| Result | FAIL |", ["Open"]),
        ("## Results\n<table>\n<tr><th>Check</th><th>Result</th></tr>\n<tr><td>Open</td><td>FAIL</td></tr>", ["Open"]),
        ("## Results\n- Open: ~~FAIL~~ PASS\n- A bad token must FAIL\n- Close. Expected: FAIL", []),
        ("## Notes\n- The first upload: failed, as the server was down", []),
        ("## Results\n| Check | Passed? |\n|-|-|\n| Open | No |\n| Close | Yes |", ["Open"]),
        ("## Results\n| Check | Edge result | Safari result |\n|-|-|-|\n| Open | PASS | FAIL |", ["Open"]),
        ("## Results\n| Check | Run 1 | Run 2 |\n|-|-|-|\n| Open | FAIL | PASS |", []),
        ("## Results\n- Open\n  - Safari: FAIL\n- Close\n  - Safari: PASS", ["Open / Safari"]),
        ("## Results\nOpen: FAIL", ["Open"]),
        ("## Results\n### Failed\n- Open", ["Open"]),
        ("## Results\n### Failed\n- None", []),
        ("## Results\n- Open: FAIL\n- [ ] Open (retest): PASS", ["Open"]),
        ("## Results\n- Open: FAIL\n  - Fixed in 3f2a9c1, retested: PASS", []),
        ("## Results\n- S1 Open: FAIL\n- S2 Close: FAIL\n## Retest\n- S1: OK", ["S2 Close"]),
        ("## Results\n- Summary: 5 PASS, 0 FAIL\n- FAILED: none\n\n| Result | Count |\n|-|-|\n| FAIL | 0 |", []),
        ("## Results\n### Open\n- [x] PASS\n- [ ] FAIL", []),
        ("## Results\n| Check | Result |\n|-|-|\n| Open | FAIL |\n| | PASS |", ["Open"]),
        ("## Context menu\n- Open: FAIL", ["Open"]),
        ("## Before the fix\n| Check | Result |\n|-|-|\n| Open | FAIL |", []),
    ],
)
def test_failures_in_any_table_or_list(body, failed):
    assert [scenario.name for scenario in read(body, "qa").failed_scenarios] == failed


@pytest.mark.parametrize(
    ("name", "body", "clears"),
    [
        ("05-manual-qa", "The upload of a photo works since the repair.", True),
        ("05-manual-qa", "Scenario 2 works since the repair.", True),
        ("03-implementation-summary", "## Retest\n- Upload of a photo: PASS", True),
        ("03-implementation-summary", "The upload of a photo is next.", False),
        ("05-manual-qa", "A typo.", False),
        ("05-manual-qa", "Upload of a photo still fails.", False),
        ("05-manual-qa", "Upload of a photo: FAIL", False),
        ("05-manual-qa", "```diff\n-R1\n+R1.\n Upload of a photo\n```", False),
        ("05-manual-qa", "```diff\n-| Upload of a photo | FAIL |\n+| Upload of a photo | PASS |\n```", True),
        ("05-manual-qa", "<!-- Upload of a photo -->", False),
        ("05-manual-qa", "## Retest\n- Upload of a photo: FAIL", False),
    ],
)
def test_what_resolves_a_failed_scenario(project, name, body, clears):
    project.finish()
    project.lock(QA, "R1\n\n| # | Scenario | Result |\n|-|-|-|\n| 2 | Upload of a photo | FAIL |\n")
    project.lock(f"{FOLDER}/addenda/{name}.addendum-01.md", body + "\n")
    assert (("qa-failed", QA) not in errors(project.check())) == clears


@pytest.mark.parametrize(
    ("sign_off", "signed"),
    [
        *((f"Approved by: {agent}", False) for agent in ("Claude", "Claude Code", "claude-opus-4-5", "GPT-5", "Codex")),
        ("Approved by: the agent, on behalf of the user", False),
        ("Approved by: Devin (AI agent)", False),
        ("The agent approved this.", False),
        ("The user did not sign off.", False),
        ("All five scenarios ran.\n\nNo sign-off was given.", False),
        ("Approved by: ~~Dana~~", False),
        *((f"Approved by: {name}", False) for name in ("Your Name", "{{user}}", "user (assumed)", "CI")),
        ("Name: Dana\nDecision: REJECTED", False),
        ("Tester: Dana\nApproved by: pending", False),
        ("| Name | Decision |\n|-|-|\n| Dana | Pending |", False),
        ("The user will review this later.", False),
        ("All scenarios pass.", False),
        ("Agent sign-off: PASS", False),
        ("Approved by: Dana (nothing pending)", True),
        ("Approved by:\n- Dana Li", True),
        ("Approved by: Dana\nStatus: pending merge", True),
        ("I asked the user to test it, and she said yes.", True),
        *((f"Approved by: {name}", True) for name in ("Claude Dupont", "Devin", "Ai Tanaka", "Claude (QA lead)")),
        ("Approved by: Dana, after the agent's demo", True),
        ("The user approved it with no changes.", True),
    ],
)
def test_only_a_person_signs_off(sign_off, signed):
    document = read(f"QA Execution Mode: hybrid\n\n## User Sign-Off\n\n{sign_off}", "qa")
    assert (document.qa_mode, document.seals()) == ("hybrid", signed)


@pytest.mark.parametrize("place", ["## Manual QA Sign-Off", "## User Approval", "**User Sign-Off**"])
def test_a_sign_off_under_another_title(place):
    assert read(f"QA Execution Mode: human\n\n{place}\n\nApproved by: Dana", "qa").seals()


@pytest.mark.parametrize(
    ("said", "mode"),
    [
        ("manual (human)", "human"),
        ("agent + human", "hybrid"),
        ("\n- human", "human"),
        ("agent (no human)", "agent-operated"),
    ],
)
def test_the_mode_in_other_words(said, mode):
    assert read(f"QA Execution Mode: {said}", "qa").qa_mode == mode


def test_the_signer_is_kept():
    assert read("## User Sign-Off\n- Approved by: `Dana Li`\n- Date: today", "qa").signed_off_by == "Dana Li"


@pytest.mark.parametrize(
    ("body", "reports"),
    [("`pytest`: 12 passed", True), ("All tests pass.", True), ("The tests must pass first.", False), ("Typo.", False)],
)
def test_whether_an_addendum_reports_results(body, reports):
    assert read(f"## Notes\n{body}\n\n## Coverage Gate\nCoverage: PASS", "addendum").reports_results == reports


@pytest.mark.parametrize(
    ("box", "gate", "is_scaffold"), [(" ", "FAIL", True), ("x", "FAIL", False), (" ", "PASS", False)]
)
def test_a_scaffold(box, gate, is_scaffold):
    text = f"Status: `DRAFT`\n## TODO\n- [ ] One\n- [{box}] Two\n## Coverage Gate\nCoverage: {gate}\n"
    assert read_document(text.encode()).is_scaffold == is_scaffold
