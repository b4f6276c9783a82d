"""What `init` sets up for each agent, run as that agent would run it."""

import json
import shutil

import pytest
from project import PLAN

from recursive_gate.setup.agents import AGENTS

pytestmark = pytest.mark.slow

EVERY_AGENT = [word for name in AGENTS for word in ("--agent", name)]
HEADING = "## Locked documents (recursive-gate)"


def init(project, *options, **more):
    return project.cli("init", "--hooks", "none", "--no-ci", *options, **more)


def installed_lines(project):
    """Each agent's guard and stop commands."""
    lines = []
    for agent in AGENTS.values():
        hooks = json.loads(project.read(agent.settings_file))["hooks"]
        entries = (hooks[event][-1] for event, _ in (agent.guard, agent.stop))
        lines.append(tuple(entry.get("hooks", [entry])[0]["command"] for entry in entries))
    return set(lines)


def edit_of(path):
    return json.dumps({"tool_name": "Edit", "tool_input": {"file_path": path}})


def test_the_installed_commands_refuse_with_the_gate_and_allow_without_it(landed):
    init(landed, *EVERY_AGENT)
    landed.tamper()
    shell = shutil.which("sh")
    stop_event = json.dumps({"stop_hook_active": False})
    for guard, stop in installed_lines(landed):
        assert landed.run(shell, "-c", guard, stdin=edit_of(PLAN)).returncode == 2
        assert landed.run(shell, "-c", guard, stdin=edit_of("app/report.py")).returncode == 0
        assert "locked-edited" in landed.run(shell, "-c", stop, stdin=stop_event).stdout
        for line, event in ((guard, edit_of(PLAN)), (stop, stop_event)):
            done = landed.run(shell, "-c", line, stdin=event, PATH="/nowhere")
            assert (done.returncode, done.stdout) == (0, "")


def test_the_same_commands_work_in_powershell(landed, tool):
    powershell = tool("pwsh"), "-NoProfile", "-Command"
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    init(landed, *EVERY_AGENT)
    for guard, stop in installed_lines(landed):
        done = landed.run(*powershell, guard, stdin=edit_of(PLAN), **quiet)
        assert done.returncode == 0 and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
        for line in (guard, stop):
            missing = line.replace("recursive-gate", "no-such-gate")
            done = landed.run(*powershell, missing, stdin=edit_of(PLAN), **quiet)
            assert (done.returncode, done.stdout) == (0, "")


def test_each_agent_gets_the_note_once_and_a_second_init_changes_nothing(project):
    bridge = "<!-- RECURSIVE-MODE-AGENTS:START -->\nLock with `recursive-lock`.\n<!-- RECURSIVE-MODE-AGENTS:END -->\n"
    project.write("AGENTS.md", bridge)
    project.write("AGENTS.override.md", "Be brief.\n")
    project.write(".claude/CLAUDE.md", "Run the tests.\n")
    assert "/hooks" in init(project, *EVERY_AGENT).stdout
    assert "no file needs to change" in init(project, *EVERY_AGENT).stdout
    for path in (
        "AGENTS.md",
        "AGENTS.override.md",
        ".claude/CLAUDE.md",
        "GEMINI.md",
        ".github/copilot-instructions.md",
    ):
        assert project.read(path).count(HEADING) == 1
    assert project.read("AGENTS.md").startswith(bridge) and not (project.path / "CLAUDE.md").exists()
    assert json.loads(project.read(".cursor/hooks.json"))["version"] == 1


def test_instructions_that_lead_to_agents_md_get_no_second_note(project):
    project.write("CLAUDE.md", "@AGENTS.md\n")
    (project.path / "GEMINI.md").symlink_to("AGENTS.md")
    init(project)
    assert project.read("CLAUDE.md") == "@AGENTS.md\n" and project.read("GEMINI.md").count(HEADING) == 1


