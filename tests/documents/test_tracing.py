"""What one document says about requirements: definitions, citations, statuses and tasks."""

import pytest

from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS
from recursive_gate.documents.markdown import Markdown
from recursive_gate.documents.tracing.citations import cited_ids
from recursive_gate.documents.tracing.definitions import read_definitions
from recursive_gate.documents.tracing.statements import deciding_statements, read_statements
from recursive_gate.documents.tracing.tasks import read_tasks
from recursive_gate.policy.layouts import bundled_layouts

FORMS = {layout.name: layout.requirements for layout in bundled_layouts()} | {"": DEFAULT_REQUIREMENTS}
CRITERIA = "## Acceptance Criteria\n\n"


def statement(lines, heading="Requirement Completion Status"):
    markdown = Markdown(f"# Summary\n\n## {heading}\n\n{lines}\n")
    return deciding_statements(read_statements(markdown, DEFAULT_REQUIREMENTS, ["R1", "R2", "R3"])).get("R2")


@pytest.mark.parametrize(
    ("layout", "text", "expected"),
    [
        ("", "### `R1` Sign in\n\nText.\n\n### R2: `lock()` works", {"R1": "Sign in", "R2": "`lock()` works"}),
        (
            "",
            "- **REQ-002** - Five tries\n  lock it\n\n## Out of scope\n\n- REQ-003: Mail",
            {"REQ-002": "Five tries lock it"},
        ),
        ("", "| Id | Text | Owner |\n|---|---|---|\n| R1 | Sign in | Ann |", {"R1": "Sign in"}),
        ("", "```\n### R1 An example\n```\n<!--\n### R2 Hidden\n-->", {}),
        ("gsd", "- [x] **E2E-01**: Runs\n- [ ] **REQ-AUTH-02**: Locks", {"E2E-01": "Runs", "REQ-AUTH-02": "Locks"}),
        (
            "spec-kit",
            "- **FR-001**: One\n- **FR-001a**: More\n- **SC-001**: Fast",
            {"FR-001": "One", "FR-001a": "More"},
        ),
        (
            "bmad",
            CRITERIA + "1. **Given** a\n   **Then** b\n   1. Detail\n2. Mail",
            {"AC1": "Given a Then b", "AC2": "Mail"},
        ),
        ("bmad", CRITERIA + "1. One\n1. Two\n\n## Notes\n\n3. No", {"AC1": "One", "AC2": "Two"}),
        ("bmad", CRITERIA + "### AC-1: One\n\n1. Step\n\n### AC2: Two", {"AC1": "One", "AC2": "Two"}),
        ("bmad", CRITERIA + "- [ ] AC 2.4: Four", {"AC2.4": "Four"}),
        (
            "bmad",
            "**Execution:**\n- [x] Do\n\n**Acceptance Criteria:**\n- One\n- Two\n\n## Log\n- No",
            {"AC1": "One", "AC2": "Two"},
        ),
        ("bmad", "## Acceptance Criteria Status\n\n- AC1: done", {}),
        ("kiro", "### Requirement 2: Lock\n\n##" + CRITERIA + "1. One\n2. Two", {"2.1": "One", "2.2": "Two"}),
        ("kiro", "### Expected Behavior (Correct)\n\n2.1 WHEN a\n\n2.2 WHEN b", {"2.1": "WHEN a", "2.2": "WHEN b"}),
        (
            "openspec",
            "### Requirement: Lock out\nIt SHALL lock.\n\n#### Scenario: Five",
            {"Lock out": ""},
        ),
    ],
)
def test_definitions(layout, text, expected):
    assert {one.id: one.title for one in read_definitions(Markdown(text), FORMS[layout])} == expected


@pytest.mark.parametrize(
    ("layout", "ids", "text", "expected"),
    [
        ("", "R1 R2 R3 R12", "`R1`-`R3`", "R1 R2 R3"),
        ("", "R1 R2", "PR1 and R12", ""),
        ("gsd", "AUTH-01 AUTH-02 AUTH-03 DB-02", "AUTH-01 through AUTH-02", "AUTH-01 AUTH-02"),
        ("spec-kit", "FR-001 FR-001a NFR-001", "(FR-001)", "FR-001"),
        ("bmad", "AC1 AC2 AC3 AC4 AC5", "Task 2 (AC: #1, #3-#4)", "AC1 AC3 AC4"),
        ("bmad", "AC1 AC2 AC3", "Test AC1-AC2", "AC1 AC2"),
        ("bmad", "AC1 AC2", "(AC: all)", "AC1 AC2"),
        ("bmad", "AC1 AC2", "The MAC 1 and AC-to-Test mapping", ""),
        ("kiro", "1.1 1.2 1.10 2.1 3.1", "_Requirements: 1.1, 2_", "1.1 2.1"),
        ("openspec", "Lock Mail", 'Lock the door, as "Mail" asks', "Mail"),
    ],
)
def test_citations(layout, ids, text, expected):
    assert cited_ids(text, FORMS[layout], ids.split()) == expected.split()


