"""A maintainer should review any change to the workflow's own files."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import CONFIG_FILE, Delta
from recursive_gate.model.change import Change
from recursive_gate.rules.diff.file_kinds import is_source_file
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.paths import is_ledger, is_setup_file, is_workflow_file

# These say what tools skip, and nothing about the gate or an agent.
IGNORE_FILES = (".gitignore", ".prettierignore")


def workflow_changed_finding(delta: Delta, loosened: str = "") -> Finding:
    """Return the finding for one changed file. `loosened` says how it weakens the policy."""
    if loosened:
        message = f"the policy is loosened: {loosened}"
    else:
        message = "a file that controls the workflow changed"
    return WORKFLOW_CHANGED.about_file(delta, message, hint="")


def _check_workflow_files_are_unchanged(change: Change) -> Iterator[Finding]:
    """Yield findings for the workflow's own files that changed, and that no list names."""
    if change.is_import:
        return

    # An upgrade of a workflow rewrites hundreds of its instructions, so those are reported
    # together, by their top-level folder.
    instructions_by_folder: dict[str, list[Delta]] = {}
    for path, is_listed in change.workflow_files.items():
        if is_listed:
            continue
        delta = change.deltas[path]
        if change.locator.is_instruction(path):
            top_folder = path.partition("/")[0]
            instructions_by_folder.setdefault(top_folder, []).append(delta)
        else:
            yield _file_finding(change, delta)

    for folder, deltas in instructions_by_folder.items():
        is_minor = all(_is_routine(change, delta) for delta in deltas)
        yield _instructions_finding(folder, deltas)._replace(is_minor=is_minor)


def _is_routine(change: Change, delta: Delta) -> bool:
    """Return whether the edit of a workflow's file is one that nobody needs to be warned of.

    An edit that loosens the policy is never routine, and `gate.policies` reports it.
    """
    path = delta.path
    if path in IGNORE_FILES:
        return True

    # Whoever adopts the gate knows that `init` wrote its configuration, hooks and notes.
    config = change.deltas.get(CONFIG_FILE)
    if config and config.old is None:
        return is_setup_file(path) or not is_source_file(delta)

    # Over a history, agents' instructions change all the time. The gate's rules and hooks do not.
    is_instruction = change.locator.is_instruction(path) or path.endswith((".md", ".mdc"))
    return change.commit is not None and is_instruction


def _file_finding(change: Change, delta: Delta) -> Finding:
    """Return the finding for a workflow file, or for source code that stands among documents."""
    path = delta.path
    run = change.run_around(path)

    in_run_without_headers = run is not None and not run.sealing.has_lock_header
    if in_run_without_headers or (change.locator.is_own_file(path) and not is_workflow_file(path)):
        return WORKFLOW_CHANGED.about_file(
            delta,
            "this source file is among the workflow's documents, where nothing checks it",
            hint="",
            note="that is fine for an example; real code belongs with the other code",
        )

    if run:
        folder = f"the folder of {run.id}"
    elif is_ledger(path):
        folder = "a memory folder"
    else:
        return workflow_changed_finding(delta)._replace(is_minor=_is_routine(change, delta))
    return WORKFLOW_CHANGED.about_file(
        delta,
        f"this source file is in {folder}, where nothing checks it",
        "move it to where the code is, or to the run's evidence/; or name it in the file list",
    )


def _instructions_finding(folder: str, deltas: list[Delta]) -> Finding:
    if len(deltas) == 1:
        return workflow_changed_finding(deltas[0])
    return WORKFLOW_CHANGED.about_files(
        deltas[0].path,
        deltas,
        f"{len(deltas):,} files that control the workflow changed in {folder}/",
        hint="",
    )


WORKFLOW_CHANGED = Rule(
    id="workflow-changed",
    group="diff",
    default=Level.WARNING,
    summary="A file in the workflow's folders or settings changed",
    check_change=_check_workflow_files_are_unchanged,
    summary_replaces_message=True,
    plural="{} files in the workflow's folders or settings changed",
)
