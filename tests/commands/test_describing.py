"""`status`, `log`, `export`, `guard`, `explain`, help and completion."""

import json

import pytest
from project import CONFIG, FOLDER, PHASES, PLAN, ROOT, SUMMARY, SUMMARY_ADDENDUM, as_locked, draft_text, file_list

from recursive_gate.cli.group import cli
from recursive_gate.rules import manual
from recursive_gate.rules.catalog import RULES

NEXT = ".recursive/run/08-next"


def test_the_board(landed):
    landed.tamper()
    landed.plan(NEXT)
    landed.draft(PLAN.replace(FOLDER, NEXT))
    assert landed.cli("status").stdout.splitlines()[:5] == [
        ".recursive/run/  req wt 1  1.5 2  3  3.5 4  5  6  7  8   next",
        "  07-export      #   #  #      !  #      #  #            blocked by locked-edited",
        "  08-next        #   #  #      o  .      .  .            02-to-be-plan.md",
        "",
        "2 runs: 0 complete, 1 under way, 1 blocked",
    ]
    (run,) = json.loads(landed.cli("status", "07", "--format", "json").stdout)["runs"]
    assert (run["id"], run["next"], run["blockers"][0]["rule"]) == ("07-export", None, "locked-edited")
    assert f"recursive-gate lock {NEXT}/02-to-be-plan.md" in landed.cli("status", "08-next").stdout


def test_a_board_of_300_runs_fits_a_screen_and_keeps_what_matters(project):
    for number in range(300):
        project.lock(f".recursive/run/{number:03}-queued/00-requirements.md")
    project.land()
    project.tamper(".recursive/run/005-queued/00-requirements.md")
    board = project.cli("status").stdout
    assert len(board.splitlines()) < 32 and "005-queued" in board and "275 not shown" in board
    assert project.cli("status", "--all").stdout.count("-queued") == 300


def test_the_chain_of_custody(project):
    project.plan()
    project.draft(PLAN)
    commits = [project.commit()]
    for act in (
        lambda: project.lock(PLAN),
        project.tamper,
        lambda: project.cli("addendum", PLAN, "--from-edit", "--lock"),
    ):
        act()
        commits.append(project.commit())
    project.land()
    project.remove(PLAN)
    events = json.loads(project.cli("log", PLAN, "--format", "json").stdout)["events"]
    own = [(event["action"], event["commit"]) for event in events if event["path"] == PLAN]
    assert own == [*zip(["drafted", "sealed", "rewritten", "restored"], commits, strict=True), ("deleted", None)]
    assert "addendum sealed" in project.cli("log", PLAN).stdout


def test_export_gives_true_runs_with_a_patch_that_applies(project):
    start = project.git("rev-parse", "HEAD")
    project.write("app/logo.png", b"\x89PNG\0secret")
    project.finish("app/report.py", "app/new.py", summary=file_list("app/report.py", "app/new.py", "app/logo.png"))
    project.finish("app/legacy.py", folder=NEXT)
    project.land()
    project.code("app/report.py")
    project.lock(SUMMARY_ADDENDUM, file_list("app/report.py"))
    project.tamper(PLAN.replace(FOLDER, NEXT))
    project.plan(".recursive/run/09-open")
    project.land()
    done = project.cli("export")
    (line,) = map(json.loads, done.stdout.splitlines())
    assert [document["path"] for document in line["documents"]] == [*PHASES[:5], SUMMARY_ADDENDUM, *PHASES[5:]]
    assert (
        line["run"] == "07-export" and line["documents"][3]["text"] == project.read(PLAN) and len(line["commits"]) == 4
    )
    assert "08-next: it has errors: locked-edited" in done.stderr and "09-open: it is not finished" in done.stderr
    assert "secret" not in line["diff"] and "legacy" not in line["diff"] and ".recursive" not in line["diff"]
    project.git("switch", "-q", "--detach", start)
    assert project.run("git", "apply", "--exclude=*.png", stdin=line["diff"]).returncode == 0
    assert project.read("app/report.py").strip() == project.git("show", "main:app/report.py")


def test_export_finds_code_that_was_committed_before_its_summary(project):
    project.git("switch", "-q", "main")
    project.plan()
    project.commit()
    for path in ("app/report.py", "README.md"):
        project.code(path)
        project.commit()
    for path in PHASES[4:]:
        project.lock(path, file_list("app/report.py"))
    project.commit()
    diff = json.loads(project.cli("export").stdout)["diff"]
    assert diff.count("diff --git") == 1 and "+++ b/app/report.py" in diff


def test_export_has_the_listed_code_of_unfinished_commits_and_no_other(project):
    project.git("switch", "-q", "main")
    project.plan()
    project.code("app/early.py", "scratch.txt")
    project.commit()
    project.finish(summary=file_list("app/early.py", "app/report.py"))
    project.commit()
    diff = json.loads(project.cli("export").stdout)["diff"]
    assert [line[6:] for line in diff.splitlines() if line.startswith("+++")] == ["app/early.py", "app/report.py"]


def test_export_leaves_out_a_waived_run_unless_asked(landed):
    landed.tamper()
    landed.land()
    landed.cli("baseline")
    landed.commit()
    assert landed.cli("export").stdout == "" and json.loads(landed.cli("export", "--include-waived").stdout)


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


def test_explain_and_the_rules_page_have_one_source(project):
    page = (ROOT / "docs/rules.md").read_text()
    assert page == manual.document(), "run: python -m recursive_gate.rules.manual > docs/rules.md"
    assert project.cli("explain", "qa-failed").stdout in page
    assert all("Fix: " in manual.page(rule) for rule in RULES)


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_help_has_an_example_of_its_command(project, name):
    assert f"recursive-gate {name}" in project.cli(name, "--help").stdout.partition("Examples:")[2]


def test_bash_completes_commands_and_rules(project):
    script = (
        'eval "$(recursive-gate completion bash)"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));'
        '_recursive_gate_completion recursive-gate; echo "${COMPREPLY[@]}"'
    )
    assert project.run("bash", "-c", script, LINE="recursive-gate ad").stdout == "addendum\n"
    assert project.run("bash", "-c", script, LINE="recursive-gate explain qa").stdout == "qa-failed qa-unsigned\n"
