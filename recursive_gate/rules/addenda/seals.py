"""A sealed document stays where it is, as it was."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import join
from recursive_gate.matching.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.hashes import locks
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.rules.wording import noun
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import command, quote


def _rewrites(run: Run, texts: Texts) -> Iterator[Finding]:
    yield from (_edited(run, member) for member in run.members if member.altered and member.document)


def _edited(run: Run, member: Member) -> Finding:
    assert member.document
    what = "was rewritten after it was locked" if member.document.claims_lock else "was locked, and is a draft again"
    edited = locks.sealed_text_changed(run, member, LOCKED_EDITED.about(run, member, f"{noun(member)} {what}", ""))
    # Both are reported, so that either group alone catches the edit; where both are on, one gives way.
    fault = locks.text_fault(run, member)
    return edited._replace(yields_to=fault.fingerprint) if fault else edited


LOCKED_EDITED = Rule(
    "locked-edited",
    "addenda",
    Level.ERROR,
    "A sealed document was rewritten or unlocked",
    in_run=_rewrites,
    guards_seal=True,
    shows_edit=True,
    is_plain=True,
    gravity=9,
    plural="{} sealed documents were rewritten or unlocked",
)


def _deletions(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members:
        if member.seal and member.document is None and not member.seal.moved_to:
            message = f"{noun(member)} was deleted after it was locked"
            yield _gone(LOCKED_DELETED, run, member, message, command("restore", member.path))


def _gone(rule: Rule, run: Run, member: Member, message: str, hint: str) -> Finding:
    assert member.seal
    return rule.finding(
        member.path,
        message,
        hint,
        content=member.seal.digest,
        run=run,
        commit=member.held.commit or None,
        sealed_in=member.seal.commit or None,
    )


LOCKED_DELETED = Rule(
    "locked-deleted",
    "addenda",
    Level.ERROR,
    "A sealed document is gone",
    in_run=_deletions,
    guards_seal=True,
    forgives=True,
    is_plain=True,
    gravity=8,
    plural="{} sealed documents are gone",
)


def _moves(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members:
        if member.seal and member.document is None and member.seal.moved_to:
            moved = join(member.seal.moved_to, member.name)
            hint = f"nothing, if the run was renamed; otherwise run: git mv -- {quote(moved)} {quote(member.path)}"
            yield _gone(LOCKED_MOVED, run, member, f"{noun(member)} moved to {member.seal.moved_to}", hint)


LOCKED_MOVED = Rule(
    "locked-moved",
    "addenda",
    Level.WARNING,
    "A sealed document moved to another run folder",
    in_run=_moves,
    is_news=True,
)
