import pytest
from project import PLAN

from recursive_gate.report.markdown_escaping import as_markdown


def test_show_prints_no_command_for_a_ci_runner(project):
    project.plan()
    project.lock(PLAN, "R1\n\n::error::one\n   ::add-mask::two\nsee ##[error]three\n\nstd::map::find\n")
    for options in ((), ("--format", "json")):
        said = project.cli("show", PLAN, *options).stdout
        assert "one" in said and "std::map::find" in said
        assert "##[" not in said and not any(line.lstrip().startswith("::") for line in said.splitlines())


@pytest.mark.parametrize("word", ["GH-1", "(gh-12)", "CVE-2025-1234", "GHSA-abcd-efgh-ijkl", "octo/repo#3"])
def test_a_reference_that_github_would_link_is_set_as_code(word):
    assert as_markdown([f"see {word} for AUTH-01, high-5"]) == f"see `{word}` for AUTH-01, high-5"
