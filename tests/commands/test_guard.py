import json

import pytest
from project import CONFIG, FOLDER, PLAN, SUMMARY, SUMMARY_ADDENDUM, as_locked, draft_text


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
