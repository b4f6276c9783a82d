"""Formatting, moves, signatures and misnamed files in the layouts that git alone seals."""

import json
import sys

import pytest
from approvers import requiring, signatures
from project import CONFIG, FOLDER, MOVED, PLAN, errors, everything, rules

pytestmark = pytest.mark.slow

ADR = "doc/adr/0003-queue.md"
RECORD = "# 3. Queue\n\nStatus: Accepted\n\n## Decision\n\n1. One queue.\n2. No more.\n\n```\ntries\n>= 5\n```\n"
STORIES = "_bmad-output/implementation-artifacts"
STORY = "# Lockout\n\nStatus: ready-for-dev\n\n## Acceptance Criteria\n\n1. Five tries.\n2. Mail.\n\n```\n>= 5\n```\n"


def use(project, layouts, files):
    project.write(CONFIG, f"use-layouts: [{layouts}]\n")
    for path, text in files.items():
        project.write(path, text)
    project.land()


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def amended(report):
    return [item.message for item in report.review.attention if item.kind == "amended"]


@pytest.fixture
def decided(project):
    use(project, "adr", {ADR: RECORD})
    return project


def loads_parser(project):
    project.git("add", "-A")
    done = project.run(sys.executable, "-X", "importtime", "-m", "recursive_gate", "check", "--staged")
    assert done.returncode == 0, done.stdout
    return "markdown_it" in done.stderr


def test_the_parser_is_loaded_only_for_sealed_words_that_differ(decided):
    edit(decided, ADR, "Accepted", "Deprecated")
    decided.write(ADR, decided.read(ADR) + "\n## Amendments\n\n- Two queues.\n")
    assert not loads_parser(decided)
    edit(decided, ADR, "2. No", "1. No")
    assert loads_parser(decided)
    decided.commit()
    decided.check()
    edit(decided, ADR, "Deprecated", "Superseded")
    assert not loads_parser(decided)


def test_each_edit_that_the_digest_misses_needs_its_own_waiver(decided):
    edit(decided, ADR, ">= 5", "= 5")
    decided.cli("waive", "locked-edited", ADR, "--reason", "Agreed")
    decided.land()
    assert decided.check().ok
    edit(decided, ADR, "= 5", ">>= 5")
    assert errors(decided.check()) == [("locked-edited", ADR)]
    decided.cli("restore", ADR)
    assert decided.check().ok


def test_white_space_in_code_reaches_the_reviewer_and_formatting_does_not(decided):
    edit(decided, ADR, "2. No", "1. No")
    decided.code("app/report.py")
    assert amended(decided.at_merge()) == []
    edit(decided, ADR, ">= 5", "    >= 5")
    report = decided.at_merge()
    assert report.ok and ["in code or a table" in message for message in amended(report)] == [True]


@pytest.mark.parametrize("path", [f"{STORIES}/1-2-lockout.md", "openspec/changes/lockout/design.md"])
def test_a_signature_outlasts_a_formatter_but_not_an_edit_that_the_digest_misses(project, path):
    lead = requiring(project, "plan", "use-layouts: [bmad, openspec]\nseal-at: merge\n")
    project.write(path, STORY)
    project.commit()
    lead.approve(path)
    project.code("app/report.py")
    edit(project, path, "Five tries", "Five\n   tries")
    assert errors(project.at_merge()) == []
    edit(project, path, ">= 5", "= 5")
    assert "approval-invalid" in dict(errors(project.at_merge()))
    lead.approve(path)
    assert errors(project.at_merge()) == []


def test_a_signed_story_may_be_formatted_once_it_has_landed(project):
    path = f"{STORIES}/1-2-lockout.md"
    lead = requiring(project, "plan", "use-layouts: [bmad]\n")
    project.write(path, STORY + "\n## Amendments\n\n1. This.\n2. That.\n")
    project.commit()
    lead.approve(path)
    project.land()
    edit(project, path, "2. ", "1. ")
    project.code("app/report.py")
    assert errors(project.at_merge()) == []


def test_a_signature_with_only_a_digest_does_not_cover_an_edit_that_keeps_the_digest(project):
    path = "openspec/changes/lockout/design.md"
    lead = requiring(project, "plan", "use-layouts: [openspec]\n")
    project.write(path, STORY)
    project.commit()
    lead.approve(path)

    (file,) = signatures(project)
    statement = json.loads(file.read_text().partition("-----BEGIN")[0])
    del statement["text_hash"], statement["meaning_hash"]
    message = json.dumps(statement | {"version": 1}) + "\n"
    sign = ("ssh-keygen", "-Y", "sign", "-f", lead.key, "-n", "recursive-gate-approval")
    file.write_text(message + project.run(*sign, stdin=message).stdout)
    assert errors(project.at_merge()) == []
    project.land()

    edit(project, path, ">= 5", "= 5")
    assert errors(project.at_merge()) == [("approval-missing", path)]
    lead.approve(path)
    assert errors(project.at_merge()) == []


def test_a_story_with_the_criteria_of_another_has_its_own_file_list(project):
    done = STORY.replace("ready-for-dev", "done") + "\n## File List\n\n- app/report.py\n"
    project.code("app/report.py")
    use(project, "bmad", {f"{STORIES}/1-1-part.md": done})
    project.write(f"{STORIES}/1-2-part.md", done.replace("report", "legacy"))
    project.code("app/legacy.py", "app/extra.py")
    assert errors(project.at_merge()) == [("diff-unlisted", "app/extra.py")]


