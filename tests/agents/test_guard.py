import json
from operator import itemgetter

import pytest
from project import CONFIG, FOLDER, PLAN, SUMMARY, SUMMARY_ADDENDUM, as_locked, draft_text

pytestmark = pytest.mark.slow


def event(project, path, tool="Write"):
    return json.dumps(
        {
            "hook_event_name": "PreToolUse",
            "tool_name": tool,
            "cwd": str(project.path),
            "tool_input": {"file_path": path},
        }
    )


def test_guard_refuses_only_writes_to_locked_documents(landed):
    (landed.path / "shortcut.md").symlink_to(PLAN)
    landed.write("docs/example.md", landed.read(PLAN))
    landed.draft(SUMMARY_ADDENDUM)
    for path in (PLAN, str(landed.path / PLAN), "shortcut.md"):
        assert (
            f"recursive-gate addendum {PLAN}" in landed.cli("guard", stdin=event(landed, path), cwd="..", code=2).stderr
        )
    for allowed in (
        *(event(landed, path) for path in (SUMMARY_ADDENDUM, "docs/example.md", "new.md")),
        event(landed, PLAN, "Read"),
    ):
        assert landed.cli("guard", stdin=allowed).stderr == ""
    landed.cli("guard", f"/{PLAN}", cwd="app", code=2)
    landed.cli("guard", "-C", FOLDER, "02-to-be-plan.md", code=2)


def test_guard_lets_a_faulty_lock_be_mended_but_not_a_sealed_one_be_edited_further(landed):
    landed.write(SUMMARY_ADDENDUM, as_locked(draft_text(SUMMARY_ADDENDUM).replace("[x]", "[ ]")))
    landed.tamper(SUMMARY, rehash=False)
    landed.cli("guard", SUMMARY_ADDENDUM)
    landed.cli("guard", SUMMARY, code=2)


def test_guard_follows_the_configuration_and_survives_a_broken_one(landed):
    landed.write(CONFIG, "locked-paths: [skills/]\n")
    landed.lock("skills/csv.md")
    landed.cli("guard", "skills/csv.md", code=2)
    landed.write(CONFIG, "rules: [\n")
    landed.cli("guard", PLAN, code=2)


@pytest.mark.parametrize("unreadable", ["", "{", "[]", '{"tool_name": "Edit"}', "[" * 100_000], ids=range(5))
def test_guard_warns_of_an_event_that_it_cannot_read(project, unreadable):
    done = project.cli("guard", stdin=unreadable)
    assert done.stderr.startswith("warning: ") and "commit hook" in json.loads(done.stdout)["systemMessage"]


def patch(verb, path):
    return f"*** Begin Patch\n*** Add File: notes.txt\n+a\n*** {verb} File: {path}\n@@\n-a\n+b\n*** End Patch\n"


def claude_reason(answer):
    assert list(answer) == ["hookSpecificOutput"] and answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    return answer["hookSpecificOutput"]["permissionDecisionReason"]


def events_of_each_agent(top, path):
    """Each with the way to find the reason in its answer."""
    claude = {"hook_event_name": "PreToolUse", "cwd": top}
    cursor = {"hook_event_name": "preToolUse", "conversation_id": "c", "workspace_roots": [top]}
    copilot = {"sessionId": "s", "timestamp": 1, "cwd": top}
    gemini = {"hook_event_name": "BeforeTool", "timestamp": "t", "cwd": top}
    for tool, arguments in (("apply_patch", patch("Delete", path)), ("Bash", f"echo a > {path}")):
        yield claude | {"tool_name": tool, "tool_input": {"command": arguments}}, claude_reason
    for sent in (
        {"tool_name": "Delete", "tool_input": {"file_path": f"{top}/{path}"}},
        {"tool_name": "StrReplace", "tool_input": {"path": path, "old_string": "a", "new_string": "b"}},
        {"tool_name": "ApplyPatch", "tool_input": patch("Update", path)},
        {"hook_event_name": "beforeShellExecution", "command": f"rm {path}"},
    ):
        yield cursor | sent, itemgetter("agent_message")
    for sent in (
        {"toolName": "edit", "toolArgs": json.dumps({"path": path, "old_str": "a", "new_str": "b"})},
        {"toolName": "apply_patch", "toolArgs": patch("Update", path)},
        {"toolName": "powershell", "toolArgs": {"command": "Set-Content -Path " + path.replace("/", "\\") + " a"}},
    ):
        yield copilot | sent, itemgetter("permissionDecisionReason")
    in_folder = {"command": f"rm ../{path}", "dir_path": "app"}
    for tool, arguments in (("write_file", {"file_path": path}), ("run_shell_command", in_folder)):
        yield gemini | {"tool_name": tool, "tool_input": arguments}, itemgetter("reason")


