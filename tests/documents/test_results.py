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
        ("Approval: ~~FAIL~~ PASS", False),
        ("- Failed checks: 0\n- If FAIL, list the fixes\n- Fail-closed is tested\n\nApproval: PASS", False),
        ("<!-- Result: FAIL -->\nApproval: PASS", False),
    ],
)
def test_a_gate_that_says_fail_in_any_form(gate, fails):
    assert (read(f"## Approval Gate\n\n{gate}").fault is Fault.UNEARNED) == fails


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
        ("05-manual-qa", "<!-- Upload of a photo -->", False),
        ("05-manual-qa", "## Retest\n- Upload of a photo: FAIL", False),
    ],
)
def test_what_answers_a_failed_scenario(project, name, body, clears):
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
        *((f"Approved by: {name}", True) for name in ("Claude Dupont", "Devin", "Ai Tanaka", "Claude (QA lead)")),
        ("Approved by: Dana, after the agent's demo", True),
        ("The user approved it with no changes.", True),
    ],
)
def test_only_a_person_signs_off(sign_off, signed):
    document = read(f"QA Execution Mode: hybrid\n\n## User Sign-Off\n\n{sign_off}", "qa")
    assert (document.qa_mode, document.seals()) == ("hybrid", signed)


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
