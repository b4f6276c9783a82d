"""The real GSD, OpenSpec and BMAD programs, without a network. Each step is committed under the hook.

Where a workflow leaves the writing to an agent, the test writes what its instructions ask for.
"""

import os
import re

import pytest
from project import CONFIG, TOOLS, errors, rules
from tools import absent

pytestmark = pytest.mark.slow

PROGRAMS = TOOLS / "workflows/node_modules/.bin"
GSD_TOOLS = ("node", ".claude/get-shit-done/bin/gsd-tools.cjs")
ROADMAP = "# Roadmap\n\n## Milestone v1.0: First\n\n## Phases\n"
DELTA = """## ADDED Requirements

### Requirement: Lockout
The system SHALL lock an account after five tries.

#### Scenario: Sixth try
- **WHEN** a sixth try comes
- **THEN** it is refused
"""


class Team:
    """A project with the commit hook, whose code needs a run."""

    def __init__(self, project, layout, unshare):
        (PROGRAMS / "openspec").exists() or absent("the workflows' programs are not installed")
        self.project = project
        self.offline = (unshare, "--net", "--map-root-user")
        if project.run(*self.offline, "true").returncode:
            absent("a network namespace cannot be made here")

        self.home = project.path.parent / "home"
        self.home.mkdir()
        project.write(CONFIG, f"use-layouts: [{layout}]\nrequire-run: [app/]\n")
        project.cli("init", "--hooks", "plain", "--no-ci")
        project.land()

    def run(self, *command):
        done = self.project.run(
            *self.offline,
            *command,
            PATH=f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            HOME=str(self.home),
            XDG_CONFIG_HOME=str(self.home),
            DO_NOT_TRACK="1",
            npm_config_offline="true",
            npm_config_prefix=str(self.home),
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def edit(self, path, old, new):
        assert old in self.project.read(path)
        self.project.write(path, self.project.read(path).replace(old, new))

    def commit(self):
        self.project.git("add", "-A")
        self.project.git("commit", "-m", "Step")

    def merge(self):
        """Lands the branch, and returns the rules that its pull request was warned about."""
        self.commit()
        report = self.project.check(base="main", head="HEAD", merge=True)
        assert errors(report) == []
        self.project.land()
        return rules(report)

    def refusal(self):
        """Returns what the hook says against the files on disk, and drops them."""
        self.project.git("add", "-A")
        done = self.project.run("git", "commit", "-m", "Step")
        assert done.returncode != 0
        self.project.git("reset", "-q", "--hard")
        return done.stdout + done.stderr

    def only_file(self, pattern):
        (file,) = self.project.path.glob(pattern)
        return file.relative_to(self.project.path).as_posix()


def gsd_phase(team, name, planning=".planning", options=()):
    team.run(*GSD_TOOLS, "phase", "add", name, *options)
    folder = team.only_file(f"{planning}/phases/*-{name}")
    number = folder.rpartition("/")[2].partition("-")[0]
    team.run(*GSD_TOOLS, "template", "fill", "plan", "--phase", number, *options)
    team.commit()
    team.project.code(f"app/{name}.py")
    team.commit()

    team.run(*GSD_TOOLS, "template", "fill", "summary", "--phase", number, *options)
    summary = team.only_file(f"{folder}/*-SUMMARY.md")
    team.edit(summary, "created: []", f"created: [app/{name}.py]")
    team.commit()
    team.project.write(summary, team.project.read(summary) + "\n## Self-Check: PASSED\n\n- FOUND: it\n")
    team.commit()
    team.run(*GSD_TOOLS, "phase", "complete", number, *options)
    team.merge()


def test_gsd(project, tool):
    team = Team(project, "gsd", tool("unshare"))
    team.run("get-shit-done-cc", "--claude", "--local")
    assert team.merge() == ["workflow-changed"]

    project.write(".planning/ROADMAP.md", ROADMAP)
    project.write(".planning/STATE.md", "---\nmilestone: v1.0\n---\n# State\n")
    project.write(".planning/REQUIREMENTS.md", "- [ ] **AUTH-01**: Lock accounts\n")
    gsd_phase(team, "login")

    team.run(*GSD_TOOLS, "phases", "clear", "--confirm")
    said = team.refusal()
    assert "locked-deleted" in said and ".planning/milestones/" in said

    team.run(*GSD_TOOLS, "milestone", "complete", "v1.0", "--archive-phases")
    project.remove(".planning/REQUIREMENTS.md")
    assert team.merge() == []
    team.only_file(".planning/milestones/v1.0-phases/*/*-SUMMARY.md")

    gsd_phase(team, "billing")
    team.run(*GSD_TOOLS, "workstream", "create", "next", "--migrate-name", "first")
    assert team.merge() == ["locked-moved"]
    gsd_phase(team, "refunds", ".planning/workstreams/first", ("--ws", "first"))
    team.run(*GSD_TOOLS, "workstream", "complete", "first")
    assert team.merge() == []

    team.edit(team.only_file(".planning/milestones/ws-*/phases/*-refunds/*-PLAN.md"), "Objective", "Wish")
    assert "locked-edited" in team.refusal()

    team.run("get-shit-done-cc", "--claude", "--local", "--minimal")
    assert team.merge() == ["workflow-changed"]
    assert project.audit("main").ok


def test_openspec(project, tool):
    team = Team(project, "openspec", tool("unshare"))
    team.run("openspec", "init", "--tools", "claude,cursor,codex,github-copilot")
    assert team.merge() == ["workflow-changed"]

    change = "openspec/changes/add-lockout"
    team.run("openspec", "new", "change", "add-lockout")
    why = "People guess passwords, and nothing stops them from trying for ever."
    project.write(f"{change}/proposal.md", f"## Why\n\n{why}\n\n## What Changes\n\n- Lock accounts.\n")
    project.write(f"{change}/specs/auth/spec.md", DELTA)
    project.write(f"{change}/tasks.md", "- [ ] 1.1 Count the tries\n")
    team.commit()
    project.code("app/lockout.py")
    team.edit(f"{change}/tasks.md", "[ ]", "[x]")
    assert team.merge() == []

    team.run("openspec", "archive", "add-lockout", "--yes")
    assert team.merge() == []
    assert "five tries" in project.read("openspec/specs/auth/spec.md")
    team.edit(team.only_file("openspec/changes/archive/*/specs/auth/spec.md"), "five", "fifty")
    assert "locked-edited" in team.refusal()

    # An update rewrites the skills that an earlier version wrote.
    for skill in project.path.glob(".*/skills/openspec-*/SKILL.md"):
        skill.write_text(re.sub(r"generatedBy: .*", 'generatedBy: "1.0.0"', skill.read_text()))
    team.merge()
    team.run("openspec", "update")
    assert team.merge() == ["workflow-changed"]
    assert project.audit("main").ok


def test_bmad(project, tool):
    team = Team(project, "bmad", tool("unshare"))
    install = ("bmad-method", "install", "--directory", ".", "--modules", "bmm", "--yes")
    team.run(*install, "--tools", "claude-code")
    assert team.merge() == ["workflow-changed"]

    template = project.read(".claude/skills/bmad-build/spec-template.md")
    specs = {
        "_bmad-output/implementation-artifacts/spec-lockout.md": "app/lockout.py",
        "_bmad-output/specs/spec-login/stories/1-unlock.md": "app/unlock.py",
    }
    for spec, code in specs.items():
        project.write(spec, template.replace("`FILE`", f"`{code}`"))
        team.commit()
        team.edit(spec, "ONE_TO_TWO_SENTENCES", "Five tries.")
        team.edit(spec, "status: 'draft'", "status: 'ready-for-dev'")
        team.commit()
        team.edit(spec, "Five tries.", "Fifty tries.")
        assert "locked-edited" in team.refusal()

        project.code(code)
        team.edit(spec, "status: 'ready-for-dev'", "status: 'in-progress'")
        team.commit()
        team.edit(spec, "- [ ] ", "- [x] ")
        team.edit(spec, "status: 'in-progress'", "status: 'in-review'")
        team.commit()
        team.edit(spec, "status: 'in-review'", "status: 'done'")
        assert team.merge() == []

    team.run(*install, "--action", "update", "--tools", "claude-code,cursor,github-copilot")
    assert team.merge() == ["workflow-changed"]
    assert project.audit("main").ok
