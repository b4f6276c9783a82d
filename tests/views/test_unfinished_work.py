"""The brief shows what was not done: requirements, tests, planned files, and code that comes late."""

import json

import pytest
from project import CONFIG, FOLDER, PLAN, QA, REQUIREMENTS, SUMMARY, TESTS, file_list, git_processes

from recursive_gate.report import render

pytestmark = pytest.mark.slow

STORIES = "_bmad-output/implementation-artifacts"
SPEC = f"{STORIES}/spec-export.md"
LIVING_SPEC = "openspec/specs/export/spec.md"
CSV_TEST = "def test_csv():\n    assert export(rows).startswith('id,')\n"
QUOTES_TEST = "def test_quotes():\n    cell = quote('a,b')\n    assert cell[0] == cell[-1]\n"


def messages(report, kind):
    return [item.message for item in report.review.attention if item.kind == kind]


def use(project, layout):
    project.write(CONFIG, f"use-layouts: [{layout}]\n")
    project.land()


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def run_that_falls_short(project):
    project.finish(summary=file_list("app/report.py") + "\nR2 waits.\n")
    project.lock(REQUIREMENTS, "### R1 Export\n\n### R2 Import\n")
    project.lock(PLAN, "R1, R2\n\n## Planned Changes by File\n\n- `app/report.py`\n- `app/reader.py`\n")
    statuses = "- R1 | Status: verified\n- R2 | Status: deferred | Rationale: no time\n"
    results = "## Results Summary\n\n- Total: 40\n- Passed: 28\n- Failed: 12\n"
    project.lock(TESTS, f"{results}\n## Requirement Completion Status\n\n{statuses}")


def test_a_run_that_falls_short_passes_and_says_so(project):
    run_that_falls_short(project)
    report = project.at_merge(strict=True)
    assert report.ok and [item.kind for item in report.review.attention] == ["requirement", "tests-failed", "not-done"]
    for said in (render(report, "markdown").replace("\\", ""), project.cli("review").stdout):
        assert 'R2 Import is deferred: "no time"' in said and "12 of 40" in said and "app/reader.py" in said
        assert "1 of 2 requirements verified, 1 deferred. 1 file, +1 -0. Tests: 28 passed, 12 failed." in said
    (run,) = json.loads(render(report, "json"))["review"]["runs"]
    assert [one["status"] for one in run["trace"]] == ["verified", "deferred"]
    assert (run["tests"]["passed"], run["tests"]["failed"], run["tests"]["skipped"]) == (28, 12, None)


def test_a_follow_up_is_shown_and_what_was_reviewed_before_is_not(project):
    run_that_falls_short(project)
    project.land()
    project.write("app/billing.py", "RATE = 1\n" * 200)
    project.cli("addendum", SUMMARY, "--unlisted", "--lock", "-m", "Billing needs the report.")
    report = project.at_merge()
    assert {item.kind for item in report.review.attention} == {"follow-up", "untested", "unplanned"}
    assert "1 file, +200 -0 (app/billing.py)" in messages(report, "follow-up")[0]


def test_moving_a_finished_run_repeats_nothing(project):
    run_that_falls_short(project)
    project.land()
    project.cli("archive", "07-export")
    assert project.at_merge().review.attention == ()


def test_a_later_result_replaces_a_failure(project):
    run_that_falls_short(project)
    project.cli("addendum", TESTS, "--lock", "-m", "All 40 tests passed.")
    report = project.at_merge()
    assert not messages(report, "tests-failed") and report.review.runs[0].tests.passed == 40


def test_a_result_that_cannot_be_read_is_not_a_pass(project):
    project.finish()
    project.lock(TESTS, "R1\n\n## Results Summary\n\n- Passed: most\n- Failed: some\n")
    assert "Tests: the result cannot be read (04-test-summary.md:" in project.cli("review").stdout


def test_a_planned_file_is_not_missed_if_it_is_ignored_deleted_or_still_to_come(project):
    project.write(".gitignore", "dist/\n")
    project.write("app/gone.py", "OLD = 1\n")
    project.land()
    project.remove("app/gone.py")
    project.land()
    project.finish("app/report.py", "app/legacy.py")
    project.remove("app/legacy.py")
    planned = "".join(f"- `{path}`\n" for path in ("app/report.py", "app/legacy.py", "app/gone.py", "dist/a.js"))
    planned += "- `app/extra.py`: a helper, if needed\n- `app/cells.py` or the nearest module\n"
    project.lock(PLAN, f"R1\n\n## Planned Changes by File\n\n{planned}")
    assert not messages(project.check(), "not-done")
    project.lock(PLAN, f"R1\n\n## Planned Changes by File\n\n{planned}- `app/later.py`\n")
    assert len(messages(project.check(), "not-done")) == 1
    project.remove(QA)
    assert not messages(project.check(), "not-done")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a": CSV_TEST}, ["test_quotes is gone"]),
        ({"a": CSV_TEST + "def test_nothing():\n    pass\n"}, ["test_quotes is gone"]),
        ({"a": f"@pytest.mark.skipif(True)\n{CSV_TEST}"}, ["test_quotes is gone, and 1 test is newly skipped"]),
        ({"a": CSV_TEST, "b": QUOTES_TEST}, []),
        ({"a": CSV_TEST + QUOTES_TEST.replace("test_quotes", "test_commas").replace("a,b", "a,c")}, []),
        ({"a": CSV_TEST + QUOTES_TEST + "@pytest.mark.skipif(WINDOWS)\ndef test_links():\n    link()\n"}, []),
    ],
    ids=["lost", "replaced", "skipped", "moved", "renamed", "new and conditional"],
)
def test_weakened_tests(project, files, expected):
    project.write("tests/test_a.py", CSV_TEST + QUOTES_TEST)
    project.land()
    for name, source in files.items():
        project.write(f"tests/test_{name}.py", source)
    assert messages(project.check(), "tests-weakened") == expected


