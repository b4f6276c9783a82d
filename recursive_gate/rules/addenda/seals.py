"""A sealed document stays where it is, as it was."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.files import join
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.hashes import locks
from recursive_gate.rules.messages import noun, restore_or_keep
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.numbers import next_free
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote, rename


def _rewrites(run: Run, texts: Texts) -> Iterator[Finding]:
    yield from (_edited(run, member) for member in run.members if member.altered and member.document)


def _edited(run: Run, member: Member) -> Finding:
    assert member.document
    if member.form:
        return _edited_without_a_header(run, member, member.form)
    what = "was rewritten after it was locked" if member.document.claims_lock else "was locked, and is a draft again"
    edited = locks.sealed_text_changed(run, member, LOCKED_EDITED.about(run, member, f"{noun(member)} {what}", ""))
    if renumbered := _free_number(run, member):
        edited = edited._replace(
            message="another branch sealed a different addendum under this number first",
            hint=f"renumber yours: {rename(member.path, join(run.folder, renumbered))}",
            note="",
        )
    # Both are reported, so that either group alone catches the edit; where both are on, one gives way.
    fault = locks.text_fault(run, member)
    return edited._replace(yields_to=fault.fingerprint) if fault else edited


def _edited_without_a_header(run: Run, member: Member, form: Form) -> Finding:
    assert member.seal and member.document
    message = f"{noun(member)} was rewritten after {form.moment}"
    if form.sections:
        message = f"the agreed part of {message}"
    elif form.trigger is Trigger.SIBLING:
        message = f"{noun(member)} is not as it stood before {form.moment}"
    if detail := member.rewritten_amendments:
        message = f"an amendment to {noun(member)} was rewritten or removed"
    found = LOCKED_EDITED.about(run, member, message, command("restore", member.path), detail=detail)
    found = found._replace(sealed_in=member.seal.commit or None)
    if not member.document.readable:
        return found
    hint, note = restore_or_keep(member)
    return found._replace(hint=hint, note=note, blobs=(member.seal.blob, member.version.blob), form=form)


def _free_number(run: Run, member: Member) -> str | None:
    """The name to take, for an addendum that lost its number to another branch's."""
    if member not in run.addenda or member.seal is None or member.seal.rival != member.version.digest:
        return None
    return next_free(member.name, (addendum.name for addendum in run.addenda))


LOCKED_EDITED = Rule(
    "locked-edited",
    "addenda",
    Level.ERROR,
    "A sealed document was rewritten or unlocked",
    check_run=_rewrites,
    guards_seal=True,
    shows_edit=True,
    is_plain=True,
    priority=9,
    plural="{} sealed documents were rewritten or unlocked",
)


def _deletions(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members:
        if member.seal and member.document is None and not member.seal.moved_to:
            message = f"{noun(member)} was deleted after {member.form.moment if member.form else 'it was locked'}"
            yield _gone(LOCKED_DELETED, run, member, message, command("restore", member.path))


def _gone(rule: Rule, run: Run, member: Member, message: str, hint: str) -> Finding:
    assert member.seal
    return rule.finding(
        member.path,
        message,
        hint,
        content=member.seal.digest,
        run=run,
        commit=member.version.commit or None,
        sealed_in=member.seal.commit or None,
    )


LOCKED_DELETED = Rule(
    "locked-deleted",
    "addenda",
    Level.ERROR,
    "A sealed document is gone",
    check_run=_deletions,
    guards_seal=True,
    warns_once_fixed=True,
    is_plain=True,
    priority=8,
    plural="{} sealed documents are gone",
)


def _moves(run: Run, texts: Texts) -> Iterator[Finding]:
    if run.went_to_archive:
        return
    for member in run.members:
        if member.seal and member.document is None and member.seal.moved_to:
            moved = join(member.seal.moved_to, member.name)
            hint = f"nothing, if the run was renamed; otherwise run: git mv -- {quote(moved)} {quote(member.path)}"
            yield _gone(
                LOCKED_MOVED,
                run,
                member,
                f"{noun(member)} moved to {moved if run.by_git else member.seal.moved_to}",
                hint,
            )


LOCKED_MOVED = Rule(
    "locked-moved",
    "addenda",
    Level.WARNING,
    "A sealed document moved to another run folder",
    check_run=_moves,
    report_once=True,
)


def _reopenings(run: Run, texts: Texts) -> Iterator[Finding]:
    for name, (seal, commit) in run.reopened.items():
        yield LOCK_REOPENED.finding(
            join(run.folder, name),
            "it was locked, and a later commit changed that before any merge sealed it",
            "nothing, if a branch was rebased; otherwise put the earlier text back",
            content=seal.digest,
            run=run,
            commit=commit or None,
            sealed_in=seal.commit or None,
        )


LOCK_REOPENED = Rule(
    "lock-reopened",
    "addenda",
    Level.WARNING,
    "A lock was reopened before a merge sealed it",
    check_run=_reopenings,
    report_once=True,
)
