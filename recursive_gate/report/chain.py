"""`log` as text or JSON."""

from __future__ import annotations

from recursive_gate.commands.log import Custody
from recursive_gate.files import basename
from recursive_gate.report import Style
from recursive_gate.report.json import dump
from recursive_gate.report.terminal import Palette, clean, shorten

_COLOURS = {"sealed": "green", "restored": "green", "rewritten": "red", "deleted": "red", "locked badly": "red"}
_STATES = {
    "sealed": "it holds its sealed text",
    "draft": "it is a draft",
    "faulty": "its lock is faulty, and seals nothing",
    "altered": "it does not hold its sealed text",
    "deleted": "it was sealed, and is no longer here",
    "removed": "it was removed as a draft",
}


def render_json(custody: Custody) -> str:
    events = [
        {"action": action, "path": path, "commit": commit or None, **(signature._asdict() if signature else {})}
        for action, path, commit, signature in custody.links
    ]
    return dump({"schema": 1, "path": custody.path, "state": custody.state, "events": events, "notes": custody.notes})


def render_text(custody: Custody, style: Style) -> str:
    paint = Palette(style.colour)
    lines = [paint(clean(custody.path), "bold")]
    last = ""
    for action, path, commit, signature in custody.links:
        when = f"{signature.date[:10]}  {commit[:7]}" if signature else "not committed".ljust(19)
        who = f"  {clean(signature.author)}: {shorten(clean(signature.subject), 72)}" if signature else ""
        own = path == custody.path
        what = clean(action if own else f"addendum {action}").ljust(16)
        line = f"  {when}  {paint(what, _COLOURS.get(action, 'yellow'))}{who}".rstrip()
        lines += [line] if line != last else []
        last = line
        if not own:
            lines.append(paint(f"{'':>23}| {clean(basename(path))}", "dim"))
    lines += [f"note: {note}" for note in custody.notes]
    return "\n".join([*lines, f"now: {_STATES[custody.state]}", ""])
