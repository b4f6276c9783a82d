import json

from project import FOLDER, PLAN


def test_a_document_is_followed_by_the_addenda_about_it_in_order(landed):
    about = [
        f"{FOLDER}/addenda/02-to-be-plan.addendum-2.md",
        f"{FOLDER}/addenda/02-to-be-plan.addendum-10.md",
        f"{FOLDER}/addenda/04-test-summary.upstream-gap.02-to-be-plan.addendum-01.md",
    ]
    for path in about[:2]:
        landed.lock(path)
    landed.lock(f"{FOLDER}/addenda/02-to-be-plan.upstream-gap.01-as-is.addendum-01.md")
    landed.commit()
    landed.draft(about[2], "Use \x1b[31msemicolons.\n")
    shown = json.loads(landed.cli("show", PLAN, "--format", "json").stdout)
    assert (shown["text"], shown["state"]) == (landed.read(PLAN), "sealed")
    assert [addendum["path"] for addendum in shown["addenda"]] == about
    said = landed.cli("show", PLAN).stdout
    assert f"==> addendum 3 of 3: {about[2]} (a draft)" in said and "Use \\x1b[31msemicolons." in said


def test_an_edited_or_lost_document_is_not_passed_off_as_sealed(landed):
    landed.tamper()
    assert landed.cli("show", PLAN).stdout.startswith(f"==> {PLAN} (changed after it was sealed)")
    landed.remove(PLAN)
    assert f"recursive-gate restore {PLAN}" in landed.cli("show", PLAN, code=2).stderr
    assert "not a workflow document" in landed.cli("show", "README.md", code=2).stderr
