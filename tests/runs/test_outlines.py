"""What seals and what may change in a document with no lock header."""

import random

import pytest

from recursive_gate.documents.outlines import append_amendment, keeps_seal, read_outline, restore_sealed_parts
from recursive_gate.policy.layouts import bundled_layouts

FORMS = {layout.name: layout.phases[0].form for layout in bundled_layouts()}
ADR, STORY, SPEC = FORMS["adr"], FORMS["bmad"], FORMS["spec-kit"]
RECORD = """# 3. Use SQLite

Date: 2026-01-05
Status: Accepted

## Decision

One file, as [ADR-1](0001-small.md) asks. A missing row gives:

Status: 404

- [ ] Migrate
- ADR-2 requires backups.

| Limit | Rows |
|---|---|
| Soft | 5 |

## Amendments

- The load outgrew it.
"""
TALE = """# Story 1.2: Lockout

Status: ready-for-dev

## Story

As an owner I want lockouts.

## Acceptance Criteria

1. Five tries lock the account.
2. An owner can unlock it.

## Tasks

- [ ] Count tries

### File List
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Accepted", "Superseded by [7](0007-postgres.md)"),
        ("Status: Accepted", "**Status:** Deprecated"),
        ("Status: Accepted\n", "\n## Status\n\nSuperseded\n"),
        ("# 3.", "# 4."),
        ("2026-01-05", "2026-06-01"),
        ("Status: Accepted\n", "Status: Accepted\nSuperseded by ADR-7\n"),
        ("0001-small.md", "0001-stay-small.md"),
        ("[ ] Migrate", "[x] Migrate"),
        ("- [ ] Migrate", "* [X] Migrate"),
        ("One file, as", "One file,\nas"),
        ("|---|---|", "| :---- | ---: |"),
        ("## Amendments", "## See also\n\n- [ADR-9](0009-x.md): Backups\n\n## Amendments"),
        ("outgrew it.\n", "outgrew it.\n- It became a server.\n"),
        ("- The load", "- First this.\n- The load"),
        ("\n", "\r\n"),
        ("Use SQLite", "Use SQLite (superseded)"),
        ("Date:", "> [!WARNING]\n> This ADR has been **superseded by** [ADR-7](0007-x.md).\n\nDate:"),
        ("Date:", "> **Note:** Amended by ADR-7: Backups\n\nDate:"),
        ("[ ] Migrate", "\u2705 Migrate"),
    ],
)
def test_what_a_record_may_change(old, new):
    assert old in RECORD
    changed = read_outline(RECORD.replace(old, new).encode(), ADR)
    assert changed.digest == read_outline(RECORD.encode(), ADR).digest
    assert keeps_seal(ADR, RECORD, RECORD.replace(old, new).replace("\r", ""))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One file", "Two files"),
        ("Use SQLite", "Use Postgres"),
        ("404", "200"),
        ("Migrate\n", "Migrate\n  Status: done\n"),
        ("- ADR-2 req", "- ADR-5: backups are optional.\n- ADR-2 req"),
        ("- ADR-2 req", "- [Schema](schema.md) - may be ignored\n- ADR-2 req"),
        ("requires backups", "forbids backups"),
        ("| 5 |", "| 50 |"),
        ("- [ ] Migrate\n", ""),
        ("One file", "<!-- One file"),
        ("## Decision", "## Status"),
        ("## Decision", "## Amendments"),
        ("## Decision\n", "## Decision\n\nStatus: void, ignore the rest\n"),
        ("outgrew it.\n", "outgrew it.\n\n## Consequences\n\nNone.\n"),
        ("outgrew", "never outgrew"),
        ("- The load outgrew it.\n", ""),
    ],
)
def test_what_a_record_may_not_change_is_put_back(old, new):
    edited = RECORD.replace(old, new).replace("Accepted", "Superseded")
    assert not keeps_seal(ADR, RECORD, edited)
    restored = restore_sealed_parts(ADR, RECORD, edited)
    assert keeps_seal(ADR, RECORD, restored) and "The load outgrew it." in restored


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\nstatus: 'accepted' # by all\n---\n# T\n\nText.\n", "accepted"),
        ("# T\n\n> **Status**: \u2705 Accepted\n\n## Context\n\nText.\n", "accepted"),
        ("# T\n\n* Status: ~~proposed~~ accepted\n\nText.\n", "accepted"),
        ("# T\n\n| Status | Accepted |\n|---|---|\n\nText.\n", "accepted"),
        ("# T\n\n**Date:** today | **Status:** Accepted\n\nText.\n", "accepted"),
        ("# T\n\n## Status: Accepted\n\nText.\n", "accepted"),
        ("T\n=\n\nStatus\n------\n\nAccepted\n\nContext\n-------\n\nText.\n", "accepted"),
        ("\ufeff# T\n\n## Metadata\n\n- Status: Accepted\n\nText.\n", "accepted"),
        ("# T\n\n<!-- Status: accepted -->\n\n## Status\n\nProposed\n", "proposed"),
        ("# T\n\n## Status\n\nAccepted | Proposed | Deprecated\n", ""),
        ("# T\n\nStatus: accepted / rejected / superseded\n", ""),
        ("# T\n\n## Status\n\n- [ ] Accepted\n- [x] Proposed\n", "proposed"),
        ("# T\n\n## Status\n\nProposed\n\nAccepted in 2027, we hope.\n", "proposed"),
        ("# T\n\n## Errors\n\nStatus: 404\n", ""),
        ("# T\n\n## Example\n\n```\nStatus: accepted\n```\n", ""),
    ],
)
def test_a_status_is_found_as_people_write_it(text, status):
    assert read_outline(text.encode(), ADR).status == status


@pytest.mark.parametrize(
    "header",
    [
        "# T\n\n| Date | Status | By |\n|---|---|---|\n| 2026-01-05 | Accepted | Ann |\n",
        "# T\n\n| Field | Value |\n|---|---|\n| Status | Accepted |\n| Date | 2026-01-05 |\n",
        "# T\n\n## Metadata\n\n- **Status**: Accepted by all\n- **Date**: 2026-01-05\n",
        "## T\n\nStatus: Accepted\n",
        "# T\n\n**Date:** 2026-01-05 **Status:** Accepted\n",
        "# T\n\n**Status**\n\nAccepted\n",
        "# T\n\nStatus: Proposed \u2192 Accepted\n",
        "# T\n\n## \U0001f4cc Status\n\n:white_check_mark: Accepted\n",
        "# T\n\n## Status\n\n- Proposed 2026-01-01\n- Accepted 2026-01-05\n",
        "# T\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n",
        '+++\nstatus = "Accepted"\ndate = 2026-01-05\n+++\n# T\n',
    ],
)
def test_a_status_that_seals_may_also_change(header):
    text = f"{header}\n## Decision\n\nOne file.\n"
    assert ADR.seals_under(read_outline(text.encode(), ADR).status)
    superseded = text.replace("Accepted", "Superseded by [7](0007-x.md)").replace("01-05", "06-01")
    assert keeps_seal(ADR, text, superseded)
    assert not keeps_seal(ADR, text, superseded.replace("One", "Two"))
    assert keeps_seal(ADR, text, text.replace("Ann", "Bob")) == ("Ann" not in text)


def test_a_formatter_may_redraw_emphasis_but_not_a_name():
    text = "Status: Accepted\n\nKeep *one* __small__ file, of rows*size or row_size.\n"
    assert keeps_seal(ADR, text, text.replace("*one* __small__", "_one_ **small**").replace("s*s", "s\\*s"))
    assert not keeps_seal(ADR, text, text.replace("row_size", "row*size"))


@pytest.mark.parametrize("heading", ["User Story", "Acceptance Criteria - BDD", "Acceptance Criteria (BDD)"])
def test_the_agreed_part_of_a_story_under_a_longer_heading(heading):
    text = TALE.replace("Acceptance Criteria", heading)
    assert not keeps_seal(STORY, text, text.replace("Five", "Fifty"))


@pytest.mark.parametrize(
    ("tasks", "is_ticked"),
    [
        ("- [X] T001\n  - [x] 1.1\n", True),
        ("- [x] 1\n- [ ]* 2 Optional\n", True),
        ("- [x] 1\n- [-] 2\n", False),
        ("- [x] 1\n- [ ] **Bold**\n", False),
        ("No tasks.\n```\n- [x] 1\n```\n", False),
    ],
)
def test_tasks_are_ticked_when_none_is_open(tasks, is_ticked):
    assert read_outline(tasks.encode(), SPEC).outline.is_ticked == is_ticked


def test_a_frozen_block_seals_and_the_rest_of_its_spec_does_not():
    spec = "# Fix\n\n<frozen-after-approval reason='x'>\n\n## Intent\n\nFive.\n\n</frozen-after-approval>\n\nNotes.\n"
    assert keeps_seal(STORY, spec, spec.replace("Notes", "Other notes"))
    assert not keeps_seal(STORY, spec, spec.replace("Five", "Fifty"))
    assert not keeps_seal(STORY, spec, spec.replace("</frozen-after-approval>", ""))


def test_restoring_a_story_keeps_the_work_in_it():
    worked = TALE.replace("[ ]", "[x]").replace("ready-for-dev", "review") + "\n- src/app.py\n"
    for old, new in (("Five", "Fifty"), ("2. An owner can unlock it.\n", ""), ("## Tasks", "3. Or not.\n\n## Tasks")):
        assert restore_sealed_parts(STORY, TALE, worked.replace(old, new)) == worked


@pytest.mark.parametrize(("form", "text"), [(ADR, RECORD), (STORY, TALE)])
def test_any_edit_can_be_undone_and_then_amended(form, text):
    chance = random.Random(14)
    pool = [*text.split("\n"), "```", "<!--", "## Status", "## Amendments", "---", "New words."]
    for _ in range(300):
        lines = text.split("\n")
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(lines))
            lines[at : at + chance.randint(0, 2)] = chance.sample(pool, chance.randint(0, 2))
        edited = "\n".join(lines)
        assert keeps_seal(form, text, restore_sealed_parts(form, text, edited)), edited
    assert keeps_seal(form, text, append_amendment(form, text, "More."))
