"""Random histories of honest work and cheats, against a model that knows which is which."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test
from landings import LANDINGS, blamed, land, open_errors, verdicts_after
from project import CONFIG, FOLDER, PHASES, PLAN, SUMMARY, Project, errors, file_list

pytestmark = pytest.mark.slow

CHEATS = {"edit": "lock-mismatch", "rehash": "locked-edited", "unlock": "locked-edited", "delete": "locked-deleted"}


class Histories(RuleBasedStateMachine):
    """One run at a time is worked on in the branch `work`, while main moves on."""

    def __init__(self, require_run, seal_at_merge):
        super().__init__()
        self.require_run, self.seal_at_merge = require_run, seal_at_merge
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.start(Path(self.folder.name, "project"), "--template=")
        config = f"seal-at: {'merge' if seal_at_merge else 'commit'}\nrequire-run: [{'app/' if require_run else ''}]\n"
        self.project.write(CONFIG, config)
        self.project.land()
        self.counter = 0
        self.sealed = {}  # Path to text.
        self.faults = {}  # Path to the rule that it breaks now.
        self.main_is_clean = True  # No commit on main had an error of its own.
        self.start_a_run()

    def teardown(self):
        try:
            if self.project.git("rev-list", "main..work"):
                self.hold_the_three_promises()
        finally:
            self.folder.cleanup()

    def fresh(self, template):
        self.counter += 1
        return template.format(self.counter)

    def start_a_run(self):
        self.run = self.fresh(".recursive/run/{}-work")
        self.to_lock = [path.replace(FOLDER, self.run) for path in PHASES]
        self.code, self.unlisted, self.scratch = [], [], []
        self.branch_is_clean = True

    def has_locked(self, phase):
        return phase.replace(FOLDER, self.run) not in self.to_lock

    def seal(self, path, files=()):
        self.project.lock(path, file_list(*files) + f"\n## Notes\n\nFor {self.run}.\n")
        self.sealed[path] = self.project.read(path)

    def commit(self):
        """The hook, the range check and a run without the cache must all agree with the model."""
        unlisted = self.unlisted + self.scratch if self.has_locked(SUMMARY) else []
        expected = [(rule, path) for path, rule in self.faults.items()] + [("diff-unlisted", path) for path in unlisted]
        hook = self.project.staged()
        self.project.commit()
        in_range = self.project.check(base="main", head="HEAD")
        assert errors(hook) == errors(in_range) == sorted(expected)
        assert [found.fingerprint for found in hook.errors] == [found.fingerprint for found in in_range.errors]
        assert in_range == self.project.check(base="main", head="HEAD", cache=False)
        self.branch_is_clean &= hook.ok

    @initialize(phases=st.integers(2, 7))
    def begin(self, phases):
        self.lock_phases(phases, with_code=True, forgets=False)

    @precondition(lambda self: self.to_lock)
    @rule(phases=st.integers(2, 7), with_code=st.booleans(), forgets=st.booleans())
    def lock_phases(self, phases, with_code, forgets):
        for path in self.to_lock[:phases]:
            is_summary = path.endswith("implementation-summary.md")
            if is_summary and forgets and self.code:
                self.unlisted.append(self.code.pop())
            if is_summary and with_code:
                self.code.append(self.fresh("app/part{}.py"))
                self.project.code(self.code[-1])
            self.seal(path, self.code if is_summary else ())
        del self.to_lock[:phases]
        self.commit()

    @rule(is_scratch=st.booleans())
    def write_code(self, is_scratch):
        path = self.fresh("app/part{}.py")
        if is_scratch:
            self.scratch.append(path)
        else:
            (self.unlisted if self.has_locked(SUMMARY) else self.code).append(path)
        self.project.code(path)
        self.commit()

    @precondition(lambda self: self.scratch)
    @rule()
    def remove_scratch_files(self):
        while self.scratch:
            self.project.remove(self.scratch.pop())
        self.commit()

    @precondition(lambda self: self.code)
    @rule()
    def change_a_file_again(self):
        self.project.code(self.code[0])
        self.commit()

    @precondition(lambda self: self.has_locked(SUMMARY) and self.unlisted)
    @rule()
    def list_in_an_addendum(self):
        self.seal(self.run + self.fresh("/addenda/03-implementation-summary.addendum-{}.md"), self.unlisted)
        self.unlisted = []
        self.commit()

    @precondition(lambda self: self.seal_at_merge and self.has_locked(PLAN))
    @rule()
    def reopen_the_plan(self):
        path = PLAN.replace(FOLDER, self.run)
        self.project.tamper(path)
        self.sealed[path] = self.project.read(path)
        self.commit()

    def cheatable(self):
        """Damaging the list of the run in play would also leave its code unlisted."""
        own = [path for path in self.sealed if path.startswith(self.run) and ("03-" in path or self.seal_at_merge)]
        return [path for path in self.sealed if path not in own]

    @precondition(lambda self: self.cheatable())
    @rule(how=st.sampled_from(sorted(CHEATS)), pick=st.integers(0, 99))
    def cheat(self, how, pick):
        targets = self.cheatable()
        path = targets[pick % len(targets)]
        self.project.write(path, self.sealed[path])
        if how == "delete":
            self.project.remove(path)
        elif how == "unlock":
            self.project.draft(path)
        else:
            self.project.tamper(path, rehash=how == "rehash")
        self.faults[path] = CHEATS[how]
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

    def hold_the_three_promises(self):
        pull_request = self.project.check(base="main", head="work", merge=True)
        refused = {path for path in blamed(pull_request.errors) if path.startswith("app/")}
        assert refused == {*self.unlisted, *self.scratch, *([] if self.has_locked(SUMMARY) else self.code)}
        for how in LANDINGS:
            push, steps, range_audit, whole_audit = verdicts_after(self.project, how)
            assert errors(push) == errors(steps) == open_errors(range_audit), how
            if pull_request.ok:
                assert push.ok, how
                assert whole_audit.ok or not (self.main_is_clean and self.branch_is_clean), how
            assert set(self.faults) <= blamed(push.errors), how
            for report in (push, whole_audit):
                assert refused <= blamed(report.errors if self.require_run else report.findings), how

    @rule(how=st.sampled_from(LANDINGS))
    def finish_and_land(self, how):
        if self.scratch:
            self.remove_scratch_files()
        if self.to_lock:
            self.lock_phases(7, with_code=True, forgets=False)
        if self.faults:
            self.put_back()
        if self.unlisted:
            self.list_in_an_addendum()
        assert self.project.check(base="main", head="work", merge=True).ok
        self.hold_the_three_promises()
        land(self.project, how)
        self.project.git("switch", "-qC", "work")
        self.main_is_clean &= self.branch_is_clean or how == "squash"
        assert open_errors(self.project.audit("main")) == [] or not self.main_is_clean
        assert self.project.check().ok
        self.start_a_run()
        self.lock_phases(2, with_code=False, forgets=False)


@pytest.mark.parametrize("seal_at_merge", [False, True], ids=["seal at commit", "seal at merge"])
@pytest.mark.parametrize("require_run", [False, True], ids=["any code", "require-run"])
def test_a_random_branch_gets_one_verdict_however_it_lands(require_run, seal_at_merge):
    run_state_machine_as_test(
        lambda: Histories(require_run, seal_at_merge),
        settings=settings(
            max_examples=int(os.environ.get("RECURSIVE_GATE_TEST_HISTORIES", 4)),
            stateful_step_count=8,
            derandomize=True,
            database=None,
            deadline=None,
            phases=["generate"],
            suppress_health_check=list(HealthCheck),
        ),
    )
