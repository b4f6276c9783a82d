"""The `restore` command, which puts sealed texts back, with whatever was lost with them.

`addendum --from-edit` restores a document too, and uses the functions here to do so.
"""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.author.disk import WritePlan
from recursive_gate.author.formatting import with_line_ends_of
from recursive_gate.author.lost_files import deleted_documents, last_text, restore_lost_files
from recursive_gate.documents.document import Document
from recursive_gate.documents.text import encoding_of, to_text
from recursive_gate.errors import Refusal, Unreadable
from recursive_gate.files import REGULAR, File, basename, join
from recursive_gate.rules.catalog import RULES
from recursive_gate.runs.locator import RECEIPT_SUFFIX
from recursive_gate.runs.member import Member
from recursive_gate.runs.run import Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, count, list_first_few, quote


def restore(workspace: Workspace, plan: WritePlan, path: str) -> None:
    """Plan to restore one document, or every altered document in a run or in another folder.

    The other files of a run, which need no plan, are brought back at once.
    """
    named_run = None
    if not workspace.store.locator.locate(path) and workspace.runs_named(path):
        named_run = workspace.find_run(path)

    to_restore = _members_to_restore(workspace, path, named_run)
    for run, member in to_restore:
        _require_sealed(member)
        restore_member(workspace, plan, run, member)
    mention_restored_receipts(plan)

    lost_files = []
    for run in _runs_to_restore_whole(named_run, to_restore):
        lost_files += restore_lost_files(workspace, run)

    if lost_files:
        names = list_first_few([basename(lost_file) for lost_file in lost_files])
        plan.messages.append(f"restored and staged {count(len(lost_files), 'other file')}: {names}")
    elif not plan.writes:
        plan.messages.append(f"{path or 'every document'} is unchanged since it was sealed")
        plan.messages += _staging_advice(workspace, named_run.folder if named_run else path)


def _staging_advice(workspace: Workspace, path: str) -> list[str]:
    """Return the command that stages sealed documents which are back on disk only."""
    for run in _runs_overlapping(workspace, join(path, "")):
        for member in run.members:
            if not member.seal or not member.document:
                continue
            staged = workspace.index.file(member.path)
            if staged is None or staged.blob != member.version.blob:
                return [f"next: git add -- {quote(run.folder)}"]
    return []


def _runs_to_restore_whole(
    named_run: Run | None, to_restore: list[tuple[Run, Member]]
) -> list[Run]:
    """Return the run that the user named, or else each run that gets a deleted document back."""
    if named_run:
        return [named_run]
    runs = [run for run, member in to_restore if member in deleted_documents(run)]
    return list(dict.fromkeys(runs))


def _members_to_restore(
    workspace: Workspace, path: str, named_run: Run | None
) -> list[tuple[Run, Member]]:
    if named_run:
        sealed = [(named_run, member) for member in named_run.members if member.seal]
    else:
        sealed = _sealed_members_under(workspace, join(path, ""))
        if not sealed:
            return [workspace.find(path)]

    altered = []
    for run, member in sealed:
        assert member.seal
        if member.altered and not member.seal.moved_to:
            altered.append((run, member))
    return altered


def _sealed_members_under(workspace: Workspace, prefix: str) -> list[tuple[Run, Member]]:
    sealed = []
    for run in _runs_overlapping(workspace, prefix):
        for member in run.members:
            if member.seal and member.path.startswith(prefix):
                sealed.append((run, member))
    return sealed


def _runs_overlapping(workspace: Workspace, prefix: str) -> list[Run]:
    """Return the runs that are inside the folder `prefix`, or that contain it."""
    folders = []
    for folder, _ in workspace.record.lazy_folders():
        if folder.startswith(prefix) or prefix.startswith(f"{folder}/"):
            folders.append(folder)

    runs = []
    for folder in sorted(folders):
        run = workspace.store.run(workspace.record, folder)
        if run:
            runs.append(run)
    return runs


