"""A sealed document must stay where it is, with the text that was sealed."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from recursive_gate.documents.forms import Trigger
from recursive_gate.files import join
from recursive_gate.model.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.hashes import locks
from recursive_gate.rules.messages import restore_or_keep_advice
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.addendum_numbers import next_free_name
from recursive_gate.runs.layouts import DEFAULT_ARCHIVE_PREFIX
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.wording import PLACEHOLDER, command, quote, rename


def _check_sealed_texts_are_unchanged(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each document that is still there, but differs from its seal."""
    for member in run.members:
        if not member.altered or member.document is None:
            continue
        if member.sealing.has_lock_header:
            finding = _edit_with_lock_header(run, member)
        else:
            finding = _edit_without_lock_header(run, member)
        yield _as_before_the_move(member, finding)


def _as_before_the_move(member: Member, finding: Finding) -> Finding:
    """Return the finding, with its former fingerprint if the edited document has since moved.

    A waiver of the edit then still holds. So does one that took the move for a deletion.
    """
    if not member.edited_at:
        return finding
    assert member.seal
    edit = LOCKED_EDITED.finding(member.edited_at, "", "", content=member.version.digest)
    deletion = LOCKED_DELETED.finding(member.edited_at, "", "", content=member.seal.digest)
    return finding._replace(
        fingerprint=edit.fingerprint, yields_to=finding.yields_to or deletion.fingerprint
    )


def _edit_with_lock_header(run: Run, member: Member) -> Finding:
    assert member.document
    noun = member.sealing.noun(member)
    if member.document.claims_lock:
        message = f"{noun} was rewritten after {member.sealing.moment(member)}"
    else:
        message = f"{noun} was locked, and has been turned back into a draft"
    finding = LOCKED_EDITED.about_document(run, member, message, hint="")
    finding = locks.add_restore_advice(run, member, finding)

    if _lost_its_number(run, member):
        free_name = next_free_name(member.name, (addendum.name for addendum in run.addenda))
        if free_name:
            finding = finding._replace(
                message="another branch already locked a different addendum with this number",
                hint=f"renumber yours: {rename(member.path, join(run.folder, free_name))}",
                note="",
            )

    # An edit usually breaks the lock's hash too. Both groups report it, so that either alone
    # catches the edit. If both are selected, this finding gives way.
    hash_finding = locks.fault_finding(run, member)
    if hash_finding:
        finding = finding._replace(yields_to=hash_finding.fingerprint)
    return finding


def _lost_its_number(run: Run, member: Member) -> bool:
    """Return whether this is an addendum whose name another branch sealed first."""
    if member not in run.addenda or member.seal is None:
        return False
    return member.seal.overruled_digest == member.version.digest


def _edit_without_lock_header(run: Run, member: Member) -> Finding:
    assert member.seal and member.document
    finding = LOCKED_EDITED.about_document(
        run,
        member,
        _describe_edit_without_lock_header(member),
        command("restore", member.path),
        detail=member.rewritten_amendments,
        former_path=member.former_path,
        sealed_in=member.seal.commit or None,
    )
    if not member.document.readable:
        return finding

    hint, note = restore_or_keep_advice(member)
    blobs = (member.seal.blob, member.version.blob)
    return finding._replace(hint=hint, note=note, blobs=blobs, form=member.form)


def _describe_edit_without_lock_header(member: Member) -> str:
    assert member.form
    noun = member.sealing.noun(member)
    moment = member.sealing.moment(member)
    if member.rewritten_amendments:
        return f"an amendment to {noun} was rewritten or removed"
    if member.form.sections:
        return f"the agreed part of {noun} was rewritten after {moment}"
    if member.form.trigger is Trigger.SIBLING:
        return f"{noun} differs from what it said before {moment}"
    return f"{noun} was rewritten after {moment}"


LOCKED_EDITED = Rule(
    id="locked-edited",
    group="addenda",
    default=Level.ERROR,
    summary="A locked document was rewritten or unlocked",
    check_run=_check_sealed_texts_are_unchanged,
    guards_seal=True,
    shows_edit=True,
    summary_replaces_message=True,
    priority=9,
    plural="{} locked documents were rewritten or unlocked",
)


