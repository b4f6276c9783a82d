"""A locked phase must contain what its workflow asks for.

A locked phase cannot be edited, so each rule here accepts an addendum that supplies what it lacks.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import AUDIT_V1, AUDIT_V2, Document
from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS
from recursive_gate.documents.requirement_ids import among
from recursive_gate.files import basename
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import profiles
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, list_first_few

# The phases that must mention every requirement.
_TRACING_ROLES = ("plan", "summary", "tests")
_CLOSING_ROLES = ("decisions", "state", "memory")


def _locked_phases(run: Run) -> Iterator[tuple[Member, Phase, Document]]:
    for member in run.phases.values():
        document = member.locked_document
        if document:
            assert member.phase
            yield member, member.phase, document


def _addendum_documents(run: Run, phase: Phase) -> Iterator[Document]:
    for addendum in run.addenda_to(phase):
        if addendum.document:
            yield addendum.document


def _check_requirements_are_traced(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each phase that omits a requirement, or ends the run with one blocked."""
    for member, phase, _ in _locked_phases(run):
        sealing = member.sealing

        untraced = _untraced_requirements(run, phase, member, texts)
        if untraced:
            yield REQUIREMENT_UNTRACED.about_document(
                run,
                member,
                f"{sealing.noun(member)} never mentions {list_first_few(untraced)}",
                sealing.correction_hint(member, f"what became of {list_first_few(untraced)}"),
                detail=" ".join(untraced),
            )

        line_by_id = _blocked_requirements(run, phase, member, texts)
        if line_by_id:
            blocked = list(line_by_id)
            yield REQUIREMENT_UNTRACED.about_document(
                run,
                member,
                f"{sealing.noun(member)} ends the run with {list_first_few(blocked)} still blocked",
                sealing.correction_hint(member, "how it was settled"),
                line=min(line_by_id.values()),
            )


def _untraced_requirements(run: Run, phase: Phase, member: Member, texts: Texts) -> tuple[str, ...]:
    """Return the run's requirements that neither the phase nor its addenda mention."""
    source = run.member_for("requirements")
    if phase.role not in _TRACING_ROLES or source is None or source.document is None:
        return ()
    assert run.layout
    form = run.layout.requirements
    citing = [member, *run.addenda_to(phase)]

    if form == DEFAULT_REQUIREMENTS:
        # These ids were noted when the documents were parsed, so the hook need not read them again.
        ids = source.document.requirements
        mentions = [one for other in citing if other.document for one in other.document.mentions]
        cited = set(among(ids, mentions))
        return tuple(one for one in ids if one not in cited)
    if form.is_seldom_cited:
        return ()

    # Imported here, so that the commit hook seldom loads the readers.
    from recursive_gate.model.requirement_sources import uncited_ids

    return uncited_ids(source, citing, form, texts)


def _blocked_requirements(run: Run, phase: Phase, member: Member, texts: Texts) -> dict[str, int]:
    """Return each requirement with which the phase ends the run as blocked, with its line."""
    assert run.layout and member.document
    if not member.document.says_blocked or run.addenda_to(phase) or not _closes_the_run(run, phase):
        return {}
    # Imported here, so that the commit hook seldom loads the readers.
    from recursive_gate.model.requirement_sources import blocked_ids

    return blocked_ids(run, member, texts)


def _closes_the_run(run: Run, phase: Phase) -> bool:
    required = [other for other in run.layout_phases if run.requires(other)]
    last_required = required[-1]
    return phase.role in _CLOSING_ROLES or phase == last_required


REQUIREMENT_UNTRACED = Rule(
    id="requirement-untraced",
    group="record",
    default=Level.WARNING,
    summary="A requirement is never mentioned, or is left blocked",
    check_run=_check_requirements_are_traced,
    strict=True,
    draft_hint="say in it what became of each requirement",
)


