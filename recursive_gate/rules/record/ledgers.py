"""A closing phase must update its ledger, the project-wide file of decisions or of state."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import File, join
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.paths import LEDGERS
from recursive_gate.runs.run import Run
from recursive_gate.wording import quote

# A mention of a run by its number. For the number 7, it matches "Run 7", "run #07" and "run `007`",
# but neither "run 70" nor "run 7-other".
_RUN_NUMBER_TEMPLATE = r"(?i)\brun[ `*#-]{{0,3}}0*{number}(?![\w-])"


def _check_ledgers_are_updated(change: Change) -> Iterator[Finding]:
    """Yield a finding for each newly locked closing phase whose ledger has no entry for the run."""
    for role, ledger_name in LEDGERS.items():
        for run, member in change.added_locked_phases(role):
            stale = _find_stale_ledger(change, run, ledger_name)
            if stale is None:
                continue
            path, problem = stale
            yield LEDGER_STALE.about_document(
                run,
                member,
                f"this phase is locked, but {path} {problem}",
                f"add an entry for {run.id} to it, then run: git add -- {quote(path)}",
            )


def _find_stale_ledger(change: Change, run: Run, ledger_name: str) -> tuple[str, str] | None:
    """Return the path of the ledger that needs an entry and what is wrong with it, or None."""
    assert run.id
    possible_paths = _ledger_paths(run, ledger_name)
    existing: dict[str, File] = {}
    for path in possible_paths:
        file = change.head.tree.file(path)
        if file:
            existing[path] = file
    changed = [path for path in existing if change.changed_during(run, path)]

    if not changed:
        likeliest_first = list(existing) or possible_paths
        return likeliest_first[0], "did not change"

    # Only the ledger of decisions has to name the run.
    if ledger_name != LEDGERS["decisions"]:
        return None
    for path in changed:
        if _mentions_run(change.texts.text(existing[path]), run.id):
            return None
    return changed[0], f"does not mention {run.id}"


def _ledger_paths(run: Run, ledger_name: str) -> list[str]:
    """Return the paths at which the run's ledger may be, nearest first."""
    assert run.location
    # In a monorepo, a package's runs may use its own ledgers or those at the top.
    workflow_folder = run.location.root.partition("/")[0]
    folders = [join(run.home, workflow_folder), workflow_folder]
    if run.location.is_shared:
        folders += [run.home, ""]
    return list(dict.fromkeys(join(folder, ledger_name) for folder in folders))


def _mentions_run(text: str, run_id: str) -> bool:
    """Return whether the text names the run, by its id ("07-login") or its number ("run 7")."""
    if run_id in text:
        return True
    number = run_id.partition("-")[0]
    if not number.isdigit():
        return False
    pattern = _RUN_NUMBER_TEMPLATE.format(number=number.lstrip("0") or "0")
    return re.search(pattern, text) is not None


LEDGER_STALE = Rule(
    id="ledger-stale",
    group="record",
    default=Level.WARNING,
    summary="DECISIONS.md or STATE.md was not updated with its phase",
    check_change=_check_ledgers_are_updated,
)