@pytest.mark.parametrize(
    ("lines", "status", "reason"),
    [
        ("- R2 | Status: verified | Changed Files: `a.py`", "verified", ""),
        ("- `R2` | Status: `deferred` | Rationale: no time | Deferred By: Ann", "deferred", "no time"),
        ("- `R2 | Status: blocked | Rationale: no key`", "blocked", "no key"),
        ("- **R2** | **Status:** out-of-scope | Scope Decision: later", "dropped", "later"),
        ("- R2 | Status: superseded by approved addendum", "dropped", "superseded by approved addendum"),
        ("- R1-R3 | Status: implemented", "implemented", ""),
        ("- R1, R2 | Status: failed", "failed", ""),
        ("| Id | Status | Notes |\n|---|---|---|\n| R2 | \u2717 NOT MET | 68% |", "failed", "68%"),
        ("| # | Requirement | Status |\n|---|---|---|\n| 1 | R2 Lock | \u2705 |", "implemented", ""),
        ("| R2 | Dates | Status: blocked |", "blocked", ""),
        ("- R2: deferred - no time", "deferred", "no time"),
        ("- R2 (Lockout): verified by `test_lock`", "verified", ""),
        ("- R2 Lockout\n  - Status: deferred\n  - Reason: no time", "deferred", "no time"),
        ("### R2 Lockout\n\n**Status:** Blocked", "blocked", ""),
        ("- R2 | Status: verified\n- R2 | Status: deferred", "deferred", ""),
        ("- R2 | Status: deferred\n- R2 | Status: verified", "deferred", ""),
        ("- R2 | Status: not implemented", "open", ""),
        ("- R2 | Status: partially verified", "open", "partially verified"),
        ("- R2 | Status: sorted", "unreadable", 'its status is "sorted"'),
        ("- R2 | Status:", "unreadable", 'its status is ""'),
        ("- R2 | Status: verified, but not on Windows", "unreadable", 'its status is "verified, but not on Windows"'),
        ("- R2 | Status: implemented / deferred", "unreadable", 'its status is "implemented / deferred"'),
        ("- R2: mostly there", "unreadable", "its line gives no status that can be read"),
    ],
)
def test_statuses(lines, status, reason):
    found = statement(lines)
    assert (found.status, found.reason) == (status, reason)


@pytest.mark.parametrize(
    ("heading", "lines"),
    [
        ("Traceability", "- R2 -> blocked users see a notice"),
        ("Traceability", "- R2 -> failed requests are retried"),
        ("Traceability", "- R2: done, except on Windows"),
        ("Traceability", "- [ ] R2 verified"),
        ("Traceability", "```\n- R2 | Status: verified\n```"),
        ("Traceability", "<!-- - R2 | Status: verified -->"),
        ("Traceability", "- R1 | Status: verified | Notes: unlike R2"),
        ("TDD Log", "- R2: FAIL"),
    ],
)
def test_what_is_no_status(heading, lines):
    assert statement(lines, heading) is None


def test_a_deferral_counts_in_any_section():
    assert statement("- R2 (Lockout): Deferred to v2", "Gaps").status == "deferred"


def test_paths_come_from_the_fields_and_the_items_under_them():
    found = statement(
        "- R2\n  - Status: verified\n  - Files:\n    - `a.py:12`\n    - b/c.py\n  - Evidence: [log](e/x.log)"
    )
    assert (found.files, found.evidence) == (["a.py", "b/c.py"], ["e/x.log"])


def test_a_task_cites_what_its_details_cite_or_else_what_stands_above_it():
    text = (
        "- [x] 1. Count\n  - [ ]* 1.1 Store\n  - [-] 1.2 Reset\n    - _Requirements: 1.2_\n  - _Requirements: 1.1_\n"
        "- [X] 2. Tidy\n\n## Mail (Requirement 2.1)\n\n### Steps\n\n- [x] Send\n- [x](a-link)\n- [P] a tag\n"
    )
    tasks = read_tasks(Markdown(text), FORMS["kiro"], ["1.1", "1.2", "2.1"])
    assert [(task.is_ticked, task.ids) for task in tasks] == [
        (True, ["1.1"]),
        (False, ["1.1"]),
        (False, ["1.2"]),
        (True, []),
        (True, ["2.1"]),
    ]
