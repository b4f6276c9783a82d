"""Renders the result of `log` as text or as JSON."""

from __future__ import annotations

from typing import Any

from recursive_gate.files import basename
from recursive_gate.model.story import Action, Event, State
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.sign_offs import (
    approval_fields,
    describe_approval,
    describe_sign_off,
    sign_off_fields,
)
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.log import DocumentLog, LogEntry

# Any other action is yellow.
_ACTION_COLOURS = {
    Action.SEALED: "green",
    Action.AMENDED: "green",
    Action.RESTORED: "green",
    Action.REWRITTEN: "red",
    Action.DELETED: "red",
    Action.LOCKED_BADLY: "red",
}
_STATE_DESCRIPTIONS = {
    State.SEALED: "its sealed text is unchanged",
    State.DRAFT: "it is a draft",
    State.EDITABLE: "its workflow does not seal it",
    State.FAULTY: "its lock is invalid, so nothing protects it",
    State.ALTERED: "it has changed since it was sealed",
    State.DELETED: "it was sealed, and is no longer here",
    State.REMOVED: "it was removed as a draft",
}

_COMMIT_WIDTH = len("2026-01-31  abc1234")
_ACTION_WIDTH = 16
_MAX_SUBJECT_WIDTH = 72


def render_json(log: DocumentLog) -> str:
    """Return the document's log as JSON."""
    return dump(
        {
            "schema": 1,
            "path": log.path,
            "state": log.state,
            "qa": sign_off_fields(log.sign_off),
            "approvals": [approval_fields(approval) for approval in log.approvals],
            "events": [_entry_fields(entry) for entry in log.entries],
            "notes": log.notes,
        }
    )


def _entry_fields(entry: LogEntry) -> dict[str, Any]:
    event = entry.event
    fields = {"action": event.action, "path": entry.path, "commit": event.commit or None}
    if event.action is Action.MOVED_AWAY:
        fields["action"] = _describe_event(event)
    if entry.author:
        fields.update(entry.author._asdict())
    return fields


def _describe_event(event: Event) -> str:
    if not event.detail:
        return event.action
    if event.action is Action.MOVED_AWAY:
        return f"{event.action} to {basename(event.detail)}"
    return f"{event.action} from {basename(event.detail)}"


def render_text(log: DocumentLog, style: Style) -> str:
    """Return a line for each event, followed by the document's present state."""
    paint = Palette(style.colour)
    lines = [paint(clean(log.path), "bold")]

    previous_line = ""
    for entry in log.entries:
        is_addendum = entry.path != log.path
        line = _entry_line(entry, is_addendum, paint)
        # If one commit did the same to several addenda, list their names under one line.
        if line != previous_line:
            lines.append(line)
        previous_line = line
        if is_addendum:
            indent = " " * (_COMMIT_WIDTH + 4)
            lines.append(paint(f"{indent}| {clean(basename(entry.path))}", "dim"))

    if log.sign_off:
        lines.append(f"it says: {clean(describe_sign_off(log.sign_off))}")
    for approval in log.approvals:
        lines.append(clean(describe_approval(approval)))
    for note in log.notes:
        lines.append(f"note: {note}")
    lines.append(f"now: {_STATE_DESCRIPTIONS[log.state]}")
    return "\n".join(lines) + "\n"


def _entry_line(entry: LogEntry, is_addendum: bool, paint: Palette) -> str:
    event = entry.event
    description = _describe_event(event)
    if is_addendum:
        description = f"addendum {description}"
    colour = _ACTION_COLOURS.get(event.action, "yellow")
    action = paint(clean(description).ljust(_ACTION_WIDTH), colour)

    if entry.author is None:
        return f"  {'not committed':<{_COMMIT_WIDTH}}  {action}".rstrip()

    commit = f"{entry.author.date[:10]}  {event.commit[:7]}"
    subject = shorten(clean(entry.author.subject), _MAX_SUBJECT_WIDTH)
    return f"  {commit}  {action}  {clean(entry.author.author)}: {subject}".rstrip()
