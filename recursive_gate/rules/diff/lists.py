"""Changed code is in a list."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import UNCOMMITTED, Delta
from recursive_gate.matching.change import Change
from recursive_gate.matching.coverage import Claim, Coverage
from recursive_gate.rules.diff import entries as overclaims
from recursive_gate.rules.finding import ERROR, WARNING, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.rules.wording import explain_by_addendum
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, count, quote


def in_change(change: Change) -> Iterator[Finding]:
    coverage = Coverage(change, change.lists)
    if not change.in_play:
        yield from _without_a_run(change)
    elif any(run.phase_for("summary") for run in change.in_play):
        yield from _unlisted(change, coverage)
        yield from _strays(change)
        yield from _broad(change, coverage)
        yield from overclaims.not_in_the_diff(change, coverage)
        yield from _after_lock(change, coverage)
    for path in change.workflow_files:
        if not coverage.covers(path):
            yield workflow_changed(change, path)


def unlisted_files(change: Change, coverage: Coverage) -> list[str]:
    unlisted = [path for path in change.code if not coverage.covers(path)]
    if not unlisted:
        return []
    from recursive_gate.rules.renames import renamed_from_listed

    renamed = renamed_from_listed(change, unlisted, coverage.covers)
    return [path for path in unlisted if path not in renamed]


def workflow_changed(change: Change, path: str, loosened: str = "") -> Finding:
    message = f"the policy is loosened: {loosened}" if loosened else "one of the workflow's own files changed"
    hint = f"have a maintainer review it: git log -p -- {quote(path)}"
    return WORKFLOW_CHANGED.finding(path, message, hint, content=_content(change, path))


def _content(change: Change, path: str) -> str:
    return _what_it_holds(change.deltas[path])


def _what_it_holds(delta: Delta) -> str:
    return delta.new.blob if delta.new else f"deleted {delta.old.blob if delta.old else ''}"


def _what_happened(change: Change, path: str) -> str:
    delta = change.deltas[path]
    return "added" if not delta.old else "deleted" if not delta.new else "changed"


def _without_a_run(change: Change) -> Iterator[Finding]:
    required = change.context.settings.require_run
    hint = "do this work in a run; or, to add it to a finished one: recursive-gate addendum SUMMARY --unlisted --lock"
    tolerated = []
    for path in change.code:
        if path in change.accounted_for:
            continue
        if matches(required, path):
            message = f"this file needs a run, and was {_what_happened(change, path)} with none in play"
            yield DIFF_NO_RUN.finding(
                path, message, hint, content=_content(change, path), severity=ERROR, required=True
            )
        else:
            tolerated.append(path)
    if change.is_step and tolerated:
        # History holds far too many such files to report each.
        content = " ".join(f"{path} {_content(change, path)}" for path in tolerated)
        message = f"{count(len(tolerated), 'file')} changed with no run in play"
        yield DIFF_NO_RUN.finding(tolerated[0], message, hint, content=content, files=tuple(tolerated))
    else:
        for path in tolerated:
            yield DIFF_NO_RUN.finding(path, "code changed with no run in play", hint, content=_content(change, path))


def _unlisted(change: Change, coverage: Coverage) -> Iterator[Finding]:
    runs = [run for run in change.in_play if run.phase_for("summary")]
    if not change.merge and any(run.unfinished for run in runs):
        return
    unlisted = unlisted_files(change, coverage)
    unsummarised = [run for run in runs if not run.has_locked("summary")]
    for run in unsummarised if unlisted else ():
        yield _no_summary(change, run, unlisted)
    if unsummarised:
        return
    run = next((run for run, _ in reversed(change.lists)), runs[-1])
    summary = run.member_for("summary")
    assert summary
    hint = command("addendum", summary.path, "--unlisted", "--lock")
    note = "if it is no part of this run, take it out of the change instead"
    for path in unlisted:
        message = f"this file was {_what_happened(change, path)}, but no file list names it"
        commit = None if change.is_step else change.last_touched.get(path, (0, ""))[1] or None
        content = _content(change, path)
        yield DIFF_UNLISTED.finding(path, message, hint, content=content, run=run, note=note, commit=commit)


def _strays(change: Change) -> Iterator[Finding]:
    """The summary's own commit is in order, so these are errors only where `require-run` asks for a list."""
    for path, (run, delta) in change.strays.items():
        summary = run.member_for("summary")
        assert summary
        yield DIFF_UNLISTED.finding(
            path,
            "an earlier commit of the run changed this file, but no file list names it",
            command("addendum", summary.path, "--unlisted", "--lock"),
            content=_what_it_holds(delta),
            run=run,
            severity=ERROR if matches(change.context.settings.require_run, path) else WARNING,
        )