def _check_sealed_documents_exist(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each sealed document that is gone, and has not moved to another run."""
    for member in run.members:
        if member.seal is None or member.document is not None or member.seal.moved_to:
            continue
        sealing = member.sealing
        message = f"{sealing.noun(member)} was deleted after {sealing.moment(member)}"
        hint = command("restore", member.path)
        archive = _workflows_own_archive(run)
        if archive:
            hint = f"put it back, and archive finished work in {archive}/ instead: {hint}"
        finding = _absence_finding(LOCKED_DELETED, run, member, message, hint)
        if run.takes_code and not run.exists and not archive:
            finding = _with_revert_recipe(run, finding)
        yield finding


def _with_revert_recipe(run: Run, finding: Finding) -> Finding:
    """Add advice for a run that is gone as a whole, which is what `git revert` of a run does."""
    summary = run.member_for("summary")
    if summary is None or not run.sealing.uses_addenda:
        return finding._replace(note="to revert a run, revert its code and keep its documents")

    message = quote(f"Reverted: {PLACEHOLDER}")
    list_code = command("addendum", summary.path, "--unlisted", "--lock", "--message", message)
    return finding._replace(
        hint=command("restore", run.folder),
        note=f"to revert a run, restore it, then list the reverted code and say why: {list_code}",
    )


def _workflows_own_archive(run: Run) -> str:
    """Return the folder to which the workflow's own commands could have moved the run, or ""."""
    if run.layout is None or run.is_archived or run.sealing.has_lock_header:
        return ""
    if run.layout.archive.startswith(DEFAULT_ARCHIVE_PREFIX):
        return ""
    return join(run.home, run.layout.archive.partition("/*")[0])


def _absence_finding(rule: Rule, run: Run, member: Member, message: str, hint: str) -> Finding:
    """Return a finding about a sealed document that is no longer at its path."""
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
    id="locked-deleted",
    group="addenda",
    default=Level.ERROR,
    summary="A locked document was deleted",
    check_run=_check_sealed_documents_exist,
    guards_seal=True,
    warns_once_fixed=True,
    summary_replaces_message=True,
    priority=8,
    plural="{} locked documents were deleted",
)


def _check_sealed_documents_have_not_moved(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each sealed document that moved to another run, except by archiving."""
    if run.went_to_archive:
        return
    for member in run.members:
        if member.seal is None or member.document is not None or not member.seal.moved_to:
            continue

        new_path = join(member.seal.moved_to, member.name)
        # Without lock headers, a run may be a single file, and have no folder to name.
        destination = member.seal.moved_to if run.sealing.has_lock_header else new_path
        message = f"{member.sealing.noun(member)} moved to {destination}"
        old_folder = quote(posixpath.dirname(member.path))
        move_back = f"mkdir -p {old_folder} && git mv -- {quote(new_path)} {quote(member.path)}"
        finding = _absence_finding(LOCKED_MOVED, run, member, message, hint="")
        yield finding._replace(note=f"that is fine if the run was renamed; to undo it: {move_back}")


LOCKED_MOVED = Rule(
    id="locked-moved",
    group="addenda",
    default=Level.WARNING,
    summary="A locked document moved to another run folder",
    check_run=_check_sealed_documents_have_not_moved,
    report_once=True,
)


def _check_locks_were_not_reopened(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each lock that was undone before its merge, under `seal-at: merge`."""
    for name, reopening in run.reopened.items():
        yield LOCK_REOPENED.finding(
            join(run.folder, name),
            "this document was locked, and was then changed with no merge in between",
            hint="",
            note="that is normal on a rebased branch; otherwise check that the change was agreed",
            content=reopening.seal.digest,
            run=run,
            commit=reopening.commit or None,
            sealed_in=reopening.seal.commit or None,
        )


LOCK_REOPENED = Rule(
    id="lock-reopened",
    group="addenda",
    default=Level.WARNING,
    summary="A locked document was changed before it was merged",
    check_run=_check_locks_were_not_reopened,
    report_once=True,
)
