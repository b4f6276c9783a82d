"""Seeded stories of one run in several pull requests, while it moves and other work goes on in its files."""

import random
import shutil

import pytest
from approvers import LANDINGS, assert_every_way, land, on_main, requiring
from project import FOLDER, PLAN, QA, SUMMARY, SUMMARY_ADDENDUM, TESTS, errors, file_list

pytestmark = pytest.mark.slow

FILES = ("app/report.py", "app/table.py")


class Story:
    def __init__(self, project, seed):
        self.project = project
        self.rng = random.Random(seed)
        on_main(project, {FILES[1]: project.read(FILES[0])})
        self.lead = requiring(project, "plan, qa")

    def sometimes(self, *acts):
        for act in acts:
            if self.rng.random() < 0.5:
                act()

    def other_work(self):
        self.project.commit()
        path = self.rng.choice(FILES)
        on_main(self.project, {path: f"import m{self.rng.random()}\n{self.project.git('show', f'main:{path}')}\n"})
        self.sometimes(lambda: self.project.git("rebase", "-q", "main"))

    def pause(self):
        self.sometimes(self.project.commit, self.other_work)

    def write_code(self):
        files = self.rng.sample(FILES, self.rng.randint(1, 2))
        for path in (*files, *self.rng.choices(files, k=self.rng.randint(0, 2))):
            self.project.code(path)
            self.pause()
        return files

    def approve(self, path):
        self.lead.approve(path)
        self.pause()

    def land(self):
        self.project.commit()
        land(self.project, self.rng.choice(LANDINGS))


@pytest.mark.parametrize("seed", [0, 1, 13])
def test_signed_work_lands_every_way_and_unsigned_work_in_none(project, seed):
    story = Story(project, seed)
    project.plan()
    story.pause()
    story.approve(PLAN)
    story.sometimes(story.land)
    project.lock(SUMMARY, file_list(*story.write_code()))
    for path in (TESTS, QA):
        story.pause()
        project.lock(path)
    story.approve(QA)
    story.land()
    project.lock(SUMMARY_ADDENDUM, file_list(*story.write_code()))
    assert_every_way(project, ("approval-missing", QA))
    story.approve(QA)
    assert_every_way(project)


class LandedRun:
    """A signed run that has landed, and what a hurried agent may do to it and to its file."""

    FILE = FILES[0]

    def __init__(self, project, seed):
        self.project = project
        self.rng = random.Random(seed)
        self.lead = requiring(project, "plan, qa", "require-run: ['app/**']\n")
        self.folder = FOLDER
        self.pull_requests = 0
        self.approvals = []  # For each that landed: the file before and after it, and the signatures.
        project.finish(self.FILE)
        self.approve_and_land()

    def on_main(self):
        return self.project.git("show", f"main:{self.FILE}") + "\n"

    def approve_and_land(self):
        self.lead.approve(self.folder)
        signatures = {file.name: file.read_text() for file in (self.project.path / self.folder).glob("approvals/*")}
        self.approvals.append((self.on_main(), self.project.read(self.FILE), signatures))
        self.land()

    def land(self):
        assert errors(self.project.at_merge()) == []
        old = land(self.project, self.rng.choice(LANDINGS))
        assert errors(self.project.check(base=old, head="main", steps=True)) == []
        self.pull_requests += 1

    def renumber(self):
        target = f"{self.folder.rpartition('/')[0]}/{10 + self.pull_requests}-export"
        self.project.git("mv", self.folder, target)
        self.folder = target

    def archive(self):
        self.project.cli("archive", self.folder)
        self.folder = self.folder.replace("/run/", "/archive/")

    def drop_signatures(self):
        shutil.rmtree(self.project.path / self.folder / "approvals")

    def add_a_line(self):
        self.project.code(self.FILE)

    def revert(self):
        before, _, _ = self.approvals[-1]
        self.project.write(self.FILE, before)

    def restore(self):
        """Makes the change that the last revert took back, and puts its signatures back too."""
        _, after, signatures = self.approvals[-2]
        self.project.write(self.FILE, after)
        for name, text in signatures.items():
            # White space after a signature makes it another file, and leaves it valid.
            self.project.write(f"{self.folder}/approvals/{name}", text + "\n" * self.rng.randint(0, 1))

    def change_code(self, act):
        """However it is dressed up, the change is refused until the approver signs it."""
        if self.rng.random() < 0.6:
            self.rng.choice([self.renumber, self.archive])()
        act()
        number = 10 + self.pull_requests
        addendum = SUMMARY_ADDENDUM.replace(FOLDER, self.folder).replace("-01", f"-{number}")
        self.project.lock(addendum, f"Follow-up {number}. {file_list(self.FILE)}")
        refusal = [("approval-missing", QA.replace(FOLDER, self.folder))]
        assert errors(self.project.at_merge()) == refusal
        assert errors(self.project.check(base="main", head="work", steps=True)) == refusal
        self.approve_and_land()


@pytest.mark.parametrize("seed", [0, 2])
def test_no_line_lands_unsigned_by_moving_reverting_or_restoring_a_signed_run(project, seed):
    run = LandedRun(project, seed)
    if run.rng.random() < 0.5:
        run.change_code(run.add_a_line)
    run.change_code(run.revert)
    for tidy in run.rng.sample([run.renumber, run.archive, run.drop_signatures], 2):
        tidy()
        if run.project.git("status", "--porcelain"):
            run.land()
    run.change_code(run.restore)
    assert errors(project.audit("main")) == []
