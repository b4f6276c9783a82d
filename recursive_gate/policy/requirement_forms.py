"""Reads a layout's `requirements`: how its workflow defines them, and says what became of them."""

from __future__ import annotations

import re
from typing import Any

from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS, RequirementForm
from recursive_gate.documents.markdown import normalize_words
from recursive_gate.documents.strict_yaml import Mapping
from recursive_gate.errors import closest_match
from recursive_gate.policy.fields import InvalidValue, flag, mapping, optional_scalar, scalar_nodes
from recursive_gate.runs.layouts import Layout

_KEYS = (
    "ids",
    "numbered-under",
    "label",
    "prefix",
    "dropped-under",
    "defined-in",
    "planned-key",
    "completed-key",
    "verified-in",
    "tasks",
    "seldom-cited",
)
# "R#", "FR-#", "REQ-*-#" or "*-#". Only a hyphen or an underscore can tell where a `*` ends.
_ID_FORM = re.compile(r"(?:\*[-_]|[A-Za-z][A-Za-z0-9]{0,19}[-_]){0,3}[A-Za-z]{0,20}(?<=.)#")


def read_requirement_form(node: Any) -> RequirementForm:
    """Return the form that `requirements:` describes."""
    fields = mapping(node, "`requirements`", _KEYS)
    form = RequirementForm(
        ids=tuple(_read_id_form(item) for item in scalar_nodes(fields, "ids")),
        numbered_under=_headings(fields, "numbered-under"),
        label=optional_scalar(fields, "label"),
        prefix=optional_scalar(fields, "prefix"),
        dropped_under=_headings(fields, "dropped-under"),
        defined_in=tuple(str(item).strip("/") for item in scalar_nodes(fields, "defined-in")),
        planned_key=optional_scalar(fields, "planned-key"),
        completed_key=optional_scalar(fields, "completed-key"),
        verified_in=optional_scalar(fields, "verified-in"),
        tasks=optional_scalar(fields, "tasks"),
        is_seldom_cited=flag(fields, "seldom-cited"),
    )
    if not (form.ids or form.numbered_under or form.label):
        form = form._replace(ids=DEFAULT_REQUIREMENTS.ids)
    _check_keys_agree(form, fields)
    return form


def check_task_file(node: Any, layout: Layout) -> None:
    """Raise an error unless `tasks`, if it is given, is the file of one of the layout's phases."""
    tasks = layout.requirements.tasks
    files = [phase.file for phase in layout.phases]
    if tasks and tasks not in files:
        remedy = f"did you mean `{closest_match(tasks, files)}`?"
        raise InvalidValue(node["tasks"], f"`{tasks}` is the file of no phase", remedy)


def _read_id_form(node: Any) -> str:
    if not _ID_FORM.fullmatch(node):
        remedy = 'write it like "REQ-#", in quotes: # is the number, and * a word in capitals'
        raise InvalidValue(node, f"`{node}` is no form for a requirement's id", remedy)
    return str(node)


def _headings(fields: Mapping, key: str) -> tuple[str, ...]:
    return tuple(normalize_words(str(item)) for item in scalar_nodes(fields, key))


def _check_keys_agree(form: RequirementForm, fields: Mapping) -> None:
    """Raise an error for keys that belong to different ways of writing requirements."""
    if form.numbered_under and not form.label:
        remedy = "add the word before a number in a task, such as `label: AC`"
        raise InvalidValue(fields["numbered-under"], "`numbered-under` needs a `label`", remedy)
    if form.ids and form.label:
        cause = "a requirement has an id of its own, or a label with a number or a name"
        raise InvalidValue(fields["label"], cause, "keep either `ids` or `label`")
    if form.prefix and not form.numbered_under:
        raise InvalidValue(fields["prefix"], "`prefix` needs `numbered-under`", "take it out")
    for key in ("defined-in", "planned-key", "completed-key"):
        if key in fields and not form.ids:
            raise InvalidValue(fields[key], f"`{key}` needs `ids`", "take it out")
