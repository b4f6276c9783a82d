"""What recursive-mode's own lint also asks of a run."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import basename, join
from recursive_gate.model import claims
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import noun
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.layouts import WITH_PROFILE
from recursive_gate.runs.run import Run
from recursive_gate.wording import command, some


def _closing_phases(run: Run, texts: Texts) -> Iterator[Finding]:
    """Under a workflow version these phases are required, and `phase-skipped` reports them."""
    qa = run.phase_for("qa")
    if run.profile or qa is None or not run.exists:
        return
    closing = [phase for phase in run.sequence if phase.need == WITH_PROFILE and phase.step > qa.step]
    begun = [phase for phase in closing if phase.file in run.phases and run.phases[phase.file].begun]
    for phase in closing:
        if begun and phase.step < begun[-1].step and phase not in begun:
            path = run.path_of(phase)
            message = f"{phase.file} is missing, but {begun[-1].file} exists"
            yield CLOSING_SKIPPED.finding(path, message, f"write it, then run: {command('lock', path)}", run=run)


CLOSING_SKIPPED = Rule(
    "closing-skipped",
    "record",
    Level.WARNING,
    "A run has a closing phase, but not those before it",
    check_run=_closing_phases,
    plural="{} closing phases are missing before a later one",
)


def _late_profile(run: Run, texts: Texts) -> Iterator[Finding]:
    member = run.member_for("requirements")
    if member and member.document and member.document.late_profile_line:
        message = "`Workflow version` stands below the header, so the gate does not hold the run to that version"
        hint = "move the line above the first `##` heading"
        if member.seal and member.seal.commit:
            hint = "follow that version's phases and sections all the same; in the next run, put the line in the header"
        yield PROFILE_MISPLACED.about(run, member, message, hint, line=member.document.late_profile_line)


PROFILE_MISPLACED = Rule(
    "profile-misplaced",
    "record",
    Level.WARNING,
    "The workflow version is declared below the header",
    check_run=_late_profile,
    draft_hint="move the line above the first `##` heading",
)


def _missing_evidence(change: Change) -> Iterator[Finding]:
    for run, member in change.added_documents:
        document = member.locked_document
        if document is None:
            continue
        missing = {}
        for written, line in document.evidence:
            folder, _, name = f"/{written}".partition("/evidence/")
            is_this_runs = basename(folder) in ("", ".", run.id, document.run_named)
            if is_this_runs and _is_missing(change, run, f"evidence/{name}"):
                missing[f"evidence/{name}"] = line
        if missing:
            message = f"{noun(member)} cites evidence that does not exist: {some(list(missing), 3)}"
            hint = f"put it under {run.folder}/, and commit it"
            yield EVIDENCE_MISSING.about(run, member, message, hint, line=min(missing.values()))


def _is_missing(change: Change, run: Run, name: str) -> bool:
    """Logs are often kept out of git on purpose, and a project may have an `evidence/` of its own."""
    path = join(run.folder, name)
    if path in change.deltas and change.deltas[path].new:
        return False
    if "..." in name or change.head.tree.file(path) or change.head.tree.file(join(run.home, name)):
        return False
    return not claims.git_ignores(change, path)


EVIDENCE_MISSING = Rule(
    "evidence-missing",
    "record",
    Level.WARNING,
    "A phase cites an evidence file that does not exist",
    check_change=_missing_evidence,
    plural="{} phases cite evidence files that do not exist",
    draft_hint="add the file, or take the citation out",
)
