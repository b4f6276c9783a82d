"""Histories about which it is easy to say something untrue."""

import html_pages
import pytest
from approvers import requiring
from html_pages import follow, go, navigate, open_finding, texts
from project import ANALYSIS, CONFIG, FOLDER, MOVED, NEXT, PLAN, QA, REQUIREMENTS, SUMMARY_ADDENDUM, file_list, rehashed

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit
RUN = "#view=run&run=07-export"
REWRITES = "#view=findings&rule=locked-edited"


def file_rows(page):
    rows = page.locator("section:last-of-type tbody tr").all()
    return [(*texts(row, ":is(td:first-child, .badge)"), row.locator(".badge").get_attribute("class")) for row in rows]


def test_long_lines_are_compared_whole_and_cut_around_the_change(project, visit):
    paths = [f"`src/module{number}.py`" for number in range(400)]
    project.plan()
    project.lock(PLAN, f"R1: {', '.join(paths)}, five tries\n")
    project.land()
    project.lock(PLAN, f"R1: `new.py`, {', '.join(paths)}, fifty tries\n")
    page = visit(project.check(), REWRITES)
    line = open_finding(page, "02-to-be-plan.md").locator("tr").filter(has_text="R1: ")
    assert texts(line, "del") == ["five"]
    assert [text.strip("`, ") for text in texts(line, "ins")] == ["new.py", "fifty"]
    before, after = texts(line, ".snip")
    assert before == after and "characters cut" in before


def test_a_file_has_the_result_and_the_colour_that_the_gate_gave_it(project, visit):
    project.finish("app/report.py", summary=file_list("app/report.py", "app/ghost.py", "app/legacy.py"))
    project.code("app/excused.py")
    project.land()
    project.code("app/report.py", "app/late.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/late.py"))
    project.land()
    project.cli("waive", "diff-unlisted", "app/excused.py", "--reason", "Generated", "--audit")
    project.land()
    assert file_rows(visit(project.audit(stories=True), RUN)) == [
        ("app/ghost.py", "Listed, but absent", "badge error"),
        ("app/report.py", "A change is not listed", "badge error"),
        ("app/legacy.py", "Listed, but changed outside the run", "badge warning"),
        ("app/excused.py", "Not listed, waived", "badge waived"),
        ("app/late.py", "Listed and changed", "badge ok"),
    ]


def test_runs_that_landed_in_one_merge_keep_their_own_files(project, visit):
    project.finish("app/a.py")
    project.commit()
    project.finish("app/b.py", folder=NEXT)
    project.land()
    page = visit(project.audit(stories=True))
    for run, file in (("07-export", "app/a.py"), ("08-next", "app/b.py")):
        go(page, f"view=run&run={run}")
        assert file_rows(page) == [(file, "Listed and changed", "badge ok")]


def test_each_author_of_two_rewrites_answers_for_their_own(landed, visit):
    landed.lock(PLAN, "R1: reports download as PDF.\n")
    first = landed.commit()
    landed.lock(PLAN, "R1: invoices download as PDF.\n")
    second = landed.commit()
    page = visit(landed.audit(stories=True))
    assert texts(page, ".highlights h3")[0].startswith("A locked document was rewritten or unlocked (2 times)")
    go(page, f"{REWRITES}&q={second[:12]}")
    row = open_finding(page, "02-to-be-plan.md")
    assert [text[2:] for text in texts(row, "th")] == [f"As changed in {first[:7]}", f"As changed in {second[:7]}"]
    assert texts(row.locator("tr").filter(has_text="R1: "), ":is(del, ins)") == ["reports", "invoices"]
    go(page, REWRITES)
    assert "Resolved" not in texts(page, "main")[0]


def test_a_comparison_that_a_waiver_withholds_says_so(landed, visit):
    landed.lock(PLAN, "R1: the host is withheld.\n")
    landed.commit()
    landed.cli("waive", "locked-edited", PLAN, "--reason", "Redacted")
    landed.land()
    landed.lock(PLAN, "R1: out of scope.\n")
    landed.commit()
    page = visit(landed.audit(stories=True))
    for level, whose in (("error", "another rewrite of this document"), ("waived", "this rewrite")):
        go(page, f"{REWRITES}&severity={level}")
        assert f"withheld: {whose} is waived" in texts(open_finding(page, "02-to-be-plan.md"), ".cut")[0]


