"""`lock`, `addendum` and `restore`."""

import json
import os
import re
import subprocess

import pytest
from faults import RECEIPT
from project import (
    ANALYSIS,
    FOLDER,
    PHASES,
    PLAN,
    QA,
    REQUIREMENTS,
    SUMMARY,
    TESTS,
    draft_text,
    errors,
    everything,
    file_list,
    reference_hash,
    rehashed,
)

from recursive_gate.author.disk import WritePlan
from recursive_gate.author.stamp import stamp
from recursive_gate.documents.reader import read_document
from recursive_gate.repo.repository import Repository

pytestmark = pytest.mark.slow

FIELDS = "Status: `LOCKED`\nLockedAt: `2026-01-01T00:00:00Z`\nLockHash: `H`\n"


def saved_copy(project, output):
    return project.read(re.search(r"saved the replaced text of \S+ as (.*)", output)[1])


@pytest.mark.parametrize(
    ("draft", "locked"),
    [
        ("# Title\n\n- **Status:** draft\n- LockHash: pending\n\nText", f"# Title\n\n{FIELDS}\nText"),
        ("# Title\n\nText\n", f"Run: `/r/`\n{FIELDS}\n# Title\n\nText\n"),
        ("Run: `/r/`\nPhase: `01`\nInputs:\n", f"Run: `/r/`\nPhase: `01`\n{FIELDS}Inputs:\n"),
        ("Status: LOCKED\n## End\nLockedAt: now\nLockHash: `made-up`", f"{FIELDS}## End\n"),
        (
            "Status: DRAFT\n## Log\n```\nStatus: x\nLockHash: 1\n```\n",
            f"{FIELDS}## Log\n```\nStatus: x\nLockHash: 1\n```\n",
        ),
        ("---\nstatus: stable\n---\nText\n", f"---\nstatus: stable\n---\nRun: `/r/`\n{FIELDS}\nText\n"),
        ("---\nstatus: draft\nname: x\n---\n", f"---\n{FIELDS.replace('`', '')}name: x\n---\n"),
        ("Status: DRAFT\r\nText\r\nMore\n", FIELDS.replace("\n", "\r\n") + "Text\r\nMore\n"),
    ],
)
def test_the_lock_is_written_in_the_plain_form(draft, locked):
    data, digest = stamp(draft.encode(), "2026-01-01T00:00:00Z", "Run: `/r/`\n")
    assert data.decode().replace(digest, "H") == locked
    assert digest == reference_hash(data.decode()) and read_document(data).seals()


def test_a_whole_run_locked_by_the_command_passes_with_true_receipts(project):
    project.code("app/report.py")
    for path in PHASES:
        project.draft(path, file_list("app/report.py") if path == SUMMARY else "R1: export.\n")
        project.cli("lock", os.path.basename(path), cwd=FOLDER)
    assert everything(project.at_merge()) == []
    receipt = json.loads(project.read(RECEIPT))
    assert receipt["artifact_hash"] == reference_hash(project.read(PLAN))
    assert receipt["prerequisite_hashes"] == {
        os.path.basename(path): reference_hash(project.read(path)) for path in PHASES[:3]
    }


@pytest.mark.parametrize(
    ("rule", "path", "arrange"),
    [
        ("phase-early", PLAN, lambda project: project.draft(ANALYSIS)),
        ("lock-mismatch", PLAN, lambda project: project.tamper(ANALYSIS, rehash=False)),
        ("lock-unearned", PLAN, lambda project: project.write(PLAN, draft_text(PLAN).replace("PASS", "FAIL"))),
        ("diff-unlisted", SUMMARY, lambda project: project.code("app/extra.py")),
        ("diff-invented", SUMMARY, lambda project: project.draft(SUMMARY, file_list("app/report.py", "app/no.py"))),
        ("qa-failed", QA, lambda project: project.draft(QA, "## Scenarios\n\n- Download: FAIL\n")),
    ],
)
def test_lock_catches_a_mistake_before_it_is_sealed(project, rule, path, arrange):
    project.finish()
    for later in PHASES[PHASES.index(path) + 1 :]:
        project.remove(later)
    project.draft(path, file_list("app/report.py"))
    arrange(project)
    project.git("add", "-A")
    before = project.git("status", "--porcelain")
    assert f"error[{rule}]" in project.cli("lock", path, code=1).stdout
    assert project.git("status", "--porcelain") == before


