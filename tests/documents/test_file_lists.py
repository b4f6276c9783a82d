import pytest
from project import CONFIG, FOLDER, SUMMARY, SUMMARY_ADDENDUM, errors, everything, file_list, rules

from recursive_gate.documents import braces, header
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.model import globs


def firm(text, **options):
    return [entry.text for entry in read_listing(header.parse(text), **options).entries if entry.is_claimed]


def named(text, **options):
    return [entry.text for entry in read_listing(header.parse(text), **options).entries]


@pytest.mark.parametrize(
    "text",
    [
        "## Changes Applied\n- `a/b.py`: now reads `c/d.json`\n",
        "#### 3. FILES MODIFIED\n1) a/b.py - why\n",
        "## What Was Implemented\n### R1\n**File:** `a/b.py`\n",
        "## Work\n**Files changed**\n\n* Updated `a/b.py:12-30` to call `c/d.py`\n",
        "## Work\n- Reviewed file manifest:\n  - `a/b.py#L12`\n- Other:\n  - `c/d.py`\n",
        "## Work\n- Changed files:\n- `a/b.py`\n- Code refs:\n- `c/d.py`\n",
        "## Work\n- R1 | Status: done | Changed Files: a/b.py | Verification Evidence: c/d.py\n",
        "## Changes\n| Why | File |\n|---|---|\n| like `c/d.py` | `a/b.py` |\n",
        "## Key files\n- [the module](a/b.py)\n",
        "## Files changed\n```\n M a/b.py\n```\n",
        "## Files changed\n```\na/b.py | 12 +++--\n1 file changed, 9 insertions(+)\n```\n",
        "## Files changed\n```\na/b.py   - why\n```\n",
        "## Files changed\n- No changes to the API:\n- `a/b.py` now writes:\n```\nc/d.json\n```\n",
        "## Files changed\n- `a/b.py`\n## Follow-ups\n| File | Idea |\n|-|-|\n| `c/d.py` | later |\n",
        "## Files changed\n```\n3\t1\ta/b.py\n```\n",
        "## Files changed\n- `a/b.py`\n- `c/d.py` (unchanged)\n",
        "## Files changed\n- `a/b.py`\n  - Added `c/d.json` to its reads\n- Added `/e.json` route\n",
        "## Files changed\n- `a/b.py`\n```ts\nresult.json\n```\n",
        "## Files changed\n| Part | Change |\n|-|-|\n| `a/b.py` | `/c.xml` is served |\n",
        "## Work\n**Files changed**\n\n**Backend**\n- `a/b.py`\n\n**Verification**\n- `c/d.py`\n",
        "## Work\nFiles changed (vs `main`):\n- `a/b.py`\n",
        "Text.\n\nFiles Changed\n-------------\n- a/b.py\u2014why\n\nNotes\n-----\n- `c/d.py`\n",
        "## Changes Applied\n### Inputs\n### Exclusion rules\n- `a/b.py`\n",
        "Inputs:\n- `c/d.py`\nOutputs:\n- `a/b.py`\nScope note: `e/f.py`\n",
        "---\nfiles: [a/b.py]\nother: [c/d.py]\n---\n",
    ],
)
def test_each_form_claims_the_one_file(text):
    assert firm(text) == ["a/b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "## Background\n- `a/b.py`\n",
        "## Planned Changes by File\n- `a/b.py`\n",
        "## Files Changed\n<!--\n- `a/b.py`\n-->\n",
        "## Files Changed\n### Out of scope\n#### Files changed\n- `a/b.py`\n",
        "## Files Changed\n- Unexplained drift:\n  - `a/b.py`\n",
        "## Key files not changed\n- `a/b.py`\n",
        "## Files Changed\n### Items out of scope\n- `a/b.py`\n",
        "## Files Changed\nUntouched: `a/b.py`\n",
        "## Files Changed\n```python\nrun('a/b.py', now=True)\n```\n",
        "## Notes\n```\n## Files Changed\n- a/b.py\n```\n",
        "# Changes made for the export\n- `a/b.py`\n",
    ],
)
def test_a_mention_is_no_listing(text):
    assert "a/b.py" not in named(text)