def test_a_check_tells_its_own_errors_from_old_ones(landed, visit):
    landed.tamper(ANALYSIS)
    landed.tamper(REQUIREMENTS)
    landed.land()
    landed.tamper()
    while not (head := landed.commit()[:7])[0].isalpha():
        pass
    page = visit(landed.check(base="main", head=head))
    assert texts(page, ".verdict div p") == ["This change: 1 error. Before it: 2 errors."]
    assert texts(page, ".scope")[0].startswith(f"project {head} against main")
    assert texts(page, ".highlights h3") == [
        "A locked document was rewritten or unlocked",
        "2 locked documents were rewritten or unlocked, in 07-export Before this change",
    ]
    assert texts(page, ".check.error .outcome") == ["3 errors (2 errors from before this change)"]
    follow(page, "A locked document was rewritten")
    assert [path.partition(":")[0] for path in texts(page, ".path")] == ["02-to-be-plan.md"]


def test_a_renamed_run_keeps_its_past_in_order_whatever_the_dates_say(project, visit):
    project.lock(f"{FOLDER}/00-worktree.md")
    project.lock(REQUIREMENTS)
    steps = (
        ("Ask", project.plan),
        ("Plan", project.tamper),
        ("Rewrite", lambda: project.cli("restore", PLAN)),
        ("Restore", lambda: project.git("mv", FOLDER, MOVED)),
        ("Renumber", lambda: None),
    )
    for age, (subject, then) in enumerate(steps):
        project.git("add", "-A")
        project.git("commit", "-qm", subject, f"--date={2020 - age}-01-01T00:00:00")
        then()
    page = visit(project.audit(stories=True))
    assert texts(page, ".card.broken strong") == ["08-export"]
    follow(page, "08-export")
    assert texts(page, ".entry h3") == [subject for subject, _ in steps]
    assert texts(page, ".action .badge") == ["Sealed", "Sealed", "Rewritten", "Restored", "Resolved", "Moved in"]


def test_back_and_reload_keep_the_readers_place(project, visit):
    project.finish()
    project.code(*(f"app/part{number:02}.py" for number in range(80)))
    project.land()
    page = visit(project.audit(stories=True), "#view=findings&rule=diff-unlisted")
    page.get_by_role("button", name="Show all").click()
    open_finding(page, "app/part10.py")
    row = open_finding(page, "app/part70.py")

    def place():
        return texts(page, ".path"), texts(page, "details[open] .path"), round(row.bounding_box()["y"])

    link = row.get_by_role("link", name="07-export")
    # Playwright may scroll before it clicks. Hovering gets that over with.
    link.hover()
    before = place()
    assert len(before[0]) == 80
    navigate(page, link.click)
    navigate(page, page.go_back)
    assert place() == before
    assert texts(row, ":focus") == ["07-export"]
    page.evaluate("scrollBy(0, -200)")
    before = place()
    page.reload()
    assert place() == before


def test_the_page_of_a_check_leads_with_the_review(project, visit):
    project.finish("app/report.py", "app/auth.py")
    project.lock(PLAN, "R1: five tries.\n\n## Planned Changes by File\n\n- `app/report.py`\n")
    project.commit()
    project.write(PLAN, project.read(PLAN).replace("five tries", "out of scope"))
    project.cli("addendum", PLAN, "--from-edit", "--lock", "--message", "Too hard for now.")
    page = visit(project.at_merge())
    assert texts(page, "h2")[0] == "2 things to look at"
    amended, unplanned = page.locator(".attention > li").all()
    assert "Too hard for now." in texts(amended, ".text")[0]
    assert texts(amended, "td:is(.removed, .added):not(.number)") == ["R1: five tries.", "R1: out of scope."]
    assert texts(unplanned, ":is(.badge, .path)") == ["Not in the plan", "app/auth.py"]
    assert texts(page, ".reviewed td")[0].startswith("R1 reports download as CSV")


def test_a_workflow_with_no_locks_hears_of_none(project, visit):
    story = "_bmad-output/implementation-artifacts/1-2-export.md"
    project.write(CONFIG, "use-layouts: [bmad]\n")
    for wish in ("CSV", "PDF"):
        project.write(story, f"# Export\n\nStatus: ready-for-dev\n\n## Story\n\nI export {wish}.\n")
        project.land()
    page = visit(project.audit(stories=True))
    assert texts(page, ".lane h3") == ["Under way 1", "Finished 0"]
    said = texts(page, "body")[0]
    follow(page, "1-2-export")
    said += texts(page, "body")[0]
    assert not [word for word in ("LockHash", " lock ", "*") if word in said]
    follow(page, "1-2-export.md")
    assert texts(page, ".rewrite :is(del, ins)") == ["CSV", "PDF"]


