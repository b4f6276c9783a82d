"""`abandon`, and `restore` of a whole run."""

import json

import pytest
from approvers import assert_every_way, requiring, signatures
from project import CONFIG, FOLDER, PLAN, QA, SUMMARY, errors, everything

pytestmark = pytest.mark.slow

CODE = "app/report.py"
REQUIRE_RUN = "require-run: ['app/**']\n"
LOG = f"{FOLDER}/evidence/logs/green.log"
STORY = "_bmad-output/implementation-artifacts/1-2-lockout.md"
STORY_TEXT = "# Lockout\n\nStatus: in-progress\n\n## Acceptance Criteria\n\n1. Five tries.\n\n### File List\n"


def states(project):
    runs = json.loads(project.cli("status", "--all", "--format", "json").stdout)["runs"]
    return [(run["state"], run["next"]) for run in runs]


@pytest.fixture
def planned(project):
    project.write(CONFIG, REQUIRE_RUN)
    project.plan()
    project.draft(SUMMARY)
    project.land()
    return project


def test_an_abandoned_run_excuses_no_code_and_is_in_no_hint(planned):
    planned.code(CODE)
    assert planned.check().ok
    assert CODE in planned.cli("abandon", "07", "--message", "Cancelled.").stdout
    (finding,) = planned.staged().errors
    assert finding.rule == "diff-no-run" and "07-export" not in finding.hint
    assert "is abandoned" in planned.cli("addendum", SUMMARY, "--unlisted", code=1).stderr

    planned.git("checkout", "main", "--", CODE)
    assert everything(planned.at_merge()) == []
    assert_every_way(planned)
    planned.land()
    assert states(planned) == [("abandoned", None)]
    assert "1 abandoned" in planned.cli("status").stdout
    planned.code(CODE)
    assert errors(planned.staged()) == [("diff-no-run", CODE)]


def test_finishing_it_anyway_covers_nothing(planned):
    planned.cli("abandon", FOLDER, "--message", "Cancelled.")
    planned.land()
    planned.finish()
    assert_every_way(planned, ("diff-no-run", CODE))


def test_it_can_be_archived_and_its_seals_hold(planned):
    refusal = planned.cli("archive", "07", code=1).stderr
    planned.follow(refusal.strip())
    planned.land()
    assert "already abandoned" in planned.cli("abandon", "07", "--message", "Again.").stdout
    planned.cli("archive", "07")
    assert everything(planned.at_merge()) == []
    planned.land()
    assert planned.audit().ok

    archived = planned.path / ".recursive/archive/07-export"
    (addendum,) = archived.glob("addenda/*")
    addendum.unlink()
    planned.tamper(PLAN.replace("/run/", "/archive/"))
    assert [rule for rule, _ in errors(planned.check())] == ["locked-deleted", "locked-edited"]


def test_an_addendum_that_only_mentions_it_abandons_nothing(planned):
    planned.cli("addendum", PLAN, "--lock", "--message", "Run abandoned: not this one, but the last.")
    assert states(planned) == [("under way", "03-implementation-summary.md")]


@pytest.mark.parametrize(
    ("layout", "run", "path", "text"),
    [
        ("bmad", "1-2-lockout", STORY, STORY_TEXT),
        ("gsd", "01-01", ".planning/phases/01-login/01-01-PLAN.md", "# Plan\n\nCount the tries.\n"),
        ("openspec", "lockout", "openspec/changes/lockout/proposal.md", "# Lockout\n\nFive tries.\n"),
        ("spec-kit", "001", "specs/001-lockout/plan.md", "# Plan\n\nCount the tries.\n"),
    ],
)
def test_without_lock_headers_it_is_an_amendment(project, layout, run, path, text):
    project.write(CONFIG, f"use-layouts: [{layout}]\n{REQUIRE_RUN}")
    project.write(path, text)
    project.land()
    project.cli("abandon", run, "--message", "Cancelled.\n# No heading")
    assert "## Amendments\n\nRun abandoned: Cancelled. # No heading" in project.read(path)
    assert project.at_merge().ok
    project.land()
    assert states(project) == [("abandoned", None)]
    project.write(path, project.read(path).replace("\n", "\n\n", 1))
    project.code(CODE)
    assert errors(project.staged()) == errors(project.at_merge()) == [("diff-no-run", CODE)]


