import hashlib

import pytest
from project import PLAN, as_locked, draft_text, reference_hash

from recursive_gate.documents import header
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.reader import read_document

LOCKED = as_locked(draft_text(PLAN))
TIME = "2026-02-03T04:05:06Z"


def read(text, role=""):
    return read_document(text.encode() if isinstance(text, str) else text, role)


def with_own_hash_line(template):
    """Replace HASH with the hash of all the other lines."""
    rest = "".join(line for line in template.splitlines(True) if "HASH" not in line)
    return template.replace("HASH", hashlib.sha256(rest.encode()).hexdigest())


@pytest.mark.parametrize(
    "template",
    [
        f"Status: LOCKED\nLockedAt: {TIME}\nLockHash: HASH\n",
        f'# A title\n\nStatus: "LOCKED"\nLockedAt: "{TIME}"\nLockHash: "HASH"\n',
        f"- Status: `LOCKED`\n- LockedAt: `{TIME}`\n- LockHash: `HASH`\n",
        f"**Status:** `LOCKED`\n**LockedAt**: {TIME}\n**LockHash:** `HASH`\n",
        f"status:\tlocked\nlockedat:\t{TIME}\n\tlockhash:\tHASH\n",
        f"---\nstatus: LOCKED\nlocked_at: {TIME}\nlock_hash: HASH\ncontent: yes\n---\n# Title\n",
        f"---\n\n# A comment\nStatus: LOCKED\nlock_hash: 'HASH'\nLockedAt: {TIME}\n---\n",
        f"---\nStatus: `LOCKED`\nLockedAt: `{TIME}`\nLockHash: `HASH`\n---\n",
        f"---\nname: skill\nstatus: stable\n---\nStatus: LOCKED\nLockedAt: {TIME}\nLockHash: HASH\n",
        f"Status: LOCKED\n\n## Log\n\n```\nStatus: broken\nLockedAt: {TIME}\nLockHash: HASH\n```\n",
        "Status: LOCKED\n\n## End\n\nLockedAt: 2026-05-08T13:37:51.7395149+08:00\nLockHash: HASH",
    ],
)
def test_every_header_form_seals_and_notices_an_edit(template):
    text = with_own_hash_line(template)
    assert read(text).seals()
    assert read(text + "\nMore.\n").fault == "lock-mismatch"


@pytest.mark.parametrize(
    "data",
    [
        LOCKED.replace("\n", "\r\n").encode(),
        LOCKED.replace("\n", "\r").encode(),
        LOCKED.encode("utf-8-sig"),
        LOCKED.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + LOCKED).encode("utf-16-be"),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "utf-16-be"],
)
def test_a_document_saved_another_way_is_the_same_document(data):
    assert read(data) == read(LOCKED)


def test_a_hash_that_covers_the_byte_order_mark_holds_with_or_without_it():
    text = LOCKED.replace(reference_hash(LOCKED), reference_hash("\ufeff" + LOCKED))
    assert read("\ufeff" + text).seals() and read(text).seals()


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# Only prose\n", ""),
        ("Status: `DRAFT`\nLockHash: `pending`\n\n## Notes\n\nStatus: LOCKED\n", "DRAFT"),
        ("<!--\nStatus: LOCKED\n-->\nStatus: DRAFT\n", "DRAFT"),
        ("Status: DRAFT\nStatus: LOCKED\n", "LOCKED"),
        ("---\nmeta:\n  status: LOCKED\n---\n", ""),
        ("## Metadata\n\n" + LOCKED, "LOCKED outside the header"),
    ],
)
def test_the_status_is_the_headers(text, status):
    assert read(text).status == status


