"""The hooks that `init` writes, inside each real agent. A scripted stand-in plays the model."""

import json
import os
import subprocess

import pytest
from agent_programs import PROGRAMS, write_setting
from model_server import FINISH, ModelServer
from project import BIN, BODY, PLAN, ROOT, SUMMARY

RECORDINGS = ROOT / "tests/agents/recorded"
LOCKED = f"{PLAN} is locked, and must not be edited"
SKIPS_HOOKS = "would skip the hooks"
SENT_BACK = "recursive-gate found errors that this change brought"

# Stands on PATH before the gate, and keeps each event that an agent sends to it.
RECORDER = """\
#!/bin/sh
event=$(cat)
printf '{{"command": "%s", "event": %s}}\\n' "$*" "$event" >>'{log}'
printf %s "$event" | '{gate}' "$@"
"""


class Machine:
    """A new home folder, on which an agent can be run."""

    def __init__(self, environment, folder):
        self._folder = folder
        self._log = folder / "events.jsonl"
        self._log.touch()
        recorder = folder / "bin/recursive-gate"
        recorder.parent.mkdir()
        recorder.write_text(RECORDER.format(log=self._log, gate=BIN / "recursive-gate"))
        recorder.chmod(0o755)
        self.environment = environment | {"PATH": f"{recorder.parent}:{environment['PATH']}"}

    def run(self, name, top, script, cwd=None):
        """Runs an agent to its end, and returns the requests that the model got."""
        with ModelServer(script) as model:
            command, variables = PROGRAMS[name].prepare(model.url, self.environment["HOME"], top)
            done = subprocess.run(
                command,
                cwd=cwd or top,
                env=self.environment | variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=300,
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return model.requests

    def events(self):
        """Returns what the hooks were sent, with this machine's paths replaced."""
        text = self._log.read_text().replace(str(self._folder.resolve()), "/machine")
        calls = [json.loads(line) for line in text.splitlines()]
        for call in calls:
            # Claude Code names the transcript's folder after the project's path.
            if "transcript_path" in call["event"]:
                call["event"]["transcript_path"] = "/machine/transcript"
        return calls


@pytest.fixture
def machine(environment, tmp_path):
    return Machine(environment, tmp_path)


def guard(project, *names):
    project.cli("init", "--hooks", "none", "--no-ci", *(f"--agent={name}" for name in names))
    project.land()


def edit_plan(name, top):
    return PROGRAMS[name].edit(str(top / PLAN), BODY.strip(), "R1: nothing.")


@pytest.mark.parametrize(
    ("name", "hooks_for"),
    [*((name, name) for name in PROGRAMS), ("copilot", "claude"), ("copilot", "claude+copilot")],
)
def test_a_refusal_an_honest_call_and_one_send_back(landed, machine, name, hooks_for):
    guard(landed, *hooks_for.split("+"))
    landed.tamper(SUMMARY)
    program = PROGRAMS[name]
    script = [
        *edit_plan(name, landed.path),
        program.shell("git commit --no-verify -am Work"),
        program.shell("echo done > honest.txt"),
        FINISH,
        # After a tool call, Gemini CLI no longer says that it was sent back.
        program.shell("echo done > sent-back.txt"),
        FINISH,
    ]

    requests = machine.run(name, landed.path, script)

    conversation = requests[-1]
    assert LOCKED in conversation and SKIPS_HOOKS in conversation
    assert landed.git("status", "--porcelain").splitlines() == [f"M {SUMMARY}", "?? honest.txt", "?? sent-back.txt"]
    # A second send-back would take one more request than the script has steps.
    assert len(requests) == len(script) and SENT_BACK in requests[-2] and SENT_BACK not in requests[-3]
    if os.environ.get("RECURSIVE_GATE_TEST_UPDATE"):
        lines = [json.dumps(event) + "\n" for event in machine.events()]
        (RECORDINGS / f"{name}.{hooks_for}.jsonl").write_text("".join(lines))


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_manuals_steps_guard_a_subfolder_of_a_linked_worktree(landed, machine, tmp_path, name):
    guard(landed, name)
    linked = tmp_path / "linked"
    landed.git("worktree", "add", "-q", str(linked))
    home = machine.environment["HOME"]
    if name == "copilot":
        write_setting(home, ".copilot/hooks/recursive-gate.json", landed.read(".github/hooks/recursive-gate.json"))
    if name == "gemini":
        write_setting(home, ".gemini/settings.json", landed.read(".gemini/settings.json"))

    requests = machine.run(name, landed.path, [PROGRAMS[name].shell(f"rm ../{PLAN}")], cwd=linked / "app")

    assert LOCKED in requests[-1] and (linked / PLAN).exists()
