"""A file that looks like one of a run's documents must have the right name and folder."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.documents.forms import Trigger
from recursive_gate.errors import closest_match
from recursive_gate.files import STEM, File, basename, join
from recursive_gate.model.change import Change, Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.messages import waiver_hint
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.kinds import PHASE, STRAY
from recursive_gate.runs.layouts import Layout, Phase
from recursive_gate.runs.locator import SUBFOLDERS, PathLocation
from recursive_gate.runs.lookalikes import lookalike_phases
from recursive_gate.runs.member import Member
from recursive_gate.runs.patterns import matches
from recursive_gate.runs.run import Run
from recursive_gate.wording import quote, rename


def _check_phase_names_are_known(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each file that is named like a phase, but is not in the layout."""
    # A folder with no real phase may belong to something else, if its root is shared.
    if not run.layout and (run.location is None or run.location.is_shared):
        return
    for member in run.members:
        if member.kind == STRAY and member.document:
            yield _unknown_phase_finding(run, member)


def _unknown_phase_finding(run: Run, member: Member) -> Finding:
    suggestion = closest_match(member.name, _unused_phase_files(run), 0.6)
    message = f"{member.name} is named like a phase, but the workflow has no such phase"
    if suggestion:
        message += f"; did you mean {suggestion}?"

    if member.seal and member.seal.commit:
        hint = (
            f"a committed lock cannot be renamed, so {waiver_hint(PHASE_UNKNOWN.id, member.path)}"
        )
    else:
        new_name = suggestion or f"note-{member.name}"
        hint = rename(member.path, join(run.folder, new_name))

    commit = member.version.commit or None
    return PHASE_UNKNOWN.finding(member.path, message, hint, run=run, commit=commit)


def _unused_phase_files(run: Run) -> list[str]:
    """Return the file names of the phases that the run could have, and does not."""
    phases = list(run.layout_phases)
    if not phases:
        for layout in run.candidate_layouts:
            phases.extend(layout.phases)
    return [phase.file for phase in phases if phase.file not in run.phases]


PHASE_UNKNOWN = Rule(
    id="phase-unknown",
    group="order",
    default=Level.WARNING,
    summary="A file is named like a phase that the workflow does not have",
    check_run=_check_phase_names_are_known,
)


def _check_documents_are_in_known_folders(run: Run, texts: Texts) -> Iterator[Finding]:
    """Yield a finding for each locked document in a subfolder that runs do not have."""
    if not run.layout:
        return
    for member in run.misfiled:
        if not member.locked_document:
            continue
        subfolder, _, name = member.name.partition("/")
        right_folder = join(run.folder, _intended_subfolder(run, subfolder, name)).rstrip("/")
        yield DOC_MISFILED.finding(
            member.path,
            f"it says LOCKED, but a run has no folder {subfolder}/, so nothing checks it",
            f"mkdir -p {quote(right_folder)} && {rename(member.path, join(right_folder, name))}",
            run=run,
            commit=member.version.commit or None,
        )


def _intended_subfolder(run: Run, subfolder: str, name: str) -> str:
    """Guess where a misfiled document belongs. An empty string means the run's own folder."""
    is_phase = any(phase.file == name for phase in run.layout_phases)
    if is_phase and name not in run.phases:
        return ""
    if "addend" in f"{subfolder}/{name}".lower():
        return "addenda"
    return closest_match(subfolder, SUBFOLDERS, 0.7) or "evidence"


def _check_documents_belong_to_runs(change: Change) -> Iterator[Finding]:
    """Yield a finding for each file that looks like a workflow's document, but is in no run."""
    for path, delta in change.deltas.items():
        if delta.new is None:
            continue
        for layout, phase in lookalike_phases(change.locator, path):
            if _reads_like_document(change, path, delta.new, phase):
                yield _runless_document_finding(path, layout, phase)
                break


def _reads_like_document(change: Change, path: str, file: File, phase: Phase) -> bool:
    assert phase.form
    if matches(change.settings.ignored, path):
        return False
    if phase.form.trigger is not Trigger.STATUS:
        return True  # Its name is all that there is to go by.

    location = PathLocation(path.rpartition("/")[0], basename(path), PHASE, phase.role, phase.form)
    document = change.texts.document(location, file)
    return document.outline.has_sealed_part and phase.form.seals_under(document.status)


def _runless_document_finding(path: str, layout: Layout, phase: Phase) -> Finding:
    assert phase.form
    name = f"NAME/{phase.file}"
    if not layout.has_folders:
        name = phase.file.replace(STEM, "NAME")
    hint = f"rename it to {layout.roots[0]}/{name}"
    if layout.ids:
        hint += f", with a NAME like {layout.ids[0]}"
    return DOC_MISFILED.finding(
        path,
        f"it looks like a {phase.form.called} of {layout.name}, "
        "but its name or folder fits no run, so nothing checks it",
        f"{hint}; or add its name or folder to your own layout, under `ids` or `root`",
    )


DOC_MISFILED = Rule(
    id="doc-misfiled",
    group="order",
    default=Level.WARNING,
    summary="A document is not checked, because of its name or folder",
    check_run=_check_documents_are_in_known_folders,
    check_change=_check_documents_belong_to_runs,
)
