from project import BODY, FOLDER, NEXT, PLAN, REQUIREMENTS, TESTS, as_locked, draft_text

from faults import fault


@fault
def doc_copied(project, broken):
    project.finish(folder=NEXT)
    project.land()
    original = project.read(REQUIREMENTS.replace(FOLDER, NEXT))
    project.write(REQUIREMENTS, original if broken else as_locked(draft_text(REQUIREMENTS)))
    return REQUIREMENTS


@fault
def mend_rewritten(project, broken):
    project.finish()
    project.write(PLAN, as_locked(draft_text(PLAN).replace("[x]", "[ ]")))
    project.commit()
    project.lock(PLAN, "R1 is dropped.\n" if broken else BODY, header="Inputs:\n- `01-as-is.md`\n")
    return PLAN


@fault
def evidence_missing(project, broken):
    project.finish()
    project.write(f"{FOLDER}/evidence/logs/{'red' if broken else 'green'}.log", "3 passed\n")
    project.lock(TESTS, f"{BODY}See `/{FOLDER}/evidence/logs/green.log`.\n")
    return TESTS


@fault
def closing_skipped(project, broken):
    project.finish()
    project.lock(f"{FOLDER}/{'07-state' if broken else '06-decisions'}-update.md")
    project.write(".recursive/STATE.md", "Reports download as CSV.\n")
    project.write(".recursive/DECISIONS.md", "07-export: CSV.\n")
    return f"{FOLDER}/06-decisions-update.md"


@fault
def profile_misplaced(project, broken):
    line = "Workflow version: `recursive-mode-audit-v2`\n"
    project.draft(REQUIREMENTS, f"{BODY}\n{line}" if broken else BODY, header="" if broken else line)
    return REQUIREMENTS
