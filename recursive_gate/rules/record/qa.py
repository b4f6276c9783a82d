"""Locked QA must have passed, and must be signed off if it needs a person."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from recursive_gate.documents.document import Scenario
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import addendum_numbers
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, list_first_few

# The number in an addendum's name: "02" in "05-manual-qa.addendum-02.md".
_ADDENDUM_NUMBER = re.compile(r"addendum[-_.](\d{1,9})", re.IGNORECASE)
_MAX_SCENARIO_NAME_LENGTH = 80


def _locked_qa(run: Run) -> Member | None:
    """Return the run's QA document, if it is locked and has not been edited since."""
    member = run.member_for("qa")
    if member and member.locked_document and not member.altered:
        return member
    return None


def _check_qa_is_signed_off(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding if human or hybrid QA is locked without a person's sign-off."""
    qa = _locked_qa(run)
    if qa is None:
        return
    document = qa.locked_document
    assert document
    if not document.unsigned_line:
        return

    if document.signed_off_by:
        message = (
            f"this QA must be signed off by a person, but names an agent: {document.signed_off_by}"
        )
    else:
        message = "this QA must be signed off by a person, but has no sign-off"
    lock = command("lock", qa.path)
    hint = f"have the person who tested put their full name after `Approved by:`, then run: {lock}"
    yield QA_UNSIGNED.about_document(run, qa, message, hint, line=document.unsigned_line)


QA_UNSIGNED = Rule(
    id="qa-unsigned",
    group="record",
    default=Level.ERROR,
    summary="Human or hybrid QA was locked with no sign-off",
    check_run=_check_qa_is_signed_off,
    tolerable=True,
    priority=3,
    plural="Human or hybrid QA was locked with no sign-off {} times",
)


def _check_qa_scenarios_passed(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for the QA document, and each addendum to it, that leaves a failure open."""
    qa = _locked_qa(run)
    if qa is None:
        return
    addenda = [addendum for addendum in run.addenda if addendum.locked_document]
    addenda.sort(key=_addendum_number)
    qa_addenda = [addendum for addendum in addenda if _is_about(addendum, qa)]

    for member in (qa, *qa_addenda):
        assert member.locked_document
        failures: Sequence[Scenario] = member.locked_document.failed_scenarios
        if not failures:
            continue
        for addendum in addenda:
            if member is qa or _may_follow(addendum, member):
                failures = _failures_left_by(addendum, failures, qa, texts)
        if failures:
            yield _failed_qa_finding(run, qa, member, failures)


def _failed_qa_finding(
    run: Run, qa: Member, member: Member, failures: Sequence[Scenario]
) -> Finding:
    names = [scenario.name[:_MAX_SCENARIO_NAME_LENGTH] for scenario in failures]
    record_retest = qa.sealing.correction_hint(qa, "a line like `- Its name: PASS`")
    return QA_FAILED.about_document(
        run,
        member,
        f"QA is locked, but a scenario is marked as failed: {list_first_few(names, 3)}",
        f"repair and retest it, then {record_retest}",
        line=failures[0].line,
    )


def _addendum_number(addendum: Member) -> int:
    match = _ADDENDUM_NUMBER.search(addendum.name)
    if match is None:
        return 0
    return int(match[1])


def _may_follow(addendum: Member, earlier: Member) -> bool:
    """Return whether `addendum` may have been written after the addendum `earlier`."""
    # Numbers give the order only among addenda whose names are otherwise the same.
    if addendum_numbers.unnumbered(addendum.name) != addendum_numbers.unnumbered(earlier.name):
        return True
    return _addendum_number(addendum) > _addendum_number(earlier)


def _is_about(addendum: Member, qa: Member) -> bool:
    return (addendum.corrected_phase or addendum.phase) == qa.phase


def _failures_left_by(
    addendum: Member, failures: Sequence[Scenario], qa: Member, texts: Texts
) -> list[Scenario]:
    """Return the failed scenarios that an addendum does not resolve.

    Any addendum resolves a scenario by reporting that it passed. An addendum to the QA also
    resolves it by naming it, unless it reports that the scenario failed again.
    """
    # Imported here, so that a run with no failed scenario does not load the Markdown reader.
    from recursive_gate.documents import scenario_headings, scenario_names

    document = addendum.locked_document
    assert document

    passes_by_key: dict[str, list[Scenario]] = {}
    for scenario in document.passed_scenarios:
        for key in scenario_names.keys_of(scenario):
            passes_by_key.setdefault(key, []).append(scenario)
    not_passed = []
    for scenario in failures:
        namesakes = (passes_by_key.get(key, ()) for key in scenario_names.keys_of(scenario))
        passes = chain.from_iterable(namesakes)
        if all(scenario_headings.are_apart(scenario, later) for later in passes):
            not_passed.append(scenario)
    if not not_passed or qa.phase not in (addendum.phase, addendum.corrected_phase):
        return not_passed

    body = scenario_names.resolving_text(texts.text(addendum.version.file))
    failed_names = " ".join(scenario.name for scenario in document.failed_scenarios)
    failed_again = scenario_names.to_searchable(failed_names)
    unresolved = []
    for scenario in not_passed:
        is_mentioned = scenario_names.is_named_in(scenario, body)
        if not is_mentioned or scenario_names.is_named_in(scenario, failed_again):
            unresolved.append(scenario)
    return unresolved


QA_FAILED = Rule(
    id="qa-failed",
    group="record",
    default=Level.ERROR,
    summary="QA was locked with a failed scenario",
    check_run=_check_qa_scenarios_passed,
    draft_hint="repair it, and record the retest under the same scenario name",
    priority=4,
    plural="QA was locked with a failed scenario {} times",
)