def test_agents_in_use_get_the_note_and_are_offered_hooks(project):
    project.write("CLAUDE.md", "Run the tests.\n")
    project.write(".cursor/rules/style.mdc", "Be brief.\n")
    said = init(project).stdout
    assert HEADING in project.read("CLAUDE.md") and not (project.path / ".claude").exists()
    project.follow(next(line for line in said.splitlines() if "--agent claude --agent cursor" in line))
    assert "--agent" not in init(project).stdout


def test_the_released_guard_entry_is_brought_up_to_date(project):
    old = {
        "matcher": "Edit|MultiEdit|Write|NotebookEdit",
        "hooks": [{"type": "command", "command": "recursive-gate guard"}],
    }
    project.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [old]}}, indent="\t"))
    init(project, "--guard")
    (entry,) = json.loads(project.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert "Bash" in entry["matcher"] and '\n\t"hooks"' in project.read(".claude/settings.json")


def test_the_released_entry_for_cursor_gains_the_patch_tools(project):
    old = {"command": "recursive-gate guard; test $? -ne 2; exit $((2*$?))", "matcher": "Write|Delete|Shell"}
    project.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": {"preToolUse": [old]}}))
    init(project, "--agent", "cursor")
    (entry,) = json.loads(project.read(".cursor/hooks.json"))["hooks"]["preToolUse"]
    assert {"StrReplace", "ApplyPatch", "Write", "Delete", "Shell"} == set(entry["matcher"].split("|"))


def test_claude_also_gets_local_hooks_that_stay_out_of_commits(project):
    project.write(".claude/settings.local.json", '{"model": "x"}')
    assert "git ignores" not in init(project, "--agent", "claude").stdout
    shared = json.loads(project.read(".claude/settings.json"))
    assert json.loads(project.read(".claude/settings.local.json")) == {"model": "x"} | shared
    assert "local" not in project.git("status", "--porcelain", "--untracked-files=all")


@pytest.mark.parametrize("text", ["// A comment\n{}", "[]", '{"hooks": []}', '{"hooks": {"AfterAgent": 1}}'])
def test_settings_that_cannot_be_merged_are_named_and_nothing_is_written(project, text):
    project.write(".gemini/settings.json", text)
    project.commit()
    assert ".gemini/settings.json" in init(project, "--agent", "gemini", code=2).stderr
    assert project.git("status", "--porcelain") == ""


def test_what_init_wrote_needs_no_run_but_code_beside_it_does(project):
    project.write(".prettierrc", "{}")
    project.land()
    project.cli("init", "--hooks", "none", "--require-run", "**", *EVERY_AGENT)
    assert {found.rule for found in project.staged().findings} == {"workflow-changed"}
    project.code(".claude/hooks/run.py")
    assert [(found.rule, found.path) for found in project.staged().errors] == [("diff-no-run", ".claude/hooks/run.py")]


def test_a_sparse_checkout_loses_nothing_that_is_not_on_disk(project):
    project.write(".claude/settings.json", '{"model": "x"}')
    project.write(".github/copilot-instructions.md", "Be brief.\n")
    project.write(".github/workflows/ci.yml", "on: push\njobs: {gate: {steps: [run: recursive-gate check]}}\n")
    project.land()
    project.git("sparse-checkout", "set", "app")
    said = project.cli("init", "--hooks", "none", "--guard").stdout
    assert "updated .claude/settings.json" in said and "recursive-gate.yml" not in said
    assert json.loads(project.read(".claude/settings.json"))["model"] == "x"
    assert project.read(".github/copilot-instructions.md").startswith("Be brief.\n")


@pytest.mark.parametrize(("matcher", "entries"), [("Edit|Write", 2), ("Edit|Write|Bash", 1), (".*", 1)])
def test_a_guard_that_was_set_up_by_hand_is_joined_by_one_that_sees_the_shell(project, matcher, entries):
    theirs = {"matcher": matcher, "hooks": [{"type": "command", "command": "recursive-gate guard"}]}
    project.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [theirs]}}))
    for _ in range(2):
        init(project, "--guard")
    written = json.loads(project.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert written[0] == theirs and len(written) == entries
