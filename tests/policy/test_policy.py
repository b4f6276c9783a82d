import json

import jsonschema
import pytest
import yaml
from project import CONFIG, FOLDER, PLAN, ROOT, SUMMARY, WAIVERS, as_locked, draft_text, errors, everything, file_list

from recursive_gate import GateError
from recursive_gate.policy.config_file import KEYS, read_config
from recursive_gate.policy.waivers_file import read_waivers, write_waivers
from recursive_gate.rules.catalog import RULES
from recursive_gate.runs.layouts import ROLES

pytestmark = pytest.mark.slow

SCHEMA = json.loads((ROOT / "recursive_gate/policy/schema.json").read_text())
EVERY_KEY = """\
base: main
preset: default
seal-at: commit
rules: {diff-no-run: error, diff-broad: "off"}
require-run: ['app/**']
ignore-paths: ['*.lock']
locked-paths: ['skills/**/*.md']
file-list-headings: [Touched]
approvers: {lead: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOqxWnd4+Rx/RdDlKITCknwrCBDdGbIoLEIR+hgatYfl}
require-approval: [plan]
old-errors: ignore
require-touch: false
use-layouts: [specs, recursive-mode]
layouts:
  specs:
    root: docs/specs
    phases:
      - {file: spec.md, role: requirements}
      - {file: research.md, optional: true}
      - {file: report.md, role: summary}
"""
FORMAT_1 = """\
version: 1
waivers:
  - rule: locked-edited
    path: .recursive/run/07-export/02-to-be-plan.md
    fingerprint: "f385a43acd244a0511e41eb8881d1ea6"
    reason: "Reviewed"
    expires: 2999-01-01
"""


@pytest.fixture
def rewritten(landed):
    landed.tamper()
    landed.land()
    return landed


def test_the_schema_agrees_with_the_reader():
    assert set(SCHEMA["properties"]) == set(KEYS) == set(yaml.safe_load(EVERY_KEY))
    assert SCHEMA["properties"]["rules"]["propertyNames"]["enum"] == list(RULES)
    assert SCHEMA["definitions"]["phase"]["properties"]["role"]["enum"] == list(ROLES)
    jsonschema.validate(yaml.safe_load(EVERY_KEY), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"rules": {"diff-broad": "fatal"}}, SCHEMA)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_saved_on_windows_is_the_same(encoding):
    assert read_config(EVERY_KEY.replace("\n", "\r\n").encode(encoding)) == read_config(EVERY_KEY.encode())


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("base: main\nRequire_Run: []\n", 2, "did you mean `require-run`"),
        ("rules:\n  diff-broad: off\n  diff-unlistd: off\n", 3, "did you mean `diff-unlisted`"),
        ("rules:\n  diff-broad: warn\n", 2, "did you mean `warning`"),
        ("seal-at: merged\n", 1, "did you mean `merge`"),
        ("ignore-paths: dist\n", 1, "must be a list"),
        ("ignore-paths:\n  - *.lock\n", 2, "needs quotes"),
        ("rules:\n\tdiff-broad: off\n", 2, "tabs"),
        ("base:\u00a0main\nrules:\n", 2, "no-break spaces"),
        ("base: a\nbase: b\n", 2, "appears twice"),
        ("- base\n", 1, "must be a mapping"),
        ("use-layouts: [recursve-mode]\n", 1, "did you mean `recursive-mode`"),
        ("use-layouts: []\n", 1, "nothing would be checked"),
        ("layouts:\n  x:\n    root: ../x\n    phases: []\n", 3, "not a folder in the repository"),
        ("layouts:\n  x:\n    root: x\n    phases:\n      - {file: a.md, role: plann}\n", 5, "did you mean `plan`"),
        ("a: &a [x]\nb: *a\n", 2, "alias"),
    ],
)
def test_a_wrong_configuration_gives_its_line_and_the_remedy(text, line, said):
    with pytest.raises(GateError) as raised:
        read_config(text.encode())
    assert raised.value.cause.startswith(f"{CONFIG}:{line}: ") and said in str(raised.value)


