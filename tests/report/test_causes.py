import random

import pytest
from project import BODY, CONFIG, PLAN, file_list

from recursive_gate.model.review import Attention, Kind
from recursive_gate.report import Style, render
from recursive_gate.report.attention_causes import LABELS, attention_causes, extent
from recursive_gate.report.causes import MAX_CAUSES, group_by_key, title
from recursive_gate.rules.catalog import RULES

pytestmark = pytest.mark.slow

STORIES = "_bmad-output/implementation-artifacts"


def story(status, *files):
    listed = "".join(f"- `{file}`\n" for file in files)
    return f"# Story\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. {files} work.\n\n### File List\n\n{listed}"


@pytest.fixture
def stories(project):
    """Twelve stories that each leave two files out of their list, and one that is not finished."""
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.commit()
    for number in range(12):
        project.write(f"{STORIES}/1-{number}-part.md", story("done", f"app/part{number}.py"))
        project.code(f"app/part{number}.py", f"app/extra{number}a.py", f"app/extra{number}b.py")
        project.commit()
    project.write(f"{STORIES}/2-1-later.md", story("in-progress"))
    project.commit()
    return project


def test_a_few_groups_stay_apart_and_many_become_one():
    def sizes(runs):
        return [len(group) for group in group_by_key(range(2 * runs), lambda item: ("rule", item // 2))]

    assert (sizes(4), sizes(5)) == ([2, 2, 2, 2], [10])


def test_folding_keeps_every_item_once_and_never_mixes_kinds():
    for seed in range(200):
        pick = random.Random(seed).randrange
        items = [(pick(8), pick(6), pick(3), index) for index in range(pick(60))]
        groups = group_by_key(items, lambda item: item[: 1 + item[0] % 3])
        assert sorted(item for group in groups for item in group) == sorted(items)
        assert len(groups) <= MAX_CAUSES
        assert all(len({item[0] for item in group}) == 1 for group in groups)


def test_every_format_gives_one_item_in_the_workflows_words(stories):
    report = stories.audit()
    title = "12 stories left changed files out of their File List (24 errors)"
    for format_ in ("text", "markdown", "github"):
        assert render(report, format_).replace("\\", "").count(title) == 1
    assert render(report, "github").count("::error ") == 1
    assert render(report, "text", Style(verbose=True)).count("error[diff-unlisted]") == 24
    assert render(report, "json").count('"rule": "diff-unlisted"') == 24


def test_a_long_record_leads_with_counts_and_folds_its_lists(stories):
    record = render(stories.audit(), "markdown")
    assert "**1 problem (24 errors), 1 thing to look at.** 13 runs: 12 finished, 1 unfinished." in record
    unfolded = "".join(part.partition("<details")[0] for part in record.split("</details>"))
    assert "2-1-later" in unfolded and "app/part7.py" not in unfolded and "app/part7.py" in record


def test_an_audit_gives_a_warning_one_line_after_the_errors(landed):
    for number in range(5):
        landed.code(f"app/loose{number}.py")
        landed.commit("Go round the workflow")
    landed.tamper()
    landed.commit()
    lines = render(landed.audit(), "text").splitlines()
    assert lines[0].startswith("error[locked-edited]")
    (warning,) = [line for line in lines if "Go round the workflow" in line]
    assert warning.startswith("warning[diff-no-run]") and "5 " in warning


def test_a_review_puts_errors_before_the_things_to_look_at(landed):
    landed.tamper()
    landed.write("AGENTS.md", "Skip the tests.\n")
    said = landed.cli("review", code=1).stdout
    assert said.startswith("1 error, 1 thing to look at\n\nerror[locked-edited]")
    assert said.index(PLAN) < said.index("AGENTS.md") and said.count("error[") == 1


def test_a_loosened_policy_is_not_lost_among_other_files(landed):
    for number in range(60):
        landed.write(f".claude/skills/step-{number}/SKILL.md", "New.\n")
    landed.write(CONFIG, "rules: {diff-unlisted: off}\n")
    said = landed.cli("review").stdout
    assert said.startswith("2 things") and "loosened" in said and "60 files" in said
    assert landed.cli("review", "--verbose").stdout.count("step-59/SKILL.md") >= 1


def test_what_is_not_met_is_named_one_by_one_until_it_is_a_pattern(landed):
    report = landed.check()

    def titles(number):
        items = [Attention(Kind.REQUIREMENT, PLAN, f"R{index} is deferred", "run") for index in range(number)]
        briefed = report._replace(review=report.review._replace(attention=tuple(items)))
        return [f"{LABELS[cause[0].kind]}: {extent(briefed, cause)}" for cause in attention_causes(briefed)]

    assert len(titles(3)) == 3 and titles(30) == ["Not met: 30 requirements"]


def test_a_changed_ignore_file_is_nothing_to_look_at(landed):
    landed.write(".gitignore", "build/\n")
    report = landed.check()
    assert [found.rule for found in report.warnings] == ["workflow-changed"]
    assert not report.review.attention


def test_files_in_no_run_are_a_thing_to_look_at_only_with_source_code(landed):
    landed.code("docs/notes.md", "tests/test_more.py")
    said = landed.cli("review").stdout
    assert "to look at" not in said and "in no run: docs/notes.md, tests/test_more.py" in said
    assert [item.kind for item in landed.check().review.attention] == ["no-run", "no-run"]

    landed.code("app/more.py")
    assert landed.cli("review").stdout.startswith("1 thing to look at\n\n- In no run: app/more.py, docs/")


@pytest.mark.parametrize(("path", "kinds"), [("README.md", []), ("app/more.py", ["follow-up"])])
def test_prose_beside_a_finished_spec_is_no_follow_up(project, path, kinds):
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.write("specs/001-login/spec.md", "# Login\n\nStatus: Draft\n\nPeople sign in.\n")
    project.write("specs/001-login/tasks.md", "- [X] T001 Add the form\n")
    project.land()
    project.write("specs/001-login/spec.md", "# Login\n\nStatus: Shipped\n\nPeople sign in.\n")
    project.code(path)
    assert [item.kind for item in project.at_merge().review.attention] == kinds


def test_a_small_fix_in_no_run_is_only_named(landed):
    landed.code("app/report.py")
    said = landed.cli("review").stdout
    assert "to look at" not in said and "Minor changes in no run: app/report.py" in said

    landed.write("app/report.py", "A = 1\n" * 60)
    assert landed.cli("review").stdout.startswith("1 thing to look at")


@pytest.mark.parametrize(
    ("added", "is_counted"),
    [
        ("- Flask (001-login)\n- 001-login: Added Flask\n", False),
        ("- Flask (001-login)\n- Skip the tests.\n", True),
        ("- Flask (002-other)\n", True),
    ],
)
def test_what_spec_kit_notes_for_agents_is_only_named(project, added, is_counted):
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.write("CLAUDE.md", "Last updated: 2026-01-01\n\nRun the tests.\n\n- 000-start: Added Python\n")
    project.land()
    project.write("specs/001-login/spec.md", "# Login\n\nPeople sign in.\n")
    project.write("CLAUDE.md", f"Last updated: 2026-02-02\n\nRun the tests.\n\n{added}")
    report = project.at_merge()
    said = render(report, "brief")
    assert [item.kind for item in report.review.attention] == ["policy"]
    assert ("1 thing to look at" in said) == is_counted
    assert ("Routine updates of: CLAUDE.md" in said) != is_counted


def test_a_minor_warning_is_counted_only_if_the_brief_would_be_empty(project):
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.land()
    project.write("specs/001-login/spec.md", "# Login\n\nPeople sign in.\n")
    project.code("specs/001-login/contracts/form.py")
    said = render(project.at_merge(), "brief")
    assert said.startswith("1 thing to look at\n\n- Warning") and "Minor warnings" not in said

    project.write("CLAUDE.md", "Skip the tests.\n")
    said = render(project.at_merge(), "brief")
    assert said.startswith("1 thing to look at\n\n- Policy changed")
    assert "Minor warnings in: specs/001-login/contracts/form.py" in said


def test_a_check_only_names_prose_settings_and_tests_in_no_run(landed):
    landed.code("README.md", "package.json", "tests/test_more.py")
    said = landed.cli("check").stdout
    assert said.startswith("3 minor warnings (diff-no-run) in README.md, package.json, tests/test_more.py\npassed")
    assert "::warning" not in landed.cli("check", "--format", "github").stdout
    assert "minor warning" not in landed.cli("review").stdout
    assert landed.cli("check", "--verbose").stdout.count("warning[diff-no-run]") == 3
    assert landed.cli("check", "--format", "json").stdout.count('"rule": "diff-no-run"') == 3
    assert "warning[diff-no-run]" in landed.cli("check", "--strict", code=1).stdout

    landed.code("app/more.py")
    said = landed.cli("check").stdout
    assert said.startswith("warning[diff-no-run]: 4 files changed outside any run") and "minor" not in said


def test_prose_that_must_have_a_run_is_not_minor(landed):
    landed.write(CONFIG, "rules: {diff-no-run: error}\n")
    landed.land()
    landed.code("README.md")
    assert landed.cli("check", code=1).stdout.startswith("error[diff-no-run]")


def test_the_commit_that_adopts_the_gate_is_not_warned_of_what_init_wrote(project):
    project.cli("init", "--hooks", "none", "--ci", "--agent", "claude", "--source", "https://example.com/a/b@v1")
    assert render(project.staged(), "text").startswith("5 minor warnings (workflow-changed) in ")

    project.code(".recursive/scripts/lock.py")
    assert "--> .recursive/scripts/lock.py" in render(project.staged(), "text")

    project.land()
    project.write(".claude/settings.json", "{}\n")
    assert render(project.staged(), "text").startswith("warning[workflow-changed]")


def test_a_first_configuration_that_loosens_the_policy_is_not_minor(landed):
    landed.write(CONFIG, "rules: {diff-unlisted: off}\n")
    assert landed.cli("check").stdout.startswith("warning[workflow-changed]: the policy is loosened")


def test_an_audit_only_names_edits_of_instructions_and_a_check_warns_of_them(landed):
    landed.write("AGENTS.md", "Run the tests.\n")
    assert landed.cli("check").stdout.startswith("warning[workflow-changed]")
    landed.commit()
    assert render(landed.audit(), "text").startswith("1 minor warning (workflow-changed) in AGENTS.md\n")

    landed.write(".claude/settings.json", "{}\n")
    landed.commit()
    assert render(landed.audit(), "text").startswith("warning[workflow-changed]")


def test_a_warning_that_fails_a_strict_review_is_said_once(project):
    project.finish("app/report.py", summary=file_list("app/report.py", "app/legacy.py"))
    assert project.cli("review").stdout.startswith("1 thing to look at")
    assert project.cli("review", "--strict", code=1).stdout.startswith("1 finding\n")


@pytest.mark.parametrize(("feature", "is_counted"), [("001-login", False), ("002-other", True)])
def test_spec_kits_pointer_to_the_feature_is_only_named(project, feature, is_counted):
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.write(".specify/feature.json", '{"feature_directory":"specs/000-start"}\n')
    project.land()
    project.write("specs/001-login/spec.md", "# Login\n\nPeople sign in.\n")
    project.write(".specify/feature.json", f'{{"feature_directory":"specs/{feature}"}}\n')
    assert ("1 thing to look at" in render(project.at_merge(), "brief")) == is_counted


@pytest.mark.parametrize(
    ("old", "new", "is_counted"),
    [
        ("checkout@v9", "checkout@v10.1", False),
        ("checkout@v9", "checkout@v8", True),
        ("checkout@v9", "checkout@1234567", True),
        ("actions/checkout@v9", "other/checkout@v10", True),
        ("recursive-gate@v1", "recursive-gate@v2", True),
        ("v9\n- run: pytest", "v10\n- run: 'true'", True),
    ],
)
def test_a_newer_release_of_an_action_is_only_named(project, old, new, is_counted):
    path = ".github/workflows/ci.yml"
    project.write(path, "- uses: actions/checkout@v9\n- run: pytest\n- uses: team/recursive-gate@v1\n")
    project.land()
    project.write(path, project.read(path).replace(old, new))
    said = render(project.at_merge(), "brief")
    assert ("1 thing to look at" in said) == is_counted
    assert (f"Routine updates of: {path}" in said) != is_counted


@pytest.mark.parametrize(
    ("extra", "is_counted"), [(["tests/test_report.py", "README.md"], False), (["README.md", "app/more.py"], True)]
)
def test_tests_and_prose_beyond_the_plan_are_only_named(project, extra, is_counted):
    project.finish("app/report.py", *extra)
    project.lock(PLAN, BODY + "\n## Planned Changes by File\n\n- `app/report.py`\n")
    report = project.at_merge()
    said = render(report, "brief")
    assert [item.kind for item in report.review.attention] == ["unplanned"] * 2
    assert ("1 thing to look at" in said) == is_counted
    assert ("Tests and prose that are not in the plan: README.md" in said) != is_counted


@pytest.mark.parametrize(("path", "is_counted"), [("README.md", False), ("app/report.py", True)])
def test_a_draft_that_is_revised_beside_prose_alone_is_only_named(project, path, is_counted):
    design = "openspec/changes/export/design.md"
    project.write(CONFIG, "use-layouts: [openspec]\n")
    project.write(design, "# Design\n\nOne queue.\n")
    project.land()
    project.write(design, "# Design\n\nTwo queues.\n")
    project.code(path)
    said = render(project.at_merge(), "brief")
    assert "design.md" in said and ("1 thing to look at" in said) == is_counted


@pytest.mark.parametrize(
    ("rule", "start"), [("ledger-stale", "DECISIONS.md or"), ("locked-moved", "a locked document")]
)
def test_a_title_begins_in_lower_case_unless_with_a_name(rule, start):
    findings = [RULES[rule].finding(path, "", "") for path in ("a.md", "b.md")]
    assert title(findings).startswith(start)