def test_line_counts_are_the_same_before_and_after_the_commit(project):
    project.git("mv", "app/report.py", "app/table.py")
    edit(project, "app/table.py", "COLUMN_3 = 3\n", "FIRST = 1\nSECOND = 2\n")
    project.remove("app/legacy.py")
    project.write("logo.png", b"\x89PNG\0\0")
    expected = {"app/legacy.py": (0, 1), "app/table.py": (2, 1), "logo.png": (None, None)}
    objects = project.git("count-objects")
    uncommitted = project.check()
    assert project.git("count-objects") == objects
    for report in (uncommitted, project.at_merge()):
        assert {file.path: (file.lines_added, file.lines_removed) for file in report.review.files} == expected
    assert {file.lines_added for file in project.audit().review.files} == {None}


def test_a_partial_clone_fetches_the_changed_files_together(project):
    paths = [f"tests/test_{number}.py" for number in range(12)]
    for path in paths:
        project.write(path, f"# {path}\n{CSV_TEST}{QUOTES_TEST}")
    project.land()
    for path in paths:
        project.write(path, f"# {path}\n{CSV_TEST}")
    project.commit()
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone("partial", "--filter=blob:none", "--bare")
    commands = git_processes(clone, "review", "--base", "main", "--head", "work", "--merge")
    assert sum(command.startswith("fetch") for command in commands) == 1
    assert len(messages(clone.check(base="main", head="work"), "tests-weakened")) == 12


def test_ignored_files_and_ci_configuration_are_named(project):
    project.write(CONFIG, "ignore-paths: [gen/]\n")
    project.land()
    project.finish(".github/workflows/test.yml")
    project.code("gen/client.py")
    report = project.at_merge()
    assert report.review.ignored == ("gen/client.py",) and "gen/client.py" in render(report, "markdown")
    assert messages(report, "policy") == ["a file that configures CI was added"]


def test_only_a_new_warning_is_an_item(project):
    project.finish()
    project.draft(f"{FOLDER}/09-thoughts.md")
    report = project.at_merge()
    assert messages(report, "warning") == [warning.message for warning in report.warnings] != []
    project.land()
    assert project.check().review.attention == ()


def bmad_spec(status):
    return (
        f"---\nstatus: '{status}'\n---\n\n<frozen-after-approval>\n\nExport it.\n\n</frozen-after-approval>\n\n"
        "## Tasks & Acceptance\n\n**Execution:**\n- [x] `app/report.py` -- write `rows.csv` files\n"
        "- [x] `app/quote.py` -- quote cells\n\n**Acceptance Criteria:**\n- Given 5 rows, then 5 lines come out\n"
    )


def test_the_tasks_of_a_bmad_spec_are_its_plan(project):
    use(project, "bmad")
    project.write(SPEC, bmad_spec("done"))
    project.code("app/report.py", "app/billing.py")
    items = [(item.kind, item.path) for item in project.at_merge().review.attention]
    assert items == [("not-done", "app/quote.py"), ("unplanned", "app/billing.py")]


@pytest.mark.parametrize(("new", "is_shown"), [("then some lines", True), ("then\n  *5* lines", False)])
def test_a_criterion_that_is_reworded_beside_code(project, new, is_shown):
    use(project, "bmad")
    project.write(SPEC, bmad_spec("ready-for-dev"))
    project.land()
    project.write(SPEC, bmad_spec("done").replace("then 5 lines", new))
    project.code("app/report.py", "app/quote.py")
    assert messages(project.at_merge(), "amended") == ["AC1 changed beside code"] * is_shown


def test_a_run_that_lands_in_parts_shows_what_is_open_in_its_first_part_and_its_last(project):
    story = f"{STORIES}/1-1-export.md"
    criteria = "".join(f"{number}. Column {number} is there.\n" for number in (1, 2, 3))
    tasks = "".join(f"- [ ] Add column {number} (AC: {number})\n" for number in (1, 2, 3))
    lists = "## File List\n\n- app/report.py\n"
    project.write(
        story, f"# Export\n\nStatus: in-progress\n\n## Acceptance Criteria\n\n{criteria}\n## Tasks\n\n{tasks}\n{lists}"
    )
    use(project, "bmad")
    shown = []
    for old, new in (
        ("[ ] Add column 1", "[x] Add column 1"),
        ("[ ] Add column 2", "[x] Add column 2"),
        ("in-progress", "done"),
    ):
        edit(project, story, old, new)
        project.code("app/report.py")
        shown.append([message[:3] for message in messages(project.at_merge(), "requirement")])
        project.land()
    assert shown == [["AC2", "AC3"], [], ["AC3"]]


