"""A closing phase has updated its ledger."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.files import join
from recursive_gate.model.change import Change
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.runs.paths import LEDGERS
from recursive_gate.runs.run import Member, Run
from recursive_gate.wording import quote


def _stale_ledgers(change: Change) -> Iterator[Finding]:
    for role, name in LEDGERS.items():
        for run, member in change.locks(role):
            yield from _ledger(change, run, member, name)


def _ledger(change: Change, run: Run, member: Member, name: str) -> Iterator[Finding]:
    assert run.location and run.id
    # A package's runs may keep to the ledgers at the top.
    beside = run.location.root.partition("/")[0]
    folders = [join(run.home, beside), beside] + ([run.home, ""] if run.location.is_shared else [])
    ledgers = list(dict.fromkeys(join(folder, name) for folder in folders))
    changed = [
        (path, file) for path in ledgers if (file := change.head.tree.file(path)) and change.changed_during(run, path)
    ]
    if not changed:
        path = next((path for path in ledgers if change.head.tree.file(path)), ledgers[0])
        problem = "did not change"
    elif name == LEDGERS["decisions"] and not any(_names_run(change.texts.text(file), run.id) for _, file in changed):
        path, problem = changed[0][0], f"does not mention {run.id}"
    else:
        return
    hint = f"add this run's entry, then run: git add -- {quote(path)}"
    yield LEDGER_STALE.about(run, member, f"this phase is locked, but {path} {problem}", hint)


def _names_run(text: str, run_id: str) -> bool:
    if run_id in text:
        return True
    number = run_id.partition("-")[0]
    by_number = rf"(?i)\brun[ `*#-]{{0,3}}0*{number.lstrip('0') or '0'}(?![\w-])"
    return number.isdigit() and bool(re.search(by_number, text))


LEDGER_STALE = Rule(
    "ledger-stale",
    "record",
    Level.WARNING,
    "A closing phase is done, but its ledger was not updated",
    check_change=_stale_ledgers,
)
