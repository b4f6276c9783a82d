"""Waivers that count in the change that brings them, and those that must land first."""

import pytest
from approvers import Person, assert_every_way, land, requiring, trusting
from project import CONFIG, PLAN, WAIVERS, errors

pytestmark = pytest.mark.slow

CODE = "app/report.py"
REQUIRE_RUN = "require-run: ['app/**']\n"
REFUSED = [("diff-no-run", CODE)]


@pytest.fixture
def lead(project):
    lead = requiring(project, "", REQUIRE_RUN)
    project.code(CODE)
    return lead


def test_a_hotfix_lands_in_one_pull_request_by_the_command_that_its_refusal_names(project, lead):
    project.git("config", "user.signingKey", str(lead.key))
    (finding,) = project.at_merge().errors
    project.follow(finding.note)
    assert_every_way(project)
    assert project.check(policy_from="main").ok
    assert "version: 2" in project.read(WAIVERS)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("An outage", "A whim"),
        ("2999-01-01", "2999-01-02"),
        ("    expires: 2999-01-01\n", ""),
        (f"path: {CODE}", "path: app/other.py"),
        ("rule: diff-no-run", "rule: diff-unlisted"),
        ('fingerprint: "', 'fingerprint: "0'),
        ('signature: "', 'signature: "\u00e9'),
    ],
)
def test_a_changed_field_voids_it(project, lead, old, new):
    lead.waive("diff-no-run", CODE, "--expires", "2999-01-01")
    project.write(WAIVERS, project.read(WAIVERS).replace(old, new))
    assert errors(project.at_merge()) == [("approval-invalid", WAIVERS), *REFUSED]


def test_reformatting_the_file_does_not(project, lead):
    reason = '- Caf\u00e9: "down"\tsince # noon'
    project.cli("waive", "diff-no-run", CODE, f"--reason={reason}", "--key", str(lead.key))
    project.write(WAIVERS, project.read(WAIVERS).replace("U1NIU0lH", "U1NI\n      U0lH").replace("\n", "\r\n"))
    assert [found.reason for found in project.at_merge().waived] == [reason]


def test_a_change_cannot_sign_with_a_key_that_it_brings(project, lead):
    agent = Person(project, "agent")
    done = project.cli("waive", "diff-no-run", CODE, "--reason", "Why not", "--key", str(agent.key), code=1)
    assert "no approver's" in done.stderr and not (project.path / WAIVERS).exists()
    project.write(CONFIG, trusting(lead, agent, more=REQUIRE_RUN))
    agent.waive("diff-no-run", CODE)
    assert errors(project.at_merge()) == [("approval-invalid", WAIVERS), *REFUSED]


def test_a_redaction_lands_in_one_pull_request(landed):
    lead = requiring(landed, "plan")
    landed.tamper()
    lead.waive("locked-edited", PLAN)
    assert_every_way(landed)


def test_an_unsigned_waiver_stays_version_1_and_its_hint_signs_it(project, lead):
    project.git("config", "user.signingKey", str(lead.key))
    project.cli("waive", "diff-no-run", CODE, "--reason", "It's down")
    assert "version: 1" in project.read(WAIVERS)
    project.follow(project.at_merge().errors[0].hint)
    assert [found.reason for found in project.at_merge().waived] == ["It's down"]


def test_with_no_approvers_the_hint_sends_the_waivers_ahead_alone(project):
    project.write(CONFIG, REQUIRE_RUN)
    project.land()
    for path in (CODE, "app/legacy.py"):
        project.code(path)
        project.cli("waive", "diff-no-run", path, "--reason", "An outage")
    for finding in project.at_merge().errors:
        assert "--key" not in finding.hint + finding.note
        project.follow(finding.hint)
    branch = finding.hint.split()[-1]
    assert project.git("diff", "--name-only", "main", branch) == WAIVERS and not project.git("status", "--porcelain")
    assert project.check(base="main", head=branch, merge=True).ok
    project.git("branch", "-f", "main", branch)
    assert_every_way(project)


def test_on_the_default_branch_the_hint_commits_the_waiver_alone(project):
    project.write(CONFIG, REQUIRE_RUN)
    project.commit()
    land(project, "rebase")
    project.git("switch", "-q", "main")
    project.code(CODE)
    project.cli("waive", "diff-no-run", CODE, "--reason", "An outage")
    (finding,) = project.staged().errors
    assert project.run("sh", "-c", finding.hint[finding.hint.index("git add") :]).returncode == 0
    assert project.git("show", "--name-only", "--format=") == WAIVERS and project.staged().ok


@pytest.mark.parametrize(("branch", "code"), [("main", 1), ("work", 1), ("no..name", 2), ("-f", 2)])
def test_a_branch_that_cannot_take_the_waiver_is_left_alone(project, lead, branch, code):
    project.commit()
    before = project.git("for-each-ref")
    project.cli("waive", "diff-no-run", CODE, "--reason", "An outage", f"--branch={branch}", code=code)
    assert project.git("for-each-ref") == before