def test_a_signature_is_told_from_a_sign_off_that_anyone_can_type(project, visit):
    lead = requiring(project, "plan")
    project.finish()
    project.lock(QA, "R1\n\nQA Execution Mode: human\n\n## User Sign-Off\n\n- Approved by: the product owner\n")
    project.commit()
    (unsigned,) = texts(visit(project.at_merge()), ".reviewed .summary")
    assert unsigned.endswith("(typed, not signed). No document of this run has a valid signature.")
    lead.approve(PLAN)
    (signed,) = texts(visit(project.at_merge()), ".reviewed .summary")
    assert signed.endswith(f"Approved with the key of {lead.name}: 02-to-be-plan.md.")


def test_back_returns_the_keyboards_focus(landed, visit):
    page = visit(landed.audit(stories=True))
    page.locator(".card").focus()
    navigate(page, lambda: page.keyboard.press("Enter"))
    assert texts(page, ":focus") == ["07-export"] == texts(page, "h1")
    navigate(page, page.go_back)
    assert texts(page, ".card:focus strong") == ["07-export"]


def numbered_lines(page):
    """Each line of the comparisons that has a number, as (side, number, text)."""
    lines = []
    for row in page.locator(".rewrite tbody tr:not(.gap)").all():
        cells = row.locator("td").all_text_contents()
        for side in (0, 1):
            number = cells[2 * side].partition(" ")[0]
            if number:
                lines.append((side, int(number), cells[2 * side + 1]))
    return lines


def assert_numbers_are_the_files(page, old_text, new_text):
    files = (old_text.splitlines(), new_text.splitlines())
    for side, number, text in numbered_lines(page):
        assert files[side][number - 1 : number] == [text], (side, number)


def test_a_rewrite_has_the_line_numbers_of_both_files(landed, visit):
    sealed = landed.read(PLAN)
    landed.write(PLAN, rehashed(sealed.replace("## Details", "More.\n\n## Details") + "The end.\n"))
    page = visit(landed.check(), REWRITES)
    open_finding(page, "02-to-be-plan.md")
    assert {side for side, _, _ in numbered_lines(page)} == {0, 1}
    assert_numbers_are_the_files(page, sealed, landed.read(PLAN))


def test_a_partly_sealed_text_gets_no_line_number_that_its_file_lacks(project, visit):
    story = "_bmad-output/implementation-artifacts/1-2-export.md"
    text = "# Export\n\nStatus: ready-for-dev\n\n## Dev Notes\n\n{}\n## Story\n\nI export {}.\n"
    sealed, rewritten = text.format("", "CSV"), text.format("A note.\n\n" * 3, "PDF")
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.write(story, sealed)
    project.land()
    project.write(story, rewritten)
    page = visit(project.check(), REWRITES)
    open_finding(page, "1-2-export.md")
    assert (1, 16, "I export PDF.") in numbered_lines(page)
    assert_numbers_are_the_files(page, sealed, rewritten)


def test_an_addendums_correction_gets_no_line_number_that_its_file_lacks(landed, visit):
    sealed = landed.read(PLAN)
    edited = sealed.replace("as CSV", "as PDF")
    landed.write(PLAN, edited)
    landed.cli("addendum", PLAN, "--from-edit", "--lock", "--message", "Easier to print.")
    page = visit(landed.at_merge())
    assert texts(page, ".rewrite ins") == ["PDF"]
    assert_numbers_are_the_files(page, sealed, edited)


def test_a_pull_requests_files_have_their_authors(project, visit):
    for author, path in (("Ann", "app/a.py"), ("Bob", "app/b.py")):
        project.code(path)
        project.git("add", "-A")
        project.git("commit", "-qm", "Work", f"--author={author} <author@example.invalid>")
    project.code("app/uncommitted.py")
    page = visit(project.check(base="main"), "#view=findings")
    for label, path in (("Ann", "app/a.py"), ("Bob", "app/b.py"), ("Tied to no commit", "app/uncommitted.py")):
        page.get_by_label("Author").select_option(label=label)
        assert texts(page, ".path") == [path]


def test_a_tile_that_is_red_only_for_old_errors_says_so(landed, visit):
    landed.tamper()
    landed.land()
    landed.code("README.md")
    page = visit(landed.at_merge())
    assert texts(page, ".check.error .outcome") == ["1 error from before this change"]
