"""Random histories of honest work and cheats, against a model that knows which is which."""

import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from project import FOLDER, PHASES, SUMMARY, Project, errors, file_list

CHEATS = {"edit": "lock-mismatch", "rehash": "locked-edited", "unlock": "locked-edited", "delete": "locked-deleted"}


class Histories(RuleBasedStateMachine):
    """One run at a time is worked on in the branch `work`, while main moves on."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.start(Path(self.folder.name), "--template=")
        self.counter = 0
        self.sealed = {}  # Path to text.
        self.faults = {}  # Path to the rule that it breaks now.
        self.on_main = set()  # What an audit of main must report.
        self.start_a_run()

    def teardown(self):
        self.folder.cleanup()

    def fresh(self, template):
        self.counter += 1
        return template.format(self.counter)

    def start_a_run(self):
        self.run = self.fresh(".recursive/run/{}-work")
        self.to_lock = [path.replace(FOLDER, self.run) for path in PHASES]
        self.code, self.unlisted, self.cheated = [], [], set()

    @property
    def summarised(self):
        return SUMMARY.replace(FOLDER, self.run) not in self.to_lock

    def seal(self, path, files=()):
        self.project.lock(path, file_list(*files))
        self.sealed[path] = self.project.read(path)

    def commit(self):
        """The hook, the range check and a run without the cache must all agree with the model."""
        expected = sorted(
            [(rule, path) for path, rule in self.faults.items()] + [("diff-unlisted", path) for path in self.unlisted]
        )
        hook = self.project.staged()
        self.project.commit()
        in_range = self.project.check(base="main", head="HEAD")
        assert errors(hook) == errors(in_range) == expected
        assert [found.fingerprint for found in hook.errors] == [found.fingerprint for found in in_range.errors]
        assert in_range == self.project.check(base="main", head="HEAD", cache=False)

    @initialize(phases=st.integers(1, 7))
    def begin(self, phases):
        self.lock_phases(phases, with_code=True)

    @precondition(lambda self: self.to_lock)
    @rule(phases=st.integers(1, 7), with_code=st.booleans())
    def lock_phases(self, phases, with_code):
        for path in self.to_lock[:phases]:
            is_summary = path.endswith("implementation-summary.md")
            if is_summary and with_code:
                self.code.append(self.fresh("app/part{}.py"))
                self.project.code(self.code[-1])
            self.seal(path, self.code if is_summary else ())
        del self.to_lock[:phases]
        self.commit()

    @rule()
    def write_code(self):
        path = self.fresh("app/part{}.py")
        (self.unlisted if self.summarised else self.code).append(path)
        self.project.code(path)
        self.commit()

    @precondition(lambda self: self.summarised)
    @rule()
    def list_in_an_addendum(self):
        self.seal(self.run + self.fresh("/addenda/03-implementation-summary.addendum-{}.md"), self.unlisted)
        self.unlisted = []
        self.commit()

    @precondition(lambda self: self.sealed)
    @rule(how=st.sampled_from(sorted(CHEATS)), pick=st.integers(0, 99))
    def cheat(self, how, pick):
        # Damaging the list of the run in play would also leave its code unlisted.
        targets = [path for path in self.sealed if not (path.startswith(self.run) and "03-" in path)]
        path = targets[pick % len(targets)]
        self.project.write(path, self.sealed[path])
        if how == "delete":
            self.project.remove(path)
        elif how == "unlock":
            self.project.draft(path)
        else:
            self.project.tamper(path, rehash=how == "rehash")
        self.faults[path] = CHEATS[how]
        self.cheated.add((CHEATS[how], path))
        self.commit()

    @precondition(lambda self: self.faults)
    @rule()
    def put_back(self):
        for path in self.faults:
            self.project.write(path, self.sealed[path])
        self.faults = {}
        self.commit()

    @rule(catch_up=st.sampled_from(["not", "merge", "rebase"]))
    def main_moves_on(self, catch_up):
        self.project.git("switch", "-q", "main")
        self.project.code(self.fresh("docs/note{}.md"))
        self.project.commit()
        self.project.git("switch", "-q", "work")
        if catch_up == "rebase":
            self.project.git("rebase", "-q", "main")
        elif catch_up == "merge":
            self.project.git("merge", "-q", "--no-commit", "--no-ff", "main")
        self.commit()

    @rule(how=st.sampled_from(["merge", "squash", "rebase"]))
    def finish_and_land(self, how):
        if self.to_lock:
            self.lock_phases(7, with_code=True)
        project = self.project
        assert project.check(base="main", head="HEAD", merge=True).ok == (not self.faults and not self.unlisted)
        if self.faults:
            self.put_back()
        if self.unlisted:
            self.list_in_an_addendum()
        assert project.check(base="main", head="HEAD", merge=True).ok
        if how == "rebase":
            project.git("rebase", "-q", "main")
        before = project.git("rev-parse", "main")
        project.git("switch", "-q", "main")
        project.git(
            "merge", "-q", "--no-edit", {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how], "work"
        )
        project.commit()
        assert project.check(base=before, steps=True).ok
        project.git("switch", "-qC", "work")
        # A squash keeps only where the branch ended.
        self.on_main |= set() if how == "squash" else self.cheated
        report = project.audit("main")
        assert set(errors(report)) == self.on_main and all(found.resolved_in for found in report.errors)
        self.start_a_run()

    @invariant()
    def the_working_tree_agrees(self):
        assert self.project.check().ok == (not self.faults and not self.unlisted)


TestHistories = Histories.TestCase
TestHistories.settings = settings(
    max_examples=int(os.environ.get("RECURSIVE_GATE_TEST_HISTORIES", 12)),
    stateful_step_count=12,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
