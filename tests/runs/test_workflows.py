"""The layouts that git alone seals, on real repositories."""

import re

import pytest
from project import CONFIG, ROOT, errors, everything, rules

from recursive_gate import GateError

pytestmark = pytest.mark.slow

ADR = "docs/adr/0003-use-sqlite.md"
STORY = "_bmad-output/implementation-artifacts/1-2-lockout.md"
PHASE = ".planning/phases/01-login"
PLAN, SUMMARY = f"{PHASE}/01-01-PLAN.md", f"{PHASE}/01-01-SUMMARY.md"
CHANGE, ARCHIVED = "openspec/changes/add-lockout", "openspec/changes/archive/2026-03-01-add-lockout"


def use(project, layouts, more=""):
    project.write(CONFIG, f"use-layouts: [{layouts}]\n{more}")
    project.land()


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


def record(status="Accepted"):
    return f"# Use SQLite\n\nStatus: {status}\n\n## Decision\n\nOne file.\n"


def story(status, *files):
    listed = "".join(f"- {file}\n" for file in files)
    return f"# Lockout\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. Five tries.\n\n### File List\n\n{listed}"


def summary(*files):
    return f"---\nkey-files:\n  modified: [{', '.join(files)}]\n---\n# Summary\n\nDone.\n"


def amended(report):
    return [item for item in report.review.attention if item.kind == "amended"]


@pytest.fixture
def decided(project):
    use(project, "adr")
    project.write(ADR, record())
    project.land()
    return project


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/decisions/storage/0003-use-sqlite.md", record()),
        (STORY.replace("1-2", "story-1-2"), story("ready-for-dev")),
        (STORY.replace("1-2", "stories/1-2"), story("ready-for-dev")),
    ],
)
def test_a_document_seals_in_its_other_usual_places(project, path, text):
    project.write(path, text)
    use(project, "adr, bmad")
    project.write(path, text.replace("One", "Two").replace("Five", "Six"))
    assert errors(project.check()) == [("locked-edited", path)]


def test_a_gsd_summary_may_list_under_two_headings_and_a_recap_needs_no_plan(project):
    project.write(PLAN, "Do it.\n")
    use(project, "gsd")
    project.code("app/a.py", "app/b.py")
    project.write(SUMMARY, "# Done\n\n## Files Created\n\n- `app/a.py`\n\n## Files Modified\n\n- `app/report.py`\n")
    project.code("app/report.py")
    project.write(f"{PHASE}/PHASE-SUMMARY.md", "All done.\n")
    assert errors(project.at_merge()) == [("diff-unlisted", "app/b.py")]


def test_a_layout_that_seals_in_an_archive_must_name_it(project):
    project.write(CONFIG, "layouts:\n  ours: {root: plans, phases: [{file: plan.md, seal: archive}]}\n")
    with pytest.raises(GateError, match=r":2: layout `ours` has `seal: archive`, but no `archive`"):
        project.check()


def test_a_workflow_is_off_until_it_is_named(project):
    project.write(ADR, record())
    project.land()
    edit(project, ADR, "One", "Two")
    report = project.check()
    assert everything(report) == [("diff-no-run", ADR)]
    assert [note for note in report.notes if "use-layouts: [adr]" in note]


def test_a_record_seals_when_it_is_accepted(project):
    use(project, "adr")
    for status, text in (("Proposed", "A file"), ("Accepted", "One file"), ("Proposed", "One file")):
        project.write(ADR, record(status).replace("One file", text))
        project.write("docs/adr/index.md", text)
        assert everything(project.at_merge()) == []
    edit(project, ADR, "One", "Two")
    (finding,) = project.check().findings
    assert (finding.rule, finding.path, finding.run) == ("locked-edited", ADR, "0003-use-sqlite")
    assert finding.message == "the decision record was rewritten after it was accepted"


