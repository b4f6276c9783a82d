"""What the writing commands say about recursive-mode's own lint, and `--retract` with several entries."""

import pytest
from project import ANALYSIS, FOLDER, NEXT, REQUIREMENTS, SUMMARY, errors, file_list

pytestmark = pytest.mark.slow

PROFILE = "Workflow version: `recursive-mode-audit-v2`\n"
FIELDS = "Inputs:\n- none\nOutputs:\n- none\n"
LINT = "recursive-mode's own"


@pytest.mark.parametrize(
    ("header", "path", "is_said"),
    [(PROFILE, "app/new.py", True), (PROFILE, "app/report.py", False), ("", "app/new.py", False)],
)
def test_an_addendum_that_adds_a_file(project, header, path, is_said):
    project.finish()
    project.lock(REQUIREMENTS, header=header)
    project.land()
    project.code(path)
    shown = project.cli("addendum", SUMMARY, "--unlisted", "--message", "A follow-up.").stdout
    assert (f"{LINT} lint will fail on 03-implementation-summary.md: it looks for {path}" in shown) == is_said


@pytest.mark.parametrize(("heading", "is_said"), [("Prior Recursive Evidence Reviewed", True), ("Notes", False)])
def test_archiving_a_run_that_another_cites(landed, heading, is_said):
    landed.lock(REQUIREMENTS.replace(FOLDER, NEXT), header=PROFILE)
    landed.draft(ANALYSIS.replace(FOLDER, NEXT), f"R1.\n\n## {heading}\n\n- `/{SUMMARY}`\n")
    assert (f"{LINT} lint will fail on 08-next" in landed.cli("archive", "07").stdout) == is_said


def test_locking_requirements_that_its_script_refuses(project):
    project.draft(REQUIREMENTS, "## Requirements\n\n### R1 CSV\n", FIELDS)
    assert LINT not in project.cli("lock", REQUIREMENTS, "--dry-run").stdout
    project.write(".recursive/RECURSIVE.md", "The workflow.\n")
    assert LINT in project.cli("lock", REQUIREMENTS, "--strict", code=1).stderr
    assert "it lacks `## Out of Scope`, `## Constraints`" in project.cli("lock", REQUIREMENTS).stdout

    project.draft(REQUIREMENTS, "## Requirements\n\n### R1 CSV\n\n## Out of Scope\n\n## Constraints\n", FIELDS)
    assert LINT not in project.cli("lock", REQUIREMENTS).stdout


def test_retracting_several_entries(project):
    project.finish(summary=file_list("app/report.py", "app/a.py", "app/b.py", "app/c.py"))
    assert [rule for rule, _ in errors(project.at_merge())] == ["diff-invented"] * 3
    assert "extra argument" in project.cli("addendum", SUMMARY, "app/a.py", code=2).stderr
    project.cli(
        "addendum", SUMMARY, "--retract", "app/a.py", "app/b.py", "--retract", "app/c.py", "--lock", "-m", "Cut."
    )
    assert project.at_merge().ok
