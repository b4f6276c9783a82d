"""Every call that the Action makes into the engine."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.api.audit import audit
from recursive_gate.api.check import check
from recursive_gate.api.push import judge_push, update
from recursive_gate.gate.judge import Options
from recursive_gate.gate.report import Report
from recursive_gate.rules.catalog import selection
from recursive_gate.store.session import Session, with_session


class ProposedChange(NamedTuple):
    """A proposed change: `head` as it would land on `base`."""

    base: str
    head: str
    merge: bool = False
    steps: bool = False


class Push(NamedTuple):
    """`before` is empty for a new ref, and `after` for a deleted one."""

    ref: str
    before: str
    after: str


class Judge(NamedTuple):
    """Judges one checkout. It keeps no cache: a job's files are not all its owner's."""

    directory: str
    select: str
    ignore: str
    strict: bool
    policy_from: str | None

    def check(self, change: ProposedChange) -> Report:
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

    def push(self, push: Push, default_branch: str) -> Report | None:
        """None for a push that brings no new commit."""
        options = Options(selection([self.select], [self.ignore]), self.strict, self.policy_from, review=True)

        def work(session: Session) -> list[Report]:
            return judge_push(session, [update(*push)], options, default_branch or None)

        reports = with_session(self.directory, work, cache=False)
        return reports[0] if reports else None

    def configured_base(self, revision: str) -> str:
        """The branch that `base:` names in the configuration at `revision`, if any."""

        def work(session: Session) -> str:
            tip = session.repo.objects.resolve(revision)
            return session.lenient_policy(session.commit(tip)).config.base

        return with_session(self.directory, work, cache=False)
