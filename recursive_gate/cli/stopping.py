"""The body of `hook stop`. It always exits 0: to some agents a failure means "keep going", without end."""

from __future__ import annotations

import json
import sys
from functools import partial

from recursive_gate.agents.guard.protocols import Event, folders_of, protocol_of, read_event
from recursive_gate.agents.stop import may_send_back, to_mend
from recursive_gate.cli.boundary import PASSED, say, warn
from recursive_gate.errors import explain
from recursive_gate.gate.judge import Options
from recursive_gate.report import Style, text
from recursive_gate.store.session import with_session

_OPENING = (
    "recursive-gate found errors that this change brought{where}. Mend each as its `fix:` says, then finish. "
    "If one is not yours to mend, tell the user; do not change the gate's configuration or waivers.\n"
)


def stop(directory: str, options: Options, cache: bool) -> int:
    try:
        event = read_event(sys.stdin.buffer.read())
    except ValueError as error:
        warn(f"warning: recursive-gate could not read the agent's stop event ({error})")
        return PASSED
    if not may_send_back(event):
        return PASSED
    folders = folders_of(event, directory)
    lines = []
    for folder in folders:
        lines += _errors_in(folder, event, options, cache, where=f" in {folder}" if len(folders) > 1 else "")
    if lines:
        say(json.dumps(protocol_of(event).send_back("\n".join(lines).rstrip())) + "\n")
    return PASSED


def _errors_in(folder: str, event: Event, options: Options, cache: bool, where: str) -> list[str]:
    try:
        report = with_session(folder, partial(to_mend, event=event, options=options), cache=cache)
    except Exception as error:
        warn(f"warning: recursive-gate could not judge this work ({explain(error)[0]}); the commit hook will")
        return []
    if report is None:
        return []
    return [_OPENING.format(where=where), *text.blocks(report, report.findings, Style())]
