"""Decides which effects the guard refuses, and tells the agent what to do instead.

The document parsers are imported inside functions, because most tool calls need none of them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from recursive_gate.agents.guard.checkout import Checkout, find_top
from recursive_gate.agents.guard.commit_hook import CommitHook, may_concern_hooks
from recursive_gate.agents.guard.effects import (
    Effect,
    FileEffect,
    Move,
    Remove,
    RemoveExecute,
    SetHooksPath,
    SkipHooks,
    Write,
)
from recursive_gate.documents.forms import Form
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.files import CONFIG_FILE
from recursive_gate.runs.kinds import LOOSE, RECEIPT
from recursive_gate.runs.locator import PathLocation
from recursive_gate.wording import command

# These may not be removed or disabled even if we cannot see how they lead to the gate.
_COMMIT_HOOKS = (".git/hooks", ".git/hooks/pre-commit", ".git/hooks/pre-merge-commit")

# Matches anything that might be a lock hash, such as "LockHash: `<64 hex digits>`".
_POSSIBLE_LOCK_HASH = rb"(?i)lock.?hash\W{0,9}[0-9a-f]{64}"


class Objection(NamedTuple):
    """Why the guard refuses an effect, and what the agent should do instead."""

    cause: str
    remedy: str


def find_objections(effects: Iterable[Effect], agent_folder: str) -> list[Objection]:
    """Return the objections to these effects, in order and without duplicates."""
    checkouts: dict[str, Checkout] = {}
    objections = []
    for effect in effects:
        if isinstance(effect, SkipHooks):
            objection = _check_skipped_hooks(effect, agent_folder)
        elif isinstance(effect, SetHooksPath):
            objection = _check_hooks_path(effect)
        else:
            objection = _check_hook_file(effect, agent_folder)
            objection = objection or _check_file_effect(effect, checkouts)
        if objection:
            objections.append(objection)
    return list(dict.fromkeys(objections))


def _check_skipped_hooks(effect: SkipHooks, agent_folder: str) -> Objection | None:
    """Object in the agent's own repository, and in any other that uses the gate.

    A scratch repository somewhere else is the agent's own business.
    """
    top = find_top(os.path.realpath(effect.folder))
    if top is None:
        return None
    if _uses_the_gate(top) or top == find_top(os.path.realpath(agent_folder)):
        return _hooks_objection(effect.words)
    return None


def _uses_the_gate(top: str) -> bool:
    has_config = os.path.exists(os.path.join(top, CONFIG_FILE))
    return has_config or os.path.exists(os.path.join(top, ".recursive"))


def _hooks_objection(words: str) -> Objection:
    return Objection(
        f"`{words}` would skip the hooks that check this repository's locked documents.",
        "Go on without it. If a hook refuses, run the command after `fix:`; "
        "`recursive-gate check` shows it now.",
    )


def _check_hooks_path(effect: SetHooksPath) -> Objection | None:
    """Object if git's hooks run the gate now, and those in the new folder would not."""
    top = find_top(os.path.realpath(effect.folder))
    if top is None:
        return None
    hook = CommitHook.find(top)
    if hook and hook.runs_gate and not hook.with_hooks_path(effect.value).runs_gate:
        return _hooks_objection(effect.words)
    return None


def _check_hook_file(effect: FileEffect, agent_folder: str) -> Objection | None:
    """Object to a change that would cut the gate out of the git hooks."""
    path = _real_path(effect)
    if not may_concern_hooks(path):
        return None

    # The hooks folder may be outside the working tree, so the agent's repository is asked too.
    tops = {find_top(os.path.dirname(path)), find_top(os.path.realpath(agent_folder))}
    for top in filter(None, tops):
        hook = CommitHook.find(top)
        if hook and hook.is_broken_by(effect, path):
            return _hook_file_objection(Checkout(top).relative(path))
    return None


def _hook_file_objection(path: str) -> Objection:
    return Objection(
        f"git runs the gate through {path}, "
        "and this change would skip the hooks that check this repository's locked documents.",
        "Leave it in place. To add a step of your own, use the edit tool "
        "and keep the lines that run recursive-gate as they are.",
    )


def _check_file_effect(effect: FileEffect, checkouts: dict[str, Checkout]) -> Objection | None:
    """Check an effect on a file or folder. `checkouts` caches the working trees seen so far."""
    real_path = _real_path(effect)
    top = find_top(os.path.dirname(real_path))
    if not top:
        return None
    checkout = checkouts.setdefault(top, Checkout(top))
    path = checkout.relative(real_path)

    if isinstance(effect, Remove | Move | RemoveExecute) and path in _COMMIT_HOOKS:
        return _hook_file_objection(path)
    if isinstance(effect, RemoveExecute):
        return None
    if isinstance(effect, Remove | Move) and _is_folder(checkout.absolute(path)):
        return _check_folder(effect, checkout, path)
    return _check_document(effect, checkout, path)