def test_faults_of_later_phases_and_other_runs_do_not_stop_a_lock(landed):
    landed.tamper()
    other = [path.replace("07-export", "08-next") for path in PHASES[:4]]
    for path in other:
        landed.draft(path)
    assert "locked" in landed.cli("lock", other[0]).stdout


def test_lock_never_rehashes_a_sealed_text(landed):
    landed.tamper(rehash=False)
    edited = landed.read(PLAN)
    assert "--from-edit" in landed.cli("lock", PLAN, code=1).stderr and landed.read(PLAN) == edited


def test_words_on_a_replaced_status_line_are_saved(project):
    draft = draft_text(REQUIREMENTS).replace("`DRAFT`", "DRAFT (legal has seen it)")
    project.write(REQUIREMENTS, draft)
    assert saved_copy(project, project.cli("lock", REQUIREMENTS).stdout) == draft


def test_addenda_are_named_for_the_current_phase_and_numbered(project):
    def start(path):
        return re.search(r"wrote \S+/addenda/(\S+md)", project.cli("addendum", path).stdout)[1]

    project.plan()
    assert [start(PLAN), start(PLAN)] == ["02-to-be-plan.addendum-01.md", "02-to-be-plan.addendum-02.md"]
    project.lock(f"{FOLDER}/addenda/02-to-be-plan.dates.addendum-07.md")
    assert start(PLAN) == "02-to-be-plan.addendum-08.md"
    project.draft(SUMMARY)
    assert start(PLAN) == "03-implementation-summary.upstream-gap.02-to-be-plan.addendum-01.md"
    assert "still a draft" in project.cli("addendum", SUMMARY, code=1).stderr
    assert "lock-unearned" in project.cli("lock", f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md", code=1).stdout


@pytest.mark.parametrize("state", ["on disk", "staged", "only staged", "committed", "landed"])
def test_from_edit_keeps_the_edit_wherever_it_is(landed, state):
    sealed = landed.read(PLAN)
    landed.write(
        PLAN, rehashed(sealed.replace("## Details", "## Details\n```\nApproval: FAIL\n```\nLockHash: R1 is off"))
    )
    {"on disk": lambda: None, "committed": landed.commit, "landed": landed.land}.get(state, landed.staged)()
    if state == "only staged":
        landed.write(PLAN, sealed)
    landed.cli("addendum", PLAN, "--from-edit", "--lock", "-m", "R1 can wait.")
    (addendum,) = (landed.path / FOLDER / "addenda").iterdir()
    assert landed.read(PLAN) == sealed and "+LockHash: R1 is off\n" in addendum.read_text()
    assert "staged" not in state or landed.check(staged=True).ok
    assert everything(landed.at_merge()) == []


def test_an_edit_of_a_summarys_list_still_counts_as_an_addendum(project):
    project.finish(summary=file_list("app/report.py", "app/never.py"))
    project.commit()
    project.code("app/extra.py")
    project.lock(SUMMARY, file_list("app/report.py", "app/extra.py"))
    project.cli("addendum", SUMMARY, "--from-edit", "--lock", "-m", "The list was wrong.")
    assert everything(project.at_merge()) == [("diff-untested", "app/extra.py")]


def test_a_mere_unlock_needs_no_addendum(landed):
    landed.draft(QA)
    assert "no addendum is needed" in landed.cli("addendum", QA, "--from-edit", "--lock").stdout
    assert landed.git("status", "--porcelain") == ""


def test_line_ends_are_kept(landed):
    sealed = landed.read(PLAN).replace("\n", "\r\n")
    landed.write(PLAN, sealed.replace("CSV", "PDF"))
    landed.cli("addendum", PLAN, "--from-edit", "--lock")
    (addendum,) = (landed.path / FOLDER / "addenda").iterdir()
    assert landed.read(PLAN) == sealed and b"\n" not in addendum.read_bytes().replace(b"\r\n", b"")


def test_restore_saves_what_it_replaces(landed):
    landed.tamper()
    edited = landed.read(PLAN)
    assert saved_copy(landed, landed.cli("restore", PLAN).stdout) == edited
    assert landed.git("status", "--porcelain") == ""


def test_restore_undoes_a_reopening_with_its_receipts(project):
    project.finish()
    for path in (PLAN, SUMMARY, TESTS):
        project.cli("lock", path, "--receipt")
    project.land()
    project.draft(PLAN, "Reopened.\n")
    project.run("rm", "-r", f"{FOLDER}/locks")
    project.commit()
    project.cli("restore", PLAN)
    project.commit()
    assert project.git("diff", "main") == ""


def test_restore_takes_a_folder(landed):
    landed.git("revert", "--no-edit", "-m1", "HEAD")
    landed.cli("restore", ".recursive")
    assert errors(landed.at_merge()) == []


@pytest.mark.parametrize("command", [["addendum", PLAN], ["lock", PLAN, "--receipt"]])
def test_no_write_follows_a_link_out_of_the_repository(landed, tmp_path, command):
    (tmp_path / "outside").mkdir()
    for name in ("addenda", "locks"):
        (landed.path / FOLDER / name).symlink_to(tmp_path / "outside")
    assert "symbolic link" in landed.cli(*command, code=2).stderr
    assert list((tmp_path / "outside").iterdir()) == []


def test_restore_replaces_a_link_and_leaves_its_target(landed, tmp_path):
    (tmp_path / "target").write_text("Not yours.\n")
    landed.remove(PLAN)
    (landed.path / PLAN).symlink_to(tmp_path / "target")
    landed.cli("restore", PLAN)
    assert (tmp_path / "target").read_text() == "Not yours.\n" and landed.git("status", "--porcelain") == ""


def test_a_write_that_fails_halfway_leaves_the_old_state(landed):
    repo = Repository(landed.path)
    plan = WritePlan(repo)
    plan.write(PLAN, b"New.\n")
    plan.write("README.md/impossible", b"New.\n")
    with pytest.raises(OSError, match="README"):
        plan.apply_writes()
    repo.close()
    assert landed.git("status", "--porcelain") == "" and not list(landed.path.glob(".git/*.tmp"))


def test_an_old_edit_that_lists_a_file_long_gone_still_becomes_an_addendum(landed):
    landed.lock(SUMMARY, file_list("app/report.py", "app/gone.py"))
    landed.land()
    landed.follow(f"{landed.check().errors[0].hint} --message 'The list was wrong.'")
    assert everything(landed.at_merge()) == []


def test_lock_stages_a_lock_that_the_commit_lacks(project):
    project.draft(REQUIREMENTS)
    project.commit()
    project.cli("lock", REQUIREMENTS)
    project.draft(ANALYSIS)
    project.git("add", ANALYSIS)
    project.follow(project.check(staged=True).errors[0].hint)
    assert project.check(staged=True).ok


def test_text_that_only_the_index_had_is_saved(project):
    project.draft(REQUIREMENTS, "R1, as first staged.\n")
    project.git("add", "-A")
    project.draft(REQUIREMENTS)
    assert "as first staged" in saved_copy(project, project.cli("lock", REQUIREMENTS).stdout)


def test_unlisted_means_the_commit_being_prepared_and_not_scratch_files(project):
    project.finish()
    project.code("app/extra.py")
    (finding,) = project.staged().errors
    project.code("scratch.txt")
    assert "which lists app/extra.py\n" in project.follow(finding.hint).stdout


def test_addenda_written_at_once_all_survive_with_their_whole_message(landed):
    messages = [f"Note {number}:\nLockedAt: 2020-01-01\nLockHash: abc" for number in range(3)]
    command = ["recursive-gate", "addendum", PLAN, "--lock", "-m"]
    running = [
        subprocess.Popen([*command, message], cwd=landed.path, stdout=subprocess.DEVNULL) for message in messages
    ]
    assert [process.wait() for process in running] == [0, 0, 0]
    written = "".join(file.read_text() for file in (landed.path / FOLDER / "addenda").iterdir())
    assert all(message in written for message in messages) and landed.at_merge().ok


def test_an_addendum_that_cannot_be_locked_is_left_as_a_draft(landed):
    done = landed.cli("addendum", PLAN, "--lock", "-m", "## TODO\n- [ ] Ask", code=1)
    (addendum,) = (landed.path / FOLDER / "addenda").iterdir()
    assert "Status: `DRAFT`" in addendum.read_text() and addendum.name in done.stdout


def test_the_next_step_works_from_a_subfolder(project):
    project.draft(REQUIREMENTS)
    step = project.cli("lock", REQUIREMENTS, cwd="app").stdout.rpartition("next: ")[2]
    assert project.run("sh", "-c", step, cwd="app").returncode == 0 and REQUIREMENTS in project.git("ls-files")
