"""`log` as text or JSON."""

from __future__ import annotations

from typing import Any

from recursive_gate.files import basename
from recursive_gate.model.story import Action, Event, State
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.sign_offs import approval_fields, approval_words, sign_off_fields, sign_off_words
from recursive_gate.report.terminal import Palette, clean, shorten
from recursive_gate.views.log import Custody, Link

_COLOURS = {
    Action.SEALED: "green",
    Action.AMENDED: "green",
    Action.RESTORED: "green",
    Action.REWRITTEN: "red",
    Action.DELETED: "red",
    Action.LOCKED_BADLY: "red",
}
_STATES = {
    State.SEALED: "it holds its sealed text",
    State.DRAFT: "it is a draft",
    State.EDITABLE: "its workflow does not seal it",
    State.FAULTY: "its lock is faulty, and seals nothing",
    State.ALTERED: "it does not hold its sealed text",
    State.DELETED: "it was sealed, and is no longer here",
    State.REMOVED: "it was removed as a draft",
}


def render_json(custody: Custody) -> str:
    described = {
        "schema": 1,
        "path": custody.path,
        "state": custody.state,
        "qa": sign_off_fields(custody.sign_off),
        "approvals": list(map(approval_fields, custody.approvals)),
        "events": [_fields(link) for link in custody.links],
        "notes": custody.notes,
    }
    return dump(described)


def _fields(link: Link) -> dict[str, Any]:
    event, path, signature = link
    action = _phrase(event) if event.action is Action.MOVED_AWAY else event.action
    signed = signature._asdict() if signature else {}
    return {"action": action, "path": path, "commit": event.commit or None, **signed}


def _phrase(event: Event) -> str:
    if not event.detail:
        return event.action
    direction = "to" if event.action is Action.MOVED_AWAY else "from"
    return f"{event.action} {direction} {basename(event.detail)}"


def render_text(custody: Custody, style: Style) -> str:
    paint = Palette(style.colour)
    lines = [paint(clean(custody.path), "bold")]
    last = ""
    for event, path, signature in custody.links:
        when = f"{signature.date[:10]}  {event.commit[:7]}" if signature else "not committed".ljust(19)
        who = f"  {clean(signature.author)}: {shorten(clean(signature.subject), 72)}" if signature else ""
        is_own = path == custody.path
        what = clean(_phrase(event) if is_own else f"addendum {_phrase(event)}").ljust(16)
        line = f"  {when}  {paint(what, _COLOURS.get(event.action, 'yellow'))}{who}".rstrip()
        if line != last:
            lines.append(line)
        last = line
        if not is_own:
            lines.append(paint(f"{'':>23}| {clean(basename(path))}", "dim"))
    if custody.sign_off:
        lines.append(f"it says: {clean(sign_off_words(custody.sign_off))}")
    lines += [clean(approval_words(approval)) for approval in custody.approvals]
    lines += [f"note: {note}" for note in custody.notes]
    return "\n".join([*lines, f"now: {_STATES[custody.state]}", ""])