def test_the_hint_moves_an_edit_to_the_amendments_which_then_stay(decided):
    decided.write(ADR, record("Superseded").replace("One file", "A server").replace("\n", "\r\n"))
    decided.follow(decided.check().findings[0].hint + " -m 'It grew.'")
    text = decided.read(ADR)
    assert text.startswith(record("Superseded").replace("\n", "\r\n")) and "+A server." in text
    report = decided.at_merge()
    assert everything(report) == []
    assert [("It grew." in item.reason, "+A server." in item.diff) for item in amended(report)] == [(True, True)]
    decided.land()
    edit(decided, ADR, "It grew", "It shrank")
    assert errors(decided.check()) == [("locked-edited", ADR)]
    decided.cli("restore", "docs")
    assert decided.read(ADR) == text


def test_a_merge_cannot_drop_the_bases_amendment(decided):
    decided.git("branch", "old")
    decided.cli("addendum", ADR, "-m", "## It grew.")
    decided.land()
    decided.git("switch", "-q", "old")
    edit(decided, ADR, "Accepted", "Deprecated")
    assert everything(decided.at_merge()) == []
    decided.git("merge", "-q", "-s", "ours", "--no-edit", "main")
    assert errors(decided.at_merge()) == [("locked-edited", ADR)]


def test_a_record_may_be_renamed_but_not_deleted(decided):
    decided.git("mv", ADR, "docs/adr/0004-use-sqlite.md")
    assert everything(decided.at_merge()) == [("locked-moved", ADR)]
    decided.git("rm", "-q", "docs/adr/0004-use-sqlite.md")
    (finding,) = decided.check().errors
    decided.follow(finding.hint)
    assert finding.rule == "locked-deleted" and decided.check().ok


def test_a_record_takes_no_lock_and_no_code(decided):
    assert "is sealed once it was accepted" in decided.cli("lock", ADR, code=1).stderr
    decided.write("docs/adr/0004-next.md", record())
    decided.code("app/report.py")
    assert everything(decided.at_merge()) == []


def test_a_record_is_free_on_its_branch_when_seals_wait_for_the_merge(project):
    use(project, "adr", "seal-at: merge\n")
    project.write(ADR, record())
    project.commit()
    edit(project, ADR, "One", "Two")
    assert everything(project.at_merge()) == []
    project.git("branch", "-f", "main")
    assert project.audit().ok
    edit(project, ADR, "Two", "Three")
    assert errors(project.check()) == [("locked-edited", ADR)]


@pytest.mark.parametrize("text", [b"", b"Status: review\n", b"---\n: [\n---\n", b"Status: done\n\nCaf\xe9\n"])
def test_a_document_that_fits_no_template_is_no_error(project, text):
    use(project, "bmad, gsd, adr, kiro")
    for path in (STORY, PLAN, SUMMARY, ADR, ".kiro/specs/a/tasks.md"):
        project.write(path, text)
    project.code("app/report.py")
    assert project.at_merge().ok and project.audit().ok
    project.cli("status")


def test_a_file_list_counts_from_the_review_until_the_story_is_done(project):
    use(project, "bmad", "require-run: [app/]\n")
    project.write(STORY, story("in-progress"))
    project.code("app/early.py")
    assert everything(project.at_merge()) == []
    project.land()
    project.write(STORY, story("review", "app/report.py"))
    project.code("app/report.py", "uv.lock", "_bmad-output/implementation-artifacts/sprint-status.yaml")
    assert everything(project.at_merge()) == []
    project.land()
    edit(project, STORY, "review", "done")
    project.code("app/extra.py")
    (finding,) = project.at_merge().findings
    assert finding.rule == "diff-unlisted" and finding.hint.endswith(f"add it to the File List of {STORY}")
    project.write(STORY, story("done", "app/report.py", "app/extra.py"))
    assert everything(project.at_merge()) == []
    project.land()
    edit(project, STORY, "# Lockout", "# Lockouts")
    project.code("app/later.py")
    assert everything(project.at_merge()) == []
    edit(project, STORY, "done", "review")
    assert errors(project.at_merge()) == [("diff-unlisted", "app/later.py")]


