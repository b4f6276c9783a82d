import pytest
from project import CONFIG, SUMMARY, as_locked

from recursive_gate.documents.reader import read_document

TOO_MANY_PATTERNS = "".join(f"- `gen/{number}/*.py`\n" for number in range(1001))


def read(body):
    return read_document(as_locked(f"Status: `DRAFT`\n\n## Files Changed\n\n{body}\n").encode())


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("a\n---\n" * 300_000, "20,000 blocks"),
        ("a\n" * 20_001, "20,000 blocks"),
        ("```\n" + "\n" * 100_000 + "```", "100,000 lines"),
        ("```\n" + "a" * (4 << 20) + "\n```", "4 MiB"),
        ("word " * 220_000, "1 MiB"),
        ("- " + "`a.py` or so " * 20_001, "20,000 paths"),
        ("- `a.py`, `b.py`\n" * 10_001, "20,000 paths"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_limit(body, limit):
    document = read(body)
    assert document.fault == "doc-unreadable" and f"limit of {limit}" in document.fault_cause


@pytest.mark.parametrize(
    "body",
    ["- `a.py`\n" * 19_000, "## Log\n```\n" + "one line of a long log, which is ok\n" * 40_000 + "```"],
    ids=range(2),
)
def test_a_long_list_and_a_long_log_are_read(body):
    assert read(body).seals()


def unreadable(report):
    return [found.message for found in report.findings if found.rule == "doc-unreadable"]


def test_a_draft_past_a_limit_on_lists_is_reported(project):
    project.plan()
    project.draft(SUMMARY, f"## Files Changed\n{TOO_MANY_PATTERNS}")
    (message,) = unreadable(project.check())
    assert "1,000 wildcard patterns" in message


@pytest.mark.parametrize(
    ("items", "limit"),
    [(TOO_MANY_PATTERNS, "1,000 wildcard patterns"), ("a\n---\n" * 21_000, "20,000 blocks")],
    ids=range(2),
)
def test_a_story_past_a_limit_is_reported(project, items, limit):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    story = f"# Story\n\nStatus: review\n\n## Acceptance Criteria\n\n1. It works.\n\n### File List\n\n{items}"
    project.write("_bmad-output/implementation-artifacts/1-1-login.md", story)
    (message,) = unreadable(project.check())
    assert limit in message
