"""What releases 0.1.0 (commit 3334a62) and 0.2.0 (commit 1343a28) wrote and offered still works.

Everything in release-*/ was recorded by running that release, so never regenerate it to make a test pass.

In release-0.1.0/:

history.bundle  Branches to judge. `git clone` it to look at them.
                RULE/base and RULE/change are a pull request that breaks that rule, and RULE/landed is its merge.
                RULE/waived adds the waivers that `waive` and `baseline --audit` wrote for it.
                configured/* has every setting, and runs that `lock` and `addendum` wrote, with receipts.
                init is a project just after `init --guard`.
verdicts.json   What the release found in those branches: severity, rule, path and fingerprint.
surface.json    Its commands, options, JSON keys, ids, Action inputs and Python names.
hooks/          The git hooks that it installed.

In release-0.2.0/:

history.bundle  CASE/base and CASE/change are a pull request that passed, and CASE/landed is its merge.
                signed-* hold signatures on documents, QA, stories and amendments, and signed waivers.
                waived-* hold waivers in the workflows without lock headers.
verdicts.json   What the release found, which findings were waived, and which documents were signed.
surface.json    As above.
"""

import inspect
import json
import shutil
from pathlib import Path

import click
import pytest
import yaml
from project import PLAN, ROOT, Project, errors, file_list
from tools import absent

import recursive_gate
from recursive_gate.cli.group import cli
from recursive_gate.rules.catalog import RULES

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).with_name("release-0.1.0")
SURFACE = json.loads((RELEASE / "surface.json").read_text())
VERDICTS = json.loads((RELEASE / "verdicts.json").read_text())
# A corrected result: what `init` writes needs no run in the commit that adopts the gate.
NO_LONGER_FOUND = {"error diff-no-run .claude/settings.json 540ac4f1fe3de6e310f14f2d592c5b3b"}


SECOND_RELEASE = Path(__file__).with_name("release-0.2.0")
SECOND_SURFACE = json.loads((SECOND_RELEASE / "surface.json").read_text())
SECOND_VERDICTS = json.loads((SECOND_RELEASE / "verdicts.json").read_text())
each_surface = pytest.mark.parametrize("surface", [SURFACE, SECOND_SURFACE], ids=["0.1.0", "0.2.0"])


