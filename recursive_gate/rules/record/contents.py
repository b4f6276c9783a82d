"""A locked phase holds what its workflow asks of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from recursive_gate.documents.document import AUDIT_V1, AUDIT_V2, Document
from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import explain_by_addendum, noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import profiles
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import some

_MUST_TRACE = ("plan", "summary", "tests")
_CLOSING = ("decisions", "state", "memory")


def _in_each_phase(
    judge: Callable[[Run, Member, Document], Iterator[Finding]],
) -> Callable[[Run, Texts], Iterator[Finding]]:
    def check_run(run: Run, texts: Texts) -> Iterator[Finding]:
        for member in run.phases.values():
            if member.locked_document:
                yield from judge(run, member, member.locked_document)

    return check_run


def _requirements(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    assert member.phase
    source = run.member_for("requirements")
    defined = source.document.requirements if source and source.document else ()
    if defined and member.phase.role in _MUST_TRACE:
        missing = _unmentioned(defined, document)
        for addendum in run.addenda_to(member.phase) if missing else ():
            missing = _unmentioned(missing, addendum.document) if addendum.document else missing
        if missing:
            message = f"{noun(member)} never mentions {some(missing)}"
            hint = explain_by_addendum(member, "what became of it")
            yield REQUIREMENT_UNTRACED.about(run, member, message, hint, detail=" ".join(missing))
    if document.blocked and not run.addenda_to(member.phase):
        last = [phase for phase in run.sequence if run.requires(phase)][-1]
        if member.phase.role in _CLOSING or member.phase == last:
            message = f"{noun(member)} closes the run with {some([name for name, _ in document.blocked])} blocked"
            hint = explain_by_addendum(member, "how it was settled")
            yield REQUIREMENT_UNTRACED.about(run, member, message, hint, line=document.blocked[0][1])


def _unmentioned(requirements: tuple[str, ...], document: Document) -> tuple[str, ...]:
    singles = {(prefix, first) for prefix, first, _ in document.mentions}
    ranges = [mention for mention in document.mentions if mention[2] > mention[1]]

    def is_mentioned(requirement: str) -> bool:
        prefix = requirement.rstrip("0123456789")
        number = int(requirement[len(prefix) :])
        return (prefix, number) in singles or any(p == prefix and first <= number <= last for p, first, last in ranges)

    return tuple(requirement for requirement in requirements if not is_mentioned(requirement))


REQUIREMENT_UNTRACED = Rule(
    "requirement-untraced",
    "record",
    Level.WARNING,
    "A requirement is never mentioned, or is left blocked",
    check_run=_in_each_phase(_requirements),
    strict=True,
    draft_hint="say in it what became of each requirement",
)


def _sections(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    assert run.layout and member.phase
    missing = profiles.missing_marks(run.layout, run.profile, member.phase.role, document)
    if member.phase.role == "qa" and run.profile in (AUDIT_V1, AUDIT_V2) and not document.qa_mode:
        addenda = (addendum.document for addendum in run.addenda_to(member.phase))
        if not any(addendum and addendum.qa_mode for addendum in addenda):
            missing.append("the line `QA Execution Mode:` with human, agent-operated or hybrid")
    sections = profiles.missing_sections(profiles.sections(run.profile, member.phase.role), document.titles)
    for addendum in run.addenda_to(member.phase) if sections else ():
        sections = profiles.missing_sections(sections, addendum.document.titles if addendum.document else "")
    if missing := missing + [f"the section {section}" for section in sections]:
        message = f"{noun(member)} lacks {some(missing, 4)}"
        yield SECTION_MISSING.about(run, member, message, explain_by_addendum(member, "what is missing"))


SECTION_MISSING = Rule(
    "section-missing",
    "record",
    Level.WARNING,
    "A required gate line, header field or section is absent",
    check_run=_in_each_phase(_sections),
    strict=True,
    draft_hint="add what it lacks",
)


def _bears_on(run: Run, addendum: Member, member: Member, inputs: str) -> bool:
    if addendum.phase == member.phase:
        return bool(run.profile and addendum.about)  # recursive-mode has a phase name its own upstream gaps.
    return any(phase and phase.file in inputs for phase in (addendum.phase, addendum.about))


def _unread_addenda(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    inputs = document.inputs
    if not member.seal or not run.addenda or "addenda/*" in inputs or "addenda/`" in inputs:
        return
    unread = [
        basename(addendum.name)
        for addendum in run.addenda
        if addendum.name in member.seal.earlier
        and _bears_on(run, addendum, member, inputs)
        and basename(addendum.name).removesuffix(".md") not in inputs
    ]
    for own in run.addenda_to(member.phase) if unread else ():
        unread = [name for name in unread if not own.document or name not in own.document.inputs]
    if unread:
        message = f"the Inputs of {noun(member)} omit {some(unread, 3)}, sealed before it"
        yield ADDENDUM_UNREAD.about(run, member, message, explain_by_addendum(member, "what it changes here"))


ADDENDUM_UNREAD = Rule(
    "addendum-unread",
    "record",
    Level.WARNING,
    "A phase's Inputs omit an addendum to one of its inputs",
    check_run=_in_each_phase(_unread_addenda),
    draft_hint="read the addendum, and name it under `Inputs`",
)
