from project import (
    ANALYSIS,
    FOLDER,
    PLAN,
)

from faults import fault


@fault
def phase_skipped(project, broken):
    project.finish()
    project.remove(ANALYSIS if broken else f"{FOLDER}/00-worktree.md")
    return ANALYSIS


@fault
def phase_early(project, broken):
    project.plan()
    project.draft(ANALYSIS if broken else PLAN)
    return ANALYSIS


@fault
def phase_backfilled(project, broken):
    project.finish()
    late = PLAN if broken else f"{FOLDER}/00-worktree.md"
    project.remove(late)
    project.commit()
    project.lock(late)
    return PLAN


@fault
def phase_unknown(project, broken):
    project.plan()
    path = f"{FOLDER}/{'03-implementation-sumary' if broken else 'benchmarks'}.md"
    project.draft(path)
    return path


@fault
def code_before_plan(project, broken):
    project.plan()
    if broken:
        project.draft(PLAN)
    project.code("app/report.py")
    return "app/report.py"