def test_an_exclusion_ends_with_its_list():
    assert firm("## Files Changed\n- Excluded:\n  - `c/d.py`\n- `a/b.py`\n") == ["a/b.py"]


def test_in_an_addendum_any_path_in_backticks_counts_but_is_no_claim():
    text = (
        "Inputs:\n- `x/in.md`\n\n## Fix\nSee `a/b.py`.\n\n## Excluded\n`c/d.py`\n\n## Files Not Changed\n- `e/f.py`\n"
    )
    listing = read_listing(header.parse(text), addendum=True)
    assert [(entry.text, entry.is_claimed) for entry in listing.entries] == [("a/b.py", False)]
    assert [entry.text for entry in listing.retracted] == ["e/f.py"]


@pytest.mark.parametrize(
    "entry", ["`s/old.py -> s/new.py`", "`s/{old => new}.py`", "`s/old.py` \u2192 `s/new.py`", "R100 s/old.py s/new.py"]
)
def test_a_rename_names_both(entry):
    assert {"s/old.py", "s/new.py"} <= set(firm(f"## Files Changed\n- {entry}\n"))


def test_braces_nest():
    assert sorted(braces.expand("{a,b/{c,d}}.{x, y}")) == ["a.x", "a.y", "b/c.x", "b/c.y", "b/d.x", "b/d.y"]


@pytest.mark.parametrize(
    ("pattern", "taken"),
    [
        ("a/*.py", ["a/x.py"]),
        ("a/**/*.py", ["a/x.py", "a/b/c/y.py"]),
        ("a/b", ["a/b/c/y.py"]),
        ("a/*/", ["a/b/c/y.py", "a/[id]/p.ts"]),
        ("a/[id]/*", ["a/[id]/p.ts"]),
    ],
)
def test_patterns(pattern, taken):
    index = globs.PathSelector(["a/x.py", "a/b/c/y.py", "a/[id]/p.ts", "a/bc", "b/a/x.py"])
    assert sorted(index.select(pattern)) == sorted(taken)


@pytest.mark.parametrize(
    "entry",
    [
        "/app/report.py",
        "./app/report.py",
        "app\\report.py",
        "D:\\dev\\x\\.worktrees\\07-export\\app\\report.py",
        "C:\\dev\\x\\app\\report.py",
        "/home/dev/x/app/report.py",
        "../../../app/report.py",
        "report.py",
        ".../report.py",
        "app/report.py::export",
        "app/report.py:export()",
        "app/report.py (new)",
        "/c/dev/x/app/report.py",
    ],
)
def test_each_spelling_covers_the_file(project, entry):
    project.finish(summary=file_list(entry))
    assert everything(project.at_merge()) == []


@pytest.mark.parametrize(
    "entry",
    ["*", ".", "/", "./", "**/*.py", "*/**", "*/*.py", "./**", "{**,x}", "app/../**", "?*/*", "/report.py", "app"],
)
def test_what_would_fit_anything_covers_nothing(project, entry):
    project.finish(summary=file_list(entry))
    assert ("diff-unlisted", "app/report.py") in errors(project.check())


def test_a_short_name_does_not_count_when_a_file_has_that_path(project):
    project.finish("docs/README.md", summary=file_list("README.md"))
    assert everything(project.check()) == [("diff-unchanged", SUMMARY), ("diff-unlisted", "docs/README.md")]


@pytest.mark.parametrize(
    "entry",
    [
        "Report.render",
        "/api/v1/reports",
        "pnpm run build.all",
        "Node.js",
        "net/http.Client",
        "gopkg.in/yaml.v3",
        "@scope/pkg.js",
        "v1.2.3",
        "GET /a.json",
        "path/to/file.ext",
    ],
)
def test_what_is_no_file_is_not_invented(project, entry):
    project.finish(summary=file_list("app/report.py", entry))
    assert everything(project.at_merge()) == []


@pytest.mark.parametrize(
    ("ignores", "ok"), [("build/\n", True), ("*.js\n!out.js\n", False), ("build/\n!build/out.js\n", True)]
)
def test_a_nested_gitignore_decides_whether_a_listed_file_is_invented(project, ignores, ok):
    project.write("web/.gitignore", ignores)
    project.land()
    project.finish(summary=file_list("app/report.py", "web/build/out.js"))
    assert project.at_merge().ok == ok


