"""Reads a phase's `Form`: when its document seals, which parts, and where its file list is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.documents.strict_yaml import Mapping
from recursive_gate.errors import closest_match
from recursive_gate.policy.fields import (
    InvalidValue,
    choice,
    flag,
    mapping,
    optional_scalar,
    scalar,
    scalar_nodes,
)

SEAL_KEYS = ("seal", "called", "sections", "may-change", "may-append", "may-link", "status-names")
FORM_KEYS = (*SEAL_KEYS, "lists", "lists-when", "dropped-when", "plans-files", "plans-files-under")

# These are written as one word, such as `seal: commit`.
_PLAIN_SEALS = ("header", Trigger.COMMIT.value, Trigger.ARCHIVE.value, Trigger.NEVER.value)
# These are written as a mapping, such as `seal: {status: [accepted]}`.
_SEALS_WITH_VALUE = (Trigger.STATUS.value, Trigger.SIBLING.value, Trigger.TICKED.value)

# These roles also work as the name of a document in a message.
_ROLES_THAT_ARE_NOUNS = ("plan", "summary", "analysis", "review")

# What separates the words of a status, such as the spaces in "Ready for Dev".
_WORD_SEPARATOR = re.compile(r"[\W_]+")


def read_form(fields: Mapping, role: str, files: Sequence[str], ids: tuple[str, ...]) -> Form:
    """Return the form of one phase in a layout without lock headers.

    `files` has the file name of each of the layout's phases, and `ids` its patterns for run names.
    """
    form = Form(
        called=optional_scalar(fields, "called") or _default_noun(role),
        sections=_titles(fields, "sections"),
        may_change=_titles(fields, "may-change"),
        may_append=_titles(fields, "may-append"),
        status_names=_status_names(fields),
        links_to=_linkable_ids(fields, ids),
        lists=_titles(fields, "lists"),
        dropped_when=_statuses(fields, "dropped-when"),
        lists_when=_statuses(fields, "lists-when"),
        plans_files=flag(fields, "plans-files"),
        plan_sections=_titles(fields, "plans-files-under"),
    )
    _check_file_lists(form, fields, role)

    if "seal" not in fields:
        return form
    if isinstance(fields["seal"], Mapping):
        return _with_trigger_and_value(form, fields["seal"], files)
    return form._replace(trigger=_plain_trigger(fields["seal"]))


def _default_noun(role: str) -> str:
    if role in _ROLES_THAT_ARE_NOUNS:
        return role
    return "document"


def _titles(fields: Mapping, key: str) -> tuple[str, ...]:
    """Return the headings or tags under `key`. A tag may be written with its angle brackets."""
    return tuple(str(item).strip().strip("<>") for item in scalar_nodes(fields, key))


def _status_names(fields: Mapping) -> tuple[str, ...]:
    names = []
    for item in scalar_nodes(fields, "status-names"):
        name = _WORD_SEPARATOR.sub(" ", item.lower()).strip()
        if not name:
            raise InvalidValue(item, f"`{item}` is no name for a status", "write it like Statut")
        names.append(name)
    return tuple(names)


def _linkable_ids(fields: Mapping, ids: tuple[str, ...]) -> tuple[str, ...]:
    if not flag(fields, "may-link"):
        return ()
    return ids or ("*",)


def _statuses(fields: Mapping, key: str) -> tuple[str, ...]:
    """Return the statuses under `key`, in lower case with hyphens."""
    statuses = []
    for item in scalar_nodes(fields, key):
        statuses.append(_WORD_SEPARATOR.sub("-", item.lower()).strip("-"))
    return tuple(statuses)


def _check_file_lists(form: Form, fields: Mapping, role: str) -> None:
    if form.lists_when and not form.lists:
        cause = "`lists-when` has no `lists` to go with"
        raise InvalidValue(fields["lists-when"], cause, "add `lists: [File List]`")

    if form.lists and not form.lists_when and role != "summary":
        cause = "only a summary's list counts from the start"
        remedy = (
            "give it `role: summary`, or say with `lists-when` under which status its list counts"
        )
        raise InvalidValue(fields["lists"], cause, remedy)

    if role == "summary" and not form.lists:
        remedy = "name the heading of its list, as in `lists: [Files Changed]`"
        raise InvalidValue(fields, "a summary needs `lists`", remedy)


def _plain_trigger(node: Any) -> Trigger:
    if scalar(node, "`seal`").lower() in _SEALS_WITH_VALUE:
        remedy = "write it like {status: [accepted]} or {with: summary.md}"
        raise InvalidValue(node, f"`{node}` needs a value", remedy)

    name = choice(node, "`seal`", _PLAIN_SEALS)
    if name == "header":
        cause = "a layout cannot mix lock headers with seals by git"
        raise InvalidValue(node, cause, "seal all its phases in one way")
    return Trigger(name)


def _with_trigger_and_value(form: Form, node: Mapping, files: Sequence[str]) -> Form:
    if len(mapping(node, "`seal`", _SEALS_WITH_VALUE)) != 1:
        remedy = f"give it one of {', '.join(_SEALS_WITH_VALUE)}"
        raise InvalidValue(node, "`seal` must have one key", remedy)

    (key,) = node
    trigger = Trigger(key)
    if trigger is Trigger.STATUS:
        statuses = _statuses(node, key)
        if not statuses or not all(statuses):
            raise InvalidValue(key, "`status` names none", "write it like [accepted, superseded]")
        return form._replace(trigger=trigger, statuses=statuses)

    sibling = scalar(node[key], f"`{key}`")
    if sibling not in files:
        remedy = f"did you mean `{closest_match(sibling, files)}`?"
        raise InvalidValue(node[key], f"`{sibling}` is no phase of this layout", remedy)
    return form._replace(trigger=trigger, sibling=sibling)
