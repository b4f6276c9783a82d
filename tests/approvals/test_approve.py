"""`approve` and `init --approver`, as a person uses them."""

import json
import os
import subprocess

import pytest
from approvers import Person, assert_every_way, land, requiring, signatures
from project import CONFIG, FOLDER, PLAN, PLAN_ADDENDUM, QA, errors

from recursive_gate.policy.config_file import read_config

pytestmark = pytest.mark.slow

CODE = "app/report.py"


def on_a_terminal(project, answer, *arguments):
    """The exit code, and all that was shown."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with subprocess.Popen(["recursive-gate", *arguments], cwd=project.path, stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        os.write(ours, answer)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:
            pass
    os.close(ours)
    return process.returncode, shown.decode()


def test_with_no_path_it_lists_what_waits(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    listed = project.cli("approve").stdout
    assert [line for line in listed.splitlines() if line.startswith(FOLDER)] == [PLAN, QA]
    lead.approve(PLAN, QA)
    assert "nothing waits" in project.cli("approve").stdout
    project.code(CODE)
    assert CODE in project.cli("approve").stdout


def test_a_run_stands_for_all_that_waits_in_it(project):
    lead = requiring(project, "requirements, plan, qa")
    project.git("config", "user.signingKey", str(lead.key))
    project.plan()
    project.lock(PLAN_ADDENDUM)
    project.code(CODE)
    assert f"{QA} needs approval too" in project.cli("approve", "07").stdout
    assert len(signatures(project)) == 3
    project.git("clean", "-fdq", f"{FOLDER}/approvals")
    project.finish()
    hint = project.at_merge().errors[0].hint
    assert hint.endswith(f"approve {FOLDER}") and project.cli("approve").stdout.endswith(f"approve {FOLDER}\n")
    project.follow(hint)
    assert project.at_merge().ok and len(signatures(project)) == 4
    assert "nothing waits" in project.cli("approve", "07-export", cwd="app").stdout


def test_several_documents_are_signed_together_or_not_at_all(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.cli("approve", PLAN, "README.md", "--key", str(lead.key), code=2)
    assert on_a_terminal(project, b"y\nn\n", "approve", PLAN, QA, "--key", str(lead.key))[0] == 1
    assert not signatures(project)
    project.cli("approve", PLAN, QA, PLAN, "--key", str(lead.key))
    assert project.at_merge().ok


def test_locking_what_needs_a_signature_points_to_approve(project):
    lead = requiring(project, "plan")
    project.git("config", "user.signingKey", str(lead.key))
    project.plan()
    lead.approve(PLAN)
    project.land()
    shown = project.cli("addendum", PLAN, "--lock", "--message", "R2 moves to the next run.").stdout
    (fix,) = [line for line in shown.splitlines() if "fix:" in line]
    project.follow(fix)
    assert project.at_merge().ok


def test_on_a_terminal_it_shows_everything_and_asks(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.lock(PLAN_ADDENDUM, "R1 is narrower.\x1b[2J\n")
    code, shown = on_a_terminal(project, b"n\n", "approve", PLAN, "--key", str(lead.key))
    assert code == 1 and not signatures(project)
    assert "reports download as CSV" in shown and "R1 is narrower.\\x1b[2J" in shown
    code, shown = on_a_terminal(project, b"y\n", "approve", QA, "--key", str(lead.key))
    assert code == 0 and len(signatures(project)) == 1
    assert f"+{project.read(CODE).splitlines()[-1]}" in shown


def test_a_reviewer_approves_from_a_clone_with_files_of_their_own(project):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.commit()
    project.git("switch", "-q", "main")
    lead.project = clone = project.clone("reviewer")
    clone.git("switch", "-q", "work")
    clone.write("notes.txt", "Mine.\n")
    lead.approve(PLAN, QA)
    clone.git("add", FOLDER)
    clone.git("commit", "-qm", "Approve")
    clone.git("push", "-q")
    assert project.check(base="main", head="work", merge=True).ok


def test_on_the_default_branch_it_covers_what_is_not_pushed(project):
    lead = requiring(project, "qa")
    project.git("switch", "-q", "main")
    lead.project = clone = project.clone("trunk")
    clone.finish()
    clone.commit()
    lead.approve(QA)
    assert clone.staged().ok
    clone.commit()
    assert clone.check(base="origin/main", steps=True).ok


def test_it_says_why_it_cannot_sign(project):
    project.plan()
    project.draft(PLAN_ADDENDUM)
    project.write(f"{FOLDER}/notes.md", "Notes.\n")
    assert "--approver" in project.cli("approve", PLAN, code=1).stderr
    project.commit()
    lead = Person(project)
    project.cli("init", "--hooks", "none", "--approver", str(lead.public_file))
    key = ("--key", str(lead.key))
    for arguments, code, cause in (
        ((PLAN,), 2, "user.signingKey"),
        ((PLAN, "--key", "absent"), 2, "is not a file"),
        ((PLAN, "--key", "README.md"), 2, "could not sign"),
        ((PLAN, "--key", str(Person(project, "agent").key)), 1, "not an approver's"),
        ((PLAN_ADDENDUM, *key), 1, "recursive-gate lock"),
        ((f"{FOLDER}/notes.md", *key), 1, "neither a phase"),
        (("README.md", *key), 2, "not a workflow document"),
    ):
        assert cause in project.cli("approve", *arguments, code=code).stderr
    assert not signatures(project)
    assert "counts only once" in project.cli("approve", PLAN, *key).stdout
    project.tamper()
    assert "recursive-gate restore" in project.cli("approve", PLAN, *key, code=1).stderr


def test_an_agent_is_not_sent_back_for_what_only_a_person_can_mend(project):
    requiring(project, "plan", "rules: {approval-missing: error}\n")
    project.finish()
    assert not project.check().ok
    done = project.cli("hook", "stop", stdin=json.dumps({"hook_event_name": "Stop", "stop_hook_active": False}))
    assert "approval-missing" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "present",
    [
        None,
        "preset: strict # Ours.\n",
        "approvers:\npreset: strict # Ours.\n",
        "approvers: {{}} # Ours.\n",
        "approvers:\n    other: {old} # Ours.\n",
        "approvers: {{other: {old}}} # Ours.\n",
        "approvers:\n  lead: {old} # Ours.\n",
        "approvers:\n  lead: >\n    {old}\n# Ours.\n",
        "approvers:\n  lead:\n  - {old} # Ours.\n",
        "approvers:\n  lead: [{old}] # Ours.\n",
    ],
)
def test_init_adds_an_approver_and_keeps_the_rest(project, present):
    new, old = Person(project), Person(project, "old")
    if present:
        project.write(CONFIG, present.format(old=old.public))
    command = ("init", "--hooks", "none", "--approver", f"lead={new.public_file}", "--require-approval", "plan")
    project.cli(*command)
    text = project.read(CONFIG)
    config = read_config(text.encode())
    assert len(config.approvers) == 1 + ("{old}" in (present or "")) and config.settings.require_approval == ("plan",)
    assert new.public.split()[1] in text and (present is None or "# Ours." in text)
    project.cli(*command)
    assert project.read(CONFIG) == text


def test_init_refuses_a_private_key(project):
    lead = Person(project)
    assert "it is a private key" in project.cli("init", "--approver", str(lead.key), code=2).stderr
    assert not project.git("status", "--porcelain")


ADR = "docs/adr/0003-use-csv.md"
PROPOSAL = "openspec/changes/add-export/proposal.md"


def test_a_decision_record_is_signed_for_its_agreed_part(project):
    lead = requiring(project, "decisions", "use-layouts: [adr]\nrequire-run: ['**']\n")
    project.write(ADR, "# 3. Use CSV\n\nStatus: proposed\n\n## Decision\n\nWe export CSV.\n")
    assert project.at_merge().ok
    assert "not ready" in project.cli("approve", ADR, "--key", str(lead.key), code=1).stderr
    project.write(ADR, project.read(ADR).replace("proposed", "accepted"))
    assert errors(project.at_merge()) == [("approval-missing", ADR)]
    lead.approve(ADR)
    project.commit()
    renumbered = ADR.replace("0003", "0004")
    project.git("mv", ADR, renumbered)
    assert_every_way(project)
    land(project, "merge")
    project.write(renumbered, project.read(renumbered).replace("accepted", "deprecated"))
    assert project.at_merge().ok
    project.cli("addendum", renumbered, "--message", "And TSV.")
    assert errors(project.at_merge()) == [("approval-missing", renumbered)]
    lead.approve(renumbered)
    assert_every_way(project)


def test_a_proposal_is_signed_before_it_seals_and_stays_so_in_the_archive(project):
    lead = requiring(project, "requirements", "use-layouts: [openspec]\n")
    project.write(PROPOSAL, "# Export\n\n## Why\n\nPeople ask for CSV.\n")
    project.code(CODE)
    lead.approve(PROPOSAL)
    project.write(PROPOSAL, project.read(PROPOSAL).replace("CSV", "XML"))
    assert errors(project.at_merge()) == [("approval-missing", PROPOSAL)]
    lead.approve(PROPOSAL)
    project.commit()
    (project.path / "openspec/changes/archive").mkdir()
    project.git("mv", "openspec/changes/add-export", "openspec/changes/archive/2026-03-01-add-export")
    assert_every_way(project)


@pytest.mark.parametrize("command", ['ssh-add "-L', "no-such-program"])
def test_a_key_command_that_cannot_be_run_is_named(project, command):
    requiring(project, "plan")
    project.plan()
    project.git("config", "gpg.ssh.defaultKeyCommand", command)
    assert "gpg.ssh.defaultKeyCommand cannot be run" in project.cli("approve", PLAN, code=2).stderr