def test_a_story_that_lists_an_invented_file_cannot_land(project):
    use(project, "bmad")
    project.write(STORY, story("review", "app/ghost.py") + "\n## Dev Notes\n\nFiles changed:\n\n- app/other.py\n")
    assert [(found.rule, found.entry) for found in project.at_merge().errors] == [("diff-invented", "app/ghost.py")]


def test_other_work_in_a_release_is_no_storys(project):
    use(project, "bmad")
    for number in (1, 2):
        project.write(STORY.replace("1-2", f"1-{number}"), story("done", f"app/{number}.py"))
        project.code(f"app/{number}.py", *(["app/hidden.py"] if number == 1 else []))
        project.commit()
    project.code("app/chore.py")
    report = project.at_merge()
    assert everything(report) == [("diff-no-run", "app/chore.py"), ("diff-unlisted", "app/hidden.py")]
    assert report.errors[0].run == "1-1-lockout"


def test_an_upgrade_of_the_workflow_is_one_warning(project):
    use(project, "bmad")
    project.code("_bmad/a.xml", "_bmad/b.md", "_bmad-output/tool.py", "_bmad-output/prd.md")
    assert everything(project.at_merge()) == [
        ("workflow-changed", "_bmad-output/tool.py"),
        ("workflow-changed", "_bmad/a.xml"),
    ]


@pytest.fixture
def planned(project):
    use(project, "gsd", "require-run: [app/]\n")
    project.write(PLAN, "Lock after five tries.\n")
    project.write(PLAN.replace("01-01", "01-02"), "Unlock.\n")
    project.land()
    return project


def test_a_plan_seals_as_it_stood_before_its_summary(planned):
    edit(planned, PLAN, "five", "six")
    planned.commit()
    planned.code("app/report.py")
    assert planned.staged().ok
    planned.commit()
    planned.write(SUMMARY, summary("app/report.py"))
    edit(planned, PLAN, "six", "sixty")
    assert errors(planned.staged()) == [("locked-edited", PLAN)]
    planned.cli("restore", PLAN)
    assert planned.read(PLAN) == "Lock after six tries.\n" and everything(planned.at_merge()) == []


def test_work_on_the_next_plan_passes_the_hook_but_lands_only_with_a_list(planned):
    planned.code("app/report.py")
    planned.write(SUMMARY, summary("app/report.py"))
    planned.commit()
    planned.code("app/unlock.py")
    assert planned.staged().ok
    (finding,) = planned.at_merge().errors
    assert (finding.rule, finding.path) == ("diff-unlisted", "app/unlock.py")
    planned.follow(finding.hint + " --base main")
    assert everything(planned.at_merge()) == []


def test_code_that_lands_before_its_summary_is_told_which_plan_names_it(planned):
    planned.write(PLAN, "---\nfiles_modified: [app/report.py]\n---\n\nLock after five tries.\n")
    planned.land()
    planned.code("app/legacy.py", "app/report.py")
    other, named = planned.at_merge().errors
    assert "the plan of 01-01 names it" in named.hint and "01-0" not in other.hint

    planned.write(SUMMARY, summary("app/legacy.py", "app/report.py"))
    assert errors(planned.at_merge()) == []
    planned.land()
    planned.code("app/report.py")
    (later,) = planned.at_merge().errors
    assert "the plan of" not in later.hint


def test_an_entry_of_a_sealed_summary_is_retracted_in_an_amendment(planned):
    planned.code("app/report.py")
    planned.write(SUMMARY, summary("app/report.py", "app/ghost.py"))
    (finding,) = planned.at_merge().errors
    planned.follow(finding.hint)
    assert finding.rule == "diff-invented" and everything(planned.at_merge()) == []