def test_a_rejected_record_waits_for_nothing(project):
    use(project, "adr", {ADR: RECORD.replace("Accepted", "Proposed")})
    assert "set its status" in project.cli("status").stdout
    edit(project, ADR, "Proposed", "Rejected 2026-06-27")
    assert "set its status" not in project.cli("status").stdout


def test_a_waived_edit_stays_waived_when_its_record_moves(decided):
    edit(decided, ADR, "One queue", "A queue")
    decided.cli("waive", "locked-edited", ADR, "--reason", "Agreed")
    decided.land()
    for old, new in (("doc", "docs"), ("docs/adr", "docs/decisions")):
        decided.git("mv", old, new)
        report = decided.at_merge()
        assert report.ok and "locked-deleted" not in rules(report)
        decided.land()
    assert decided.audit("main").ok

    # The waived edit may have removed a secret, so no diff shows the sealed text.
    edit(decided, "docs/decisions/0003-queue.md", "No more", "More")
    assert "One queue" not in decided.cli("check", "--verbose", code=1).stdout


@pytest.mark.parametrize("commits_between", [False, True])
def test_a_move_neither_hides_an_edit_nor_is_called_a_deletion(decided, commits_between):
    moved = "doc/adr/0004-queue.md"
    edit(decided, ADR, "One queue", "No queue")
    if commits_between:
        decided.commit()
    decided.git("mv", ADR, moved)
    assert errors(decided.at_merge()) == [("locked-edited", moved)]
    decided.cli("restore", moved)
    assert errors(decided.at_merge()) == []


def test_a_move_out_of_the_workflows_folders_is_refused_as_a_move(decided):
    decided.git("mv", "doc/adr", "doc/old")
    (found,) = decided.at_merge().errors
    assert found.rule == "locked-deleted" and "moved to doc/old/0003-queue.md" in found.message


def test_a_record_that_gives_way_to_another_is_deleted(decided):
    decided.remove(ADR)
    decided.write("doc/adr/0003-cache.md", RECORD.replace("queue", "cache"))
    assert errors(decided.at_merge()) == [("locked-deleted", ADR)]


@pytest.mark.parametrize(("rule", "rehash"), [("locked-edited", True), ("lock-mismatch", False)])
def test_the_same_holds_with_lock_headers(landed, rule, rehash):
    landed.tamper(rehash=rehash)
    landed.land()
    landed.git("mv", FOLDER, MOVED)
    assert errors(landed.check()) == [(rule, PLAN.replace(FOLDER, MOVED))]
    landed.git("mv", MOVED, FOLDER)
    landed.cli("waive", rule, PLAN, "--reason", "A secret")
    landed.land()
    landed.git("mv", FOLDER, MOVED)
    assert errors(landed.at_merge()) == []


def test_a_document_seals_under_each_name_that_its_workflow_uses(project):
    files = {f"{STORIES}/{name}.md": STORY for name in ("se1-2-x", "supp-1-x", "cap-3-x")}
    files |= {f"{folder}/0001-x.md": RECORD.replace("Accepted", "Approved") for folder in ("adr", "docs/ADR")}
    use(project, "adr, bmad", files | {f"{STORIES}/epic-1-retro.md": "Status: done\n\nFive went well.\n"})
    for path in files:
        project.write(path, project.read(path).replace("Five", "Six").replace("One", "Two"))
    assert errors(project.check()) == sorted(("locked-edited", path) for path in files)
    assert "epic-1-retro" not in project.cli("status").stdout


def test_a_status_heading_in_another_language(project):
    phase = '{file: "*.md", role: decisions, seal: {status: [accept\u00e9, remplac\u00e9]}, status-names: [Statut]}'
    project.write(CONFIG, f"layouts:\n  fr:\n    like: adr\n    phases: [{phase}]\n")
    project.write(ADR, "# File\n\n## Statut\n\nAccept\u00e9\n\n## D\u00e9cision\n\nUne file.\n")
    project.land()
    edit(project, ADR, "Accept\u00e9", "Remplac\u00e9 par 7")
    assert project.check().ok
    edit(project, ADR, "Une", "Aucune")
    assert errors(project.check()) == [("locked-edited", ADR)]


def test_a_document_that_no_run_picks_up_is_pointed_out_once(project):
    use(project, "adr, bmad, gsd", {})
    misnamed = {f"{STORIES}/lockout.md": STORY, "doc/adr/queue.md": RECORD, ".planning/phases/01-x/PLAN.md": "Do.\n"}
    others = {
        f"{STORIES}/deferred-work.md": "Status: done\n",
        "doc/adr/template.md": RECORD,
        ".planning/research/SUMMARY.md": "Found.\n",
    }
    for path, text in (misnamed | others).items():
        project.write(path, text)
    expected = sorted(("doc-misfiled", path) for path in misnamed)
    assert everything(project.at_merge()) == expected
    project.land()
    assert everything(project.check()) == []
    edit(project, "doc/adr/queue.md", "One", "Two")
    project.land()
    assert [found for found in everything(project.audit("main")) if found[0] == "doc-misfiled"] == expected
