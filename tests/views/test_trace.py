"""`trace`, and the other readers of a run's requirements: `why`, `export`, `lock` and the rule."""

import json
import re

import jsonschema
import pytest
import yaml
from markdown_it import MarkdownIt
from project import (
    CONFIG,
    FOLDER,
    NEXT,
    PLAN,
    QA,
    REQUIREMENTS,
    ROOT,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    file_list,
)

import recursive_gate

pytestmark = pytest.mark.slow

DEFINED = "### R1 Export\n\nAs CSV.\n\n### R2 Dates\n\nIn UTC.\n"
STATUSES = "\n## Requirement Completion Status\n\n"
LOG = f"{FOLDER}/evidence/green.log"
R1 = "- R1 | Status: verified | Changed Files: `/app/report.py` | Verification Evidence: `evidence/green.log`\n"
DEFERRED = "- R2 | Status: deferred | Rationale: no time\n"
STORY = "_bmad-output/implementation-artifacts/1-2-dates.md"
SCHEMA = "recursive_gate/policy/schema.json"
PHASE = ".planning/phases/01-export"


def work(project, summary=R1 + DEFERRED, tests="", plan="R1 and R2.\n"):
    project.plan()
    project.lock(REQUIREMENTS, DEFINED)
    project.lock(PLAN, plan)
    project.code("app/report.py", "app/dates.py", LOG)
    project.lock(SUMMARY, file_list("app/report.py", "app/dates.py") + STATUSES + summary)
    project.lock(TESTS, "Ran them.\n" + STATUSES + tests)
    project.lock(QA, "Tried it.\n")


def traced(project, **options):
    (run,) = recursive_gate.trace(project.path, **options)
    return {requirement.id: requirement for requirement in run.requirements}


def statuses(project, **options):
    return {key: requirement.status for key, requirement in traced(project, **options).items()}


def test_the_three_formats(project):
    work(project, summary=R1 + DEFERRED.replace("no time", "`a\\|b` <b>@ann</b> \x1b[2J"))
    line = project.read(SUMMARY).split("\n").index(R1.strip()) + 1
    (run,) = json.loads(project.cli("trace", "07", "--format", "json").stdout)["runs"]
    assert (run["id"], run["folder"]) == ("07-export", FOLDER)
    assert run["requirements"][0] == {
        "id": "R1",
        "title": "Export",
        "status": "verified",
        "reason": "",
        "path": SUMMARY,
        "line": line,
        "files": ["app/report.py"],
        "evidence": [LOG],
    }

    first, second, _, totals = project.cli("trace", "07").stdout.splitlines()
    assert first == "R1  Export   verified   app/report.py   evidence/green.log"
    assert second.startswith('R2  Dates    deferred   "') and "\x1b" not in second
    assert second.endswith(f'" (03-implementation-summary.md:{line + 1})')
    assert totals == "2 requirements in 07-export: 1 verified, 1 deferred"

    page = MarkdownIt().enable("table").render(project.cli("trace", "--format", "markdown").stdout)
    assert page.count("<td>") == 12 and page.count("<td></td>") == 2
    assert "<b>" not in page and f"<code>{SUMMARY}:{line + 1}</code>" in page


def test_without_a_run_what_is_unfinished_comes_first(project):
    project.finish(folder=NEXT.replace("08", "01"))
    work(project)
    lines = project.cli("trace").stdout.splitlines()
    assert lines[0] == "07-export: unfinished" and lines[1].startswith("  R2")
    assert [run.id for run in recursive_gate.trace(project.path)] == ["07-export", "01-next"]
    assert "did you mean 07-export" in project.cli("trace", "07-exprt", code=2).stderr


def test_the_last_document_decides_but_a_draft_cannot_declare_it_done(project):
    work(project)
    before = project.commit()
    project.draft(SUMMARY_ADDENDUM, "- R2 | Status: implemented | Changed Files: `dates.py`\n")
    assert statuses(project)["R2"] == "deferred"
    project.lock(SUMMARY_ADDENDUM, "- R2 | Status: implemented | Changed Files: `dates.py`\n")
    dates = traced(project)["R2"]
    assert (dates.status, dates.path, dates.files) == ("implemented", SUMMARY_ADDENDUM, ("app/dates.py",))
    assert statuses(project, head=before)["R2"] == "deferred"


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ({"tests": "- R2 | Status: verified\n"}, "verified"),
        ({"tests": "- R2 | Status: fine I think\n"}, "unreadable"),
        ({"summary": R1}, "untraced"),
        ({"summary": R1 + "\n## Notes\n\nSee R2.\n"}, "mentioned"),
        ({"summary": R1, "plan": "- R2 | Status: blocked\n"}, "untraced"),
        ({"summary": R1, "plan": "- R2 | Status: out-of-scope\n"}, "dropped"),
    ],
)
def test_statuses_of_a_finished_run(project, documents, expected):
    work(project, **documents)
    assert statuses(project) == {"R1": "verified", "R2": expected}


