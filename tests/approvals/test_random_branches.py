"""Seeded stories of one run in several pull requests, while other work goes on in its files."""

import random

import pytest
from approvers import LANDINGS, assert_every_way, land, on_main, requiring
from project import PLAN, QA, SUMMARY, SUMMARY_ADDENDUM, TESTS, file_list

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
