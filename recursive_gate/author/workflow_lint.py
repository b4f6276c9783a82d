"""Says when a command will leave recursive-mode's own lint failing, and why.

The gate accepts all of these. A team that also runs `lint-recursive-run.py` should hear of it now,
and not from its CI. Each check follows that script at commit ebad44b, which checks diffs and
citations only under the workflow versions in `AUDIT_PROFILES`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from recursive_gate.files import join
from recursive_gate.runs.member import Member
from recursive_gate.runs.profiles import AUDIT_PROFILES, HEADER_FIELDS, ROLES_THAT_REVIEW_EVIDENCE
from recursive_gate.runs.run import Run
from recursive_gate.views.members import read_text
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import list_first_few

_NOTE = "note: recursive-mode's own lint will fail"

_PRIOR_EVIDENCE = "Prior Recursive Evidence Reviewed"

# What its lock script asks of 00-requirements.md, in any version, besides `HEADER_FIELDS`.
_REQUIREMENTS_SECTIONS = (
    "TODO",
    "Requirements",
    "Out of Scope",
    "Constraints",
    "Coverage Gate",
    "Approval Gate",
)
_REQUIREMENTS_GATES = ("Coverage", "Approval")


def notes_on_new_files(run: Run, paths: Sequence[str]) -> list[str]:
    """Return a note if an addendum lists `paths`, which the run's locked summary does not."""
    summary = run.member_for("summary")
    if not paths or run.profile not in AUDIT_PROFILES or summary is None or not summary.locked:
        return []
    return [
        f"{_NOTE} on {summary.name}: it looks for {list_first_few(paths, 3)} under "
        "Requirement Completion Status there, and reads no addendum for that"
    ]


def notes_on_archiving(workspace: Workspace, run: Run) -> list[str]:
    """Return a note if other runs cite files of `run`, which is about to move."""
    # A path in backticks that starts with the run's folder: `/.recursive/run/07-login/01-as-is.md`.
    folder = run.folder.removeprefix(join(run.home, ""))
    citation = re.compile(rf"`/?{re.escape(folder)}[/`]")

    citing_runs = []
    for other in workspace.store.runs(workspace.record):
        is_linted = other.profile in AUDIT_PROFILES and not other.is_archived
        if not is_linted or other.folder == run.folder or other.home != run.home:
            continue
        sections = (_prior_evidence(workspace, member) for member in other.phases.values())
        if any(citation.search(section) for section in sections):
            citing_runs.append(other.id or other.folder)

    if not citing_runs:
        return []
    return [
        f"{_NOTE} on {list_first_few(citing_runs, 3)}: {_PRIOR_EVIDENCE} cites files of "
        f"{run.id} there, and the lint does not look in the archive"
    ]


def _prior_evidence(workspace: Workspace, member: Member) -> str:
    """Return the section in which a phase cites earlier runs, or "" if it has none."""
    if member.role not in ROLES_THAT_REVIEW_EVIDENCE or member.document is None:
        return ""
    text = read_text(workspace.session, member).replace("\\", "/")
    _, _, rest = text.partition(f"\n## {_PRIOR_EVIDENCE}")
    section, _, _ = rest.partition("\n## ")
    return section


def missing_from_requirements(workspace: Workspace, run: Run, text: str) -> list[str]:
    """Return each line that recursive-mode's lock script wants in requirements, and `text` lacks.

    Return none if the project does not use recursive-mode.
    """
    is_installed = workspace.snapshot.file(join(run.home, ".recursive/RECURSIVE.md")) is not None
    if not run.profile and not is_installed:
        return []

    # The script reads only these exact forms. A field may also be a bullet.
    lines = [" ".join(line.split()) for line in text.splitlines()]
    missing = []
    for field in HEADER_FIELDS:
        starts = (f"{field}:", f"- {field}:", f"* {field}:")
        if not any(line.startswith(starts) for line in lines):
            missing.append(f"{field}:")
    for section in _REQUIREMENTS_SECTIONS:
        if f"## {section}" not in lines:
            missing.append(f"## {section}")
    for gate in _REQUIREMENTS_GATES:
        if f"{gate}: PASS" not in lines:
            missing.append(f"{gate}: PASS")
    return missing
