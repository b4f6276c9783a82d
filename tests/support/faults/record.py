from project import (
    ANALYSIS,
    FOLDER,
    PLAN,
    QA,
    REQUIREMENTS,
    SUMMARY,
    TESTS,
    as_locked,
    draft_text,
    file_list,
)

from faults import RECEIPT, fault, finished_and_landed, write_receipt


@fault
def receipt_invalid(project, broken):
    project.finish()
    write_receipt(project, indent=2, **({"artifact_hash": "a" * 64} if broken else {}))
    return RECEIPT


@fault
def receipt_stale(project, broken):
    project.finish()
    write_receipt(project)
    project.tamper(ANALYSIS if broken else REQUIREMENTS)
    return RECEIPT


@fault
def qa_failed(project, broken):
    project.finish()
    retest = "" if broken else "| Download (retest) | PASS |\n"
    project.lock(QA, f"## Scenarios\n\n| Scenario | Result |\n|---|---|\n| Download | FAIL |\n{retest}")
    return QA


@fault
def qa_unsigned(project, broken):
    project.finish()
    signer = "N/A (agent-operated)" if broken else "the release manager"
    project.lock(QA, f"QA Execution Mode: `hybrid`\n\n## User Sign-Off\n\n- Approved by: {signer}\n")
    return QA


@fault
def run_incomplete(project, broken):
    project.finish()
    if broken:
        project.remove(QA)
    return QA


@fault
def subagent_claim(project, broken):
    project.finish()
    path = f"{FOLDER}/subagents/writer.md"
    part = "Modified" if broken else "Reviewed"
    project.write(
        path,
        f"## Claimed File Impact\n### Created\n- none\n### {part}\n"
        "- `app/report.py`\n  - why: CSV\n- `/app/legacy.py`\n",
    )
    return path


@fault
def requirement_untraced(project, broken):
    project.finish()
    project.lock(REQUIREMENTS, "### `R1` CSV\n\n### `R2` Dates\n\n### `R3` Quotes\n")
    project.lock(PLAN, "`R1`-`R3` are planned.\n")
    project.lock(SUMMARY, file_list("app/report.py") + "\n## Traceability\n\nR2 and R3 are done.\n")
    project.lock(TESTS, "R1 and R3 pass.\n" if broken else "R1 through R3 pass.\n")
    return TESTS


@fault
def section_missing(project, broken):
    project.finish()
    text = draft_text(PLAN)
    project.write(PLAN, as_locked(text.replace("Approval: PASS\n", "") if broken else text.replace("## TODO", "")))
    return PLAN


@fault
def addendum_unread(project, broken):
    project.plan()
    addendum = f"{FOLDER}/addenda/02-to-be-plan.addendum-01.md"
    project.lock(addendum)
    project.commit()
    project.finish()
    inputs = f"Inputs:\n- `/{PLAN}`\n" + ("" if broken else f"- `/{addendum}`\n")
    project.lock(SUMMARY, file_list("app/report.py"), inputs)
    return SUMMARY


@fault
def ledger_stale(project, broken):
    project.finish()
    path = f"{FOLDER}/06-decisions-update.md"
    project.lock(path)
    project.write(".recursive/DECISIONS.md", f"### Run `{'06-import' if broken else '07-export'}`\n")
    return path


def update_ledgers(project, *, state=True):
    """The closing phases before the memory review."""
    project.write(".recursive/DECISIONS.md", "07-export: CSV.\n")
    project.lock(f"{FOLDER}/06-decisions-update.md")
    if state:
        project.write(".recursive/STATE.md", "Reports download as CSV.\n")
        project.lock(f"{FOLDER}/07-state-update.md")


@fault
def memory_stale(project, broken):
    project.write(".recursive/memory/domains/reports.md", "Status: `CURRENT`\nOwns-Paths:\n- `/app/**`\nTags:\n- csv\n")
    project.write(".recursive/memory/domains/old.md", "Status: `DEPRECATED`\nOwns-Paths:\n- `/app/**`\n")
    project.land()
    project.finish()
    update_ledgers(project)
    path = f"{FOLDER}/08-memory-impact.md"
    project.lock(path, "Nothing to note.\n" if broken else "`domains/reports.md` still holds.\n")
    return path


@fault
def evidence_edited(project, broken):
    path = f"{FOLDER}/evidence/tests.log"
    project.write(path, "2 failed\n")
    finished_and_landed(project)
    project.write(path if broken else f"{FOLDER}/evidence/retest.log", "0 failed\n")
    return path
