"""`old-errors: ignore` hides what the base already has, and nothing else."""

import os
import random
import shutil

import pytest
from landings import LANDINGS, land, verdicts_since
from project import (
    CONFIG,
    FOLDER,
    NEXT,
    PHASES,
    PLAN,
    QA,
    SUMMARY,
    TESTS,
    WAIVERS,
    errors,
    everything,
    file_list,
)

pytestmark = pytest.mark.slow

IGNORE = "old-errors: ignore\n"
EDITED = [("locked-edited", PLAN)]
STORIES = "_bmad-output/implementation-artifacts"


@pytest.fixture
def broken(landed):
    """main has a rewritten plan, and the branch adds the setting."""
    landed.tamper()
    landed.land()
    assert errors(landed.check()) == EDITED
    landed.write(CONFIG, IGNORE)
    return landed


def test_the_setting_works_in_the_change_that_adds_it_and_not_in_an_audit(broken):
    assert broken.staged().ok and broken.at_merge(strict=True, select=["hashes,addenda"]).ok
    verdicts = verdicts_since(broken, land(broken, "squash"))
    assert verdicts.push.ok and verdicts.steps.ok
    assert errors(verdicts.whole_audit) == EDITED


def test_a_further_edit_of_a_broken_document_is_new(broken):
    broken.land()
    broken.tamper()
    assert errors(broken.staged()) == errors(broken.at_merge()) == EDITED


def test_an_old_error_in_a_touched_run_gets_a_note(broken):
    broken.land()
    broken.cli("addendum", SUMMARY, "--lock", "--message", "A remark.")
    report = broken.at_merge()
    assert report.ok and [note for note in report.notes if "1 old error" in note]


def test_only_the_touched_runs_are_read(broken):
    broken.finish("app/legacy.py", folder=NEXT)
    broken.land()
    assert broken.check().compared.runs == 0
    broken.remove(QA.replace(FOLDER, NEXT))
    report = broken.check()
    assert report.compared.runs == 1
    assert errors(report) == [("locked-deleted", QA.replace(FOLDER, NEXT))]


def test_old_errors_can_still_be_waived_and_their_waivers_are_not_called_unused(broken):
    broken.land()
    broken.cli("baseline")
    assert PLAN in broken.read(WAIVERS)
    broken.land()
    assert broken.check().notes == ()


def test_code_for_a_plan_that_has_landed_passes_the_hook(project):
    project.write(CONFIG, f"{IGNORE}require-run: [app/]\n")
    project.plan()
    project.draft(SUMMARY)
    project.land()
    project.code("app/report.py")
    assert everything(project.staged()) == []
    assert errors(project.at_merge()) == [("diff-no-run", "app/report.py")]


@pytest.mark.parametrize("new_header", [True, False])
def test_a_copy_of_an_untouched_run_is_seen(project, new_header):
    body = "".join(f"Step {number} of the export.\n" for number in range(60))
    project.write(CONFIG, IGNORE)
    project.plan()
    project.lock(PLAN, body)
    project.land()
    project.plan(NEXT)
    copy = PLAN.replace(FOLDER, NEXT)
    if new_header:
        project.lock(copy, body)
    else:
        project.write(copy, project.read(PLAN))
    assert ("doc-copied", copy) in everything(project.at_merge())


def test_a_pull_does_not_fail_for_errors_that_have_landed(landed):
    landed.write(CONFIG, IGNORE)
    landed.land()
    landed.git("switch", "-q", "main")
    clone = landed.clone("clone")
    clone.code("README.md")
    clone.commit()
    landed.tamper()
    landed.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-commit")
    assert clone.staged().ok