def test_it_says_why_it_cannot_abandon(landed):
    landed.draft(".recursive/run/08-next/00-requirements.md")
    for arguments, code, cause in (
        (("07", "-m", "Why"), 1, "is finished"),
        (("08", "-m", "Why"), 1, "only drafts"),
        (("08-nxet", "-m", "Why"), 2, "did you mean 08-next"),
        (("08", "-m", " "), 2, "say why"),
        (("08",), 2, "--message"),
    ):
        assert cause in landed.cli("abandon", *arguments, code=code).stderr


def record(project, revision):
    return project.git("ls-tree", "-r", revision, "--", ".recursive", "_bmad-output")


@pytest.mark.parametrize("commit_first", [False, True])
def test_restoring_a_reverted_run_brings_back_its_whole_record(project, commit_first):
    lead = requiring(project, "plan, qa")
    project.finish()
    project.write(LOG, "40 passed\n")
    project.write(f"{FOLDER}/evidence/[shot] 1.png", b"\x89PNG\0")
    project.write(f"{FOLDER}/evidence/run.sh", "true\n")
    (project.path / FOLDER / "evidence/run.sh").chmod(0o755)
    project.draft(f"{FOLDER}/06-decisions-update.md")
    lead.approve(FOLDER)
    merge = project.land()

    project.git("revert", "--no-commit", "--mainline", "1", merge)
    if commit_first:
        project.land()
    project.cli("restore", "07-export")
    assert record(project, project.commit()) == record(project, merge)

    # The revert is a change of code too, and the old signature does not cover it.
    if not commit_first:
        project.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "Reverted. All 4 tests passed.")
        assert errors(project.at_merge()) == [("approval-missing", QA)]
        lead.approve(FOLDER)
        assert project.at_merge().ok


def test_reverting_a_follow_up_keeps_its_newer_evidence(landed):
    for result in ("40 passed\n", "41 passed\n"):
        landed.write(LOG, result)
        merge = landed.land()
    landed.git("revert", "--no-commit", "--mainline", "1", merge)
    landed.cli("restore", FOLDER)
    assert landed.read(LOG) == "41 passed\n"


def test_a_reverted_story_comes_back_with_its_signature(project):
    lead = requiring(project, "plan", "use-layouts: [bmad]\n")
    project.write(STORY, STORY_TEXT)
    lead.approve(STORY)
    project.commit()
    project.write(STORY, STORY_TEXT.replace("in-progress", "done") + f"\n- {CODE}\n")
    project.code(CODE)
    merge = project.land()
    project.git("revert", "--no-commit", "--mainline", "1", merge)
    project.cli("restore", STORY)
    assert len(signatures(project)) == 1 and record(project, project.commit()) == record(project, merge)


def test_it_leaves_alone_what_was_changed_or_deleted_on_purpose(planned):
    secret = f"{FOLDER}/evidence/secret.log"
    planned.write(LOG, "1 failed\n")
    planned.write(secret, "A token.\n")
    planned.land()
    planned.remove(secret)
    planned.land()
    planned.write(LOG, "40 passed\n")
    planned.remove(SUMMARY)
    before = planned.git("status", "--porcelain")
    assert "is unchanged" in planned.cli("restore", FOLDER).stdout
    assert planned.git("status", "--porcelain") == before

    planned.remove(LOG)
    planned.cli("restore", ".recursive")
    assert not (planned.path / LOG).exists()
    planned.cli("restore", FOLDER)
    assert planned.read(LOG) == "1 failed\n"


def test_recovering_from_a_revert_that_is_already_committed(landed):
    landed.git("revert", "--no-edit", "--mainline", "1", "main")
    landed.cli("restore", FOLDER)
    advice = landed.cli("restore", FOLDER).stdout.splitlines()[-1]
    assert advice == f"next: git add -- {FOLDER}"
    landed.git("add", "--", FOLDER)
    assert "git add" not in landed.cli("restore", FOLDER).stdout

    landed.cli("addendum", SUMMARY, "--unlisted", "--lock", "--message", "Reverted. All 4 tests passed.")
    assert landed.at_merge().findings == ()
