from project import (
    FOLDER,
    PLAN,
    REQUIREMENTS,
    SUMMARY_ADDENDUM,
)

from faults import fault, finished_and_landed


@fault
def locked_edited(project, broken):
    project.finish()
    if broken:
        project.commit()
    project.tamper()
    return PLAN


@fault
def locked_deleted(project, broken):
    finished_and_landed(project)
    project.draft(SUMMARY_ADDENDUM)
    project.commit()
    project.remove(SUMMARY_ADDENDUM)
    project.commit()
    if broken:
        project.remove(PLAN)
    return PLAN


@fault
def locked_moved(project, broken):
    (project.lock if broken else project.draft)(REQUIREMENTS)
    project.land()
    project.git("mv", FOLDER, ".recursive/run/08-export")
    return REQUIREMENTS


@fault
def addendum_unlocked(project, broken):
    finished_and_landed(project)
    (project.draft if broken else project.lock)(SUMMARY_ADDENDUM)
    return SUMMARY_ADDENDUM


@fault
def addendum_misnamed(project, broken):
    finished_and_landed(project)
    one, other = ("02-to-be-plan", "04-test-summary")[:: 1 if broken else -1]
    path = f"{FOLDER}/addenda/{one}.upstream-gap.{other}.addendum-01.md"
    project.lock(path)
    return path
