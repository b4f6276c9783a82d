import pytest

from recursive_gate.documents import header
from recursive_gate.documents.file_lists import read_listing


def reading(text, **options):
    """Return what the text says about a/b.py, as one of the keys of READINGS."""
    for entry in read_listing(header.parse(text), **options).entries:
        if entry.text == "a/b.py":
            certainty = "listed"
            if entry.is_claimed:
                certainty = "claimed"
            elif entry.is_mention:
                certainty = "mentioned"
            return f"{certainty} {entry.action}".strip()
    return "nothing"


READINGS = {
    "nothing": [
        "No changes were made to `a/b.py`.",
        "- No changes to `c/d.py` or `a/b.py`",
        "- `c/d.py`, `a/b.py`: unchanged",
        "- `a/b.py` (not modified)",
        "- `a/b.py` - no changes needed",
        "- a/b.py: unchanged",
        "- `a/b.py`: reviewed, left as is",
        "- `a/b.py`: deferred to a later run",
        "- `a/b.py` will be updated in run 08",
        "- I did not touch `a/b.py`",
        "- We left `a/b.py` untouched.",
        "- `c/d.py`: new loop, without changing `a/b.py`",
        "- `c/d.py`: new loop; `a/b.py` was not touched",
        "- [ ] `a/b.py`",
        "- [ ] Later\n  - `a/b.py`",
        "- ~~`a/b.py`~~",
        "- <del>a/b.py</del>",
        '- <a title="`a/b.py`">the module</a>',
        '- [c/d.py](a/b.py "`a/b.py`")',
        "[note]: a/b.py",
        "- `c/d.py` <!-- `a/b.py` -->",
        "### Next steps\n- `a/b.py`",
        "| File | Change |\n|-|-|\n| `a/b.py` | unchanged |",
        "| File | Result |\n|-|-|\n| `a/b.py` | 12 passed |",
        "- `c/d.py`: new loop. No changes were made to\n  `a/b.py`.",
        "- `a/b.py`: not needed",
        "- `a/b.py` (skipped)",
        "- `a/b.py`: unchanged from main",
        "- `a/b.py`: \u2705 unchanged",
        "- `a/b.py`: we didn't touch this",
        "- (unchanged) `a/b.py`",
        "- \u2610 `a/b.py`",
        "- [](a/b.py)",
        "I haven't made any changes to `a/b.py`.",
        "Instead of changing `a/b.py`, we used a flag.",
        "I did not touch:\n- `a/b.py`",
        "### `a/b.py`\nNo changes.",
        "| File | Changed? |\n|-|-|\n| `a/b.py` | No |",
        "| File | Status | Why | Who |\n|-|-|-|-|\n| `a/b.py` | Unchanged | speed | Dana |",
        "```\na/b.py: unchanged\n```",
    ],
    "mentioned": [
        "- `c/d.py`: now calls the helper in `a/b.py`",
        "- See also `a/b.py`",
        "The design follows `a/b.py`.",
        "- Added support for `a/b.py`",
        "- Updated `c/d.py` to call `a/b.py`",
    ],
    "listed": [
        "- `c/d.py`: new loop, and added tests in `a/b.py`",
        "- Backend: `a/b.py`",
        "- `retry()` in `a/b.py`",
        "`a/b.py` now retries.",
        "`a/b.py`: retries",
        "```\n\u2514\u2500\u2500 a/b.py  # retries\n```",
        "```\na/b.py: retries\n```",
        "```diff\n--- a/a/b.py\n+++ b/a/b.py\n```",
    ],
    "claimed": [
        "- `a/b.py`: no longer retries",
        "- `a/b.py`: new loop, public names unchanged",
        "- `a/b.py`: unchanged except for its imports",
        "- `a/b.py`: no changes to the API, new loop",
        "- `a/b.py`: removed the retry",
        "- `a/b.py`: deferred loading of images",
        "- `a/b.py`: does not update the cache twice",
        "- Added unit tests in `a/b.py`",
        "- [x] `a/b.py`",
        "- \u2705 `a/b.py`",
        "- *a/b.py*: retries",
        "- `a/b.py#retry`",
        "- `a/b.py`: pending exports are shown",
        "- `a/b.py`: `deferred`, `eager` modes",
        "- `a/b.py`: will be removed later, for now it warns",
        "```\na/b.py  +12 -3\n```",
        "| File | Change | API |\n|-|-|-|\n| `a/b.py` | retries | unchanged |",
        "| File | Purpose | Risk |\n|-|-|-|\n| `a/b.py` | retries | None |",
        "| File | New | Changed |\n|-|-|-|\n| `a/b.py` | Yes | No |",
        "### Public API did not change\n- `a/b.py`",
        "- `a/\u200bb.py`",
        "- `c/d.py` (bridge), `a/b.py`",
        "- <code>a/b.py</code>",
        "- [b.py](a/b.py)",
        "`c/d.py`\n`a/b.py`",
        "<details>\n<summary>All files</summary>\n\n- `a/b.py`\n\n</details>",
        "Part | Why\n--- | ---\n`a/b.py` | speed",
        "### Deferred loading of images\n- `a/b.py`",
        "### Files Created/Modified\n- `a/b.py`",
        "### Files Modified\n- `a/b.py`: moved into the new package",
    ],
    "claimed added": ["- Created `a/b.py`", "- `a/b.py` (new)", "```\nA\ta/b.py\n```", "**New files:**\n- `a/b.py`"],
    "claimed modified": ["### Files Modified\n- `a/b.py`: more cases", "| File | Is |\n|-|-|\n| `a/b.py` | Modified |"],
    "claimed deleted": [
        "- [DELETE] `a/b.py`",
        "- Removed `a/b.py`",
        "### Files Modified\n- `a/b.py`: deleted",
        "`a/b.py` was deleted.",
    ],
}


@pytest.mark.parametrize(("text", "expected"), [(text, said) for said, texts in READINGS.items() for text in texts])
def test_what_a_list_says_of_a_file(text, expected):
    assert reading(f"## Files Changed\n\n{text}\n") == expected


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("What Changed", "listed"),
        ("Summary of Changes", "listed"),
        ("Files (1)", "listed"),
        ("No files changed", "nothing"),
        ("Files changed in earlier runs", "nothing"),
        ("Proposed new files", "nothing"),
    ],
)
def test_what_a_heading_says_of_its_files(heading, expected):
    assert reading(f"## {heading}\n\n- `a/b.py`: retries\n") == expected


def test_front_matter_keys_say_what_happened():
    assert reading("---\nkey-files:\n  created: [c/d.py]\n  modified:\n    - a/b.py\n---\n") == "claimed modified"
    assert reading("---\nshipped: [a/b.py]\n---\n", headings=("Shipped",)) == "claimed"


@pytest.mark.parametrize(
    "text",
    [
        "## Planned Changes by File\n- `a/b.py`: retry\n",
        "## Files to modify\n- [ ] `a/b.py`\n",
        "## Planned Changes by File\n### `a/b.py`\nRetry.\n",
        "---\nfiles_modified: [a/b.py]\n---\n",
    ],
)
def test_the_files_that_a_plan_names(text):
    assert [entry.text for entry in read_listing(header.parse(text)).planned] == ["a/b.py"]
