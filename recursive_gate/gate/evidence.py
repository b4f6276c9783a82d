"""Prepares findings for a reader: adds the edit that was made and its author, and sorts them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from recursive_gate.files import REGULAR, File
from recursive_gate.gate.policies import Policies
from recursive_gate.model.change import Change
from recursive_gate.repo.objects import Author
from recursive_gate.rules.addenda.seals import LOCKED_DELETED
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.store.session import Session
from recursive_gate.wording import command

# A finding's diff is shortened to this many lines, each of this many characters.
DIFF_LINES = 400
LINE_LENGTH = 2000

_RULE_ORDER = {rule: index for index, rule in enumerate(RULES)}

# The diff's lines, the number of the first changed line, and whether only whitespace differs.
# It is a plain tuple because it is stored in the cache.
_Edit = tuple[tuple[str, ...], int | None, bool]


def sort_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings in report order: errors, then warnings, then waived findings."""
    return sorted(findings, key=_sort_key)


def _sort_key(finding: Finding) -> tuple[object, ...]:
    return (
        finding.waived,
        finding.severity != ERROR,
        _RULE_ORDER[finding.rule],
        finding.folder or "",
        finding.path,
        finding.line or 0,
        finding.fingerprint,
    )


def add_diffs(session: Session, findings: Iterable[Finding], policies: Policies) -> list[Finding]:
    """Return the findings, with a diff on each one that reports an edit of a sealed text."""
    redacted_paths = possibly_redacted(policies)
    detailed = []
    for finding in findings:
        is_redacted = finding.path in redacted_paths or finding.former_path in redacted_paths
        if finding.blobs and not finding.waived and not is_redacted:
            finding = _add_diff(session, finding)
        detailed.append(finding)
    return detailed


def possibly_redacted(policies: Policies) -> set[str]:
    """Return the documents with a waived edit. It may be a redaction, so no diff may show them."""
    paths = set()
    for waiver in (*policies.head.waivers, *policies.base.waivers):
        if RULES[waiver.rule].shows_edit:
            paths.add(waiver.path)
    return paths


def _add_diff(session: Session, finding: Finding) -> Finding:
    diff, first_line, only_whitespace = _cached_edit(session, finding)
    finding = finding._replace(diff=diff, line=first_line)
    if not only_whitespace:
        return finding
    return finding._replace(
        message=f"{finding.message}; only whitespace differs",
        hint=command("restore", finding.path),
        note=(
            "a formatter probably did this; in .pre-commit-config.yaml, "
            f"give its hook `exclude: '{_exclude_pattern(finding)}'`"
        ),
    )


def _cached_edit(session: Session, finding: Finding) -> _Edit:
    key = f"diff {' '.join(finding.blobs)} {finding.form!a}"
    edit: _Edit | None = session.cache.get(key)
    if edit is None:
        edit = _compute_edit(session, finding)
        # A text that git does not store, such as an unstaged one, is kept out of the cache too.
        if session.repo.objects.unstored.keys().isdisjoint(finding.blobs):
            session.cache.put(key, edit)
    return edit


def _compute_edit(session: Session, finding: Finding) -> _Edit:
    # Imported here, so that the commit hook loads these only when a sealed text was edited.
    from recursive_gate.documents import edits
    from recursive_gate.documents.shortening import limit_diff_lines, limit_diff_width

    sealed_blob, present_blob = finding.blobs
    sealed = session.texts.text(File(REGULAR, sealed_blob))
    present = session.texts.text(File(REGULAR, present_blob))
    if finding.form:
        from recursive_gate.documents.outlines import restore_sealed_parts

        # The form allows some parts to change. Leave those out of the diff.
        sealed = restore_sealed_parts(finding.form, sealed, present)

    diff = edits.unified_diff(sealed, present)
    shortened = tuple(limit_diff_width(limit_diff_lines(diff, DIFF_LINES), LINE_LENGTH))
    return shortened, edits.first_changed_line(diff), edits.only_whitespace_differs(sealed, present)


def _exclude_pattern(finding: Finding) -> str:
    """Return a regex for pre-commit's `exclude` that keeps a formatter away from the document.

    For a document of a run, it matches the folder that holds all the runs.
    """
    if not finding.run:
        return f"^{_escape(finding.path)}$"
    if not finding.folder:
        return f"^{_escape(finding.path)}/"
    runs_folder = finding.folder.rpartition("/")[0]
    return f"^{_escape(runs_folder)}/"


def _escape(path: str) -> str:
    # A hyphen needs no backslash outside brackets, and reads better without one.
    return re.escape(path).replace("\\-", "-")


def name_moves_out_of_runs(findings: list[Finding], changes: Iterable[Change]) -> list[Finding]:
    """Return the findings, reworded where a "deleted" document has moved to a place in no run."""
    gone = {finding.path for finding in findings if finding.rule == LOCKED_DELETED.id}
    if not gone:
        return findings

    new_paths = {}
    for change in changes:
        added = {delta.new: path for path, delta in change.deltas.items() if not delta.old}
        for path in gone.intersection(change.deltas):
            delta = change.deltas[path]
            if delta.new is None and delta.old in added:
                new_paths[path] = added[delta.old]

    reworded = []
    for finding in findings:
        if finding.rule == LOCKED_DELETED.id and finding.path in new_paths:
            new_path = new_paths[finding.path]
            finding = finding._replace(
                message=f"it was sealed, and moved to {new_path}, where no seal can follow it"
            )
        reworded.append(finding)
    return reworded


def add_forced_push_hint(finding: Finding, old_tip: str) -> Finding:
    """Return the finding with a hint for a forced push, if it is about a seal.

    The pusher's own history lacks the seal, so the usual commands would find nothing to repair.
    """
    if finding.sealed_in is None or finding.inherited:
        return finding
    return finding._replace(
        hint=(
            "a forced push cannot undo a lock; "
            f"put your work on top of the old tip: git reset --soft {old_tip[:12]}"
        ),
        note="then `recursive-gate check --staged` says how to fix it",
    )


def commit_authors(
    session: Session, findings: Iterable[Finding], other_commits: Iterable[str] = ()
) -> dict[str, Author]:
    """Return the author of each commit that a finding names, and of each of `other_commits`."""
    commits = set(other_commits)
    for finding in findings:
        for commit in (finding.commit, finding.sealed_in, finding.resolved_in):
            if commit:
                commits.add(commit)
    return session.repo.objects.authors(sorted(commits))