@pytest.mark.parametrize(("first_box", "count"), [("[ ]", 0), ("[x]", 1)])
def test_the_boxes_of_criteria_count_only_if_someone_ticks_them(project, first_box, count):
    use(project, "bmad")
    criteria = f"- {first_box} AC 1: Rows come out\n- [ ] AC 2: Cells are quoted\n"
    project.write(
        SPEC, f"---\nstatus: done\n---\n# Export\n\n## Tasks\n\n- [x] Write it\n\n## Acceptance Criteria\n\n{criteria}"
    )
    project.code("app/report.py")
    assert len(messages(project.at_merge(), "requirement")) == count


@pytest.mark.parametrize(("criteria", "count"), [(2, 1), (9, 0)])
def test_an_uncited_criterion_is_shown_only_where_tasks_usually_cite(project, criteria, count):
    use(project, "bmad")
    listed = "".join(f"{number + 1}. A column is there.\n" for number in range(criteria))
    tasks = "## Tasks\n\n- [x] Write it (AC: 1)\n"
    project.write(SPEC, f"---\nstatus: done\n---\n# Export\n\n## Acceptance Criteria\n\n{listed}\n{tasks}")
    assert len(messages(project.at_merge(), "requirement")) == count


def test_ticking_a_box_in_a_finished_story_is_a_follow_up(project):
    use(project, "bmad")
    project.write(SPEC, bmad_spec("done").replace("[x]", "[ ]", 1))
    project.land()
    project.write(SPEC, bmad_spec("done"))
    project.code("app/report.py")
    assert len(messages(project.at_merge(), "follow-up")) == 1
    # Beside a new spec, the code is that spec's work.
    project.write(f"{STORIES}/spec-import.md", bmad_spec("done").replace("Export it", "Import it"))
    assert not messages(project.check(base="main"), "follow-up")


@pytest.mark.parametrize(("archived", "is_shown"), [("fifty", False), ("six", True), (None, True)])
def test_a_living_spec_changes_as_an_archived_change_says(project, archived, is_shown):
    requirement = "### Requirement: Rows\nIt SHALL export {} rows.\n"
    project.write(LIVING_SPEC, f"## Requirements\n\n{requirement.format('five')}")
    use(project, "openspec")
    edit(project, LIVING_SPEC, "five", "fifty")
    project.code("app/report.py")
    if archived:
        folder = "openspec/changes/archive/2026-01-01-more-rows"
        project.write(f"{folder}/proposal.md", "## Why\n\nBig reports.\n")
        project.write(f"{folder}/specs/export/spec.md", f"## MODIFIED Requirements\n\n{requirement.format(archived)}")
    assert bool(messages(project.at_merge(), "amended")) == is_shown


@pytest.mark.parametrize(("status", "count"), [("gaps_found", 1), ("passed", 0)])
def test_a_gsd_verification(project, status, count):
    use(project, "gsd")
    project.write(".planning/phases/01-export/01-VERIFICATION.md", f"---\nstatus: {status}\n---\n# Report\n")
    assert len(messages(project.at_merge(), "tests-failed")) == count


@pytest.mark.parametrize(
    ("marker", "kept", "expected"),
    [
        ("", 5, []),
        ("", 2, ["test_rejects is gone"]),
        ("@pytest.mark.skip\n", 5, ["test_rejects is gone, and 1 test is newly skipped"]),
    ],
    ids=["merged", "merged in part", "merged and skipped"],
)
def test_a_test_that_is_merged_into_another_is_not_gone(project, marker, kept, expected):
    accepts = "def test_accepts():\n    assert valid('a')\n"
    rejects = [f"    assert not valid({number})\n" for number in range(5)]
    project.write("tests/test_a.py", accepts + "def test_rejects():\n" + "".join(rejects))
    project.land()
    project.write("tests/test_a.py", marker + accepts + "".join(rejects[:kept]))
    assert messages(project.check(), "tests-weakened") == expected


def test_a_second_brief_counts_no_lines_again_until_a_file_changes(project):
    def counts_lines():
        return any("--numstat" in command for command in git_processes(project, "review"))

    project.write("tests/test_a.py", CSV_TEST + QUOTES_TEST)
    project.land()
    project.write("tests/test_a.py", CSV_TEST)
    assert counts_lines() and not counts_lines()
    assert project.check().review == project.check(cache=False).review

    project.write("tests/test_a.py", QUOTES_TEST)
    assert counts_lines()
    assert project.check().review == project.check(cache=False).review