def clone_history(release, folder):
    Project(folder).git("clone", "-q", "--bare", str(release / "history.bundle"), "server")
    return Project(folder / "server")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return clone_history(RELEASE, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def second_server(tmp_path_factory):
    shutil.which("ssh-keygen") or absent("ssh-keygen is not installed")
    return clone_history(SECOND_RELEASE, tmp_path_factory.mktemp("release"))


def checkout(server, folder, main, work):
    project = Project(folder / "project")
    project.path.mkdir()
    project.git("init", "-q", "-b", "unborn")
    project.git("fetch", "-q", str(server.path), f"{main}:main", f"{work}:work")
    project.git("switch", "-q", "work")
    return project


def check(server, folder, case, **options):
    if case != "code-before-plan":
        return server.check(base=f"{case}/base", head=f"{case}/change", merge=True, **options)
    # The release saw this only before the commit.
    project = checkout(server, folder, f"{case}/base", f"{case}/change")
    project.git("fetch", "-q", str(server.path), f"{case}/waived:{case}/waived")
    project.git("reset", "-q", "--soft", "HEAD~")
    return project.check(staged=True, **options)


def described(findings):
    return {f"{found.severity} {found.rule} {found.path} {found.fingerprint}" for found in findings}


def assert_same_verdict(report, then):
    """There may be new warnings, but no new error, and nothing may be lost."""
    expected = set(then["findings"]) - NO_LONGER_FOUND
    assert described(report.errors) <= expected <= described(report.findings)
    if expected == set(then["findings"]):
        assert report.ok == then["ok"]


@pytest.mark.parametrize("case", VERDICTS)
def test_a_change_gets_the_same_verdict(server, tmp_path, case):
    assert_same_verdict(check(server, tmp_path, case), VERDICTS[case]["check"])


@pytest.mark.parametrize("case", VERDICTS)
def test_a_history_gets_the_same_verdict(server, case):
    assert_same_verdict(server.audit(f"{case}/landed"), VERDICTS[case]["audit"])


@pytest.mark.parametrize("rule", SURFACE["rules"])
def test_a_waiver_still_holds(server, tmp_path, rule):
    report = check(server, tmp_path, rule, policy_from=f"{rule}/waived")
    assert report.ok
    assert described(report.waived) >= set(VERDICTS[rule]["check"]["findings"])
    assert server.audit(f"{rule}/waived").ok


@pytest.mark.parametrize("case", SECOND_VERDICTS)
def test_signatures_and_waivers_hold_for_the_change_that_they_were_made_for(second_server, case):
    then = SECOND_VERDICTS[case]
    pull_request = second_server.check(base=f"{case}/base", head=f"{case}/change", merge=True)
    push = second_server.check(base=f"{case}/base", head=f"{case}/landed", steps=True)
    audit = second_server.audit(f"{case}/landed")
    assert errors(pull_request) == errors(push) == errors(audit) == []

    for report, verdict in ((pull_request, then["check"]), (audit, then["audit"])):
        assert {found.fingerprint for found in report.waived} >= set(verdict["waived"])
    signed = [approval.path for run in pull_request.review.runs for approval in run.approvals if approval.by]
    assert sorted(signed) == then["signed"]


def test_a_signed_waiver_holds_for_no_later_change(second_server, tmp_path):
    project = checkout(second_server, tmp_path, "signed-hotfix/landed", "signed-hotfix/landed")
    hotfix = project.read("app/report.py")
    (project.path / "app/new.py").chmod(0o755)
    assert errors(project.check()) == [("diff-no-run", "app/new.py")]

    project.git("checkout", "main~", "--", "app/report.py")
    project.finish("app/new.py", summary=file_list("app/new.py", "app/report.py"))
    project.land()
    assert project.audit().ok
    project.write("app/report.py", hotfix)
    assert errors(project.at_merge()) == [("diff-no-run", "app/report.py")]
    project.land()
    assert errors(project.audit()) == [("diff-no-run", "app/report.py")]


def test_the_installed_hooks_pass_honest_work_and_stop_a_rewrite(server, tmp_path):
    project = checkout(server, tmp_path, "init", "init")
    remote = project.clone("remote", "--bare", "--branch=main")
    project.git("remote", "add", "origin", str(remote.path))
    for hooks in (project.path / ".git/hooks", remote.path / "hooks"):
        shutil.copytree(RELEASE / "hooks", hooks, dirs_exist_ok=True)
    project.finish()
    project.git("add", "-A")
    project.git("commit", "-qm", "Export")
    project.git("push", "-q", "origin", "work")

    def refused(*command):
        done = project.run("git", *command)
        return done.returncode != 0 and "locked-edited" in done.stdout + done.stderr

    project.tamper()
    assert refused("commit", "-am", "Rewrite")
    project.commit()
    assert refused("push", "origin", "work")
    assert refused("push", "--no-verify", "origin", "work")
    project.git("switch", "-q", "main")
    assert refused("merge", "--no-ff", "-m", "Merge", "work")


def test_the_installed_guard_still_guards(server, tmp_path):
    project = checkout(server, tmp_path, "configured/base", "configured/base")
    command = json.loads(project.read(".claude/settings.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    for path, code in ((PLAN, 2), ("README.md", 0)):
        event = {"tool_name": "Edit", "tool_input": {"file_path": str(project.path / path)}}
        assert project.run("sh", "-c", command, stdin=json.dumps(event)).returncode == code


def usages(command, typed):
    yield typed
    for parameter in command.params:
        for name in parameter.opts if isinstance(parameter, click.Option) else ["ARGUMENT"]:
            yield f"{typed} {name}"
            yield from (f"{typed} {name} {choice}" for choice in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from usages(command.get_command(None, name), f"{typed} {name}")


@each_surface
def test_every_command_option_and_choice_is_there(surface):
    assert set(surface["commands"]) <= set(usages(cli, "recursive-gate"))


def keys(value, above=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{above}.{key}"
            yield from keys(inner, f"{above}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{above}[]")


def printed_keys(project, command):
    printed = project.run("recursive-gate", *command.split()).stdout
    first, _ = json.JSONDecoder().raw_decode(printed)
    assert first["schema"] == 1
    return set(keys(first))


@pytest.mark.parametrize("command", SURFACE["json"])
def test_every_json_key_is_there(server, tmp_path, command):
    project = checkout(server, tmp_path, "configured/base", "configured/change")
    assert set(SURFACE["json"][command]) <= printed_keys(project, command)


@pytest.mark.parametrize("command", SECOND_SURFACE["json"])
def test_every_json_key_about_a_signed_run_is_there(second_server, tmp_path, command):
    project = checkout(second_server, tmp_path, "signed-run/base", "signed-follow-up/change")
    assert set(SECOND_SURFACE["json"][command]) <= printed_keys(project, command)


@each_surface
def test_every_rule_is_in_its_group(surface):
    assert {rule: RULES[rule].group for rule in surface["rules"]} == surface["rules"]


@each_surface
def test_every_pre_commit_hook_runs_at_its_stages(surface):
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    for name, stages in surface["hooks"].items():
        assert set(stages) <= set(hooks[name]["stages"])


@each_surface
def test_the_action_keeps_its_inputs_defaults_and_outputs(surface):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    then = surface["action"]
    assert {name: action["inputs"][name].get("default") for name in then["inputs"]} == then["inputs"]
    assert set(then["outputs"]) <= set(action["outputs"])


@each_surface
def test_the_python_api_is_there(server, surface):
    then = surface["python"]
    assert all(getattr(recursive_gate, name) for name in then["names"])
    for function in ("check", "audit"):
        assert set(then[function]) <= set(inspect.signature(getattr(recursive_gate, function)).parameters)
    report = recursive_gate.audit(server.path, "locked-edited/landed")
    for kind, value in (("Report", report), ("Finding", report.findings[0])):
        assert isinstance(value, getattr(recursive_gate, kind))
        assert [name for name in then[kind] if not hasattr(value, name)] == []
    with pytest.raises(recursive_gate.GateError) as raised:
        recursive_gate.audit(server.path, "no-such-branch")
    assert raised.value.cause and raised.value.remedy
