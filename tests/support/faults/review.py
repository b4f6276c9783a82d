from project import SUMMARY, SUMMARY_ADDENDUM, file_list

from faults import fault


@fault
def diff_untested(project, broken):
    project.finish()
    project.commit()
    project.code("app/extra.py")
    results = "" if broken else "\n## Tests\n\n- All 12 tests passed.\n"
    project.lock(SUMMARY_ADDENDUM, file_list("app/extra.py") + results)
    return "app/extra.py"


@fault
def addendum_unexplained(project, broken):
    project.finish()
    project.code("app/extra.py")
    reason = () if broken else ("--message", "The export needs a helper.")
    project.cli("addendum", SUMMARY, "--unlisted", "--lock", *reason)
    return SUMMARY_ADDENDUM.replace(".addendum", ".correction.addendum")
