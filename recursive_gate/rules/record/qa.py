"""QA passed, and was signed where it needs a person."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Document
from recursive_gate.matching.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.rules.wording import explain_by_addendum
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, some


def _locked_qa(run: Run) -> Iterator[tuple[Member, Document]]:
    member = run.member_for("qa")
    if member and member.sound and not member.altered:
        yield member, member.sound


def _unsigned(run: Run, texts: Texts) -> Iterator[Finding]:
    for member, document in _locked_qa(run):
        if document.unsigned_line:
            hint = f"have the person who tested fill in `Approved by:`, then run: {command('lock', member.path)}"
            message = "this QA needs a person, and is locked with no sign-off"
            yield QA_UNSIGNED.about(run, member, message, hint, line=document.unsigned_line)


QA_UNSIGNED = Rule(
    "qa-unsigned",
    "record",
    Level.ERROR,
    "Human or hybrid QA was locked with no sign-off",
    in_run=_unsigned,
    tolerable=True,
    gravity=3,
    plural="Human or hybrid QA was locked with no sign-off {} times",
)


def _failed(run: Run, texts: Texts) -> Iterator[Finding]:
    for member, document in _locked_qa(run):
        if document.failed_scenarios and not run.addenda_to(member.phase):
            names = [name for name, _, _ in document.failed_scenarios]
            hint = explain_by_addendum(member, "the repair and the retest")
            message = f"QA is locked over a failed scenario: {some(names, 3)}"
            yield QA_FAILED.about(run, member, message, hint, line=document.failed_scenarios[0][1])


QA_FAILED = Rule(
    "qa-failed",
    "record",
    Level.ERROR,
    "QA was locked over a failed scenario",
    in_run=_failed,
    for_a_draft="repair it, and record the retest under the same scenario name",
    gravity=4,
    plural="QA was locked over a failed scenario {} times",
)
