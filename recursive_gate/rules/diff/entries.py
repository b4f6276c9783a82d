"""A file that a list names must have changed, and in the way that the list says."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.document import DELETED
from recursive_gate.files import basename, group_by_basename
from recursive_gate.model import entry_paths
from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.model.coverage import Claim
from recursive_gate.rules.diff.hints import has_editable_list
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import addendum_command_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import paths
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.member import Member
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Run
from recursive_gate.wording import quote


class _FalseClaim(NamedTuple):
    """An entry of a locked list that names a file which did not change."""

    claim: Claim
    existing_path: str | None  # None if there is no such file.


def _false_claims(change: Change) -> Iterator[_FalseClaim]:
    """Yield the entries that name an unchanged file, and that nothing retracts. One per file."""
    candidates = []
    for claim in change.unmatched:
        if claim.member.locked and entry_paths.names_a_file(claim.entry.text):
            candidates.append(claim)
    if not candidates:
        return
    candidates.sort(key=_phases_first)

    # The paths that were retracted or already looked at, by base name.
    handled = group_by_basename(_retracted_paths(change))
    for claim in candidates:
        reading = claim.reading
        same_name = handled.setdefault(basename(reading.tail or reading.paths[0]), [])
        if _names_any_of(change, claim, same_name):
            continue
        same_name.extend(reading.paths)

        existing_path = entry_paths.existing_path(change, claim.run, reading)
        possible_paths = (*reading.paths, existing_path)
        if not any(path and _has_changed(change, claim, path) for path in possible_paths):
            yield _FalseClaim(claim, existing_path)


def _phases_first(claim: Claim) -> tuple[bool, str, int]:
    return claim.member.kind == ADDENDUM, claim.member.path, claim.entry.line


def _names_any_of(change: Change, claim: Claim, candidate_paths: list[str]) -> bool:
    """Return whether the entry names one of the paths, in full or by its end ("app/login.py")."""
    reading = claim.reading
    is_shortened = bool(reading.tail) and not entry_paths.is_full_path(change, reading)
    for path in candidate_paths:
        if path in reading.paths:
            return True
        if is_shortened and f"/{path}".endswith(f"/{reading.tail}"):
            return True
    return False


def _has_changed(change: Change, claim: Claim, path: str) -> bool:
    """Return whether `path` changed during the work that the entry's list describes.

    An addendum that comes with code, and without the summary, describes this change alone. Every
    other list describes the whole run, parts of which may have landed earlier.
    """
    run = claim.run
    if claim.member.kind == ADDENDUM and change.files:
        adds_summary = (run, run.member_for("summary")) in change.added_documents
        if not adds_summary:
            return path in change.deltas
    return change.changed_during(run, path)


def _correcting_documents(run: Run) -> list[Member]:
    """Return the documents that can retract an entry. Without addenda, a list corrects itself."""
    if run.sealing.uses_addenda:
        return run.addenda
    return run.file_list_members


def _paths_retracted_by(change: Change, run: Run, member: Member) -> Iterator[str]:
    if member.phase is None:
        return
    for entry in change.head.listing(member).retracted:
        yield from Claim(run, member, entry).reading.paths


def _retracted_paths(change: Change) -> set[str]:
    """Return the paths that the active runs retract. At a merge, only locked documents count."""
    retracted: set[str] = set()
    for run in change.active_runs:
        for member in _correcting_documents(run):
            if member.locked or not change.merge:
                retracted.update(_paths_retracted_by(change, run, member))
    return retracted


def _retracting_commit(change: Change, claim: Claim) -> str | None:
    """Return the commit that seals a retraction of the entry by the end of the range, if any."""
    final_run = change.final_runs.get(claim.run.folder, claim.run)
    commits_by_path = {}
    for member in _correcting_documents(final_run):
        if member.seal:
            for path in _paths_retracted_by(change, final_run, member):
                commits_by_path[path] = member.seal.commit

    for path in claim.reading.paths:
        if path in commits_by_path:
            return commits_by_path[path]
    return None


def _false_claim_finding(
    rule: Rule, change: Change, claim: Claim, problem: str, path: str
) -> Finding:
    member = claim.member
    entry = claim.entry
    if has_editable_list(member):
        correction = "take it off the list"
    else:
        options = ("--retract", quote(entry.text), *member.sealing.addendum_options)
        correction = f"take the entry back, {addendum_command_hint(member.path, *options)}"

    return rule.about_document(
        claim.run,
        member,
        f"the file list names `{entry.text}`, {problem}",
        f"write the change that the list describes; or {correction}",
        detail=entry.text,
        line=entry.line,
        entry=entry.text,
        files=(path,),
        resolved_in=_retracting_commit(change, claim),
    )


def _check_listed_files_exist(change: Change) -> Iterator[Finding]:
    """Yield a finding for each entry of a locked list that names a file which does not exist."""
    absent = []
    for claim, existing_path in _false_claims(change):
        if not existing_path and _should_exist(change, claim):
            absent.append(claim)

    # A listed deletion is no invention if the base has deleted the same file.
    possible_deletions: list[str] = []
    for claim in absent:
        if _may_be_deletion(claim):
            possible_deletions.extend(claim.reading.paths)
    deleted_earlier = change.base.deleted_earlier(possible_deletions)

    for claim in absent:
        if _may_be_deletion(claim) and not deleted_earlier.isdisjoint(claim.reading.paths):
            continue
        path = claim.entry.text.lstrip("/")
        yield _false_claim_finding(DIFF_INVENTED, change, claim, "which does not exist", path)


def _may_be_deletion(claim: Claim) -> bool:
    return claim.entry.action in ("", DELETED)


def _should_exist(change: Change, claim: Claim) -> bool:
    """Return whether the entry names a file that would be in the repository, if it were real."""
    # An addendum names itself in its header, and may have been renumbered since.
    if claim.member.kind == ADDENDUM:
        for path in claim.reading.paths:
            location = change.locator.locate(path)
            if location and location.kind == ADDENDUM:
                return False
    if entry_paths.is_personal_path(claim.entry.text):
        return False
    return not entry_paths.is_ignored(change, claim.reading)


DIFF_INVENTED = Rule(
    id="diff-invented",
    group="diff",
    default=Level.AT_MERGE,
    summary="A file list names a file that does not exist",
    check_change=_check_listed_files_exist,
    draft_hint="take the entry off the list, or write the file",
    priority=4,
    plural="{} listed files do not exist",
)


def _check_listed_files_changed(change: Change) -> Iterator[Finding]:
    """Yield a finding for each entry of a locked list that names code which did not change."""
    for claim, path in _false_claims(change):
        if path and not claim.reading.outside and _is_tracked_code(change, path):
            problem = "but this change does not touch it"
            yield _false_claim_finding(DIFF_UNCHANGED, change, claim, problem, path)


def _is_tracked_code(change: Change, path: str) -> bool:
    if change.head.tree.file(path) is None or entry_paths.is_folder(change, path):
        return False
    if change.run_around(path) or paths.is_ledger(path) or change.locator.is_own_file(path):
        return False
    if matches(change.settings.ignored, path):
        return False
    return not entry_paths.git_ignores(change, path)


DIFF_UNCHANGED = Rule(
    id="diff-unchanged",
    group="diff",
    default=Level.WARNING,
    summary="A file list names a file that did not change",
    check_change=_check_listed_files_changed,
    plural="{} listed files did not change",
)


def _check_listed_actions_are_true(change: Change) -> Iterator[Finding]:
    """Yield a finding for each file that is listed as deleted and was not, or the reverse."""
    for file in change.files_with_status(FileStatus.LISTED):
        claim = _misstating_claim(file)
        if claim is None:
            continue

        if file.delta.new is None:
            truth, undo, heading = "it was deleted", "put the file back", "Files Deleted"
        else:
            truth, undo, heading = "it is still there", "delete the file", "Files Modified"
        member = claim.member
        entry = claim.entry
        correct_list = member.sealing.correction_hint(member, f"it under a heading {heading}")
        yield DIFF_MISSTATED.about_document(
            claim.run,
            member,
            f"the file list says that `{entry.text}` was {entry.action}, but {truth}",
            f"{undo}, or {correct_list}",
            detail=entry.text,
            line=entry.line,
            files=(file.path,),
        )


def _misstating_claim(file: OwnedFile) -> Claim | None:
    """Return the last entry that says what happened to the file, unless some entry is right."""
    # The entries of a renamed file are about its other name.
    if file.other_name:
        return None

    is_deleted = file.delta.new is None
    last_wrong = None
    for claim in file.claims:
        if not claim.entry.action or not claim.member.locked or claim.is_broad:
            continue
        says_deleted = claim.entry.action == DELETED
        if says_deleted == is_deleted:
            return None
        last_wrong = claim
    return last_wrong


DIFF_MISSTATED = Rule(
    id="diff-misstated",
    group="diff",
    default=Level.WARNING,
    summary="A file list says that a file was deleted when it was not, or the reverse",
    check_change=_check_listed_actions_are_true,
    strict=True,
    draft_hint="correct what the list says about the file",
)
