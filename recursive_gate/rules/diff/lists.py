"""Each changed file must be named by a locked file list of its run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.model.change import Change, FileStatus, OwnedFile
from recursive_gate.model.coverage import Claim
from recursive_gate.rules.diff.hints import add_to_list_hint, describe_change
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.rules.messages import addendum_command_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, count

_RENAME_LIMIT_NOTE = (
    "git's search for renames stopped at its limit of 5,000 files each way; "
    "if this is one, list both names"
)


def _severity(files: list[OwnedFile]) -> str:
    """Return a warning if every file may be separate work that needs no run, or else an error."""
    for file in files:
        if file.required or not file.in_doubt:
            return ERROR
    return WARNING


def _check_changed_files_are_listed(change: Change) -> Iterator[Finding]:
    """Yield a finding for each changed file that its run should list, and does not."""
    for file in change.files_with_status(FileStatus.UNLISTED):
        run = file.runs[0]

        # When the range is checked step by step, point at the step in which the file landed.
        commit = file.commit
        if change.commit:
            commit = file.steps[-1]

        what = describe_change(file.delta)
        list_it = f"if it belongs to {run.id}, {add_to_list_hint(run)}"
        hint = f"take it out of the change; or, {list_it}"
        if commit and _landed_earlier(change, file):
            what += f" earlier in the work on {run.id} ({commit[:7]})"
            hint = list_it
            if _severity([file]) == ERROR:
                hint = f"undo that edit; or, {list_it}"

        yield DIFF_UNLISTED.about_file(
            file.delta,
            f"this file was {what}, but no file list names it",
            hint,
            run=run,
            note=_RENAME_LIMIT_NOTE if file.renames_cut_short else "",
            commit=commit,
            severity=_severity([file]),
            resolved_in=file.resolved_in,
        )


def _landed_earlier(change: Change, file: OwnedFile) -> bool:
    """Return whether the file's edit is already in the base, from earlier work on its run."""
    if change.commit:
        return False  # Checked step by step, the finding already names the edit's commit.
    return change.base.tree.file(file.path) == change.head.tree.file(file.path)


DIFF_UNLISTED = Rule(
    id="diff-unlisted",
    group="diff",
    default=Level.ERROR,
    summary="A changed file is in no file list",
    check_change=_check_changed_files_are_listed,
    summary_replaces_message=True,
    draft_hint="add the file to this document's list, or take it out of the change",
    priority=5,
    plural="{} changed files are in no file list",
)


def _check_landing_code_has_a_summary(change: Change) -> Iterator[Finding]:
    """Yield one finding for each run that lands code before its summary is locked."""
    runs_by_folder: dict[str, Run] = {}
    files_by_folder: dict[str, list[OwnedFile]] = {}
    for file in change.files_with_status(FileStatus.UNSUMMARISED):
        for run in file.runs:
            runs_by_folder[run.folder] = run
            files_by_folder.setdefault(run.folder, []).append(file)

    for folder, files in files_by_folder.items():
        yield _no_summary_finding(runs_by_folder[folder], files)


def _no_summary_finding(run: Run, files: list[OwnedFile]) -> Finding:
    summary = run.phase_for("summary")
    assert summary
    path = run.path_of(summary)

    hint = command("lock", path)
    if summary.file not in run.phases:
        hint = f"write the summary with its file list, then run: {hint}"

    note = ""
    if run.has_locked("plan"):
        note = f"to merge a part of the run first, {add_to_list_hint(run)}"

    resolved_in = None
    if all(file.resolved_in for file in files):
        resolved_in = files[-1].resolved_in

    return DIFF_NO_SUMMARY.about_files(
        path,
        [file.delta for file in files],
        f"{count(len(files), 'file')} changed, but run {run.id} "
        "has no locked implementation summary",
        hint,
        run=run,
        note=note,
        severity=_severity(files),
        resolved_in=resolved_in,
    )


DIFF_NO_SUMMARY = Rule(
    id="diff-no-summary",
    group="diff",
    default=Level.ERROR,
    summary="Code is being merged before its summary is locked",
    check_change=_check_landing_code_has_a_summary,
)


def _check_files_are_listed_by_name(change: Change) -> Iterator[Finding]:
    """Yield a finding for each folder, pattern or passing mention that alone covers some files."""
    paths_by_claim: dict[Claim, list[str]] = {}
    for file in change.files_with_status(FileStatus.LISTED):
        if file.is_broad:
            paths_by_claim.setdefault(file.claims[0], []).append(file.path)

    for claim, paths in paths_by_claim.items():
        yield _broad_entry_finding(claim, paths)


def _broad_entry_finding(claim: Claim, paths: list[str]) -> Finding:
    member = claim.member
    entry = claim.entry
    if claim.by_pattern:
        message = (
            f"`{entry.text}` stands for {count(len(paths), 'changed file')} that no list names"
        )
    else:
        message = f"`{entry.text}` changed, but the list only mentions it in passing"

    if member.locked and member.sealing.uses_addenda:
        hint = f"list each by name, {addendum_command_hint(member.path, '--unlisted', '--lock')}"
    elif member.locked:
        hint = member.sealing.correction_hint(member, "each file by name")
    else:
        hint = "name each file in the list"

    return DIFF_BROAD.about_document(
        claim.run, member, message, hint, detail=entry.text, line=entry.line, files=tuple(paths)
    )


DIFF_BROAD = Rule(
    id="diff-broad",
    group="diff",
    default=Level.WARNING,
    summary="Files are listed only by a folder, a pattern or a passing mention",
    check_change=_check_files_are_listed_by_name,
    strict=True,
)


def _check_files_changed_before_their_list(change: Change) -> Iterator[Finding]:
    """Yield a finding for each file that changed after the last list that names it was sealed."""
    for file in change.files_with_status(FileStatus.LISTED):
        if not file.after_lock:
            continue
        claim = _last_written_claim(change, file)
        yield DIFF_AFTER_LOCK.about_file(
            file.delta,
            f"this file changed after run {claim.run.id} locked its "
            f"file list, in {claim.member.name}",
            f"undo the later change; or {add_to_list_hint(claim.run)}",
            run=claim.run,
            commit=file.commit,
        )


def _last_written_claim(change: Change, file: OwnedFile) -> Claim:
    def write_order(claim: Claim) -> int:
        return change.commit_positions.get(claim.member.version.blob, -1)

    # The claims are oldest first, and a tie should go to the newest.
    return max(reversed(file.claims), key=write_order)


DIFF_AFTER_LOCK = Rule(
    id="diff-after-lock",
    group="diff",
    default=Level.WARNING,
    summary="A listed file changed after its file list was locked",
    check_change=_check_files_changed_before_their_list,
    strict=True,
)