@pytest.mark.parametrize(
    "excuse",
    [
        "rules: {locked-edited: warning}\n",
        "ignore-paths: ['.recursive/']\n",
        "seal-at: merge\n",
        "use-layouts: [rlm]\n",
    ],
)
def test_a_change_cannot_excuse_itself_but_can_the_next_one(project, excuse):
    def cheat():
        project.finish()
        project.commit()
        project.tamper()
        project.write(CONFIG, excuse)
        return project.at_merge()

    report = cheat()
    assert errors(report) == [("locked-edited", PLAN)] and "cannot excuse" in report.errors[0].note
    assert any("the policy is loosened" in found.message for found in report.warnings)
    assert project.at_merge(policy_from="HEAD").ok
    project.git("reset", "-q", "--hard", "main")
    project.write(CONFIG, excuse)
    project.land()
    assert cheat().ok


def test_a_change_cannot_silence_the_warning_about_its_own_policy(project):
    project.write(CONFIG, "rules: {workflow-changed: off}\n")
    assert everything(project.at_merge()) == [("workflow-changed", CONFIG)]


def test_an_old_branch_is_held_to_the_policy_that_main_has_now(project):
    project.git("switch", "-q", "main")
    project.write(CONFIG, "require-run: [app/]\n")
    project.commit()
    project.git("switch", "-q", "work")
    project.code("app/report.py")
    assert errors(project.at_merge()) == [("diff-no-run", "app/report.py")]


def test_an_old_branch_gets_the_waivers_that_main_has_now(rewritten):
    rewritten.git("branch", "old")
    rewritten.cli("baseline")
    rewritten.land()
    rewritten.git("switch", "-q", "old")
    assert [found.path for found in rewritten.at_merge().waived] == [PLAN]


def test_require_run_outranks_switching_the_rule_off(project):
    project.write(CONFIG, "require-run: ['app/**', '!app/legacy.py']\nrules: {diff-no-run: off}\n")
    project.land()
    project.code("app/report.py", "app/legacy.py")
    assert everything(project.check()) == [("diff-no-run", "app/report.py")]


def test_ignoring_markdown_hides_no_run(project):
    project.write(CONFIG, "ignore-paths: ['*.md']\n")
    project.finish()
    project.land()
    project.tamper()
    assert errors(project.check()) == [("locked-edited", PLAN)]


def test_a_lock_whose_fault_is_tolerated_still_seals(project):
    project.write(CONFIG, "rules: {lock-unearned: off}\n")
    project.land()
    project.plan()
    project.write(PLAN, as_locked(draft_text(PLAN).replace("[x]", "[ ]")))
    project.land()
    project.tamper()
    assert errors(project.check()) == [("locked-edited", PLAN)]


def test_a_custom_layout_and_a_locked_skill_file(project):
    project.write(CONFIG, EVERY_KEY)
    project.write("skills/csv/SKILL.md", "---\nname: csv\nstatus: draft\n---\nQuote every field.\n")
    project.cli("lock", "skills/csv/SKILL.md")
    assert yaml.safe_load(project.read("skills/csv/SKILL.md").split("---")[1])["Status"] == "LOCKED"
    project.land()
    project.lock("docs/specs/csv/spec.md")
    project.lock("docs/specs/csv/report.md", file_list("app/report.py"))
    project.code("app/report.py", "yarn.lock")
    assert everything(project.at_merge()) == []
    project.remove("skills/csv/SKILL.md")
    assert ("locked-deleted", "skills/csv/SKILL.md") in errors(project.check())


def test_old_faults_point_to_baseline_which_waives_only_them(rewritten):
    rewritten.tamper(SUMMARY)
    assert "1 of the 2 errors was there before this change" in rewritten.cli("check", code=1).stdout
    assert "left 1 error" in rewritten.cli("baseline").stdout
    report = rewritten.at_merge()
    assert errors(report) == [("locked-edited", SUMMARY)]
    assert [(found.path, found.diff) for found in report.waived] == [(PLAN, ())]


