"""Reads what a phase of a layout says about its seal and its lists."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from recursive_gate.documents.forms import Form, Trigger
from recursive_gate.documents.strict_yaml import Mapping, Scalar
from recursive_gate.errors import nearest
from recursive_gate.policy.fields import Wrong, choice, mapping, scalar, sequence

SEAL_KEYS = ("seal", "called", "sections", "may-change", "may-link")
FORM_KEYS = (*SEAL_KEYS, "lists", "lists-when", "plans-files")

_PLAIN = ("header", Trigger.COMMIT.value, Trigger.ARCHIVE.value, Trigger.NEVER.value)
_WITH_A_VALUE = (Trigger.STATUS.value, Trigger.SIBLING.value, Trigger.TICKED.value)


def strings(fields: dict[Any, Any], key: str) -> list[Any]:
    """One value, or a list of them. Each keeps its line."""
    node = fields.get(key)
    items = [node] if isinstance(node, Scalar) else sequence(node, f"`{key}`")
    for item in items:
        scalar(item, f"each of `{key}`")
    return items


def flag(fields: dict[Any, Any], key: str) -> bool:
    return key in fields and choice(fields[key], f"`{key}`", ("true", "false")) == "true"


def read_form(fields: Any, role: str, files: Sequence[str], ids: tuple[str, ...], by_git: bool) -> Form | None:
    """None in a layout whose documents have lock headers. `files` are those of all its phases."""
    if not by_git:
        for key in FORM_KEYS[1:]:
            if key in fields:
                raise Wrong(fields[key], f"`{key}` is only for a layout that git seals", "give a phase a `seal`")
        return None
    form = Form(
        called=scalar(fields["called"], "`called`") if "called" in fields else _called(role),
        sections=_titles(fields, "sections"),
        may_change=_titles(fields, "may-change"),
        links_to=(ids or ("*",)) if flag(fields, "may-link") else (),
        lists=_titles(fields, "lists"),
        lists_when=_statuses(fields, "lists-when"),
        plans_files=flag(fields, "plans-files"),
    )
    if form.lists_when and not form.lists:
        raise Wrong(fields["lists-when"], "`lists-when` has no `lists` to go with", "add `lists: [File List]`")
    if form.lists and not form.lists_when and role != "summary":
        remedy = "give it `role: summary`, or say with `lists-when` under which status its list counts"
        raise Wrong(fields["lists"], "only a summary's list counts from the start", remedy)
    if role == "summary" and not form.lists:
        raise Wrong(fields, "a summary needs `lists`", "name the heading of its list, as in `lists: [Files Changed]`")
    return _with_trigger(form, fields, files) if "seal" in fields else form


def _called(role: str) -> str:
    return role if role in ("plan", "summary", "analysis", "review") else "document"


def _titles(fields: dict[Any, Any], key: str) -> tuple[str, ...]:
    return tuple(str(item).strip().strip("<>") for item in strings(fields, key))


def _statuses(fields: dict[Any, Any], key: str) -> tuple[str, ...]:
    return tuple(re.sub(r"[\W_]+", "-", item.lower()).strip("-") for item in strings(fields, key))


def _with_trigger(form: Form, fields: Any, files: Sequence[str]) -> Form:
    node = fields["seal"]
    if not isinstance(node, Mapping):
        if scalar(node, "`seal`").lower() in _WITH_A_VALUE:
            raise Wrong(node, f"`{node}` needs a value", "write it like {status: [accepted]} or {with: summary.md}")
        name = choice(node, "`seal`", _PLAIN)
        if name == "header":
            raise Wrong(node, "a layout cannot mix lock headers with seals by git", "seal all its phases in one way")
        return form._replace(trigger=Trigger(name))
    if len(mapping(node, "`seal`", _WITH_A_VALUE)) != 1:
        raise Wrong(node, "`seal` must have one key", f"give it one of {', '.join(_WITH_A_VALUE)}")
    (key,) = node
    trigger = Trigger(key)
    if trigger is Trigger.STATUS:
        statuses = _statuses(node, key)
        if not statuses or not all(statuses):
            raise Wrong(key, "`status` names none", "write it like [accepted, superseded]")
        return form._replace(trigger=trigger, statuses=statuses)
    sibling = scalar(node[key], f"`{key}`")
    if sibling not in files:
        raise Wrong(node[key], f"`{sibling}` is no phase of this layout", f"did you mean `{nearest(sibling, files)}`?")
    return form._replace(trigger=trigger, sibling=sibling)