def _require_sealed(member: Member) -> None:
    if member.seal is not None:
        return
    if not member.sealing.has_lock_header:
        raise Refusal(
            f"{member.path} is not sealed", "take an earlier text from git, if you want one"
        )
    raise Refusal(
        f"{member.path} has nothing to restore: no commit has it with a valid lock",
        f"lock it with `{command('lock', member.path)}`",
    )


def restore_member(workspace: Workspace, plan: WritePlan, run: Run, member: Member) -> None:
    """Plan to undo any edit of a sealed document, on disk or staged, and restore lost receipts."""
    has_staged_edit = staged_edit(workspace, member) is not None
    if member.altered or has_staged_edit:
        _restore_text(workspace, plan, run, member)

    if not member.sealing.has_lock_header:
        return
    for path, content in _lost_receipts(workspace, run, member):
        if path not in plan.writes:
            plan.back_up(path)
            plan.write(path, content)


def mention_restored_receipts(plan: WritePlan) -> None:
    """Add one message for all the receipts that `restore_member` has planned to write."""
    names = [basename(path) for path in plan.writes if path.endswith(RECEIPT_SUFFIX)]
    if names:
        plan.messages.append(f"restored {count(len(names), 'receipt')}: {list_first_few(names, 2)}")


def _restore_text(workspace: Workspace, plan: WritePlan, run: Run, member: Member) -> None:
    assert member.seal
    texts = workspace.session.texts
    waived_blob = _waived_base_blob(workspace, run, member)
    if waived_blob is None:
        approved = texts.data(member.seal.blob)
        description = "its sealed text"
    else:
        approved = texts.data(waived_blob)
        description = "the text that its waiver approves; run this again for the sealed text"

    present = None
    if member.document and member.document.readable:
        present = texts.data(member.version.blob)
    elif member.document is None and not member.sealing.has_lock_header:
        # The parts that never seal, such as a story's status and file list, come back too.
        present = last_text(workspace, run, member.path)
    if member.altered:
        plan.back_up(member.path)
    plan.write(member.path, _restored_content(member, approved or b"", present))
    plan.messages.append(f"restored {member.path} to {description}")


def _restored_content(member: Member, approved: bytes, present: bytes | None) -> bytes:
    """Return the approved text, keeping the present file's line endings and unsealed parts."""
    if not present:
        return approved

    if member.sealing.has_lock_header:
        # The whole file is sealed, so keep its exact bytes unless the line endings differ.
        byte_order_mark, _ = encoding_of(approved)
        has_same_line_ends = (b"\r" in present) == (b"\r" in approved)
        if byte_order_mark or has_same_line_ends:
            return approved
        return with_line_ends_of(present, to_text(approved))

    text = member.sealing.restored_text(member, to_text(approved), to_text(present))
    return with_line_ends_of(present, text)


def staged_edit(workspace: Workspace, member: Member) -> bytes | None:
    """Return the text in the index, if that is an edit of a sealed document.

    A staged deletion counts as an empty text.
    """
    if member.seal is None or not member.seal.commit or member.path not in workspace.staged_paths:
        return None

    file = workspace.index.file(member.path)
    location = workspace.store.locator.locate(member.path)
    if file is None or location is None or not file.is_regular:
        return b""

    texts = workspace.session.texts
    if texts.compare(location, member.seal.blob, file).keeps_text:
        return None
    return texts.data(file.blob) or b""


def approved_text(workspace: Workspace, run: Run, member: Member) -> str:
    """Return the text to go back to: the base's if a waiver approves that, or else the sealed."""
    assert member.seal
    blob = _waived_base_blob(workspace, run, member)
    if blob is None:
        blob = member.seal.blob
    return workspace.session.texts.text(File(REGULAR, blob))


def _waived_base_blob(workspace: Workspace, run: Run, member: Member) -> str | None:
    """Return the document's blob at the base, if that is a waived edit that has been edited again.

    The waived edit may be a redaction, which restoring must not undo.
    """
    base_run = workspace.store.run(workspace.change.base.record, run.folder)
    if not base_run:
        return None
    base_member = base_run.member_at(member.path)
    if not base_member or not base_member.document or not base_member.altered:
        return None

    is_unchanged = (
        base_member.version.digest == member.version.digest
        and base_member.rewritten_amendments == member.rewritten_amendments
    )
    if is_unchanged or not _is_waived(workspace, run, base_member):
        return None
    return base_member.version.blob


