"""What a list names has changed."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename, by_name
from recursive_gate.matching import claims
from recursive_gate.matching.change import Change
from recursive_gate.matching.coverage import Claim, Coverage, Reading
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs import paths
from recursive_gate.runs.locator import ADDENDUM
from recursive_gate.wording import command, quote


def not_in_the_diff(change: Change, coverage: Coverage) -> Iterator[Finding]:
    """Each file once. Only locked documents are held to their entries, since drafts hold placeholders."""
    later = {member for _, member in change.later_addenda}
    held = [
        (claim, reading)
        for claim, reading in coverage.unmatched
        if claim.member.locked
        and claim.member not in later
        and not reading.outside
        and claims.names_a_file(claim.entry.text)
    ]
    settled = by_name(_retracted(change) if held else ())
    held.sort(key=lambda pair: (pair[0].member.kind == ADDENDUM, pair[0].member.path, pair[0].entry.line))
    for claim, reading in held:
        alike = settled.setdefault(basename(reading.tail or reading.paths[0]), [])
        is_short = reading.tail and not claims.is_whole(change, reading)
        if any(path in reading.paths or (is_short and f"/{path}".endswith(f"/{reading.tail}")) for path in alike):
            continue
        alike += reading.paths
        if found := _judge(change, claim, reading):
            yield found


def _judge(change: Change, claim: Claim, reading: Reading) -> Finding | None:
    run, member, entry = claim
    existing = claims.existing(change, run, reading)
    # Only an addendum with code of its own speaks of this change alone. The rest speak of the whole run.
    looks_back = member.kind != ADDENDUM or not change.code or (run, run.member_for("summary")) in change.brought
    for path in filter(None, (*reading.paths, existing)):
        if change.changed_during(run, path) if looks_back else path in change.deltas:
            return None
    if existing is None and not claims.is_ignored(change, reading):
        rule, problem = DIFF_INVENTED, "does not exist"
    elif existing and not (
        change.run_around(existing) or paths.is_ledger(existing) or claims.is_folder(change, existing)
    ):
        rule, problem = DIFF_UNCHANGED, "did not change"
    else:
        return None
    message = f"the list names `{entry.text}`, which {problem}"
    hint = command("addendum", member.path, "--retract", quote(entry.text), "--lock")
    note = "if the file was meant to be part of this change, add it instead"
    found = rule.about(run, member, message, hint, detail=entry.text, line=entry.line, entry=entry.text, note=note)
    found = found._replace(files=(existing or entry.text.lstrip("/"),))
    return found._replace(severity=ERROR) if change.merge and rule == DIFF_INVENTED else found


def _retracted(change: Change) -> set[str]:
    addenda = [(run, addendum) for run in change.in_play for addendum in run.addenda] + change.later_addenda
    return {
        path
        for run, addendum in addenda
        if addendum.phase and (addendum.locked or not change.merge)
        for entry in change.listing(addendum).retracted
        for path in Coverage.reading(Claim(run, addendum, entry)).paths
    }


DIFF_INVENTED = Rule(
    "diff-invented",
    "diff",
    Level.AT_MERGE,
    "A list names a file that does not exist",
    for_a_draft="take the entry off the list, or write the file",
    gravity=4,
    plural="{} listed files do not exist",
)


DIFF_UNCHANGED = Rule(
    "diff-unchanged",
    "diff",
    Level.WARNING,
    "A list names a file that did not change",
    plural="{} listed files did not change",
)
