"""Every printed fix works: do as it says, and the finding is gone."""

import re

import pytest
from approvers import on_main
from faults import FAULTS
from project import (
    ANALYSIS,
    CONFIG,
    FOLDER,
    PLAN,
    REQUIREMENTS,
    SUMMARY,
    SUMMARY_ADDENDUM,
    WAIVERS,
    as_locked,
    errors,
    everything,
    file_list,
    rules,
)

from recursive_gate.report import FORMATS, render

pytestmark = pytest.mark.slow

NOTHING_TO_FIX = ("workflow-changed", "locked-moved", "lock-reopened")
# After the commit these need the history to be redone, so their fix is tried only before it.
ONLY_BEFORE_THE_COMMIT = ("phase-skipped", "phase-early", "code-before-plan", "profile-misplaced")
# These take a commit or a merge to be found at all.
ONLY_AFTER_THE_COMMIT = (
    "diff-after-lock", "diff-no-summary", "diff-untested", "run-incomplete", "approval-missing", "approval-invalid",
)  # fmt: skip


def replace(old, new):
    return lambda project, finding: project.write(finding.path, project.read(finding.path).replace(old, new))


def write_phase(project, finding):
    project.draft(finding.path)


def reword(project, finding):
    replace("reports download as CSV", "exports have a header")(project, finding)
    replace("08-next", "07-export")(project, finding)


def move_version_up(project, finding):
    line = "Workflow version: `recursive-mode-audit-v2`\n"
    project.write(finding.path, line + project.read(finding.path).replace(line, ""))


# What the words of a hint ask for, before its command is run. Those that end in a waiver ask for nothing.
EDITS = {
    "closing-skipped": write_phase,
    "diff-no-run": lambda project, finding: project.finish(finding.path),
    "doc-copied": reword,
    "evidence-missing": lambda project, finding: project.write(f"{FOLDER}/evidence/logs/green.log", "3 passed\n"),
    "ledger-stale": lambda project, finding: project.write(".recursive/DECISIONS.md", "07-export: CSV.\n"),
    "lock-unearned": replace("[ ]", "[x]"),
    "phase-skipped": write_phase,
    "profile-misplaced": move_version_up,
    "qa-unsigned": replace("N/A (agent-operated)", "Ada Lovelace"),
    "run-incomplete": write_phase,
    "section-missing": replace("## Approval Gate\n", "## Approval Gate\n\nApproval: PASS\n"),
    "subagent-claim": replace("- `/app/legacy.py`\n", ""),
}
# The words that only the user can supply. Every other command works with its placeholder.
MESSAGES = {"addendum-unexplained": "'The export needs a helper.'", "diff-untested": "'All 12 tests passed.'"}
# What a hint asks to be written in the addendum that its command starts.
ADDENDA = {
    "addendum-unread": "It changes nothing here.",
    "diff-misstated": "## Files Deleted\n\n- `app/legacy.py`",
    "memory-stale": "reports.md is still true, since no column changed.",
    "qa-failed": "- Download: PASS",
    "requirement-untraced": "R2 passes too.",
}


def run_command(project, hint):
    """Run the command that a hint ends with, exactly as printed. Return its output."""
    command = re.search(r"(?:^|: )((?:recursive-gate|git|mkdir) .*)", hint)
    if command is None:
        return ""
    done = project.run("bash", "-c", command[1])
    assert done.returncode == 0, f"{hint}\n{done.stdout}{done.stderr}"
    return done.stdout


def finish_addendum(project, rule, said):
    """Fill in the draft that `addendum` wrote, and lock it with the command that it printed."""
    (lock,) = re.findall("it is a draft.*", said)
    path = lock.split()[-1]
    text = re.sub("<!--.*-->", ADDENDA[rule], project.read(path)).replace("[ ]", "[x]").replace(": FAIL", ": PASS")
    if rule == "addendum-unread":
        text = text.replace("Inputs:\n", "Inputs:\n- `02-to-be-plan.addendum-01.md`\n")
    project.write(path, text)
    run_command(project, lock)


def merge_the_waiver_first(project):
    waivers = project.read(WAIVERS)
    project.git("rm", "-qf", "--ignore-unmatch", "--cached", WAIVERS)
    project.remove(WAIVERS)
    project.commit()
    on_main(project, {WAIVERS: waivers})
    project.git("merge", "-q", "--no-edit", "main")


def follow_the_fix(project, finding):
    needs_waiver = "recursive-gate waive" in finding.hint
    if finding.rule in EDITS and not needs_waiver:
        EDITS[finding.rule](project, finding)
    if finding.rule.startswith("approval-"):
        project.git("config", "gpg.format", "ssh")
        project.git("config", "user.signingKey", str(project.path.parent / "lead.key"))

    said = run_command(project, finding.hint.replace("TEXT", MESSAGES.get(finding.rule, "TEXT")))
    if "it is a draft" in said:
        finish_addendum(project, finding.rule, said)
    if needs_waiver:
        merge_the_waiver_first(project)


def open_findings(report, rule):
    return [finding for finding in report.findings if finding.rule == rule and not finding.waived]