def test_a_file_that_the_summary_leaves_out_is_refused_after_a_rebase_too(planned):
    edit(planned, PLAN, "five", "six")
    planned.commit()
    for path in ("app/report.py", "app/hidden.py"):
        planned.code(path)
        planned.commit()
    planned.write(SUMMARY, summary("app/report.py"))
    assert errors(planned.at_merge()) == [("diff-unlisted", "app/hidden.py")]
    assert [path for _, path in errors(planned.check(base="main", head="HEAD", steps=True))] == ["app/hidden.py"]


def test_a_summary_needs_a_plan(project):
    use(project, "gsd")
    project.write(SUMMARY, summary())
    assert errors(project.at_merge()) == [("phase-skipped", PLAN)]
    project.write(PLAN, "Late.\n")
    assert everything(project.at_merge()) == [("phase-backfilled", PLAN)]
    assert project.audit().ok


def test_a_milestone_takes_its_seals_along(planned):
    planned.code("app/report.py")
    planned.write(SUMMARY, summary("app/report.py"))
    planned.land()
    (planned.path / ".planning/milestones").mkdir()
    planned.git("mv", ".planning/phases", ".planning/milestones/v1.0-phases")
    assert everything(planned.at_merge()) == []
    moved = PLAN.replace("phases", "milestones/v1.0-phases")
    edit(planned, moved, "five", "fifty")
    assert errors(planned.check()) == [("locked-edited", moved)]


@pytest.mark.parametrize("home", ["", "packages/web/"])
def test_a_change_is_free_until_it_is_archived(project, home):
    use(project, "openspec", "require-run: [app/]\n")
    project.write(f"{home}{CHANGE}/proposal.md", "Guessing.\n")
    project.write(f"{home}{CHANGE}/specs/auth/spec.md", "Ten tries.\n")
    project.land()
    project.code("app/report.py")
    assert errors(project.at_merge()) == [("diff-no-run", "app/report.py")]
    (project.path / f"{home}{ARCHIVED}").parent.mkdir()
    project.git("mv", f"{home}{CHANGE}", f"{home}{ARCHIVED}")
    spec = f"{home}{ARCHIVED}/specs/auth/spec.md"
    edit(project, spec, "Ten", "Five")
    project.write(f"{home}openspec/specs/auth/spec.md", "Five tries.\n")
    report = project.at_merge()
    assert everything(report) == []
    assert [(item.path, "+Five tries." in item.diff) for item in amended(report)] == [(spec, True)]
    edit(project, spec, "Five", "Fifty")
    assert errors(project.check()) == [("locked-edited", spec)]


@pytest.mark.parametrize(
    ("layout", "spec"),
    [
        ("spec-kit", "specs/001-a/spec.md"),
        ("kiro", ".kiro/specs/a/requirements.md"),
        ("kiro", ".kiro/specs/a/bugfix.md"),
    ],
)
def test_a_finished_spec_only_warns(project, layout, spec):
    use(project, layout)
    tasks = f"{spec.rpartition('/')[0]}/tasks.md"
    project.write(spec, "Ten tries.\n")
    project.write(tasks, "- [x] One\n- [ ] Two, in app/planned.py\n")
    project.land()
    edit(project, spec, "Ten", "Five")
    project.land()
    edit(project, tasks, "[ ]", "[x]")
    project.code("app/report.py")
    report = project.at_merge()
    assert everything(report) == [] and amended(report) == []
    project.land()
    edit(project, spec, "Five", "Fifty")
    assert project.check().ok and everything(project.check()) == [("locked-edited", spec)]
    project.write(CONFIG, f"use-layouts: [{layout}]\nrules: {{locked-edited: error}}\n")
    assert errors(project.check()) == [("locked-edited", spec)]


@pytest.mark.parametrize("code_first", [True, False])
def test_a_rebased_branch_with_no_list_stays_green_in_the_audit(project, code_first):
    use(project, "openspec", "require-run: [app/]\n")
    for path in sorted(["app/report.py", f"{CHANGE}/proposal.md"], reverse=not code_first):
        project.code(path)
        project.commit()
    project.git("branch", "-f", "main")
    assert [found.path for found in project.audit().warnings if found.rule == "diff-no-run"] == ["app/report.py"]
    project.code("app/legacy.py")
    project.land()
    assert errors(project.audit()) == [("diff-no-run", "app/legacy.py")]


