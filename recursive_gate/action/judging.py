"""Every call that the Action makes to check or audit commits."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.api.audit import audit
from recursive_gate.api.check import check
from recursive_gate.api.push import judge_push, parse_ref_update
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import selected_rule_ids
from recursive_gate.store.session import Session, with_session


class ProposedChange(NamedTuple):
    """The commit `head`, as it would land on `base`. The flags are those of `check`."""

    base: str
    head: str
    merge: bool = False
    steps: bool = False


class Push(NamedTuple):
    """An update of one ref. `before` is empty for a new ref, and `after` for a deleted one."""

    ref: str
    before: str
    after: str


class CheckoutChecker(NamedTuple):
    """Runs the gate on one checkout, with the Action's options.

    It never uses the cache, because not every file in a job comes from the repository's owner.
    """

    directory: str
    select: str
    ignore: str
    strict: bool
    policy_from: str | None

    def check(self, change: ProposedChange) -> Report:
        """Return the report on a proposed change."""
        return check(
            self.directory,
            base=change.base,
            head=change.head,
            merge=change.merge,
            steps=change.steps,
            select=[self.select],
            ignore=[self.ignore],
            strict=self.strict,
            policy_from=self.policy_from,
            cache=False,
        )

    def audit(self, revisions: str) -> Report:
        """Return the report on a commit's whole history, or on a range such as `a..b`."""
        return audit(
            self.directory,
            revisions,
            stories=True,
            select=[self.select],
            ignore=[self.ignore],
            strict=self.strict,
            policy_from=self.policy_from,
            cache=False,
        )

    def check_push(self, push: Push, default_branch: str) -> Report | None:
        """Return the report on a push, or None if it adds no commit."""
        selected_rules = selected_rule_ids([self.select], [self.ignore])
        options = Options(selected_rules, self.strict, self.policy_from, review=True)

        def work(session: Session) -> list[Report]:
            ref_update = parse_ref_update(push.ref, push.before, push.after)
            return judge_push(session, [ref_update], options, default_branch or None)

        reports = with_session(self.directory, work, cache=False)
        if not reports:
            return None
        return reports[0]

    def configured_base(self, revision: str) -> str:
        """Return the branch that `base:` names in the configuration at `revision`, if any."""

        def work(session: Session) -> str:
            commit = session.repo.objects.resolve(revision)
            policy = session.lenient_policy(session.commit_snapshot(commit))
            return policy.config.base

        return with_session(self.directory, work, cache=False)
