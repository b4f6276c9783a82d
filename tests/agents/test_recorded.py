"""Replays the events that real agents sent in `tests/run --clients`.

A file is named after the agent, and the agents that had hooks. `RECURSIVE_GATE_TEST_UPDATE=1` records them anew.
"""

import json
from pathlib import Path

import pytest
from project import PLAN, SUMMARY

pytestmark = pytest.mark.slow

RECORDED = Path(__file__).parent / "recorded"
# The exit code of a refusal, and the keys under which the agent was seen to find the reason.
REFUSALS = {
    "claude.claude": (2, ["hookSpecificOutput", "permissionDecisionReason"]),
    "codex.codex": (2, ["hookSpecificOutput", "permissionDecisionReason"]),
    "copilot.copilot": (2, ["permissionDecisionReason"]),
    "copilot.claude": (0, ["permissionDecisionReason"]),
    "copilot.claude+copilot": (2, ["permissionDecisionReason"]),
    "gemini.gemini": (2, ["reason"]),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_two_refusals_and_one_send_back(landed, name):
    landed.tamper(SUMMARY)
    refusal_code, keys = REFUSALS[name]
    reasons = []
    send_backs = []
    for line in (RECORDED / f"{name}.jsonl").read_text().splitlines():
        call = json.loads(line.replace("/machine/project", landed.path.as_posix()))
        done = landed.run("recursive-gate", *call["command"].split(), stdin=json.dumps(call["event"]), cwd="..")
        if not done.stdout:
            assert (done.returncode, done.stderr) == (0, "")
        elif call["command"] == "guard":
            assert done.returncode == refusal_code
            answer = json.loads(done.stdout)
            for key in keys:
                answer = answer[key]
            reasons.append(answer)
        else:
            send_backs.append(json.loads(done.stdout)["reason"])

    edit, commit = reasons
    assert f"{PLAN} is locked" in edit and "--no-verify" in commit
    assert len(send_backs) == 1 and SUMMARY in send_backs[0]
