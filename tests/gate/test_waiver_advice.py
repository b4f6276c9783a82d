"""A waiver that lets a pull request pass still counts once that has landed, or else it does not count before."""

import pytest
from faults import FAULTS
from landings import LANDINGS, open_errors, verdicts_after
from project import CONFIG, WAIVERS, errors

pytestmark = pytest.mark.slow

REPORT = "app/report.py"
# `lock-reopened` is found by an audit alone.
RULES = [rule for rule in FAULTS if rule != "lock-reopened"]


def on_main(project, path, change):
    """Commits the file with `change` applied to its text, and goes back to the branch."""
    project.git("switch", "-q", "main")
    project.write(path, change(project.read(path) if (project.path / path).exists() else ""))
    project.commit()
    project.git("switch", "-q", "work")


def pull_request(project, **options):
    return project.check(base="main", head="HEAD", merge=True, **options)


def waive_on_main(project, findings):
    entries = "".join(
        f"- {{rule: {found.rule}, path: '{found.path}', fingerprint: '{found.fingerprint}', reason: Agreed}}\n"
        for found in findings
    )
    assert entries
    on_main(project, WAIVERS, lambda _: f"version: 1\nwaivers:\n{entries}")


def break_and_waive(project, rule):
    FAULTS[rule](project, True)
    project.commit()
    on_main(project, CONFIG, lambda text: f"{text}rules: {{{rule}: error}}\n")
    waive_on_main(project, pull_request(project).errors)


@pytest.mark.parametrize("rule", RULES)
def test_a_waived_pull_request_stays_green_however_it_lands(project, rule):
    break_and_waive(project, rule)
    assert errors(pull_request(project)) == []
    for how in LANDINGS:
        after = verdicts_after(project, how)
        assert errors(after.push) == errors(after.steps) == open_errors(after.range_audit) == [], how


@pytest.mark.parametrize("waived", [1, 2])
def test_runless_files_that_land_together_each_need_their_waiver(project, waived):
    project.code("app/a.py", "app/b.py")
    project.commit()
    on_main(project, CONFIG, lambda _: "rules: {diff-no-run: error}\n")
    waive_on_main(project, pull_request(project).errors[:waived])
    after = verdicts_after(project, "squash")
    assert after.push.ok == pull_request(project).ok == (waived == 2)
    assert not any("covering nothing" in note for note in after.whole_audit.notes)


@pytest.mark.parametrize("rule", ["diff-no-run", "diff-no-summary", "diff-after-lock", "approval-missing"])
def test_a_waiver_for_a_file_that_main_has_changed_too_is_refused_before_it_lands(project, rule):
    break_and_waive(project, rule)
    on_main(project, REPORT, lambda text: f"# Reports.\n{text}")
    (found,) = pull_request(project).errors
    assert found.rule == rule and f"main has changed {REPORT} too" in found.hint
    assert errors(verdicts_after(project, "merge").push) == [(rule, found.path)]

    project.git("rebase", "-q", "main")
    waive_on_main(project, pull_request(project).errors)
    assert pull_request(project).ok
    assert all(verdicts_after(project, how).push.ok for how in LANDINGS)


def test_it_still_counts_where_main_has_changed_another_file_or_nothing_is_landing(project):
    break_and_waive(project, "diff-no-run")
    on_main(project, "app/legacy.py", lambda text: f"# Old.\n{text}")
    assert pull_request(project).ok
    on_main(project, REPORT, lambda text: f"# Reports.\n{text}")
    assert project.check().ok


def test_an_outdated_waiver_of_a_warning_matters_only_under_strict(project):
    project.code(REPORT)
    project.commit()
    waive_on_main(project, pull_request(project).findings)
    assert pull_request(project, strict=True).ok
    on_main(project, REPORT, lambda text: f"# Reports.\n{text}")
    assert pull_request(project).ok and not pull_request(project, strict=True).ok