def test_baseline_for_an_audit_waives_resolved_errors(rewritten):
    rewritten.cli("restore", PLAN)
    rewritten.commit()
    assert not rewritten.audit().ok
    rewritten.cli("baseline", "--audit")
    rewritten.commit()
    assert rewritten.audit().ok


def test_a_format_1_waivers_file_opens_whole(rewritten):
    rewritten.write(WAIVERS, FORMAT_1)
    assert [found.reason for found in rewritten.check().waived] == ["Reviewed"]
    assert write_waivers(read_waivers(FORMAT_1.encode())).endswith(FORMAT_1)
    with pytest.raises(GateError, match="upgrade"):
        read_waivers(b"version: 4\nexcuses: []\n")


def test_expired_and_idle_waivers_are_pointed_out(rewritten):
    assert "has passed" in rewritten.cli("baseline", "--expires", "2020-01-01", code=2).stderr
    rewritten.write(WAIVERS, FORMAT_1.replace("2999", "2020"))
    report = rewritten.check()
    assert not report.ok and report.notes == (f"1 waiver expired: locked-edited {PLAN}",)
    rewritten.cli("restore", PLAN)
    note = f"1 waiver covering nothing: locked-edited {PLAN}; delete one only if `audit` names it too"
    assert rewritten.check().notes == (note,)


def test_the_waivers_file_is_sorted_keeps_comments_and_holds_any_text(rewritten):
    reason = 'Said "yes":\n# and\ttabs \u2028 \\ \U0001f600'
    rewritten.tamper(SUMMARY)
    rewritten.write(WAIVERS, "# Ask the release manager first.\n")
    for path in (SUMMARY, PLAN, PLAN):
        rewritten.cli("waive", "locked-edited", path, "--reason", reason)
    text = rewritten.read(WAIVERS)
    assert text.startswith("# Ask the release manager first.\n")
    assert [(entry["path"], entry["reason"]) for entry in yaml.safe_load(text)["waivers"]] == [
        (PLAN, reason),
        (SUMMARY, reason),
    ]


def test_waiving_what_is_not_there_says_what_is(rewritten):
    assert "it has locked-edited" in rewritten.cli("waive", "lock-mismatch", PLAN, "--reason", "x", code=1).stderr
    assert not (rewritten.path / WAIVERS).exists()


def test_a_redacted_secret_is_never_shown_or_put_back(project):
    project.finish()
    project.lock(PLAN, "R1 uses the token hunter2.\n")
    project.land()
    project.lock(PLAN, "R1 uses the token REDACTED.\n")
    redacted = project.read(PLAN)
    project.cli("waive", "locked-edited", PLAN, "--reason", "A leaked token")
    assert "--from-edit" not in project.check().errors[0].hint
    assert "waiver approves" in project.cli("addendum", PLAN, "--from-edit", code=1).stderr
    project.git("checkout", "--", PLAN)
    project.land()
    project.write(PLAN, redacted)
    assert project.at_merge().ok
    project.land()
    project.tamper()
    project.commit()
    for command in ("check", "audit"):
        assert "hunter2" not in project.cli(command, "--format", "json", code=1).stdout
    project.cli("addendum", PLAN, "--from-edit")
    assert project.read(PLAN) == redacted
    assert project.run("grep", "-r", "hunter2", FOLDER).returncode == 1


def test_a_waiver_covers_its_edit_under_either_group(landed):
    landed.tamper(rehash=False)
    landed.land()
    landed.cli("baseline")
    assert landed.check(select=["addenda"]).ok and landed.check(select=["hashes"]).ok


def test_a_configuration_under_a_name_that_is_not_read_is_pointed_out(project):
    project.write(".recursive-gate.yml", "require-run: [app/]\n")
    project.commit()
    (note,) = project.check().notes
    project.run("sh", "-ec", note.partition(": ")[2])
    assert project.check().notes == () and project.read(CONFIG) == "require-run: [app/]\n"