def test_each_agent_is_answered_in_its_own_protocol(landed):
    for sent, reason_in in events_of_each_agent(str(landed.path), PLAN):
        done = landed.cli("guard", stdin="\ufeff" + json.dumps(sent), cwd="..", code=2)
        assert reason_in(json.loads(done.stdout)) == done.stderr.strip() and f"addendum {PLAN}" in done.stderr
    for sent, _ in events_of_each_agent(str(landed.path), "app/report.py"):
        done = landed.cli("guard", stdin=json.dumps(sent), cwd="..")
        needs_permission = "conversation_id" in sent
        assert done.stdout + done.stderr == ('{"permission": "allow"}\n' if needs_permission else "")


@pytest.mark.parametrize("sent", ["{", '{"conversation_id": "c", "tool_name": "Write"}'])
def test_cursor_gets_permission_for_a_call_that_cannot_be_read(project, sent):
    assert json.loads(project.cli("guard", stdin=sent).stdout)["permission"] == "allow"


def test_the_seal_decides_whatever_is_on_disk(landed):
    landed.draft(SUMMARY_ADDENDUM)
    landed.cli("guard", SUMMARY_ADDENDUM)
    landed.lock(SUMMARY_ADDENDUM)
    landed.commit()
    landed.draft(SUMMARY_ADDENDUM)
    landed.cli("guard", SUMMARY_ADDENDUM, code=2)
    landed.remove(PLAN)
    landed.follow(landed.cli("guard", PLAN, code=2).stderr.split("`")[1])
    assert (landed.path / PLAN).exists()


def test_under_seal_at_merge_only_what_has_landed_is_closed(landed):
    landed.write(CONFIG, "seal-at: merge\n")
    landed.land()
    landed.lock(SUMMARY_ADDENDUM)
    landed.commit()
    landed.cli("guard", SUMMARY_ADDENDUM)
    landed.cli("guard", PLAN, code=2)
    landed.git("branch", "-f", "main")
    landed.cli("guard", SUMMARY_ADDENDUM, code=2)


def test_the_usual_paths_load_nothing_heavy_even_with_a_configuration(landed):
    landed.write(CONFIG, "require-run: [app/**]\nlocked-paths: [skills/]\n")
    landed.draft(SUMMARY_ADDENDUM)
    landed.cli("guard", PLAN, code=2)
    for path, code in ((PLAN, 2), (SUMMARY_ADDENDUM, 0), ("app/report.py", 0)):
        imports = landed.cli("guard", stdin=event(landed, path), code=code, PYTHONPROFILEIMPORTTIME="1").stderr
        loaded = {line.rpartition("| ")[2].strip() for line in imports.splitlines()}
        assert "json" in loaded and not loaded & {"git", "click", "yaml", "pathspec", "recursive_gate.rules.catalog"}


def test_a_damaged_cache_unlocks_nothing(landed):
    landed.draft(PLAN)
    landed.cli("guard", PLAN, code=2)
    (cache,) = landed.path.glob(".git/recursive-gate/cache/*.sqlite")
    cache.write_bytes(cache.read_bytes().replace(b"02-to-be-plan", b"02-to-be-plam"))
    landed.cli("guard", PLAN, code=2)
