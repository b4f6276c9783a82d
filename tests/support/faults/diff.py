from project import (
    QA,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    file_list,
)

from faults import fault


@fault
def diff_unlisted(project, broken):
    project.finish()
    project.code("app/extra.py")
    if not broken:
        project.lock(SUMMARY_ADDENDUM, file_list("app/extra.py"))
    return "app/extra.py"


@fault
def diff_no_summary(project, broken):
    project.finish()
    if broken:
        project.draft(SUMMARY, file_list("app/report.py"))
        project.remove(TESTS)
        project.remove(QA)
    return SUMMARY


@fault
def diff_invented(project, broken):
    project.finish(summary=file_list("app/report.py", "tests/test_report.py" if broken else "Report.to_csv"))
    return SUMMARY


@fault
def diff_unchanged(project, broken):
    extra = "- `app/legacy.py`\n" if broken else "  It no longer imports `app/legacy.py`.\n"
    project.finish(summary=file_list("app/report.py") + extra)
    return SUMMARY


@fault
def diff_misstated(project, broken):
    heading = "Files Modified" if broken else "Files Deleted"
    project.finish(summary=file_list("app/report.py") + f"\n## {heading}\n\n- `app/legacy.py`\n")
    project.remove("app/legacy.py")
    return SUMMARY


@fault
def diff_broad(project, broken):
    project.finish("app/a.py", "app/b.py", summary=file_list("app/*.py" if broken else "app/{a,b}.py"))
    return SUMMARY


@fault
def diff_no_run(project, broken):
    project.code("app/report.py" if broken else ".recursive/STATE.md")
    return "app/report.py"


@fault
def diff_after_lock(project, broken):
    project.finish()
    project.commit()
    project.code("app/report.py")
    if not broken:
        project.lock(SUMMARY_ADDENDUM, file_list("app/report.py") + "\n## Tests\n\nAll 12 tests passed.\n")
    return "app/report.py"


@fault
def workflow_changed(project, broken):
    project.finish("app/report.py", *([] if broken else ["AGENTS.md"]))
    project.code("AGENTS.md")
    return "AGENTS.md"
