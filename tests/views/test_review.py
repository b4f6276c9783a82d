"""The review: what a passing change tells its reviewer."""

import json
import os
import pty
import re
import subprocess

import pytest
from markdown_it import MarkdownIt
from project import (
    CONFIG,
    FOLDER,
    NEXT,
    PLAN,
    QA,
    REQUIREMENTS,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    everything,
    file_list,
    git_processes,
    rules,
)

from recursive_gate import __version__
from recursive_gate.report import Style, render
from recursive_gate.rules.diff.file_kinds import is_test

pytestmark = pytest.mark.slow

PLANNED = "R1: reports download as CSV.\n\n## Planned Changes by File\n\n- `app/report.py`\n- `package.json`\n"


def planned_run(project, *files):
    project.finish(*files)
    project.lock(PLAN, PLANNED)
    project.lock(QA, "R1\n\nQA Execution Mode: human\n\n## User Sign-Off\n\n- Approved by: the product owner\n")


def attention(report):
    return [(item.kind, item.path) for item in report.review.attention]


def test_work_as_planned_fits_in_ten_lines(project):
    planned_run(project, "app/report.py", "package.json", "package-lock.json")
    report = project.at_merge()
    brief = render(report, "markdown")
    assert attention(report) == [] and len(brief.splitlines()) <= 10
    assert "Compared 3 changed files with the documents of 1 run" in brief and "R1 reports download as CSV" in brief
    assert "QA: human, signed off by the product owner" in brief
    review = json.loads(render(report, "json"))["review"]
    qa = {"mode": "human", "signed_off_by": "the product owner"}
    run = {"id": "07-export", "folder": FOLDER, "requirements": ["R1"], "qa": qa, "approvals": [], "tests": None}
    assert review["runs"] == [run | {"trace": [one.to_json() for one in report.review.runs[0].trace]}]
    row = {"path": "app/report.py", "change": "modified", "run": "07-export", "listed_in": SUMMARY, "planned": True}
    assert review["files"][0] == row | {"lines_added": 1, "lines_removed": 0}
    assert report == project.check(base="main", head="HEAD", merge=True)


