"""What a list names has changed, and in the way that it says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.files import basename, by_name
from recursive_gate.model import claims
from recursive_gate.model.change import Change, FileStatus
from recursive_gate.model.coverage import Claim
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import explain_by_addendum, with_a_reason
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import paths
from recursive_gate.runs.kinds import ADDENDUM
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import quote


def _outside_the_diff(change: Change) -> Iterator[tuple[Claim, str | None]]:
    """Each file that a locked list names and that did not change, once, with its path if it exists."""
    held = [claim for claim in change.unmatched if claim.member.locked and claims.names_a_file(claim.entry.text)]
    if not held:
        return
    held.sort(key=lambda claim: (claim.member.kind == ADDENDUM, claim.member.path, claim.entry.line))
    counted = [
        (run, addendum)
        for run in change.active_runs
        for addendum in _corrections(run)
        if addendum.locked or not change.merge
    ]
    settled = by_name(_retracted(change, counted))
    for claim in held:
        reading = claim.reading
        alike = settled.setdefault(basename(reading.tail or reading.paths[0]), [])
        is_short = reading.tail and not claims.is_whole(change, reading)
        if any(path in reading.paths or (is_short and f"/{path}".endswith(f"/{reading.tail}")) for path in alike):
            continue
        alike += reading.paths
        existing = claims.existing(change, claim.run, reading)
        if not any(_has_changed(change, claim, path) for path in (*reading.paths, existing) if path):
            yield claim, existing


def _has_changed(change: Change, claim: Claim, path: str) -> bool:
    """Only an addendum with code of its own speaks of this change alone. The rest speak of the whole run."""
    run, member = claim.run, claim.member
    if member.kind == ADDENDUM and change.files and (run, run.member_for("summary")) not in change.added_documents:
        return path in change.deltas
    return change.changed_during(run, path)


def _retracted(change: Change, addenda: Iterable[tuple[Run, Member]]) -> dict[str, Member]:
    return {
        path: addendum
        for run, addendum in addenda
        if addendum.phase
        for entry in change.head.listing(addendum).retracted
        for path in Claim(run, addendum, entry).reading.paths
    }


def _corrections(run: Run) -> list[Member]:
    """Where git seals, a list is corrected in its own document."""
    return run.lists if run.by_git else run.addenda


def _overclaim(rule: Rule, change: Change, claim: Claim, problem: str, file: str) -> Finding:
    run, member, entry, _ = claim
    final = change.final.get(run.folder, run)
    later = _retracted(change, ((final, addendum) for addendum in _corrections(final) if addendum.seal))
    seals = (later[path].seal for path in claim.reading.paths if path in later)
    options = ("--retract", quote(entry.text), *(() if member.form else ("--lock",)))
    correction = f"retract the entry, {with_a_reason(member.path, *options)}"
    if member.form and not member.form.seals_whole:
        correction = "take it off the list"
    hint = f"if the file was meant to be part of this change, add it; or {correction}"
    return rule.about(
        run,
        member,
        f"the list names `{entry.text}`, which {problem}",
        hint,
        detail=entry.text,
        line=entry.line,
        entry=entry.text,
        files=(file,),
        resolved_in=next((seal.commit for seal in seals if seal), None),
    )


def _invented(change: Change) -> Iterator[Finding]:
    absent = [claim for claim, existing in _outside_the_diff(change) if not existing and _should_exist(change, claim)]
    # A listed deletion that the base made too is no invention.
    deletions = [claim for claim in absent if claim.entry.action in ("", "deleted")]
    gone = change.base.once_held([path for claim in deletions for path in claim.reading.paths])
    for claim in absent:
        if claim not in deletions or gone.isdisjoint(claim.reading.paths):
            yield _overclaim(DIFF_INVENTED, change, claim, "does not exist", claim.entry.text.lstrip("/"))


def _should_exist(change: Change, claim: Claim) -> bool:
    # An addendum names itself in its header, and may have been renumbered since.
    places = map(change.locator.locate, claim.reading.paths)
    if claim.member.kind == ADDENDUM and any(place and place.kind == ADDENDUM for place in places):
        return False
    return not claims.is_elsewhere(claim.entry.text) and not claims.is_ignored(change, claim.reading)


DIFF_INVENTED = Rule(
    "diff-invented",
    "diff",
    Level.AT_MERGE,
    "A list names a file that does not exist",
    check_change=_invented,
    draft_hint="take the entry off the list, or write the file",
    priority=4,
    plural="{} listed files do not exist",
)


def _unchanged(change: Change) -> Iterator[Finding]:
    for claim, existing in _outside_the_diff(change):
        if existing and not claim.reading.outside and _is_tracked_code(change, existing):
            yield _overclaim(DIFF_UNCHANGED, change, claim, "did not change", existing)


def _is_tracked_code(change: Change, path: str) -> bool:
    file = change.head.tree.file(path)
    if file is None or claims.is_folder(change, path) or change.run_around(path) or paths.is_ledger(path):
        return False
    if change.locator.is_own_file(path):
        return False
    return not matches(change.settings.ignored, path) and not claims.git_ignores(change, path)


DIFF_UNCHANGED = Rule(
    "diff-unchanged",
    "diff",
    Level.WARNING,
    "A list names a file that did not change",
    check_change=_unchanged,
    plural="{} listed files did not change",
)


def _misstated(change: Change) -> Iterator[Finding]:
    for file in change.files_that_are(FileStatus.LISTED):
        stated = [claim for claim in file.claims if claim.entry.action and claim.member.locked and not claim.is_broad]
        is_deleted = file.delta.new is None
        if not stated or file.other_name or any((claim.entry.action == "deleted") == is_deleted for claim in stated):
            continue
        run, member, entry, _ = stated[-1]
        truth = "it was deleted" if is_deleted else "it is still there"
        message = f"the list says that `{entry.text}` was {entry.action}, but {truth}"
        undo = "put the file back" if is_deleted else "delete the file"
        hint = f"{undo}, or {explain_by_addendum(member, 'what became of it')}"
        yield DIFF_MISSTATED.about(run, member, message, hint, detail=entry.text, line=entry.line, files=(file.path,))


DIFF_MISSTATED = Rule(
    "diff-misstated",
    "diff",
    Level.WARNING,
    "A list says that a file was deleted when it was not, or the reverse",
    check_change=_misstated,
    strict=True,
    draft_hint="say in the list what became of the file",
)