@pytest.mark.parametrize(
    ("body", "earned"),
    [
        ("Coverage: PASS / FAIL\n", False),
        ("Approval: PENDING\n", False),
        ("**Audit: FAIL**\n", False),
        ("TDD Compliance: FAIL\n", False),
        ("Approval: PASS\n## Approval Gate\nApproval: FAIL\n", False),
        ("## Approval Gate\nApproval: after the review\n", False),
        ("## Approval Gate\n```\nApproval: FAIL\n```\n", False),
        ("```\nnever closed\n## Approval Gate\nApproval: FAIL\n", False),
        ("`<!--` opens a comment\nApproval: FAIL\n`-->` closes it\n", False),
        ("## TODO\n### Later\n1. [ ] Open\n", False),
        ("Approval: FAIL\n## Approval Gate\nApproval: PASS\n", True),
        ("## Todo list UI\n- [ ] Drag to sort\n## Commands\n- Audit: skipped (npm is offline)\n", True),
        ("## Coverage Gate\nCoverage: PASS / FAIL (pick one)\n", False),
        ("## Coverage Gate\n- Coverage: not reduced by this plan\n\nCoverage: PASS\n", True),
        ("Coverage: 85% of lines\n\nCoverage: PASS\n", True),
        ("- Coverage: PASS - no test fails\n", True),
        ("```\nApproval: FAIL\n```\n<!-- Audit: FAIL -->\n", True),
        ("## TODO\n- [x] Done\n- [](link)\n```\n- [ ] An example\n```\n## Checklist\n- [ ] Open\n", True),
    ],
)
def test_gates_and_todo_boxes(body, earned):
    assert read(as_locked(f"Status: `DRAFT`\n\n## Body\n{body}")).fault == ("" if earned else "lock-unearned")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"caf\xe9\n", "not valid UTF-8"),
        (LOCKED.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (b"---\na: &a [x]\nb: [*a, *a]\n---\n", "alias"),
        (b"---\na: " + b"[" * 5000 + b"\n---\n", "limit of 50"),
        (b"---\na: " + b"x" * (1 << 20) + b"\n---\n", "limit of 1 MiB"),
        (as_locked("Status: `DRAFT`\n## Files Changed\n- `" + "{a,b}" * 200 + "`\n"), "limit of 1,000 paths"),
    ],
    ids=range(7),
)
def test_an_unreadable_document_names_its_cause(data, cause):
    document = read(data)
    assert document.fault == "doc-unreadable" and cause in document.fault_cause


def wildcard_list(count, title="Files Changed", item="`gen/{}/*.py`"):
    """Return a locked document that lists `count` numbered copies of an item."""
    items = "".join(f"- {item.format(number)}\n" for number in range(count))
    return as_locked(f"Status: `DRAFT`\n\n## {title}\n{items}")


WILDCARD_LISTS = [
    ("Files Changed", "`gen/{}/*.py`", "summary"),
    ("Files Changed", "`gen/{}/?.py`: regenerated", "summary"),
    ("Planned Changes by File", "`gen/{}/*.py`", "plan"),
    ("Files Changed", "`gen/{}/*.py`", "addendum"),
]


@pytest.mark.parametrize(("title", "item", "role"), WILDCARD_LISTS)
def test_a_thousand_wildcard_patterns_are_read(title, item, role):
    text = wildcard_list(1000, title, item)
    assert read(text, role).seals()
    listing = read_listing(header.parse(text), addendum=role == "addendum")
    assert len(listing.entries + listing.planned) == 1000


@pytest.mark.parametrize(("title", "item", "role"), WILDCARD_LISTS)
def test_one_more_wildcard_pattern_is_refused(title, item, role):
    text = wildcard_list(1001, title, item)
    document = read(text, role)
    assert document.fault == "doc-unreadable"
    assert "limit of 1,000 wildcard patterns" in document.fault_cause
    assert "gen/1000/" in text.split("\n")[document.fault_line - 1]


def test_wildcard_patterns_from_braces_count():
    text = wildcard_list(2, item="`gen/{}/" + "{{a,b}}" * 9 + "/*.py`")
    assert "limit of 1,000 wildcard patterns" in read(text).fault_cause


@pytest.mark.parametrize("item", ["`gen/{}.py`", "`gen/*.py`", "**Note {}:** why?"])
def test_plain_paths_repeats_and_emphasis_are_not_counted_as_wildcard_patterns(item):
    assert read(wildcard_list(2000, item=item)).seals()


