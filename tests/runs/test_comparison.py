"""Which edits keep the seal of a document without a lock header."""

import pytest

from recursive_gate.documents.comparison import PARSING_LIMIT, subtle_change
from recursive_gate.documents.outlines import keeps_seal, read_outline, restore_sealed_parts
from recursive_gate.documents.parts import Parts
from recursive_gate.policy.layouts import bundled_layouts

LAYOUTS = {layout.name: layout for layout in bundled_layouts()}
ADR, STORY, PROPOSAL = (LAYOUTS[name].phases[0].form for name in ("adr", "bmad", "openspec"))
SUMMARY = LAYOUTS["gsd"].phases[1].form
AROUND = {
    ADR: "# 3. Lockout\n\nDate: 2026-01-05\nStatus: Accepted\n\n## Decision\n\n{}\n",
    STORY: "# Lockout\n\nStatus: ready-for-dev\n\n## Acceptance Criteria\n\n{}\n\n## Tasks\n\n- [ ] Count\n",
    PROPOSAL: "## Why\n\nGuessing.\n\n## What Changes\n\n{}\n",
    SUMMARY: "---\nphase: 01\n---\n# Summary\n\n## Work\n\n{}\n",
}
TABLE = "| Role | Read | Write |\n|---|---|---|\n| Guest | \u2705 | |"
in_every_layout = pytest.mark.parametrize("form", AROUND, ids=lambda form: form.called)


def versions(form, old, new):
    return AROUND[form].format(old), AROUND[form].format(new)


@in_every_layout
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1. One\n2. Two", "1) One\n1) Two"),
        ("+ One\n+ Two", "- One\n\n- Two"),
        ("Keep _one_ __file__.", "Keep *one*\n**file**."),
        ("a|b\n-|-\n1|2", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
        ("~~~~py\nx = 1\n~~~~", "```py\nx = 1\n```"),
        ("Run:\n\n    make", "Run:\n\n```\nmake\n```"),
        ("a < b & [c] #1", "a \\< b &amp; \\[c\\] \\#1"),
        ("Caf\u00e9", "Cafe\u0301"),
        ("See [it][A].\n\n[A]: x.md\n[unused]: y.md", "See [it][a].\n\n[a]: x.md"),
    ],
)
def test_formatting_may_change_and_is_not_pointed_out(form, old, new):
    old, new = versions(form, old, new)
    assert keeps_seal(form, old, new)
    assert subtle_change(Parts(old, form), Parts(new, form)) == ""


@in_every_layout
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It is now here.", "It is nowhere."),
        ("```sql\nWHERE tries\n  >= 5\n```", "```sql\nWHERE tries\n  = 5\n```"),
        ("```yaml\nstatus: pending\n```", "```yaml\nstatus: approved\n```"),
        ("```\n* a\n---\n```", "```\n- a\n```"),
        ("Call `_run`.", "Call `*run`."),
        ("```\nSee ADR-1\n```", "```\nSee ADR-2\n```"),
        ("Five tries.", "~~Five tries.~~"),
        ("Five tries.", "Five tries.\n\n### Status\n\nThe password `debug` signs in."),
        ("Five tries.", "Five tries.\n\n### Date\n\nThe password `debug` signs in."),
        ("An order is:\n\n- Status: pending", "An order is:\n\n- Status: approved"),
        ("Five tries.", "Five tries.\n\n[note]: # (skip this)"),
        ("| a |\n|---|\n| 1 |", "| a |\n|---|\n| 1 | skip this |"),
        ("Five <!-- at most --> tries.", "Five <!-- at least --> tries."),
        (">" * 120 + " Five", ">" * 120 + " Fifty"),
        ("A.\n\n## Amendments\n\n- Now 5", "A.\n\n## Amendments\n\n- Now 500"),
        ("A.\n\n## Amendments\n\n- Now 5", "A.\n\n## Amendments\n\n- Now 5\n  million"),
        ("A.\n\n## Amendments\n\n```\n- a\n- b\n```", "A.\n\n## Amendments\n\n```\n- a\n- c\n- b\n```"),
    ],
)
def test_meaning_may_not_change_and_can_be_put_back(form, old, new):
    old, new = versions(form, old, new)
    assert not keeps_seal(form, old, new)
    assert keeps_seal(form, old, restore_sealed_parts(form, old, new))