def assert_the_fix_works(project, rule, verdict):
    (finding,) = open_findings(verdict(), rule)
    assert finding.hint
    follow_the_fix(project, finding)
    report = verdict()
    assert not open_findings(report, rule) and report.ok, everything(report)


@pytest.mark.parametrize("rule", sorted(FAULTS.keys() - {*NOTHING_TO_FIX, *ONLY_AFTER_THE_COMMIT}))
def test_the_fix_that_the_commit_hook_prints(project, rule):
    FAULTS[rule](project, True)
    assert_the_fix_works(project, rule, project.staged)


@pytest.mark.parametrize("rule", sorted(FAULTS.keys() - {*NOTHING_TO_FIX, *ONLY_BEFORE_THE_COMMIT}))
def test_the_fix_that_a_pull_request_prints(project, rule):
    FAULTS[rule](project, True)
    assert_the_fix_works(project, rule, project.at_merge)


def test_a_warning_from_the_commit_hook_can_be_fixed_after_that_commit(project):
    FAULTS["addendum-unexplained"](project, True)
    (finding,) = open_findings(project.staged(), "addendum-unexplained")
    project.commit()
    pasted = project.run("bash", "-c", finding.hint.rpartition(": ")[2])
    assert pasted.returncode == 2 and "in place of TEXT" in pasted.stderr
    follow_the_fix(project, finding)
    report = project.at_merge()
    assert report.ok and not open_findings(report, "addendum-unexplained")


def test_the_fix_for_a_forced_push(project):
    remote = project.clone("remote.git", "--bare")
    project.git("remote", "add", "origin", str(remote.path))
    project.finish()
    old_tip = project.commit()
    project.tamper()

    def push():
        project.git("commit", "-qan", "--amend", "-m", "Again")
        refs = f"refs/heads/work {project.git('rev-parse', 'HEAD')} refs/heads/work {old_tip}\n"
        done = project.cli("hook", "pre-push", stdin=refs)
        return done.stdout + done.stderr

    run_command(project, re.search(r"= fix: (.*)", push())[1])
    assert "seal-dropped" not in push()


def test_an_addendum_supplies_a_missing_section(project):
    project.lock(
        REQUIREMENTS, header="Workflow version: `recursive-mode-audit-v1`\nInputs:\n- none\nOutputs:\n- none\n"
    )
    project.write(
        REQUIREMENTS,
        as_locked(re.sub("Locked.*\n|LockHash.*\n|## TODO", "", project.read(REQUIREMENTS).replace("LOCKED", "DRAFT"))),
    )
    (finding,) = open_findings(project.at_merge(), "section-missing")
    run_command(project, finding.hint + " --lock --message 'It has a TODO section, as every addendum does.'")
    assert not open_findings(project.at_merge(), "section-missing")


def test_a_message_that_names_a_file_in_plain_words_lists_it(project):
    project.finish("tasks.py", "app/tasks.py")
    project.commit()
    project.code("tasks.py", "app/tasks.py")
    project.commit()
    project.cli("addendum", SUMMARY, "--lock", "-m", "Review asked for a comment in app/tasks.py. All 4 tests passed.")
    assert everything(project.at_merge()) == [("diff-after-lock", "tasks.py")]
    project.cli("addendum", SUMMARY, "--lock", "-m", "And in tasks.py. All 4 tests passed.")
    assert everything(project.at_merge()) == []


def test_the_fix_for_a_story_is_an_edit_of_its_list(project):
    story = "_bmad-output/implementation-artifacts/1-1-export.md"
    project.write(CONFIG, "use-layouts: [bmad]\nrequire-run: [app/]\n")
    project.land()
    project.code("app/report.py")
    (finding,) = project.at_merge().findings
    assert finding.hint == "add it to the File List of the story that you are working on"
    project.write(story, "# Export\n\nStatus: done\n\n## Story\n\nCSV.\n\n## File List\n\n- app/report.py\n")
    assert everything(project.at_merge()) == []


def several_retractions(project):
    project.finish(summary=file_list("app/report.py", "app/one.py", "app/two.py"))


def several_drafts(project):
    project.finish()
    project.draft(SUMMARY_ADDENDUM)
    project.draft(SUMMARY_ADDENDUM.replace(".addendum", ".it's more.addendum"))


def several_deletions(project):
    project.finish()
    project.land()
    project.remove(ANALYSIS)
    project.remove(PLAN)


@pytest.mark.parametrize("break_it", [several_retractions, several_drafts, several_deletions])
def test_one_command_fixes_many_findings(project, break_it):
    break_it(project)
    report = project.at_merge()
    assert len(errors(report)) == 2
    (fix,) = re.findall(r"= fix: (.*)", render(report, "text"))
    run_command(project, fix)
    assert errors(project.at_merge()) == []


@pytest.mark.parametrize("rule", NOTHING_TO_FIX)
def test_no_format_prints_a_fix_where_there_is_nothing_to_fix(project, rule):
    FAULTS[rule](project, True)
    project.commit()
    report = project.audit() if rule == "lock-reopened" else project.at_merge()
    assert rule in rules(report)
    for name in set(FORMATS) - {"html", "sarif"}:
        assert "fix:" not in render(report, name).lower(), name
    assert "Fix:" not in render(report, "sarif").partition('"results"')[2]
