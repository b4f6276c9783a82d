from project import (
    BODY,
    PLAN,
    REQUIREMENTS,
    draft_text,
    reference_hash,
)

from faults import fault, finished_and_landed


@fault
def lock_mismatch(project, broken):
    finished_and_landed(project)
    project.write(PLAN, project.read(PLAN).replace(*(("CSV", "PDF") if broken else ("\n", "\r\n"))))
    return PLAN


@fault
def lock_malformed(project, broken):
    project.finish()
    digest = reference_hash(project.read(PLAN))
    project.write(PLAN, project.read(PLAN).replace(digest, "plan-locked" if broken else digest.upper()))
    return PLAN


@fault
def lock_unearned(project, broken):
    project.finish()
    project.lock(PLAN, BODY + f"\n## {'TODO' if broken else 'Manual checks'}\n\n- [ ] Open a file in a spreadsheet\n")
    return PLAN


@fault
def doc_unreadable(project, broken):
    finished_and_landed(project)
    project.write(PLAN, project.read(PLAN).encode("utf-16-le" if broken else "utf-16"))
    return PLAN


@fault
def status_unknown(project, broken):
    project.write(REQUIREMENTS, draft_text(REQUIREMENTS).replace("DRAFT", "COMPLETE" if broken else "draft"))
    return REQUIREMENTS
