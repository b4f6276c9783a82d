"""Changed code is named by a locked list of its run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from recursive_gate.model.change import Change, FileStatus, Owned
from recursive_gate.model.coverage import Claim
from recursive_gate.rules.diff.hints import describe_change, list_by_addendum
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.rules.messages import explain_by_addendum
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, count

_CUT_SHORT = "git's search for renames stopped at its limit of 5,000 files each way; if this is one, list both names"


def _severity(files: list[Owned]) -> str:
    return WARNING if all(file.in_doubt and not file.required for file in files) else ERROR


def _unlisted(change: Change) -> Iterator[Finding]:
    for file in change.files_that_are(FileStatus.UNLISTED):
        run = file.runs[0]
        details: dict[str, Any] = {"severity": _severity([file]), "resolved_in": file.resolved_in}
        message = f"this file was {describe_change(file.delta)}, but no file list names it"
        note = _CUT_SHORT if file.renames_cut_short else ""
        hint = f"take it out of the change; or, if it belongs to {run.id}, {list_by_addendum(run)}"
        commit = file.steps[-1] if change.commit else file.commit
        yield DIFF_UNLISTED.about_file(file.delta, message, hint, run=run, note=note, commit=commit, **details)


DIFF_UNLISTED = Rule(
    "diff-unlisted",
    "diff",
    Level.ERROR,
    "A changed file is in no file list",
    check_change=_unlisted,
    is_plain=True,
    draft_hint="add the file to this document's list, or take it out of the change",
    priority=5,
    plural="{} changed files are in no file list",
)


def _unsummarised(change: Change) -> Iterator[Finding]:
    runs: dict[str, Run] = {}
    waiting: dict[str, list[Owned]] = {}
    for file in change.files_that_are(FileStatus.UNSUMMARISED):
        for run in file.runs:
            runs[run.folder] = run
            waiting.setdefault(run.folder, []).append(file)
    for folder, files in waiting.items():
        yield _no_summary(runs[folder], files)


def _no_summary(run: Run, files: list[Owned]) -> Finding:
    phase = run.phase_for("summary")
    assert phase
    path = run.path_of(phase)
    lock = command("lock", path)
    resolutions = [file.resolved_in for file in files]
    return DIFF_NO_SUMMARY.about_files(
        path,
        [file.delta for file in files],
        f"{count(len(files), 'file')} of code, but {run.id} has no locked implementation summary",
        lock if phase.file in run.phases else f"write the summary with its file list, then run: {lock}",
        run=run,
        note=f"to land a part of the run first, {list_by_addendum(run)}" if run.has_locked("plan") else "",
        severity=_severity(files),
        resolved_in=resolutions[-1] if all(resolutions) else None,
    )


DIFF_NO_SUMMARY = Rule(
    "diff-no-summary", "diff", Level.ERROR, "Code is about to land with no locked summary", check_change=_unsummarised
)


def _broad(change: Change) -> Iterator[Finding]:
    taken_in: dict[Claim, list[str]] = {}
    for file in change.files_that_are(FileStatus.LISTED):
        if file.is_broad:
            taken_in.setdefault(file.claims[0], []).append(file.path)
    for (run, member, entry, by_pattern), files in taken_in.items():
        if by_pattern:
            message = f"{count(len(files), 'file')} listed only by `{entry.text}`"
        else:
            message = f"`{entry.text}` changed, but the list only mentions it in passing"
        hint = explain_by_addendum(member, "each file by name") if member.locked else "name each file in the list"
        yield DIFF_BROAD.about(run, member, message, hint, detail=entry.text, line=entry.line, files=tuple(files))


DIFF_BROAD = Rule(
    "diff-broad",
    "diff",
    Level.WARNING,
    "Files are listed only by a folder, a pattern or a passing mention",
    check_change=_broad,
    strict=True,
)


def _after_lock(change: Change) -> Iterator[Finding]:
    for file in change.files_that_are(FileStatus.LISTED):
        if file.after_lock:
            last = max(reversed(file.claims), key=lambda claim: change.written.get(claim.member.version.blob, -1))
            message = f"this file changed after {last.member.name}, the last list that names it, was sealed"
            hint = f"undo the later change, or {explain_by_addendum(last.member, 'it')}"
            yield DIFF_AFTER_LOCK.about_file(file.delta, message, hint, run=last.run, commit=file.commit)


DIFF_AFTER_LOCK = Rule(
    "diff-after-lock",
    "diff",
    Level.WARNING,
    "A listed file changed after its list was sealed",
    check_change=_after_lock,
    strict=True,
)