def test_before_the_summary_everything_is_open(project):
    project.plan()
    project.lock(PLAN, "- R1 | Status: verified\n")
    assert statuses(project) == {"R1": "open"}


def test_a_document_that_cannot_be_read_leaves_nothing_done(project):
    work(project)
    project.write(TESTS, b"\xff\xfe\xfd")
    assert set(statuses(project).values()) == {"unreadable"}
    project.write(REQUIREMENTS, b"R1\xfd")
    assert statuses(project) == {"00-requirements.md": "unreadable"}


def test_paths_of_another_machine_and_of_a_former_folder(project):
    files = r"`D:\dev\shop\.worktrees\07\app\report.py`, `app/{dates,gone}.py`, `render()`, `/v1/export`"
    work(project, summary=f"- R1 | Status: verified | Changed Files: {files} | Evidence: `/{LOG}`, `npm test`\n")
    project.land()
    project.cli("archive", "07-export")
    export = traced(project)["R1"]
    assert export.files == ("app/report.py", "app/dates.py", "app/gone.py")
    assert export.evidence == (LOG.replace("/run/", "/archive/"),)


def test_why_and_export_read_the_same_requirements(project):
    work(project)
    project.land()
    (change, *_) = json.loads(project.cli("why", "app/report.py", "--format", "json").stdout)["changes"]
    assert change["serves"] == ["R1"]
    assert change["requirements"] == [{"id": "R1", "title": "Export"}, {"id": "R2", "title": "Dates"}]
    assert "Dates" not in project.cli("why", "app/report.py").stdout
    # No requirement names this file, so any of them may be the cause.
    assert "R1  Export\n  R2  Dates" in project.cli("why", "app/dates.py").stdout
    exported = json.loads(project.cli("export").stdout)["requirements"]
    assert [one["status"] for one in exported] == ["verified", "deferred"]


def test_lock_says_what_cannot_be_read_and_its_form_can_be(project):
    project.draft(REQUIREMENTS, "People want CSV.\n")
    done = project.cli("lock", REQUIREMENTS, "--dry-run", "--strict")
    assert "`### R1 Sign in`" in done.stdout + done.stderr

    project.plan()
    project.code("app/report.py")
    project.draft(SUMMARY, file_list("app/report.py") + STATUSES + "- R1 | Status: sorted\n")
    assert "the status of R1 cannot be read" in project.cli("lock", SUMMARY, "--strict", code=1).stderr
    done = project.cli("lock", SUMMARY)
    assert "`- R1 | Status: verified`" in done.stdout + done.stderr
    project.write(SUMMARY, project.read(SUMMARY).replace("sorted", "verified"))
    done = project.cli("lock", SUMMARY, "--strict")
    assert "cannot be read" not in done.stdout + done.stderr
    assert statuses(project) == {"R1": "verified"}


def test_a_project_declares_its_own_ids_for_trace_and_for_the_rule(project):
    phases = "[{file: need.md, role: requirements}, {file: done.md, role: summary}]"
    project.write(CONFIG, f"layouts:\n  ours: {{root: work, phases: {phases}, requirements: {{ids: ['US-#']}}}}\n")
    project.lock("work/one/need.md", "- US-1: Export\n- US-2: Dates\n")
    project.lock("work/one/done.md", STATUSES + "- US-1: blocked by the vendor\n")
    assert statuses(project) == {"US-1": "blocked", "US-2": "untraced"}
    messages = [one.message for one in project.check().findings if one.rule == "requirement-untraced"]
    assert sorted(messages) == [
        "the implementation summary ends the run with US-1 still blocked",
        "the implementation summary never mentions US-2",
    ]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("{ids: ['R(.*']}", "is no form for a requirement's id"),
        ("{numbered-under: Criteria}", "needs a `label`"),
        ("{ids: ['R#'], label: AC}", "keep either"),
        ("{tasks: task.md}", "did you mean `tasks.md`"),
        ("{seldom: true}", "did you mean `seldom-cited`"),
    ],
)
def test_a_wrong_form_is_an_error_with_its_line(project, form, said):
    project.write(CONFIG, f"layouts:\n  ours:\n    like: kiro\n    requirements: {form}\n")
    error = project.cli("trace", code=2).stderr
    assert f"{CONFIG}:4" in error and said in error