def test_an_unplanned_file_is_shown_until_the_plan_is_amended(project):
    project.write("package.json", "{}\n")
    project.land()
    planned_run(project, "app/report.py", "app/billing.py", "uv.lock")
    assert attention(project.at_merge()) == [("unplanned", "app/billing.py"), ("unplanned", "uv.lock")]
    project.lock(f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md", file_list("app/billing.py", "uv.lock"))
    assert attention(project.at_merge()) == [("amended", PLAN)]


def test_a_dropped_requirement_shows_its_reason_and_both_wordings(project):
    project.finish()
    filler = "and so on " * 300
    project.lock(REQUIREMENTS, f"R1: {filler}reports download as CSV.\n")
    project.commit()
    project.write(REQUIREMENTS, project.read(REQUIREMENTS).replace("download as CSV", "stay on screen"))
    project.cli("addendum", REQUIREMENTS, "--from-edit", "--lock", "-m", "Nobody asked for files.")
    report = project.at_merge(strict=True)
    (addendum,), (item,) = report.review.addenda, report.review.attention
    assert report.ok and (addendum.about, addendum.reason) == (REQUIREMENTS, "Nobody asked for files.")
    for said in (item.message, render(report, "markdown"), project.cli("review").stdout):
        assert all(words in said for words in ("Nobody asked for files", "download as CSV", "stay on screen"))


def test_the_lines_around_a_correction_are_not_shown_as_changed(project):
    project.finish()
    project.lock(PLAN, "- R1: export\n- R2: import\n+ R3: print\n")
    project.commit()
    project.write(PLAN, project.read(PLAN).replace("R2: import", "R2: later"))
    project.cli("addendum", PLAN, "--from-edit", "--lock", "-m", "No time.")
    (item,) = project.at_merge().review.attention
    assert item.message.endswith('before: "- R2: import"; after: "- R2: later"')


def test_queued_runs_share_a_line(project):
    project.finish()
    for name in ("08-import", "09-print"):
        project.draft(f".recursive/run/{name}/00-requirements.md")
    assert "- **Not begun**: `08-import`, `09-print`\n" in render(project.at_merge(), "markdown")


def test_a_renamed_test_is_removed_only_if_it_stops_being_one(project):
    for name in ("kept", "parked", "gone"):
        project.write(f"tests/test_{name}.py", f"assert {name}()\n" * 20)
    project.land()
    project.finish(summary=file_list("app/report.py", "tests/*"))
    project.git("mv", "tests/test_kept.py", "tests/test_moved.py")
    project.git("mv", "tests/test_parked.py", "tests/test_parked.py.off")
    project.remove("tests/test_gone.py")
    report = project.at_merge(ignore=["diff-broad"])
    assert attention(report) == [("tests-removed", "tests/test_gone.py"), ("tests-removed", "tests/test_parked.py")]
    assert [file.change for file in report.review.files] == ["modified", "deleted", "renamed", "renamed"]


@pytest.mark.parametrize("path", ["tests/pay.py", "a/pay_test.go", "a/pay.spec.ts", "a/PayTest.java", "test_pay.py"])
def test_what_is_a_test_file(path):
    assert is_test(path)


@pytest.mark.parametrize("path", ["tests/README.md", "a/latest.py", "contest/a.py", "a/attest.go", "a/testing.py"])
def test_what_is_no_test_file(path):
    assert not is_test(path)


def test_policy_says_how_it_was_loosened(landed):
    landed.write(CONFIG, "rules:\n  diff-unlisted: off\n")
    landed.code("AGENTS.md", ".gitignore")
    report = landed.at_merge()
    assert attention(report) == [("policy", CONFIG), ("policy", "AGENTS.md")]
    assert "diff-unlisted" in report.review.attention[0].message


def test_every_hook_and_prompt_is_policy_and_other_tools_files_are_not(project):
    policy = [".claude/hooks/check.sh", ".github/prompts/plan.prompt.md", ".husky/commit-msg", "lefthook.toml"]
    project.finish(*policy, "app/hooks/use_report.py", ".github/dependabot.yml")
    assert attention(project.at_merge()) == [("policy", path) for path in policy]


def test_an_agents_rules_are_policy_though_a_list_names_them(project):
    project.finish(".claude/rules/style.md")
    assert attention(project.at_merge()) == [("policy", ".claude/rules/style.md")]


def test_later_results_answer_for_untested_code(project):
    project.finish()
    project.commit()
    project.code("app/extra.py", "README.md")
    project.lock(SUMMARY_ADDENDUM, file_list("app/extra.py", "README.md"))
    report = project.at_merge()
    assert attention(report) == [("untested", "app/extra.py")] and rules(report) == ["diff-untested"]
    project.follow(report.findings[0].hint.replace("TEXT", "'All 14 tests passed.'"))
    for report in (project.at_merge(), project.check(base="main", steps=True)):
        assert attention(report) == [] and everything(report) == []


def test_a_repair_before_the_qa_is_not_untested(project):
    project.finish()
    project.draft(QA)
    project.commit()
    project.code("app/extra.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/extra.py"))
    assert "diff-untested" not in rules(project.staged())


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_missing_reason_can_be_given_later(project, is_committed):
    project.write(CONFIG, "preset: strict\n")
    project.land()
    project.finish()
    project.code("app/extra.py")
    (unlisted,) = project.staged().findings
    assert unlisted.hint.index("take it out") < unlisted.hint.index("recursive-gate") < unlisted.hint.index("--message")
    assert "addendum-unexplained" in project.follow(unlisted.hint).stdout
    (finding,) = (project.at_merge() if is_committed else project.staged()).errors
    if is_committed:
        project.follow(finding.hint.replace("TEXT", "'The export needs a helper.'"))
    else:
        heading = "## Addendum Content\n\n"
        project.write(
            finding.path, project.read(finding.path).replace(heading, f"{heading}The export needs a helper.\n")
        )
        project.cli("lock", finding.path)
    report = project.at_merge()
    assert everything(report) == [] and report.review.addenda[0].reason == "The export needs a helper."


def test_a_correction_and_its_late_reason_are_one_item(landed):
    landed.tamper()
    landed.cli("addendum", PLAN, "--from-edit", "--lock")
    (finding,) = landed.at_merge().findings
    landed.follow(finding.hint.replace("TEXT", "'It is not an export.'"))
    assert [item.reason for item in landed.at_merge().review.attention] == ["It is not an export."]


