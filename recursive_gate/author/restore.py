"""`restore`: puts sealed texts back, with the receipts that were lost with them."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.documents.outlines import restore_sealed_parts
from recursive_gate.documents.text import encoding_of, to_text
from recursive_gate.errors import Refusal
from recursive_gate.files import REGULAR, File, join
from recursive_gate.rules.catalog import RULES
from recursive_gate.runs.run import Member, Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command


def restore(workspace: Workspace, plan: Plan, path: str) -> None:
    """`path` is a document, or a folder whose sealed documents are all restored."""
    inside = join(path, "")
    folders = [
        folder
        for folder, _ in workspace.record.lazy_folders()
        if folder.startswith(inside) or inside.startswith(f"{folder}/")
    ]
    runs = [run for folder in sorted(folders) if (run := workspace.store.run(workspace.record, folder))]
    beneath = [
        (run, member) for run in runs for member in run.members if member.path.startswith(inside) and member.seal
    ]
    if beneath:
        members = [
            (run, member) for run, member in beneath if member.altered and member.seal and not member.seal.moved_to
        ]
    else:
        members = [workspace.find(path)]
    for run, member in members:
        if member.seal is None:
            if member.form:
                raise Refusal(f"{member.path} is not sealed", "take an earlier text from git, if you want one")
            remedy = f"lock it with `{command('lock', member.path)}`"
            raise Refusal(f"{member.path} has no sealed text: no commit holds a good lock of it", remedy)
        put_back(workspace, plan, run, member)
    if not plan.writes:
        plan.said.append(f"{path or 'every document'} already holds its sealed text")


def put_back(workspace: Workspace, plan: Plan, run: Run, member: Member) -> None:
    staged = staged_edit(workspace, member)
    if member.altered or staged is not None:
        blob, by_waiver = approved_text(workspace, run, member)
        data = workspace.session.texts.data(blob) or b""
        present = None
        if member.document and member.document.readable:
            present = workspace.session.texts.data(member.version.blob)
        if member.altered:
            plan.save_copy(member.path)
        if present and member.form:
            data = with_line_ends_of(present, restore_sealed_parts(member.form, to_text(data), to_text(present)))
        elif present and not encoding_of(data)[0] and (b"\r" in present) != (b"\r" in data):
            data = with_line_ends_of(present, to_text(data))
        plan.write(member.path, data)
        what = "its sealed text"
        if by_waiver:
            what = "the text that its waiver approves; run this again for the sealed text"
        plan.said.append(f"restored {member.path} to {what}")
    if member.form:
        return
    for path, content in _lost_receipts(workspace, run, member):
        if path not in plan.writes:
            plan.save_copy(path)
            plan.write(path, content)
            plan.said.append(f"restored {path}")


def staged_edit(workspace: Workspace, member: Member) -> bytes | None:
    """The text in the index, if that is an edit of a sealed document. Empty for a staged deletion."""
    texts = workspace.session.texts
    if member.seal is None or not member.seal.commit or member.path not in workspace.staged_paths:
        return None
    file = workspace.index.file(member.path)
    place = workspace.store.locator.locate(member.path)
    if file is None or place is None or not file.is_regular:
        return b""
    return None if texts.document(place, file).digest == member.seal.digest else texts.data(file.blob) or b""


def approved_text(workspace: Workspace, run: Run, member: Member) -> tuple[str, bool]:
    """The sealed blob; or the base's, if a waiver approves that. It may be a redaction, which must not be undone."""
    assert member.seal
    before = workspace.store.run(workspace.change.base.record, run.folder)
    old = before.member_at(member.path) if before else None
    if (
        old
        and old.document
        and old.altered
        and (old.version.digest, old.rewritten_amendments) != (member.version.digest, member.rewritten_amendments)
        and is_waived(workspace, run, old)
    ):
        return old.version.blob, True
    return member.seal.blob, False


def is_waived(workspace: Workspace, run: Run, member: Member) -> bool:
    """Whether a waiver approves this text of a sealed document."""
    waived = {waiver.fingerprint for waiver in workspace.policy.waivers}
    rules = [rule for rule in RULES.values() if rule.shows_edit]
    return any(
        rule.about(run, member, "", "", detail=member.rewritten_amendments).fingerprint in waived for rule in rules
    )


def _lost_receipts(workspace: Workspace, run: Run, restored: Member) -> Iterator[tuple[str, bytes]]:
    """Reopening a phase deletes or rewrites its receipt and those of the phases after it."""
    session, texts = workspace.session, workspace.session.texts
    place = workspace.store.locator.locate(restored.path)
    assert restored.seal and place
    sealed = texts.document(place, File(REGULAR, restored.seal.blob))

    def fits(member: Member, file: File | None) -> bool:
        receipt = texts.receipt(file) if file else None
        if (
            receipt is None
            or receipt.fault
            or dict(receipt.prerequisites).get(restored.name, sealed.hashes[0]) not in sealed.hashes
        ):
            return False
        document = sealed if member is restored else member.document
        return document is not None and receipt.artifact_hash in document.hashes

    for member in run.members:
        follows = member.phase and restored.phase and member.phase.step > restored.phase.step
        path = join(run.folder, run.receipt_name(member))
        if member.seal is None or not (member is restored or follows) or fits(member, workspace.snapshot.file(path)):
            continue
        repo = session.repo
        faulty = repo.objects.commit(restored.version.commit).parents[:1] if restored.version.commit else ()
        commits = (workspace.snapshot.commit, *faulty, workspace.range.fork.base, member.seal.commit)
        files = (session.commit(commit).file(path) for commit in commits if commit)
        if file := next((file for file in files if fits(member, file)), None):
            yield path, texts.data(file.blob) or b""
