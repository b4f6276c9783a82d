"""Finishes findings for a reader: the edit that was made, and who made it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from recursive_gate.files import REGULAR, File
from recursive_gate.policy.config import Policy
from recursive_gate.repo.objects import Author
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.store.session import Session
from recursive_gate.wording import command

# Where a finding's diff is cut.
DIFF_LINES = 400
LINE_LENGTH = 2000
_RULE_ORDER = {rule: place for place, rule in enumerate(RULES)}


def finish(session: Session, findings: Iterable[Finding], policies: Iterable[Policy]) -> tuple[Finding, ...]:
    """Sorted, errors first."""
    # A waived edit may be a redaction, so no diff of that document may show its sealed text.
    redacted = {waiver.path for policy in policies for waiver in policy.waivers if RULES[waiver.rule].shows_edit}
    detailed = (
        _with_diff(session, found) if found.blobs and not found.waived and found.path not in redacted else found
        for found in findings
    )
    return tuple(sorted(detailed, key=_place))


def in_a_forced_push(found: Finding, old_tip: str) -> Finding:
    """The pusher's own history lacks the seal, so the usual commands would find nothing to mend."""
    if found.sealed_in is None or found.inherited:
        return found
    hint = f"a forced push cannot undo a seal; put your work on top of the old tip: git reset --soft {old_tip[:12]}"
    return found._replace(hint=hint, note="then `recursive-gate check --staged` says how to mend it")


def commit_authors(session: Session, findings: Iterable[Finding], more: Iterable[str] = ()) -> dict[str, Author]:
    named = {commit for found in findings for commit in (found.commit, found.sealed_in, found.resolved_in) if commit}
    return session.repo.objects.authors(sorted({*named, *more}))


def _place(found: Finding) -> tuple[object, ...]:
    rank = _RULE_ORDER[found.rule]
    return (
        found.waived,
        found.severity != ERROR,
        rank,
        found.folder or "",
        found.path,
        found.line or 0,
        found.fingerprint,
    )


def _with_diff(session: Session, found: Finding) -> Finding:
    stored = session.cache.get(key := f"diff {' '.join(found.blobs)} {found.form!a}")
    if stored is None:
        from recursive_gate.documents import edits
        from recursive_gate.documents.shortening import fewer_lines, narrowed

        sealed, present = (session.texts.text(File(REGULAR, blob)) for blob in found.blobs)
        if found.form:
            from recursive_gate.documents.outlines import restore_sealed_parts

            # What may change is no part of the rewrite.
            sealed = restore_sealed_parts(found.form, sealed, present)
        whole = edits.unified(sealed, present)
        lines = tuple(narrowed(fewer_lines(whole, DIFF_LINES), LINE_LENGTH))
        stored = (lines, edits.first_changed_line(whole), edits.only_whitespace_differs(sealed, present))
        if session.repo.objects.unstored.keys().isdisjoint(found.blobs):
            session.cache.put(key, stored)
    lines, line, only_whitespace = stored
    found = found._replace(diff=lines, line=line)
    if not only_whitespace:
        return found
    runs = found.folder.rpartition("/")[0] if found.run and found.folder else found.path
    exclude = "^" + re.escape(runs).replace("\\-", "-") + ("/" if found.run else "$")
    return found._replace(
        message=f"{found.message}; only whitespace differs",
        hint=command("restore", found.path),
        note=f"a formatter probably did this; in .pre-commit-config.yaml, give its hook `exclude: '{exclude}'`",
    )
