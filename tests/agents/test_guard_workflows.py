"""The guard in workflows that git alone seals."""

import json

import pytest
from project import CONFIG

pytestmark = pytest.mark.slow

STORY = "_bmad-output/implementation-artifacts/1-2-export.md"
TEXT = (
    "# Export\n\nStatus: ready-for-dev\n\n## Story\n\nI want CSV.\n\n## Acceptance Criteria\n\n- [ ] It downloads.\n\n"
    "## Dev Agent Record\n\n### File List\n"
)


def guard(project, tool, code=0, **arguments):
    return project.cli("guard", stdin=json.dumps({"tool_name": tool, "tool_input": arguments}), code=code).stderr


def edit(project, old, new, code=0, path=STORY):
    return guard(project, "Edit", code, file_path=path, old_string=old, new_string=new)


def patch(project, hunks, code=0):
    text = f"*** Begin Patch\n*** Update File: {STORY}\n{hunks}\n*** End Patch\n"
    return guard(project, "apply_patch", code, command=text)


def test_only_the_agreed_part_of_a_story_is_closed(project):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.write(STORY, TEXT.replace("\n", "\r\n"))
    project.land()
    assert edit(project, "- [ ]", "- [x]") == edit(project, "### File List\n", "### File List\n\n- app/a.py\n") == ""
    assert guard(project, "Write", file_path=STORY, content=TEXT.replace("ready-for-dev", "review")) == ""
    assert (
        patch(project, "@@ ## Acceptance Criteria\n-- [ ] It downloads.\n+- [x] It downloads.\n@@\n+- app/a.py") == ""
    )
    assert guard(project, "Bash", command=f"sed -i s/ready-for-dev/review/ {STORY}") == ""

    said = edit(project, "CSV", "PDF", code=2)
    assert "story" in said and "Amendments" in said and "hash" not in said
    patch(project, "@@\n ## Story\n\n-I want CSV.\n+I want PDF.", code=2)
    guard(project, "Bash", 2, command=f"rm {STORY}")

    project.write(STORY, TEXT.replace("CSV", "PDF"))
    assert edit(project, "PDF", "CSV") == ""


def test_a_workflow_whose_seals_only_warn_is_not_guarded(project):
    spec = "specs/001-export/spec.md"
    project.write(CONFIG, "use-layouts: [spec-kit]\n")
    project.write(spec, "# Export\n\nI want CSV.\n")
    project.write("specs/001-export/tasks.md", "- [x] Write it\n")
    project.land()
    assert edit(project, "CSV", "PDF", path=spec) == ""
    project.write(CONFIG, "layouts: {firm: {like: spec-kit, rules: {locked-edited: error}}}\n")
    project.land()
    edit(project, "CSV", "PDF", code=2, path=spec)


def test_the_guard_goes_by_the_severity_that_the_configuration_sets(project):
    spec = "specs/001-export/spec.md"
    project.write(spec, "# Export\n\nI want CSV.\n")
    project.write("specs/001-export/tasks.md", "- [x] Write it\n")
    project.write(STORY, TEXT)
    for severity, code in (("error", 2), ("warning", 0)):
        project.write(CONFIG, f"use-layouts: [spec-kit, bmad]\nrules: {{locked-edited: {severity}}}\n")
        project.land()
        for path in (spec, STORY):
            edit(project, "CSV", "PDF", code=code, path=path)


def test_a_story_that_is_replaced_whole_is_judged_by_its_new_text(project):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.write(STORY, TEXT)
    project.land()
    for text, code in ((TEXT.replace("[ ]", "[x]"), 0), (TEXT.replace("CSV", "PDF"), 2)):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        whole = f"*** Begin Patch\n*** Delete File: {STORY}\n*** Add File: {STORY}\n{added}*** End Patch"
        guard(project, "apply_patch", code, command=whole)


def test_the_tools_of_copilot_in_vs_code_and_a_command_given_as_words(project):
    project.write(CONFIG, "use-layouts: [bmad]\n")
    project.write(STORY, TEXT)
    project.land()
    tick, rewrite = (
        {"filePath": STORY, "oldString": old, "newString": new} for old, new in (("[ ]", "[x]"), ("CSV", "PDF"))
    )
    assert guard(project, "replace_string_in_file", **tick) == ""
    guard(project, "replace_string_in_file", 2, **rewrite)
    guard(project, "multi_replace_string_in_file", 2, replacements=[tick, rewrite])
    guard(project, "run_in_terminal", 2, command=f"rm {STORY}")
    guard(project, "shell", 2, command=["bash", "-lc", f"rm {STORY}"])