def _is_waived(workspace: Workspace, run: Run, member: Member) -> bool:
    """Return whether a waiver approves this text of a sealed document."""
    waived = {waiver.fingerprint for waiver in workspace.policy.waivers}
    for rule in RULES.values():
        if not rule.shows_edit:
            continue
        finding = rule.about_document(run, member, "", "", detail=member.rewritten_amendments)
        former = rule.finding(member.edited_at, "", "", content=member.version.digest)
        if finding.fingerprint in waived or former.fingerprint in waived:
            return True
    return False


def require_not_waived(workspace: Workspace, run: Run, member: Member, correction: str) -> None:
    """Refuse to move a waived edit into `correction`, which is "an addendum" or "an amendment"."""
    if _is_waived(workspace, run, member):
        raise Refusal(
            f"a waiver approves this text of {member.path}, "
            f"and {correction} would repeat what it removed",
            "land the waiver; or delete it, and run this again",
        )


def no_edit_refusal(member: Member, *, is_gone: bool) -> Refusal:
    """Return the error for `--from-edit` on a document that is unchanged, empty or deleted."""
    state = "is empty or gone" if is_gone else "holds its sealed text"
    return Refusal(
        f"{member.path} {state}, so there is no edit to keep",
        f"see `{command('restore', member.path)}`",
    )


def unreadable_refusal(member: Member, error: Unreadable) -> Refusal:
    """Return the error for a correction to a document that cannot be read."""
    return Refusal(
        f"{member.path} cannot be read: {error.cause}", f"run `{command('restore', member.path)}`"
    )


def _lost_receipts(workspace: Workspace, run: Run, restored: Member) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the earlier content of each receipt that needs restoring.

    Reopening a phase deletes or rewrites its receipt and those of the phases after it.
    """
    texts = workspace.session.texts
    location = workspace.store.locator.locate(restored.path)
    assert restored.seal and location
    sealed = texts.document(location, File(REGULAR, restored.seal.blob))

    for member in run.members:
        if member.seal is None or not (member is restored or _comes_after(member, restored)):
            continue
        path = join(run.folder, run.receipt_name(member))
        present = workspace.snapshot.file(path)
        if present and _receipt_matches(workspace, present, member, restored, sealed):
            continue

        for commit in _commits_to_search(workspace, member, restored):
            earlier = workspace.session.commit_snapshot(commit).file(path)
            if earlier and _receipt_matches(workspace, earlier, member, restored, sealed):
                yield path, texts.data(earlier.blob) or b""
                break


def _comes_after(member: Member, other: Member) -> bool:
    if not member.phase or not other.phase:
        return False
    return member.phase.step > other.phase.step


def _receipt_matches(
    workspace: Workspace, file: File, member: Member, restored: Member, sealed: Document
) -> bool:
    """Return whether `file` is a valid receipt for `member`, once `restored` reads as `sealed`."""
    receipt = workspace.session.texts.receipt(file)
    if receipt.fault:
        return False

    prerequisites = dict(receipt.prerequisites)
    if prerequisites.get(restored.name, sealed.hashes[0]) not in sealed.hashes:
        return False

    if member is restored:
        return receipt.artifact_hash in sealed.hashes
    return member.document is not None and receipt.artifact_hash in member.document.hashes


def _commits_to_search(workspace: Workspace, member: Member, restored: Member) -> list[str]:
    """Return the commits that may hold a good receipt for `member`, best first."""
    assert member.seal
    commits = [workspace.snapshot.commit]
    if restored.version.commit:
        # The edit was committed, so the receipt may have been intact just before that.
        edit_commit = workspace.session.repo.objects.commit(restored.version.commit)
        commits += edit_commit.parents[:1]
    commits += [workspace.range.fork.base, member.seal.commit]
    return [commit for commit in commits if commit]
