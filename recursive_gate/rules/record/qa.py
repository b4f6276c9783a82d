"""QA passed, and was signed where it needs a person."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recursive_gate.documents.document import Document, Scenario
from recursive_gate.files import File
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import explain_by_addendum
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import numbers
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, some

_NUMBER = re.compile(r"addendum[-_.](\d{1,9})", re.IGNORECASE)
_LONGEST_NAME = 80


def _locked_qa(run: Run) -> Iterator[tuple[Member, Document]]:
    member = run.member_for("qa")
    if member and member.locked_document and not member.altered:
        yield member, member.locked_document


def _unsigned(run: Run, texts: Texts) -> Iterator[Finding]:
    for member, document in _locked_qa(run):
        if document.unsigned_line:
            relock = command("lock", member.path)
            hint = f"have the person who tested put their full name after `Approved by:`, then run: {relock}"
            message = "this QA needs a person, and is locked with no sign-off"
            if document.signed_off_by:
                message = f"this QA needs a person, and is signed off by an agent: {document.signed_off_by}"
            yield QA_UNSIGNED.about(run, member, message, hint, line=document.unsigned_line)


QA_UNSIGNED = Rule(
    "qa-unsigned",
    "record",
    Level.ERROR,
    "Human or hybrid QA was locked with no sign-off",
    check_run=_unsigned,
    tolerable=True,
    priority=3,
    plural="Human or hybrid QA was locked with no sign-off {} times",
)


def _failed(run: Run, texts: Texts) -> Iterator[Finding]:
    for qa, _ in _locked_qa(run):
        addenda = sorted((addendum for addendum in run.addenda if addendum.locked_document), key=_number)
        for member in (qa, *(addendum for addendum in addenda if _is_about(addendum, qa))):
            assert member.locked_document
            if not member.locked_document.failed_scenarios:
                continue
            later = [other for other in addenda if member is qa or _may_follow(other, member)]
            if failed := _unanswered(member.locked_document.failed_scenarios, later, qa, texts):
                names = [scenario.name[:_LONGEST_NAME] for scenario in failed]
                hint = explain_by_addendum(qa, "the repair, and the retest under the scenario's name,")
                message = f"QA is locked over a failed scenario: {some(names, 3)}"
                yield QA_FAILED.about(run, member, message, hint, line=failed[0].line)


def _number(addendum: Member) -> int:
    number = _NUMBER.search(addendum.name)
    return int(number[1]) if number else 0


def _may_follow(other: Member, addendum: Member) -> bool:
    """Numbers give the order only among addenda of one name."""
    is_alike = numbers.unnumbered(other.name) == numbers.unnumbered(addendum.name)
    return _number(other) > _number(addendum) if is_alike else True


def _is_about(addendum: Member, qa: Member) -> bool:
    return (addendum.about or addendum.phase) == qa.phase


def _unanswered(failed: Sequence[Scenario], addenda: list[Member], qa: Member, texts: Texts) -> Sequence[Scenario]:
    from recursive_gate.documents import scenario_names

    for addendum in addenda:
        document = addendum.locked_document
        assert document
        passed = {key for scenario in document.passed_scenarios for key in scenario_names.keys_of(scenario)}
        failed = [scenario for scenario in failed if passed.isdisjoint(scenario_names.keys_of(scenario))]
        if failed and qa.phase in (addendum.phase, addendum.about):
            said = scenario_names.said_in(texts.text(File(addendum.version.mode, addendum.version.blob)))
            still = scenario_names.phrases(" ".join(scenario.name for scenario in document.failed_scenarios))
            failed = [
                scenario
                for scenario in failed
                if not scenario_names.is_named_in(scenario, said) or scenario_names.is_named_in(scenario, still)
            ]
    return failed


QA_FAILED = Rule(
    "qa-failed",
    "record",
    Level.ERROR,
    "QA was locked over a failed scenario",
    check_run=_failed,
    draft_hint="repair it, and record the retest under the same scenario name",
    priority=4,
    plural="QA was locked over a failed scenario {} times",
)