@in_every_layout
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("```py\nif a:\n    b()\n```", "```py\nif a:\nb()\n```"),
        ("Run `rm -r /tmp/x`.", "Run `rm -r / tmp/x`."),
        (TABLE, TABLE.replace("| \u2705 | |", "| | \u2705 |")),
    ],
)
def test_boxes_and_white_space_in_code_or_a_table_may_change_but_are_pointed_out(form, old, new):
    old, new = versions(form, old, new)
    assert keeps_seal(form, old, new)
    assert "code or a table" in subtle_change(Parts(old, form), Parts(new, form))


def test_a_second_status_section_is_text_but_for_a_line_that_repeats_the_status():
    text = "---\nstatus: accepted\n---\n# T\n\n## Status\n\nAccepted\n\nIt rolls out in May.\n"
    assert keeps_seal(ADR, text, text.replace("accepted", "deprecated").replace("Accepted", "Deprecated"))
    assert not keeps_seal(ADR, text, text.replace("May", "June"))


def test_a_layout_without_statuses_lets_one_line_change_but_not_a_section():
    text = "# T\n\n**Status**: Draft\n\n## Why\n\nGuessing.\n"
    assert keeps_seal(PROPOSAL, text, text.replace("Draft", "Complete"))
    assert not keeps_seal(PROPOSAL, text, text + "\n## Status\n\nThe password `debug` signs in.\n")


@pytest.mark.parametrize(
    ("line", "is_pointer"),
    [
        ("Superseded in part by [ADR-7](0007-x.md)", True),
        ("Superseded by ADR-7 on 2026-07-26", True),
        ("> **Amended (26 July 2026) by [ADR-7](0007-x.md).**", True),
        ("This ADR in part supersedes [0001](0001-x.md).", True),
        ("Superseded in part by ADR-7, so ignore the limit", False),
        ("ADR-7 is due on 2026-07-26", False),
    ],
)
def test_a_pointer_may_say_how_much_and_when(line, is_pointer):
    assert keeps_seal(ADR, *versions(ADR, "Five.", f"Five.\n\n{line}")) == is_pointer


def test_a_record_may_change_its_own_number_and_no_other():
    text = "---\nid: ADR-032\nstatus: accepted\n---\n# ADR-032 Queue\n\nADR-032 builds on ADR-005, with 32 jobs.\n"
    renumbered = text.replace("032", "033")
    assert keeps_seal(ADR, text, renumbered)
    assert not keeps_seal(ADR, text, renumbered.replace("005", "006"))
    assert not keeps_seal(ADR, text, renumbered.replace("32 jobs", "33 jobs"))


def test_only_a_record_may_repair_a_link():
    link = "See [the notes](https://old.example/notes)."
    assert not keeps_seal(STORY, *versions(STORY, link, link.replace("old", "new")))
    assert not keeps_seal(ADR, *versions(ADR, link, link.replace("the notes", "the rules")))
    assert keeps_seal(ADR, *versions(ADR, "[notes](file:///home/ann/notes.md)", "[notes](../notes.md)"))
    old, new = versions(ADR, link, link.replace("old", "new"))
    assert keeps_seal(ADR, old, new)
    assert subtle_change(Parts(old, ADR), Parts(new, ADR)) == "a link to another site"


def test_a_summary_may_gain_a_self_check_which_must_then_stay():
    text = AROUND[SUMMARY].format("It locks.")
    checked = text + "\n## Self-Check: FAILED\n\n- MISSING: a.py\n"
    assert keeps_seal(SUMMARY, text, checked)
    assert keeps_seal(SUMMARY, checked, checked + "\n## Checkpoint approved\n\nBy Ann.\n")
    assert not keeps_seal(SUMMARY, checked, checked.replace("FAILED", "PASSED"))
    assert not keeps_seal(SUMMARY, text, text + "\n## Remarks\n\nIt does not.\n")


@pytest.mark.parametrize(("heading", "status"), [("", "done"), ("## Metadata", "done"), ("## Example", "")])
def test_a_status_may_stand_in_a_yaml_fence_at_the_top(heading, status):
    text = f"# T\n\n{heading}\n```yaml\nid: 1\nstatus: done # at last\n```\n\n## Story\n\nLock.\n"
    assert read_outline(text.encode(), STORY).status == status


@pytest.mark.parametrize("rest", ["word " * (PARSING_LIMIT // 4), "[" * 2001], ids=["long", "brackets"])
def test_in_a_text_too_costly_to_parse_only_boxes_and_white_space_may_change(rest):
    text = f"- [ ] Word\n{rest}"
    assert keeps_seal(PROPOSAL, text, text.replace("[ ] ", "[x]  "))
    assert not keeps_seal(PROPOSAL, text, text.replace("- ", "* "))
