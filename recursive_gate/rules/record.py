"""Group `record`, for one run as it stands: receipts, QA, requirements, sections and inputs."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.document import Document
from recursive_gate.files import File, basename, join
from recursive_gate.rules.change import Texts
from recursive_gate.rules.finding import Finding, about, finding
from recursive_gate.rules.wording import explain_by_addendum, noun
from recursive_gate.runs import profiles
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote, some

_MUST_TRACE = ("plan", "summary", "tests")
_CLOSING = ("decisions", "state", "memory")


def in_run(run: Run, texts: Texts) -> Iterator[Finding]:
    if not run.layout:
        return
    yield from _receipts(run, texts)
    for member in run.phases.values():
        document = member.sound
        if document is None or member.phase is None:
            continue
        if member.phase.role == "qa" and not member.altered:
            yield from _qa(run, member, document)
        yield from _requirements(run, member, document)
        yield from _sections(run, member, document)
        yield from _unread_addenda(run, member, document)


def _has_own_fault(member: Member) -> bool:
    """A document that another rule reports is not held against receipts too."""
    return member.altered or bool(member.document and member.document.fault)


def _receipts(run: Run, texts: Texts) -> Iterator[Finding]:
    by_receipt = {run.receipt_name(member): member for member in run.members} if run.receipts else {}
    for name, held in run.receipts.items():
        path = join(run.folder, name)
        receipt = texts.receipt(File(held.mode, held.blob))
        member = by_receipt.get(name)
        if member is not None and _has_own_fault(member):
            continue
        cause = receipt.fault
        if not cause and (member is None or member.document is None):
            cause = f"the run has no document {receipt.artifact}"
        elif not cause and member and member.document and receipt.artifact_hash not in member.document.hashes:
            cause = f"it records another text of {member.name}"
        renew = f"git rm -qf --ignore-unmatch -- {quote(path)} && rm -f -- {quote(path)}"
        if member is not None:
            renew = command("lock", member.path, *(["--receipt"] if member.locked else []))
        commit = held.commit or None
        if cause:
            message = f"the receipt is not valid: {cause}"
            yield finding("receipt-invalid", path, message, renew, content=held.blob, run=run, commit=commit)
            continue
        for prerequisite, recorded in receipt.prerequisites:
            earlier = run.member_at(join(run.folder, prerequisite))
            document = earlier.document if earlier else None
            if (earlier and _has_own_fault(earlier)) or (document and recorded in document.hashes):
                continue
            # A missing required phase is phase-skipped's to report.
            if earlier is None and any(phase.file == prerequisite and run.requires(phase) for phase in run.sequence):
                continue
            yield finding(
                "receipt-stale",
                path,
                f"{prerequisite} {'has changed' if document else 'has gone'} since {receipt.artifact} was locked",
                f"put its text back; or check that {receipt.artifact} still holds, then run: {renew}",
                content=f"{held.blob} {prerequisite} {document.digest if document else ''}",
                run=run,
                commit=(earlier.held.commit or None) if earlier else commit,
            )


def _qa(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    if document.unsigned_line:
        hint = f"have the person who tested fill in `Approved by:`, then run: {command('lock', member.path)}"
        message = "this QA needs a person, and is locked with no sign-off"
        yield about(run, member, "qa-unsigned", message, hint, line=document.unsigned_line)
    if document.failed_scenarios and not run.addenda_to(member.phase):
        names = [name for name, _ in document.failed_scenarios]
        hint = explain_by_addendum(member, "the repair and the retest")
        message = f"QA is locked over a failed scenario: {some(names, 3)}"
        yield about(run, member, "qa-failed", message, hint, line=document.failed_scenarios[0][1])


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
            yield about(run, member, "requirement-untraced", message, hint, detail=" ".join(missing))
    if document.blocked and not run.addenda_to(member.phase):
        last = [phase for phase in run.sequence if run.requires(phase)][-1]
        if member.phase.role in _CLOSING or member.phase == last:
            message = f"{noun(member)} closes the run with {some([name for name, _ in document.blocked])} blocked"
            hint = explain_by_addendum(member, "how it was settled")
            yield about(run, member, "requirement-untraced", message, hint, line=document.blocked[0][1])


def _unmentioned(requirements: tuple[str, ...], document: Document) -> tuple[str, ...]:
    singles = {(prefix, first) for prefix, first, _ in document.mentions}
    ranges = [mention for mention in document.mentions if mention[2] > mention[1]]

    def is_mentioned(requirement: str) -> bool:
        prefix = requirement.rstrip("0123456789")
        number = int(requirement[len(prefix) :])
        return (prefix, number) in singles or any(p == prefix and first <= number <= last for p, first, last in ranges)

    return tuple(requirement for requirement in requirements if not is_mentioned(requirement))


def _sections(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    assert run.layout and member.phase
    missing = profiles.missing_marks(run.layout, run.profile, member.phase.role, document)
    sections = profiles.missing_sections(profiles.sections(run.profile, member.phase.role), document.titles)
    for addendum in run.addenda_to(member.phase) if sections else ():
        sections = profiles.missing_sections(sections, addendum.document.titles if addendum.document else "")
    if missing := missing + [f"the section {section}" for section in sections]:
        message = f"{noun(member)} lacks {some(missing, 4)}"
        yield about(run, member, "section-missing", message, explain_by_addendum(member, "what is missing"))


def _unread_addenda(run: Run, member: Member, document: Document) -> Iterator[Finding]:
    inputs = document.inputs
    if not member.seal or not run.addenda or "addenda/*" in inputs or "addenda/`" in inputs:
        return
    unread = [
        basename(addendum.name)
        for addendum in run.addenda
        if addendum.name in member.seal.earlier
        and addendum.phase != member.phase
        and any(phase and phase.file in inputs for phase in (addendum.phase, addendum.about))
        and basename(addendum.name).removesuffix(".md") not in inputs
    ]
    for own in run.addenda_to(member.phase) if unread else ():
        unread = [name for name in unread if not own.document or name not in own.document.inputs]
    if unread:
        message = f"the Inputs of {noun(member)} omit {some(unread, 3)}, sealed before it"
        yield about(run, member, "addendum-unread", message, explain_by_addendum(member, "what it changes here"))