def _check_required_sections_are_present(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each phase that lacks a required gate line, header field or section."""
    for member, phase, document in _locked_phases(run):
        assert run.layout
        missing = profiles.missing_gates_and_fields(run.layout, run.profile, phase.role, document)
        hint = _missing_parts_hint(member, needs_edit=bool(missing))
        if _lacks_qa_mode(run, phase, document):
            missing.append("the line `QA Execution Mode:` with human, agent-operated or hybrid")
        missing.extend(_missing_sections(run, phase, document))

        if missing:
            yield SECTION_MISSING.about_document(
                run,
                member,
                f"{member.sealing.noun(member)} lacks {list_first_few(missing, 4)}",
                hint,
            )


def _missing_parts_hint(member: Member, needs_edit: bool) -> str:
    """Return a hint that works. An addendum can supply a section, but no gate or header field."""
    if not needs_edit:
        return member.sealing.correction_hint(member, "what is missing, under the same heading,")
    if member.seal and member.seal.commit:
        return f"redo the commit that locked it, or {waiver_hint(SECTION_MISSING.id, member.path)}"
    return f"add what it lacks, then run: {command('lock', member.path)}"


def _lacks_qa_mode(run: Run, phase: Phase, document: Document) -> bool:
    if phase.role != "qa" or run.profile not in (AUDIT_V1, AUDIT_V2) or document.qa_mode:
        return False
    return not any(addendum.qa_mode for addendum in _addendum_documents(run, phase))


def _missing_sections(run: Run, phase: Phase, document: Document) -> list[str]:
    """Return a phrase for each required section that neither the phase nor its addenda have."""
    required = profiles.required_sections(run.profile, phase.role)
    missing = profiles.missing_sections(required, document.titles)
    if missing:
        for addendum in _addendum_documents(run, phase):
            missing = profiles.missing_sections(missing, addendum.titles)
    return [f"the section {section}" for section in missing]


SECTION_MISSING = Rule(
    id="section-missing",
    group="record",
    default=Level.WARNING,
    summary="A required gate line, header field or section is missing",
    check_run=_check_required_sections_are_present,
    strict=True,
    draft_hint="add what it lacks",
)


def _check_inputs_name_earlier_addenda(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each phase whose Inputs omit an addendum to one of those inputs."""
    if not run.addenda:
        return
    for member, phase, document in _locked_phases(run):
        unread = _unread_addenda(run, member, phase, document.inputs)
        if unread:
            noun = member.sealing.noun(member)
            yield ADDENDUM_UNREAD.about_document(
                run,
                member,
                f"{noun} may have missed {list_first_few(unread, 3)}, which its Inputs do not name",
                "read it, and name it under Inputs in a new addendum: "
                f"{command('addendum', member.path)}",
            )


def _unread_addenda(run: Run, member: Member, phase: Phase, inputs: str) -> list[str]:
    """Return the names of the addenda that the phase should have among its Inputs, and does not."""
    names_whole_folder = "addenda/*" in inputs or "addenda/`" in inputs
    if member.seal is None or names_whole_folder:
        return []

    unread = []
    for addendum in run.addenda:
        was_sealed_first = addendum.name in member.seal.sealed_earlier
        if not was_sealed_first or not _should_be_an_input(run, addendum, phase, inputs):
            continue
        name = basename(addendum.name)
        if name.removesuffix(".md") not in inputs:
            unread.append(name)

    if unread:
        for correction in _addendum_documents(run, phase):
            unread = [name for name in unread if name not in correction.inputs]
    return unread


def _should_be_an_input(run: Run, addendum: Member, phase: Phase, inputs: str) -> bool:
    if addendum.phase == phase:
        # Under a workflow version, recursive-mode has a phase name its own upstream gaps.
        return bool(run.profile and addendum.corrected_phase)
    amended_phases = (addendum.phase, addendum.corrected_phase)
    return any(amended and amended.file in inputs for amended in amended_phases)


ADDENDUM_UNREAD = Rule(
    id="addendum-unread",
    group="record",
    default=Level.WARNING,
    summary="A phase does not name an earlier addendum under Inputs",
    check_run=_check_inputs_name_earlier_addenda,
    draft_hint="read the addendum, and name it under `Inputs`",
)