def test_a_proposal_that_is_taken_back_excuses_no_code_after_it(project):
    use(project, "openspec", "require-run: [app/]\n")
    project.code(f"{CHANGE}/proposal.md")
    project.commit()
    project.remove(f"{CHANGE}/proposal.md")
    project.commit()
    project.code("app/report.py")
    refused = [("diff-no-run", "app/report.py")]
    assert errors(project.at_merge()) == errors(project.check(base="main", head="HEAD", steps=True)) == refused


def test_the_manuals_own_layouts_work(project):
    _, decisions, _, plans = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/workflows.md").read_text(), re.DOTALL)
    project.write(CONFIG, decisions + plans.removeprefix("layouts:\n"))
    project.write("handbook/decisions/0001-a.md", record())
    project.write("docs/plans/csv/brief.md", "Export.\n")
    project.write("docs/plans/csv/plan.md", "Status: approved\n\n## Steps\n\nQuote.\n\n## Progress\n\nNone.\n")
    project.land()
    edit(project, "docs/plans/csv/plan.md", "None", "Half")
    project.write("docs/plans/csv/outcome.md", "## Files Changed\n\n- `app/report.py`\n")
    project.code("app/report.py")
    assert everything(project.at_merge()) == []
    edited = ["docs/plans/csv/brief.md", "docs/plans/csv/plan.md", "handbook/decisions/0001-a.md"]
    for path in edited:
        project.write(path, f"Not so.\n{project.read(path)}")
    report = project.check()
    assert rules(report) == ["locked-edited"] and [path for _, path in errors(report)] == edited


@pytest.mark.parametrize(
    ("phase", "said"),
    [
        ("{file: a.md, seal: comit}", "did you mean `commit`"),
        ("{file: a.md, seal: status}", "needs a value"),
        ("{file: a.md, seal: {status: []}}", "names none"),
        ("{file: a.md, seal: {status: done, with: a.md}}", "one key"),
        ("{file: a.md, seal: {with: b.md}}", "no phase of this layout"),
        ("{file: a.md, seal: [commit]}", "one value"),
        ("{file: a.md, sections: [Story]}", "only for a layout that git seals"),
        ("{file: '*.md'}", "no folder for locks"),
        ("{file: a*.md, seal: commit}", "not the name of a Markdown file"),
        ("{file: a.md, seal: commit, sections: [[Story]]}", "one value"),
        ("{file: a.md, seal: commit, lists: [Files]}", "only a summary's list"),
        ("{file: a.md, seal: commit, role: summary}", "needs `lists`"),
        ("{file: a.md, seal: commit, lists-when: done}", "has no `lists`"),
        ("[{file: a.md, seal: commit}]", "must be a mapping"),
        ("{file: a.md, seal: commit}, {file: '*.md'}", "only some files"),
        ("{file: a.md, seal: commit}, {file: b.md, seal: header}", "cannot mix"),
    ],
)
def test_a_wrong_layout_is_refused_with_its_line(project, phase, said):
    project.write(CONFIG, f"layouts:\n  mine:\n    root: docs\n    phases: [{phase}]\n")
    with pytest.raises(GateError) as raised:
        project.check()
    assert raised.value.cause.startswith(f"{CONFIG}:4: ") and said in f"{raised.value.cause} {raised.value.remedy}"


def test_a_refusal_where_git_seals_speaks_of_no_lock(project):
    project.write(CONFIG, "use-layouts: [adr]\n")
    project.write("docs/adr/0001-csv.md", "Status: accepted\n\nUse CSV.\n")
    project.land()
    project.write("docs/adr/0001-csv.md", "Status: accepted\n\nUse XML.\n")
    project.code("app/report.py")
    said = project.cli("check", code=1).stdout
    assert "= sealed in " in said and "lock" not in said.replace("locked-edited", "")
