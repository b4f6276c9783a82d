from project import CONFIG, FOLDER, PLAN

from faults import fault


@fault
def doc_misfiled(project, broken):
    project.finish()
    path = f"{FOLDER}/{'addendums' if broken else 'evidence'}/02-to-be-plan.addendum-01.md"
    project.lock(path)
    return path


@fault
def lock_reopened(project, broken):
    project.write(CONFIG, "seal-at: merge\n")
    project.land()
    project.git("switch", "-q", "main")
    project.plan()
    if broken:
        project.commit()
    project.tamper()
    return PLAN