class RandomWork:
    """Does honest and dishonest things to a project, in three workflows."""

    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.number = 10

    def fresh(self, template):
        self.number += 1
        return template.format(self.number)

    def pick(self, *patterns):
        paths = []
        for pattern in patterns:
            paths += [str(path.relative_to(self.project.path)) for path in self.project.path.glob(pattern)]
        return self.random.choice(sorted(paths)) if paths else None

    def code(self):
        paths = [self.random.choice(["app/report.py", "app/legacy.py"]), self.fresh("app/part{}.py")]
        self.project.code(*paths)
        return paths[: self.random.choice([1, 2, 2, 2])]

    def plan(self):
        folder = self.fresh(".recursive/run/{}-work")
        for path in PHASES[:4]:
            self.project.lock(path.replace(FOLDER, folder), f"Work for {folder}.\n")
        return folder

    def whole_run(self):
        self.close(self.plan())

    def close(self, folder=None):
        folder = folder or self.pick(".recursive/run/*")
        if folder:
            self.project.commit()
            listed = self.code()
            self.project.commit()
            for path in (SUMMARY, TESTS, QA):
                self.project.lock(path.replace(FOLDER, folder), file_list(*listed))

    def story(self):
        path = self.random.choice([self.pick(f"{STORIES}/*.md"), None]) or self.fresh(STORIES + "/1-{}-story.md")
        status = self.random.choice(["backlog", "ready-for-dev", "review", "done"])
        names = "".join(f"- `{name}`\n" for name in self.code())
        self.project.write(
            path, f"# S\n\nStatus: {status}\n\n## Story\n\nNo. {self.number}.\n\n## File List\n\n{names}"
        )

    def gsd_plan(self):
        stem = self.fresh(".planning/phases/01-work/01-{}")
        self.project.write(f"{stem}-PLAN.md", f"Plan {stem}.\n")
        if self.random.random() < 0.7:
            self.project.write(f"{stem}-SUMMARY.md", f"# {stem}\n\n{file_list(*self.code())}")

    def damage(self):
        path = self.pick(".recursive/run/*/*.md", ".planning/phases/*/*.md", f"{STORIES}/*.md")
        if path is None:
            return
        if self.random.random() < 0.3:
            self.project.remove(path)
        elif path.startswith(".recursive"):
            self.project.tamper(path, rehash=self.random.random() < 0.5)
        else:
            self.project.write(path, self.project.read(path).replace(".\n", ", not.\n", 1))

    def move_or_copy(self):
        folder = self.pick(".recursive/run/*")
        if folder:
            action = self.random.choice([shutil.move, shutil.copytree])
            action(self.project.path / folder, self.project.path / self.fresh(".recursive/run/{}-work"))

    def some(self, count):
        actions = [self.code, self.plan, self.whole_run, self.close, self.story, self.gsd_plan]
        for action in self.random.choices([*actions, self.damage, self.damage, self.move_or_copy], k=count):
            action()
            self.project.commit()


def new_errors(project, config):
    """The errors that the base does not have, at the hook, in the pull request and in the push."""
    project.write(CONFIG, config)
    reports = [project.staged(review=False), project.at_merge(), project.check(base="main", head="work", steps=True)]
    project.git("reset", "-q", "--hard", "HEAD~1")
    if IGNORE in config:
        assert not any(found.inherited for report in reports for found in report.findings)
    return [
        sorted((found.rule, found.path, found.fingerprint) for found in report.errors if not found.inherited)
        for report in reports
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RECURSIVE_GATE_TEST_HISTORIES", 6))))
def test_the_new_errors_are_the_same_under_both_settings(project, seed):
    work = RandomWork(project, seed)
    config = "use-layouts: [recursive-mode, bmad, gsd]\n"
    for line in ("preset: strict\n", "require-run: [app/]\n", "seal-at: merge\n"):
        config += work.random.choice([line, ""])
    project.write(CONFIG, config)
    work.whole_run()
    project.land()

    for _ in range(5):
        work.some(work.random.randint(1, 3))
        assert new_errors(project, config + IGNORE) == new_errors(project, config + "old-errors: fail\n")
        land(project, work.random.choice(LANDINGS))
        project.git("switch", "-qC", "work")


def test_the_footer_says_that_it_counts_only_the_runs_that_were_read(landed):
    assert "order ok (1 run)" in landed.cli("check").stdout
    landed.write(CONFIG, IGNORE)
    landed.land()
    landed.code("README.md")
    assert "order ok (0 runs to check)" in landed.cli("check").stdout


def test_a_first_push_says_how_to_accept_the_old_errors(broken):
    broken.land()
    broken.git("init", "-q", "--bare", "../empty.git")
    broken.git("remote", "add", "origin", "../empty.git")

    def push(code):
        refs = f"refs/heads/work {broken.git('rev-parse', 'HEAD')} refs/heads/main {'0' * 40}\n"
        done = broken.cli("hook", "pre-push", stdin=refs, code=code)
        return done.stdout + done.stderr

    (note,) = [line for line in push(code=1).splitlines() if "a first push has no base" in line]
    broken.follow(note)
    broken.commit()
    assert "a first push" not in push(code=0)
