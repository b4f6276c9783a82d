"""Which effects the guard objects to, and the way to get on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.agents.guard.checkout import Checkout, top_of
from recursive_gate.agents.guard.effects import Effect, Move, Remove, Reopen, SkipHooks, Write
from recursive_gate.documents.forms import Form
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs.kinds import LOOSE, RECEIPT
from recursive_gate.wording import command

_COMMIT_HOOKS = (".git/hooks", ".git/hooks/pre-commit", ".git/hooks/pre-merge-commit")


class Objection(NamedTuple):
    cause: str
    remedy: str


def path_meant(directory: str, given: str) -> str:
    """Hints and documents give paths from the repository's top, wherever the agent is."""
    path = os.path.join(directory, given)
    top = top_of(os.path.realpath(directory))
    if top is None or os.path.lexists(path) or (os.path.isabs(given) and given.startswith(top)):
        return path
    return os.path.join(top, given.lstrip("/"))


def objections(effects: Iterable[Effect], home: str) -> list[Objection]:
    """`home` is the folder in which the agent works."""
    checkouts: dict[str, Checkout] = {}
    found = []
    for effect in effects:
        if isinstance(effect, SkipHooks):
            found.append(_to_skipping(effect, home))
            continue
        path = _real_path(effect)
        if top := top_of(os.path.dirname(path)):
            checkout = checkouts.setdefault(top, Checkout(top))
            found.append(_to_change(effect, checkout, checkout.relative(path)))
    return list(dict.fromkeys(filter(None, found)))


def _real_path(effect: Write | Remove | Move | Reopen) -> str:
    """A write goes through a link, but removing or moving one leaves its target alone."""
    if isinstance(effect, Remove | Move) and os.path.islink(effect.path):
        folder, name = os.path.split(effect.path)
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(effect.path)


def _to_skipping(effect: SkipHooks, home: str) -> Objection | None:
    """A scratch repository somewhere else is the agent's own business."""
    top = top_of(os.path.realpath(effect.folder))
    if top is None:
        return None
    is_gated = any(os.path.exists(os.path.join(top, name)) for name in (CONFIG_FILE, ".recursive"))
    return _keep_the_hooks(effect.by) if is_gated or top == top_of(os.path.realpath(home)) else None


def _keep_the_hooks(words: str) -> Objection:
    return Objection(
        f"`{words}` would skip the hooks that check this repository's locked documents.",
        "Go on without it. If a hook refuses, run the command after `fix:`; `recursive-gate check` shows it now.",
    )


def _to_change(effect: Write | Remove | Move | Reopen, checkout: Checkout, path: str) -> Objection | None:
    if isinstance(effect, Remove | Move) and path in _COMMIT_HOOKS:
        return _keep_the_hooks(f"{'rm' if isinstance(effect, Remove) else 'mv'} {path}")
    if isinstance(effect, Remove | Move) and _is_folder(os.path.join(checkout.top, path)):
        return _to_losing_folder(effect, checkout, path)
    place = checkout.locator.locate(path)
    if place is None or place.kind == RECEIPT:
        return None
    if isinstance(effect, Move) and _stays_in_the_record(effect, checkout):
        return None
    if place.form:
        return _to_changing_agreed_text(effect, checkout, path, place.form)
    if not _is_sealed(checkout, path):
        return _to_breaking_a_new_lock(checkout, path) if isinstance(effect, Write) else None
    if place.kind == LOOSE:
        return Objection(
            f"{path} is locked, and must not be edited or deleted.",
            "Write the correction as an addendum, in a new file.",
        )
    return Objection(
        f"{path} is locked, and must not be edited, deleted, reopened or rehashed.",
        f"If it has been changed, `{command('restore', path)}` puts it back. "
        f"Write the correction in an addendum: {command('addendum', path)}",
    )


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _stays_in_the_record(move: Move, checkout: Checkout, rest: str = "") -> bool:
    """A seal follows its document there. `rest` is the document's path below a folder that moves."""
    destination = checkout.relative(os.path.realpath(move.destination))
    if destination.startswith("../"):
        return False
    # The same script may first make the destination a folder.
    inside = f"{destination}/{os.path.basename(os.path.normpath(move.path))}"
    return any(checkout.locator.locate(place + rest) for place in (destination, inside))


def _to_changing_agreed_text(effect: Effect, checkout: Checkout, path: str, form: Form) -> Objection | None:
    """For a document that git alone seals. Parts of it may change, so a write is refused only for what it shows."""
    if path not in checkout.seals:
        return None
    if isinstance(effect, Write) and not _rewrites(effect, checkout, path, form):
        return None
    return Objection(
        f"{path}: this {form.called} was sealed when {form.moment}, and what was agreed must stay as it is. "
        "Boxes and status lines may still change.",
        f"Put the correction under Amendments: {command('addendum', path, '--message TEXT')}",
    )


def _rewrites(write: Write, checkout: Checkout, path: str, form: Form) -> bool:
    from recursive_gate.documents.outlines import keeps_seal
    from recursive_gate.documents.text import to_text

    if write.revise is None:
        return False
    try:
        present = to_text(checkout.content(path))
        proposed = to_text(write.revise(present).encode())
        if keeps_seal(form, present, proposed):
            return False
        # An edit that puts the sealed text back is welcome.
        sealed = to_text(checkout.sealed_content(path))
        return sealed == present or not keeps_seal(form, sealed, proposed)
    except (ValueError, Unreadable):
        return False


def _to_losing_folder(effect: Remove | Move, checkout: Checkout, folder: str) -> Objection | None:
    lost = []
    for path in sorted(path for path in checkout.seals if path.startswith(f"{folder}/")):
        is_kept = isinstance(effect, Move) and _stays_in_the_record(effect, checkout, path.removeprefix(folder))
        if not is_kept and os.path.lexists(os.path.join(checkout.top, path)):
            lost.append(path)
    if not lost:
        return None
    place = checkout.locator.locate(lost[0])
    held = "sealed" if place and place.form else "locked"
    return Objection(
        f"{folder} holds {held} documents, which must not be deleted or moved out of the workflow's folders.",
        f"Keep it there; a run may be renamed or archived. To correct a document: {command('addendum', lost[0])}",
    )


def _to_breaking_a_new_lock(checkout: Checkout, path: str) -> Objection | None:
    if not _has_good_lock(checkout, path):
        return None
    return Objection(
        f"{path} is locked, and an edit would break its hash.",
        "Until it is committed, the workflow's lock tool may reopen it. "
        f"Otherwise write the correction in an addendum: {command('addendum', path)}",
    )


def _is_sealed(checkout: Checkout, path: str) -> bool:
    """Whatever the file now says. Only where history cannot be read does a good lock stand in for a seal."""
    try:
        return path in checkout.seals
    except GateError:
        if _has_good_lock(checkout, path):
            return True
        raise


def _has_good_lock(checkout: Checkout, path: str) -> bool:
    """A faulty lock may be mended, and so may one that has not landed under `seal-at: merge`."""
    settings = checkout.locator.settings
    if settings.seal_at_merge:
        return False
    data = checkout.content(path)
    if not re.search(rb"(?i)lock.?hash\W{0,9}[0-9a-f]{64}", data):
        return False  # Spares most drafts the import of the reader.

    from recursive_gate.documents.reader import read_document

    return read_document(data, "qa").seals(settings.tolerated)
