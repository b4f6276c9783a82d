"""Reads `layouts` and `use-layouts` from the configuration."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from recursive_gate.documents import strict_yaml
from recursive_gate.documents.forms import Trigger
from recursive_gate.files import STEM
from recursive_gate.policy.fields import Wrong, choice, mapping, required, scalar, sequence
from recursive_gate.policy.forms import FORM_KEYS, SEAL_KEYS, flag, read_form, strings
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, OFF, WARNING
from recursive_gate.runs.layouts import ALWAYS, BUILT_IN, OPTIONAL, OWN_ARCHIVES, ROLES, Layout, Phase
from recursive_gate.runs.patterns import Pattern, translate

_KEYS = ("root", "phases", "like", "archive", "anywhere", "ids", "others", "own-files", "instructions", "rules")
_NEED_A_SEAL = ("ids", "others")
_WILDCARD_LIMIT = 4
_WORKFLOWS = os.path.join(os.path.dirname(__file__), "workflows.yaml")


def layouts_in_use(top: dict[Any, Any]) -> tuple[Layout, ...]:
    layouts = {layout.name: layout for layout in BUILT_IN}
    for name, node in mapping(top.get("layouts"), "`layouts`").items():
        if name in layouts:
            raise Wrong(name, f"`{name}` is a built-in layout", "give yours another name")
        layouts[str(name)] = _layout(name, node)
    if "use-layouts" not in top:
        return tuple(layouts.values())
    items = sequence(top["use-layouts"], "`use-layouts`")
    if not items:
        raise Wrong(top["use-layouts"], "`use-layouts` is empty, so nothing would be checked", "name a layout")
    names = {name.lower(): name for name in layouts}
    if any(scalar(item, "a layout").lower() not in names for item in items):
        # A project's own layout keeps a name that a later release has also taken.
        names = {str(name): str(name) for name in _written()} | names
    used = {names[choice(item, "a layout", names)] for item in items}
    named = [_layout(name, _written()[name]) for name in sorted(used - layouts.keys())]
    return (*(layout for name, layout in layouts.items() if name in used), *named)


def other_workflows() -> tuple[Layout, ...]:
    """The layouts that are off until `use-layouts` names them."""
    return tuple(_layout(name, node) for name, node in _written().items())


@cache
def _written() -> dict[Any, Any]:
    return mapping(strict_yaml.load(Path(_WORKFLOWS).read_text(encoding="utf-8")), "the workflows")


def _layout(name: Any, node: Any) -> Layout:
    what = f"layout `{name}`"
    fields = mapping(node, what, _KEYS)
    if not fields:
        raise Wrong(name, f"{what} is empty", "add `root:` and `phases:`")
    if "like" in fields:
        for key, value in _written()[choice(fields["like"], "`like`", _written())].items():
            fields.setdefault(key, value)
    ids = tuple(_id(item) for item in strings(fields, "ids"))
    by_git = any(map(_has_a_seal, sequence(fields.get("phases"), "`phases`")))
    for key in _NEED_A_SEAL:
        if key in fields and not by_git:
            raise Wrong(fields[key], f"`{key}` is only for a layout that git seals", "give a phase a `seal`")
    required(fields, "root", what)
    roots = tuple(_folder(item, by_git) for item in strings(fields, "root"))
    if not roots:
        raise Wrong(fields["root"], "`root` is empty", "write it like docs/specs")
    archive = OWN_ARCHIVES + re.sub(r"[^A-Za-z0-9_.-]", "-", name)
    if "archive" in fields:
        archive = _folder(fields["archive"], by_git)
    if archive in roots:
        raise Wrong(fields.get("archive", name), f"`{archive}` is both a root and the archive", "name another folder")
    layout = Layout(
        str(name),
        roots,
        _phases(required(fields, "phases", what), what, ids, by_git),
        archive,
        anywhere=flag(fields, "anywhere"),
        shared_roots=tuple(root for root in roots if root[0] != "."),  # No package lives in a hidden folder.
        profile_in=BUILT_IN[0].profile_in,
        ids=ids,
        own_files=tuple(filter(None, map(_pattern, strings(fields, "own-files")))),
        instructions=tuple(filter(None, map(_pattern, strings(fields, "instructions")))),
        severities=_severities(fields),
    )
    if "others" in fields:
        layout = _with_others(layout, fields["others"])
    if "archive" not in fields and _seals_in_an_archive(layout):
        raise Wrong(name, f"{what} has `seal: archive`, but no `archive`", "name the folder that finished runs move to")
    return layout


def _seals_in_an_archive(layout: Layout) -> bool:
    phases = (*layout.phases, layout.others)
    return any(phase and phase.form and phase.form.trigger is Trigger.ARCHIVE for phase in phases)


def _has_a_seal(phase: Any) -> bool:
    return isinstance(phase, dict) and phase.get("seal", "header") != "header"


def _folder(node: Any, may_have_wildcards: bool) -> str:
    folder = scalar(node, "`root`").removeprefix("./").strip("/")
    has_wrong_mark = "\\" in folder or "**" in folder or ("*" in folder and not may_have_wildcards)
    if has_wrong_mark or not {"", ".", ".."}.isdisjoint(folder.split("/")):
        raise Wrong(node, f"`{node}` is not a folder in the repository", "write it like docs/specs")
    _limit_wildcards(node)
    return folder


def _id(node: Any) -> str:
    if "/" in node:
        raise Wrong(node, f"`{node}` is no pattern for a run's name", 'write it like "[0-9]*"')
    _limit_wildcards(node)
    return scalar(node, "an id").lower()


def _limit_wildcards(node: Any) -> None:
    if node.count("*") > _WILDCARD_LIMIT:
        raise Wrong(node, f"`{node}` has more wildcards than the limit of {_WILDCARD_LIMIT}", "use fewer")


def _pattern(node: Any) -> Pattern | None:
    try:
        return translate(str(node).removeprefix("./"))
    except ValueError as error:
        raise Wrong(node, f"`{node}` is not a pattern: {error}", "use .gitignore syntax") from None


def _severities(fields: dict[Any, Any]) -> tuple[tuple[str, str], ...]:
    rules = mapping(fields.get("rules"), "`rules`", RULES, "rule")
    return tuple((str(rule), choice(value, f"`{rule}`", (ERROR, WARNING, OFF))) for rule, value in rules.items())


def _phases(node: Any, what: str, ids: tuple[str, ...], by_git: bool) -> tuple[Phase, ...]:
    items = [mapping(item, "a phase", ("file", "role", "optional", *FORM_KEYS)) for item in sequence(node, "`phases`")]
    files = [_file(fields, by_git) for fields in items]
    phases: list[Phase] = []
    for fields, file in zip(items, files, strict=True):
        role = choice(fields["role"], "`role`", ROLES) if "role" in fields else ""
        form = read_form(fields, role, files, ids, by_git)
        phase = Phase(file, role, len(phases), OPTIONAL if flag(fields, "optional") else ALWAYS, form)
        if any(_clash(phase, other) for other in phases):
            raise Wrong(fields, f"{what} repeats the file or role of `{file}`", "use each once")
        if file.startswith(STEM) != files[0].startswith(STEM):
            raise Wrong(fields["file"], f"only some files of {what} start with {STEM}", "start all so, or none")
        phases.append(phase)
    if not phases or not (by_git or any(phase.need == ALWAYS for phase in phases)):
        raise Wrong(node, f"{what} has no required phase", "add one, such as `- {file: plan.md, role: plan}`")
    return tuple(phases)


def _clash(phase: Phase, other: Phase) -> bool:
    """Where git seals, optional phases with one role are alternatives."""
    are_alternatives = phase.form is not None and phase.need == other.need == OPTIONAL
    return phase.file == other.file or (bool(phase.role) and phase.role == other.role and not are_alternatives)


def _file(fields: Any, by_git: bool) -> str:
    file = scalar(required(fields, "file", "a phase"), "`file`")
    if "/" in file or not file.endswith(".md") or (by_git and STEM in file[1:]):
        raise Wrong(fields["file"], f"`{file}` is not the name of a Markdown file", "write it like plan.md")
    if file.startswith(STEM) and not by_git:
        cause = "a run that is a pair or one file has no folder for locks and addenda"
        raise Wrong(fields["file"], cause, "say when git seals it, such as `seal: commit`")
    return file


def _with_others(layout: Layout, node: Any) -> Layout:
    fields = mapping(node, "`others`", ("role", *SEAL_KEYS))
    if not layout.has_folders:
        raise Wrong(node, "`others` is only for runs that are folders", "take it out")
    role = choice(fields["role"], "`role`", ROLES) if "role" in fields else ""
    form = read_form(fields, role, [phase.file for phase in layout.phases], layout.ids, by_git=True)
    assert form
    form = form._replace(is_unread=form.trigger is Trigger.NEVER and not role)
    return layout._replace(others=Phase("", role, len(layout.phases), OPTIONAL, form))