def _no_summary(change: Change, run: Run, unlisted: list[str]) -> Finding:
    phase = run.phase_for("summary")
    assert phase
    path = run.path_of(phase)
    lock = command("lock", path)
    return DIFF_NO_SUMMARY.finding(
        path,
        f"{count(len(unlisted), 'file')} of code, but {run.id} has no locked implementation summary",
        lock if phase.file in run.phases else f"write the summary with its file list, then run: {lock}",
        content=" ".join(f"{file} {_content(change, file)}" for file in unlisted),
        run=run,
        files=tuple(unlisted),
    )


def _broad(change: Change, coverage: Coverage) -> Iterator[Finding]:
    taken_in: dict[Claim, list[str]] = {}
    for path in change.code:
        if path not in coverage.exact and path in coverage.broad:
            taken_in.setdefault(coverage.broad[path], []).append(path)
    for (run, member, entry), files in taken_in.items():
        message = f"{count(len(files), 'file')} listed only by `{entry.text}`"
        hint = explain_by_addendum(member, "their names") if member.locked else "name each file in the list"
        yield DIFF_BROAD.about(run, member, message, hint, detail=entry.text, line=entry.line, files=tuple(files))


def _after_lock(change: Change, coverage: Coverage) -> Iterator[Finding]:
    places: dict[str, int] | None = None
    owners = {member: run for run, member in change.lists}
    for path in change.code:
        naming = coverage.exact.get(path) or ([coverage.broad[path].member] if path in coverage.broad else [])
        if not naming or not all(map(_is_committed_lock, naming)):
            continue
        if places is None:
            places = {commit: place for place, (commit, _) in enumerate(change.commits)}
        # A list sealed in a merge, or after this change, has no place here and is the last word.
        last = max(naming, key=lambda member: places.get(member.held.commit, len(places)) if places else 0)
        touched, commit = change.last_touched.get(path, (-1, ""))
        if touched > places.get(last.held.commit, len(places)):
            yield changed_after_lock(change, path, owners[last], last, commit or None)


def changed_after_lock(change: Change, path: str, run: Run, last: Member, commit: str | None) -> Finding:
    message = f"this file changed after {last.name}, the last list that names it, was sealed"
    hint = explain_by_addendum(last, "the later change")
    return DIFF_AFTER_LOCK.finding(path, message, hint, content=_content(change, path), run=run, commit=commit)


def _is_committed_lock(member: Member) -> bool:
    return member.seal is not None and member.held.commit != UNCOMMITTED


DIFF_UNLISTED = Rule(
    "diff-unlisted",
    "diff",
    Level.ERROR,
    "A changed file is in no file list",
    in_change=in_change,
    is_plain=True,
    for_a_draft="add the file to this document's list, or take it out of the change",
    gravity=5,
    plural="{} changed files are in no file list",
)


DIFF_NO_SUMMARY = Rule("diff-no-summary", "diff", Level.ERROR, "Code is about to land with no locked summary")


DIFF_BROAD = Rule("diff-broad", "diff", Level.WARNING, "Files are listed only by a folder or pattern", strict=True)


DIFF_NO_RUN = Rule(
    "diff-no-run",
    "diff",
    Level.WARNING,
    "Code changes with no run in play",
    is_plain=True,
    gravity=1,
    plural="Code changed {} times with no run in play",
)


DIFF_AFTER_LOCK = Rule(
    "diff-after-lock", "diff", Level.WARNING, "A listed file changed after its list was sealed", strict=True
)


WORKFLOW_CHANGED = Rule("workflow-changed", "diff", Level.WARNING, "The workflow's own files change", is_plain=True)