@pytest.mark.parametrize("listed", ["app/report.py", "app/export.py"])
def test_a_file_renamed_and_edited_needs_one_of_its_names(project, listed):
    project.git("mv", "app/report.py", "app/export.py")
    project.finish("app/export.py", summary=file_list(listed))
    assert everything(project.at_merge()) == []


def test_a_listed_deletion_covers_one_successor_and_no_stranger(project):
    project.write("app/copy.py", project.read("app/report.py"))
    project.git("mv", "app/report.py", "app/export.py")
    project.finish("app/export.py", "app/other.py", summary=file_list("app/report.py"))
    assert errors(project.check()) == [("diff-unlisted", "app/export.py"), ("diff-unlisted", "app/other.py")]


def test_a_package_run_names_its_own_file_first(project):
    project.finish("package.json", "web/package.json", folder=f"web/{FOLDER}", summary=file_list("package.json"))
    assert errors(project.check()) == [("diff-unlisted", "package.json")]


def test_extra_headings(project):
    project.write(CONFIG, "file-list-headings: [Touched Things]\n")
    project.land()
    project.finish(summary="R1\n\n## Touched things\n\n- `app/report.py`\n")
    assert everything(project.at_merge()) == []


def test_a_copied_run_lists_nothing(landed):
    landed.run("cp", "-r", FOLDER, ".recursive/run/08-again")
    landed.code("app/report.py")
    assert rules(landed.at_merge()) == ["diff-no-run", "doc-copied"]


def test_an_addendum_lands_a_slice_before_there_is_a_summary(project):
    project.plan()
    project.code("app/report.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    report = project.at_merge()
    assert report.ok and rules(report) == ["run-incomplete"]


def test_a_requirements_file_does_not_turn_a_package_into_a_record(project):
    project.code("rlm/core/model.py")
    project.land()
    project.finish()
    project.draft("rlm/core/00-requirements.md")
    project.code("rlm/core/model.py")
    assert errors(project.at_merge()) == [("diff-unlisted", "rlm/core/model.py")]


def test_debris_is_passed_over_only_while_untracked(project):
    project.finish()
    project.code("app/__pycache__/report.pyc")
    assert project.check().ok and not project.staged().ok


@pytest.mark.parametrize("count", [2, 2000])
def test_a_line_of_paths_names_each_however_long_it_is(count):
    paths = [f"src/file{number}.py" for number in range(count)]
    too_long = "a/" * braces.LONGEST_PATH + "b.py"
    for written in (paths, [*paths, too_long]):
        line = ", ".join(f"`{path}`" for path in written)
        assert firm(f"## Changes Applied\n- {line}\n") == paths


@pytest.mark.parametrize(
    "text",
    [
        "## Changes Applied\n### New: `a/b.py`\n- It calls `c/d.py`.\n",
        "## Work\n### 2. **Modified file:** a/b.py (retries)\n",
        "Outputs:\n- New test: `a/b.py`\n- Scope note: `c/d.py`\n",
        "- Outputs:\n  - New test: `a/b.py`\n- Added: none\n- Branch: `c/d.py`\n",
    ],
)
def test_a_heading_or_a_labelled_item_claims_its_file(text):
    assert firm(text) == ["a/b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "## Changes Applied\n### New: retries in `a/b.py`\n",
        "## Changes Applied\n### New: `retry`\n",
        "## Out of scope\n### New: `a/b.py`\n",
        "## Planned Changes by File\n### New: `a/b.py`\n",
        "## Changes Applied\n### Modified: `a/b.py`\nNo changes.\n",
    ],
)
def test_other_headings_claim_nothing(text):
    assert firm(text) == []


@pytest.mark.parametrize("denial", ["Nothing changed in", "Nothing was added under", "Nothing has been edited in"])
def test_nothing_changed_is_a_denial(denial):
    assert named(f"## Files Changed\n- `a/b.py`\n- {denial} `c/d.py`\n") == ["a/b.py"]