def test_code_that_changes_after_the_run_is_one_item(project):
    project.finish()
    project.commit()
    project.code("app/report.py")
    report = project.at_merge()
    assert rules(report) == ["diff-after-lock"] and attention(report) == [("untested", "app/report.py")]


def test_the_brief_says_why_a_run_was_abandoned(project):
    project.plan()
    project.land()
    project.cli("abandon", "07", "--message", "Cancelled.")
    assert [item.reason for item in project.at_merge().review.attention] == ["Run abandoned: Cancelled."]


def test_a_terminal_is_asked_for_the_reason(project):
    project.finish()
    project.code("app/extra.py")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"The export needs a helper.\n")
    command = ["recursive-gate", "addendum", SUMMARY, "--unlisted", "--lock"]
    subprocess.run(command, cwd=project.path, stdin=terminal, stdout=terminal, check=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    assert [addendum.reason for addendum in project.at_merge().review.addenda] == ["The export needs a helper."]


def test_an_audit_is_the_record_of_a_release(landed):
    start = landed.git("rev-parse", "main")
    landed.write(CONFIG, "rules:\n  diff-broad: error\n")
    landed.finish("app/next.py", folder=NEXT)
    landed.land()
    landed.git("switch", "-q", "main")
    landed.code("app/legacy.py")
    hotfix = landed.commit("Stop the crash")
    record = landed.cli("audit", f"{start}..main", "--format", "markdown").stdout
    assert re.search(rf"- {hotfix[:7]} \S+ Test Author: Stop the crash \(`app/legacy.py`\)", record)
    assert "**Run** `08-next`" in record and "07-export" not in record.partition("<details>")[0]
    assert __version__ in record and landed.git("rev-parse", f"main:{CONFIG}")[:12] in record


def test_old_faults_fold_to_a_line_a_run_below_the_changes_own(landed):
    for path in (PLAN, TESTS):
        landed.tamper(path)
    landed.land()
    assert "--from-edit" in landed.cli("check", code=1).stdout
    landed.finish(folder=NEXT)
    landed.code("app/extra.py")
    for format_ in ("text", "markdown"):
        said = landed.cli("check", "--format", format_, code=1).stdout
        assert said.index("app/extra.py") < said.index("2 old errors in 07-export: locked-edited") and PLAN not in said
        assert PLAN in landed.cli("check", "--format", format_, "--verbose", code=1).stdout


@pytest.mark.parametrize("budget", [65_000, 4000, 1000])
def test_a_long_brief_keeps_to_its_budget_and_closes_its_folds(project, budget):
    planned_run(project, "app/report.py", "app/billing.py")
    report = project.at_merge()
    rows = [report.review.files[0]._replace(path=f"app/part{number}/file.py") for number in range(3000)]
    items = [report.review.attention[0]._replace(path=row.path) for row in rows]
    report = report._replace(review=report.review._replace(files=tuple(rows), attention=tuple(items)))
    brief = render(report, "markdown", Style(budget=budget))
    assert (
        len(brief.encode()) <= budget
        and "1 thing to look at" in brief
        and "3,000 files" in brief
        and "did not fit" in brief
    )
    assert "07-export" in brief and brief.count("<details>") == brief.count("</details>") == 2
    assert MarkdownIt().parse(brief)[-2].content.startswith("Checks:")


def test_only_a_format_that_shows_the_review_pays_for_it(project):
    project.finish("app/new.py", summary=file_list("app/new.py", "app/legacy.py"))
    project.remove("app/legacy.py")
    project.commit()
    for format_, looks_for_renames in (("text", False), ("json", True)):
        commands = git_processes(project, "check", "--format", format_)
        assert any("--diff-filter=R" in command for command in commands) == looks_for_renames


@pytest.mark.parametrize(("field", "expected"), [("Watch-Paths", []), ("Owns-Paths", ["memory-stale"])])
def test_a_how_to_note_is_stale_only_for_what_it_owns(project, field, expected):
    project.write(".recursive/memory/skills/patterns/lint-first.md", f"Status: `CURRENT`\n{field}:\n- `/app/**`\n")
    project.land()
    project.finish()
    project.lock(f"{FOLDER}/08-memory-impact.md", "R1: nothing to note.\n")
    assert rules(project.at_merge(select=["memory-stale"])) == expected