@pytest.mark.parametrize(("time", "cause"), [("LockedAt: yesterday\n", "`yesterday`"), ("", "no LockedAt")])
def test_a_lock_needs_a_real_time(time, cause):
    document = read(with_own_hash_line(f"Status: LOCKED\n{time}LockHash: HASH\n"))
    assert document.fault == "lock-malformed" and cause in document.fault_cause


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("| # | Scenario | Expected | Status |\n|-|-|-|-|\n| 1 | Wrong password | Fails | \u2705 PASS |\n", []),
        ("| # | Scenario | Expected | Status |\n|-|-|-|-|\n| 1 | Sign in | Works | \u274c |\n", ["Sign in"]),
        ("| Scenario | Expected result | Pass/Fail |\n|-|-|-|\n| Upload | Fail | Pass |\n", []),
        ("| Scenario | Result |\n|-|-|\n| Upload | FAIL, then PASS after the fix |\n| Next | Pass / Fail |\n", []),
        ("1. **Upload**\n   - Steps: try it\n   - Result: FAIL\n2. **List**\n   - Result: PASS\n", ["Upload"]),
        ("1. Upload -> FAIL\n2. List -> PASS\n", ["Upload"]),
        ("- Upload: FAIL\n- Upload (retest): PASS\n", []),
        ("### Upload\n\nResult: Failed\n", ["Upload"]),
        ("- A failed upload shows a message\n- Failed: 0\n- Bad input - fails with a clear error\n", []),
        ("| Scenario | Result |\n|-|-|\n| Redirect | FAIL - did not redirect as expected |\n", ["Redirect"]),
        ("| Scenario | Result |\n|-|-|\n| Bad token | Failed as expected |\n", []),
        (
            "| Scenario | Browser | Result |\n|-|-|-|\n| Open | Safari | FAIL |\n| Open | Edge | PASS |\n",
            ["Open / Safari"],
        ),
        ("| Scenario | Result | Job status |\n|-|-|-|\n| Cancel | PASS | failed |\n", []),
        (
            "- Notes page: FAIL. It is blank\n- Auth\n  - Redirect: FAIL\n- \u274c Sign out\n",
            ["Notes page", "Redirect", "Sign out"],
        ),
        ("**Scenario 1**\nResult: FAIL\n\n**Scenario 2**\nResult: PASS\n", ["Scenario 1"]),
        (
            "| ID | Scenario | Result |\n|-|-|-|\n| S1 | Open | FAIL |\n"
            "| S2 | Close | Fail-closed |\n\n- S3 Open: PASS\n",
            [],
        ),
        ("- PASS: 12\n- FAIL: 0\n", []),
        ("1. Cancel\n   - Result: PASS\n   - Observed:\n     - status: `failed`\n", []),
        ("### S1 Open\nResult: FAIL\n### S1 Open (retest on build 42)\nResult: PASS\n", []),
        ("## Background\n\n- The old build: FAIL\n", []),
    ],
)
def test_qa_scenarios(body, failed):
    document = read(as_locked(f"Status: `DRAFT`\n\n## QA Scenarios and Results\n\n{body}"), "qa")
    assert [name for name, *_ in document.failed_scenarios] == failed


@pytest.mark.parametrize(
    ("mode", "sign_off", "seals"),
    [
        ("agent-operated", "- Approved by: N/A\n", True),
        ("human", "- Approved by: Nadia\n- Date: today\n", True),
        ("human", "The product owner approved this on the call.\n", True),
        ("human", "- Approved by: <name>\n", False),
        ("hybrid", "- Approved by: `not required`\n- Notes: all good\n", False),
        ("human", "- Date: today\n- QA Execution Mode: human\n", False),
        ("human", "Approved by: Na Li\n", True),
        ("human", "Approved by: user (pending)\n", False),
        ("human", "Status: pending\n", False),
        ("human", "| Name | Date |\n|---|---|\n| | |\n", False),
        ("human", "| Name | Date |\n|---|---|\n| QA lead | today |\n", True),
        ("human / agent-operated / hybrid", "", True),
        ("human / agent-operated / hybrid\n\n## QA Execution Mode\n\n`human`", "", False),
    ],
)
def test_qa_sign_off(mode, sign_off, seals):
    text = f"Status: `DRAFT`\n\n## Record\n\nQA Execution Mode: {mode}\n\n## User Sign-Off\n\n{sign_off}"
    assert read(as_locked(text), "qa").seals() == seals


@pytest.mark.parametrize(
    ("body", "defined"),
    [
        ("### R1. Export\n### `R2` Dates\n- R9: of the last run\n", ("R1", "R2")),
        ("- `R1`: export\n| R2 | dates |\n- SRC-003: zones\n- R1-R4 are old\n", ("R1", "R2", "SRC-003")),
        ("R1: export\n\n## Out of Scope\n\n- R7: moved to the next run\n", ("R1",)),
        ("- **R1 Export**: CSV\n- [x] R2: dates\n- `R3` Quote fields\n- `R4` depends on it\n", ("R1", "R2", "R3")),
        ("We store files in R2 buckets.\n", ()),
    ],
)
def test_requirement_ids(body, defined):
    assert read(body, "requirements").requirements == defined
