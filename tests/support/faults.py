"""For each rule, a way to break that one promise, and a near miss that keeps it.

Each function takes a fresh project and whether to break the rule, and returns the path that should be blamed.
"""

import hashlib
import json

from project import (
    ANALYSIS,
    BODY,
    FOLDER,
    PLAN,
    QA,
    REQUIREMENTS,
    SUMMARY,
    SUMMARY_ADDENDUM,
    TESTS,
    as_locked,
    draft_text,
    file_list,
    reference_hash,
)

FAULTS = {}
RECEIPT = f"{FOLDER}/locks/02-to-be-plan.receipt.json"


def fault(function):
    FAULTS[function.__name__.replace("_", "-")] = function
    return function


def write_receipt(project, indent=None, **changes):
    fields = {
        "artifact": "02-to-be-plan.md",
        "artifact_path": "C:\\src\\02-to-be-plan.md",
        "artifact_hash": reference_hash(project.read(PLAN)),
        "locked_at": "2026-02-03T04:05:06Z",
        "prerequisite_hashes": {"01-as-is.md": reference_hash(project.read(ANALYSIS))},
        "previous_receipt_hash": None,
    } | changes
    own = hashlib.sha256(json.dumps(fields, sort_keys=True, indent=indent).encode()).hexdigest()
    project.write(RECEIPT, json.dumps(fields | {"receipt_hash": own}))


def finished_and_landed(project):
    project.finish()
    project.land()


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
        project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    return "app/report.py"


@fault
def workflow_changed(project, broken):
    project.finish("app/report.py", *([] if broken else ["AGENTS.md"]))
    project.code("AGENTS.md")
    return "AGENTS.md"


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


@fault
def memory_stale(project, broken):
    project.write(".recursive/memory/domains/reports.md", "Status: `CURRENT`\nOwns-Paths:\n- `/app/**`\nTags:\n- csv\n")
    project.write(".recursive/memory/domains/old.md", "Status: `DEPRECATED`\nOwns-Paths:\n- `/app/**`\n")
    project.land()
    project.finish()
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
