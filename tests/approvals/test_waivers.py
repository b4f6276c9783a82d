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
    assert "version: 3" in project.read(WAIVERS)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("An outage", "A whim"),
        ("2999-01-01", "2999-01-02"),
        ("    expires: 2999-01-01\n", ""),
        (f"path: {CODE}", "path: app/other.py"),
        ("rule: diff-no-run", "rule: diff-unlisted"),
        ('fingerprint: "', 'fingerprint: "0'),
        ('base: "', 'base: "0'),
        ('old: "100644', 'old: "100755'),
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
    assert "not an approver's" in done.stderr and not (project.path / WAIVERS).exists()
    project.write(CONFIG, trusting(lead, agent, more=REQUIRE_RUN))
    agent.waive("diff-no-run", CODE)
    assert errors(project.at_merge()) == [("approval-invalid", WAIVERS), *REFUSED]


def test_a_redaction_lands_in_one_pull_request(landed):
    lead = requiring(landed, "plan")
    landed.tamper()
    lead.waive("locked-edited", PLAN)
    assert_every_way(landed)
    assert "version: 2" in landed.read(WAIVERS)


@pytest.mark.parametrize("then", ["the old content", "other content"])
@pytest.mark.parametrize("reason", ["Again", "Once more"])  # This decides which waiver is first in the file.
def test_it_is_spent_once_its_change_has_landed(project, lead, then, reason):
    before, hotfix = project.git("show", f"main:{CODE}") + "\n", project.read(CODE)
    lead.waive("diff-no-run", CODE)
    project.land()
    project.finish(CODE)
    project.write(CODE, before if then == "the old content" else "FIXED = True\n")
    project.land()

    project.write(CODE, hotfix)
    assert_every_way(project, *REFUSED)
    lead.waive("diff-no-run", CODE, "--reason", reason)
    assert_every_way(project)
    assert project.read(WAIVERS).count("signature:") == 2


def test_one_that_lands_ahead_waits_for_its_change(project, lead):
    lead.waive("diff-no-run", CODE, "--branch", "ahead")
    project.commit()
    project.git("branch", "-f", "main", "ahead")
    project.git("rebase", "-q", "main")
    assert_every_way(project)


def test_it_does_not_cover_another_mode_until_it_is_signed_anew(project, lead):
    project.git("config", "user.signingKey", str(lead.key))
    lead.waive("diff-no-run", CODE)
    (project.path / CODE).chmod(0o755)
    assert_every_way(project, *REFUSED)
    project.follow(project.at_merge().errors[0].note)
    assert project.at_merge().ok and project.read(WAIVERS).count("signature:") == 1


def test_it_does_not_cover_overwriting_newer_work(project, lead):
    lead.waive("diff-no-run", CODE)
    hotfix, waivers = project.read(CODE), project.read(WAIVERS)
    project.git("stash", "-qu")
    project.finish(CODE)
    project.write(CODE, "FIXED = True\n")
    project.land()
    project.write(CODE, hotfix)
    project.write(WAIVERS, waivers)
    assert_every_way(project, *REFUSED)


def test_a_hotfix_that_was_signed_after_each_of_two_commits_lands_every_way(project, lead):
    lead.waive("diff-no-run", CODE)
    project.commit()
    project.code(CODE)
    lead.waive("diff-no-run", CODE)
    assert_every_way(project)


def test_one_for_a_fault_in_history_does_not_let_it_happen_again(project, lead):
    before, fault = project.git("show", f"main:{CODE}") + "\n", project.read(CODE)
    project.land()
    project.finish(CODE)
    project.write(CODE, before)
    project.land()
    lead.waive("diff-no-run", CODE, "--audit")
    assert_every_way(project)
    project.land()
    project.write(CODE, fault)
    assert errors(project.at_merge()) == REFUSED


def test_several_paths_are_waived_together_or_not_at_all(project, lead):
    odd = "app/caf\u00e9: #1.py"
    project.code(odd)
    project.remove("app/legacy.py")
    options = ("--reason", "An outage", "--key", str(lead.key))
    assert "README.md has no" in project.cli("waive", "diff-no-run", CODE, "README.md", *options, code=1).stderr
    assert not (project.path / WAIVERS).exists()
    project.cli("waive", "diff-no-run", CODE, odd, "app/legacy.py", CODE, *options)
    assert_every_way(project)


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