def test_gsd(project):
    project.write(CONFIG, "use-layouts: [gsd]\n")
    project.write(
        ".planning/REQUIREMENTS.md", "- [ ] **CSV-01**: Export\n- [ ] **CSV-02**: Dates\n- [ ] **CSV-03**: Mail\n"
    )
    project.commit()
    project.write(f"{PHASE}/01-01-PLAN.md", "---\nrequirements: [CSV-01, CSV-02]\n---\nExport.\n")
    assert statuses(project) == {"CSV-01": "open", "CSV-02": "open"}
    project.write(f"{PHASE}/01-01-SUMMARY.md", "---\nrequirements-completed: [CSV-01, CSV-02 (partial)]\n---\nDone.\n")
    assert statuses(project) == {"CSV-01": "implemented", "CSV-02": "open"}
    table = (
        "| Requirement | Status | Evidence |\n|---|---|---|\n| CSV-01: Export | \u2713 SATISFIED | app/report.py:3 |\n"
    )
    project.write(f"{PHASE}/01-VERIFICATION.md", f"## Requirements Coverage\n\n{table}")
    assert traced(project)["CSV-01"][2:] == (
        "verified",
        "",
        f"{PHASE}/01-VERIFICATION.md",
        5,
        (),
        ("app/report.py",),
        True,
    )

    # The next milestone uses the id again.
    project.commit()
    project.write(".planning/milestones/v1-REQUIREMENTS.md", project.read(".planning/REQUIREMENTS.md"))
    project.write(".planning/REQUIREMENTS.md", "- [ ] **CSV-01**: Import\n")
    assert [one.title for one in traced(project, run="01-01").values()] == ["Export", "Dates"]


def test_bmad(project):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    criteria = "## Acceptance Criteria\n\n1. UTC\n2. Zones\n3. Mail\n4. Help\n"
    tasks = "- [x] Convert in `app/report.py` (AC: 1)\n- [x] Zones (AC: 2)\n  - [ ] Test them\n"
    tasks += "- [x] Mail (AC: 3) DEFERRED\n"
    project.write(STORY, f"# Dates\n\nStatus: done\n\n{criteria}\n## Tasks\n\n{tasks}")
    found = traced(project, run="1-2")
    assert [one.status for one in found.values()] == ["implemented", "open", "deferred", "untraced"]
    assert found["AC1"].files == ("app/report.py",)
    assert found["AC2"].reason == "a task is not ticked: Test them" and found["AC4"].needs_attention

    # Where no task cites a criterion, that is the way of the workflow and not a gap.
    project.write(STORY, f"# Dates\n\nStatus: done\n\n{criteria}\n## Tasks\n\n- [x] Convert\n")
    assert not any(one.needs_attention or one.status.is_done for one in traced(project).values())


def test_kiro(project):
    project.write(CONFIG, "use-layouts: [kiro]\n")
    project.write(".kiro/specs/a/requirements.md", "### Requirement 1\n\n#### Acceptance Criteria\n\n1. One\n2. Two\n")
    project.write(".kiro/specs/a/tasks.md", "- [-] 1. Do\n  - _Requirements: 1.1_\n")
    assert statuses(project) == {"1.1": "open", "1.2": "open"}
    project.write(".kiro/specs/a/tasks.md", "- [x] 1. Do\n  - _Requirements: 1.1_\n")
    assert statuses(project) == {"1.1": "implemented", "1.2": "untraced"}


def test_spec_kit_seldom_cites_so_only_an_open_task_needs_attention(project):
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.write("specs/001-a/spec.md", "- **FR-001**: One\n- **FR-002**: Two\n- **FR-003**: Three\n")
    project.write("specs/001-a/tasks.md", "- [X] T001 Do (FR-001)\n- [ ] T002 Do (FR-002)\n")
    assert statuses(project) == {"FR-001": "implemented", "FR-002": "open", "FR-003": "open"}
    assert [one.id for one in traced(project).values() if one.needs_attention] == ["FR-002"]


def test_openspec(project):
    project.write(CONFIG, "use-layouts: [openspec]\n")
    change = "openspec/changes/dates"
    project.write(f"{change}/proposal.md", "## Why\n\nDates.\n")
    project.write(f"{change}/tasks.md", "- [x] 1.1 Convert\n")
    spec = "## ADDED Requirements\n\n### Requirement: UTC\nIt SHALL.\n\n"
    spec += "## REMOVED Requirements\n\n### Requirement: Local\n"
    project.write(f"{change}/specs/export/spec.md", spec)
    assert statuses(project) == {"UTC": "untraced", "Local": "dropped"}
    assert not any(one.needs_attention for one in traced(project).values())


def test_the_examples_of_the_manual(landed):
    page = (ROOT / "docs/trace.md").read_text()
    examples = dict(re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page))
    assert landed.run("python", "-c", examples["python"]).stdout == "07-export R1 mentioned False\n"

    jsonschema.validate(yaml.safe_load(examples["yaml"]), json.loads((ROOT / SCHEMA).read_text()))
    landed.write(CONFIG, examples["yaml"])
    landed.write("docs/work/one/stories.md", "- US-1: Export\n")
    landed.write("docs/work/one/tasks.md", "- [x] Write it (US-1)\n")
    assert statuses(landed, run="one") == {"US-1": "implemented"}