def _real_path(effect: FileEffect) -> str:
    """Return the path that an effect really changes.

    A write goes through a symbolic link, but removing or moving a link leaves its target alone.
    """
    if isinstance(effect, Remove | Move) and os.path.islink(effect.path):
        folder, name = os.path.split(effect.path)
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(effect.path)


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _check_folder(effect: Remove | Move, checkout: Checkout, folder: str) -> Objection | None:
    """Object if removing or moving a folder would lose a sealed document."""
    lost_path = _first_lost_document(effect, checkout, folder)
    if lost_path is None:
        return None

    sealed_word = "locked"
    location = checkout.locator.locate(lost_path)
    if location:
        sealed_word = location.sealing.sealed_word
    return Objection(
        f"{folder} holds {sealed_word} documents, "
        "which must not be deleted or moved out of the workflow's folders.",
        "Keep it there; a run may be renamed or archived. "
        f"To correct a document: {command('addendum', lost_path)}",
    )


def _first_lost_document(effect: Remove | Move, checkout: Checkout, folder: str) -> str | None:
    sealed_paths = [path for path in checkout.seals if path.startswith(f"{folder}/")]
    for path in sorted(sealed_paths):
        subpath = path.removeprefix(folder)
        if isinstance(effect, Move) and _remains_a_document(effect, checkout, subpath):
            continue
        if os.path.lexists(checkout.absolute(path)):
            return path
    return None


def _remains_a_document(move: Move, checkout: Checkout, subpath: str = "") -> bool:
    """Return whether a moved document lands where the gate still tracks it, so its seal follows.

    When a folder moves, `subpath` is the path of the document inside it, such as "/plan.md".
    """
    destination = checkout.relative(os.path.realpath(move.destination))
    if destination.startswith("../"):
        return False
    if checkout.locator.locate(destination + subpath):
        return True

    # The same script may create the destination as a folder first. Then the move goes into it.
    name = os.path.basename(os.path.normpath(move.path))
    return checkout.locator.locate(f"{destination}/{name}{subpath}") is not None


def _check_document(effect: FileEffect, checkout: Checkout, path: str) -> Objection | None:
    location = checkout.locator.locate(path)
    if location is None or location.kind == RECEIPT:
        return None
    if isinstance(effect, Move) and _remains_a_document(effect, checkout):
        return None
    if location.sealing.has_lock_header:
        return _check_document_with_header(effect, checkout, path, location)
    assert location.form
    return _check_document_without_header(effect, checkout, path, location.form)


def _check_document_with_header(
    effect: FileEffect, checkout: Checkout, path: str, location: PathLocation
) -> Objection | None:
    """Object to any change to a sealed document, and to an edit of one that is newly locked."""
    if _is_sealed(checkout, path):
        return _locked_objection(path, location)
    if isinstance(effect, Write) and _has_binding_lock(checkout, path):
        return Objection(
            f"{path} is locked, and an edit would break its hash.",
            "Until it is committed, the workflow's lock tool may reopen it. "
            f"Otherwise write the correction in an addendum: {command('addendum', path)}",
        )
    return None


def _locked_objection(path: str, location: PathLocation) -> Objection:
    if location.kind == LOOSE:
        return Objection(
            f"{path} is locked, and must not be edited or deleted.",
            "Write the correction as an addendum, in a new file.",
        )
    return Objection(
        f"{path} is locked, and must not be edited, deleted, reopened or rehashed.",
        f"If it has been changed, `{command('restore', path)}` puts it back. "
        f"Write the correction in an addendum: {command('addendum', path)}",
    )


def _is_sealed(checkout: Checkout, path: str) -> bool:
    """Return whether history has sealed a document, whatever the file says now."""
    try:
        return path in checkout.seals
    except GateError:
        # Only when history cannot be read does a valid lock on disk count as a seal.
        if _has_binding_lock(checkout, path):
            return True
        raise


def _has_binding_lock(checkout: Checkout, path: str) -> bool:
    """Return whether the file on disk has a lock that a commit would turn into a seal.

    A faulty lock may be repaired. Under `seal-at: merge`, so may any lock that has not landed.
    """
    settings = checkout.locator.settings
    if settings.seal_at_merge:
        return False
    data = checkout.content(path)
    if not re.search(_POSSIBLE_LOCK_HASH, data):
        return False  # This spares most drafts the import of the reader.

    from recursive_gate.documents.reader import read_document

    return read_document(data, "qa").seals(settings.tolerated)


def _check_document_without_header(
    effect: FileEffect, checkout: Checkout, path: str, form: Form
) -> Objection | None:
    """Check a document in a layout without lock headers.

    Parts of such a document may change after it is sealed. So a write is refused only if the tool
    call shows that it changes another part.
    """
    if path not in checkout.seals:
        return None
    if isinstance(effect, Write) and not _changes_sealed_text(effect, checkout, path, form):
        return None
    return Objection(
        f"{path}: this {form.called} was sealed when {form.moment}, "
        "and what was agreed must stay as it is. Boxes and status lines may still change.",
        f"Put the correction under Amendments: {command('addendum', path, '--message TEXT')}",
    )


def _changes_sealed_text(write: Write, checkout: Checkout, path: str, form: Form) -> bool:
    """Return whether a write is known to change the sealed part of a document."""
    if write.apply is None:
        return False

    from recursive_gate.documents.outlines import keeps_seal
    from recursive_gate.documents.text import to_text

    try:
        current = to_text(checkout.content(path))
        proposed = to_text(write.apply(current).encode())
        if keeps_seal(form, current, proposed):
            return False
        sealed = to_text(checkout.sealed_content(path))
        if sealed == current:
            return True
        # The file has been changed already. An edit that restores the sealed text is welcome.
        return not keeps_seal(form, sealed, proposed)
    except (ValueError, Unreadable):
        return False
