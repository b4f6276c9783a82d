import json

import pytest
from project import CONFIG, PLAN, SUMMARY

pytestmark = pytest.mark.slow

FIRST, AGAIN = {"stop_hook_active": False}, {"stop_hook_active": True}
# An agent's first stop event, what it adds once it has been sent back, and the decision that it understands.
AGENTS = {
    "claude and codex": ({"hook_event_name": "Stop"} | FIRST, AGAIN, "block"),
    "copilot": ({"timestamp": 1, "stopReason": "end_turn"} | FIRST, AGAIN, "block"),
    "gemini": ({"hook_event_name": "AfterAgent"} | FIRST, AGAIN, "deny"),
    "cursor": ({"conversation_id": "c", "status": "completed", "loop_count": 0}, {"loop_count": 1}, None),
    "one that does not count": ({"hook_event_name": "Stop", "session_id": "s"}, {}, "block"),
    "one with no session either": ({}, {}, "block"),
}


def stop(project, event, **options):
    return json.loads(project.cli("hook", "stop", stdin=json.dumps(event), **options).stdout or "{}")


def test_each_agent_is_sent_back_once_with_the_fix(landed):
    assert stop(landed, FIRST) == {}
    landed.tamper()
    for name, (event, repeat, decision) in AGENTS.items():
        answer = stop(landed, event)
        reason = answer.pop("reason" if decision else "followup_message")
        assert answer == ({"decision": decision} if decision else {}), name
        assert "locked-edited" in reason and f": recursive-gate addendum {PLAN}" in reason
        assert stop(landed, event | repeat) == {}, name


def sent_back(project, *events):
    return [bool(stop(project, event)) for event in events]


def test_an_agent_that_forgets_is_still_sent_back_once_in_each_turn(landed):
    landed.tamper()
    first, second = ({"session_id": "s", "prompt": prompt} | FIRST for prompt in ("First", "Second"))
    assert sent_back(landed, first, first, first, second) == [True, False, False, True]

    unnamed = {"session_id": "t"} | FIRST
    assert sent_back(landed, unnamed, unnamed, unnamed, unnamed | AGAIN, unnamed) == [True, False, True, False, True]


def test_the_gates_own_words_as_the_next_prompt_are_no_new_turn(landed):
    landed.tamper()
    event = {"session_id": "s", "prompt": "First"} | FIRST
    assert stop(landed, event | {"prompt": stop(landed, event)["reason"]}) == {}


def test_a_prompt_that_is_used_again_is_sent_back_for_new_errors(landed):
    event = {"session_id": "s", "prompt": "Go on"} | FIRST
    for _ in range(2):
        landed.tamper()
        assert stop(landed, event)
        landed.git("restore", PLAN)
        assert not stop(landed, event | AGAIN)


def test_of_two_hooks_for_one_stop_only_one_speaks(landed):
    landed.tamper()
    own = {"sessionId": "s", "timestamp": 1} | FIRST
    claudes = {"hook_event_name": "Stop", "session_id": "s", "timestamp": "t"} | FIRST
    assert sent_back(landed, own, claudes, own, claudes) == [True, False, False, False]


def test_nobody_is_sent_back_if_that_cannot_be_recorded(landed):
    landed.tamper()
    landed.write(".git/recursive-gate/sent-back", "")
    done = landed.cli("hook", "stop", stdin=json.dumps(FIRST))
    assert done.stdout == "" and done.stderr.startswith("warning: ")


def test_old_faults_and_warnings_send_nobody_back(landed):
    landed.tamper()
    landed.land()
    landed.code("app/report.py")
    assert stop(landed, FIRST) == {}
    landed.tamper(SUMMARY)
    landed.commit()
    reason = stop(landed, FIRST)["reason"]
    assert SUMMARY in reason and PLAN not in reason and "diff-no-run" not in reason


def test_every_root_of_a_workspace_is_judged_unless_the_user_stopped_the_agent(landed, tmp_path):
    landed.tamper()
    event = {"workspace_roots": [str(tmp_path), str(landed.path)], "loop_count": 0}
    assert str(landed.path) in stop(landed, event, cwd="..")["followup_message"]
    assert stop(landed, event | {"status": "aborted"}) == {}


@pytest.mark.parametrize("sent", ["", "[]", json.dumps(FIRST), '{"cwd": "/nowhere"}'])
def test_no_verdict_is_a_warning_and_never_a_failure(project, sent):
    project.write(CONFIG, "rules: [\n")
    done = project.cli("hook", "stop", stdin=sent)
    assert done.stdout == "" and done.stderr.startswith("warning: ")
