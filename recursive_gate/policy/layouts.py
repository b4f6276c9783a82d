"""Reads `layouts` and `use-layouts` from the configuration.

A layout is built in (`runs/layouts.py`), bundled but off by default (`workflows.yaml`), or defined
by the project. The last two are written in the same format.
"""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from recursive_gate.documents import strict_yaml
from recursive_gate.documents.forms import Trigger
from recursive_gate.documents.strict_yaml import Mapping
from recursive_gate.files import STEM
from recursive_gate.policy.fields import (
    InvalidValue,
    choice,
    flag,
    mapping,
    optional_choice,
    required,
    scalar,
    scalar_nodes,
    sequence,
)
from recursive_gate.policy.forms import FORM_KEYS, SEAL_KEYS, read_form
from recursive_gate.policy.requirement_forms import check_task_file, read_requirement_form
from recursive_gate.policy.shared_fields import read_pattern, read_rules, read_severities
from recursive_gate.runs.layouts import (
    ALWAYS,
    BUILT_IN,
    DEFAULT_ARCHIVE_PREFIX,
    OPTIONAL,
    ROLES,
    Layout,
    Phase,
)
from recursive_gate.runs.patterns import Pattern

_LAYOUT_KEYS = (
    "root",
    "phases",
    "like",
    "archive",
    "anywhere",
    "ids",
    "others",
    "own-files",
    "instructions",
    "rules",
    "requirements",
    "markers",
)
_PHASE_KEYS = ("file", "role", "optional", *FORM_KEYS)

# A layout with lock headers may not use these keys.
_EVENT_ONLY_LAYOUT_KEYS = ("ids", "others")
_EVENT_ONLY_PHASE_KEYS = tuple(key for key in FORM_KEYS if key != "seal")

_WILDCARD_LIMIT = 4
_BUNDLED_LAYOUTS_FILE = os.path.join(os.path.dirname(__file__), "workflows.yaml")

# A character that is replaced when a layout's name becomes a folder's, such as a space or a slash.
_UNSAFE_IN_FOLDER_NAME = r"[^A-Za-z0-9_.-]"


def layouts_in_use(config: Mapping) -> tuple[Layout, ...]:
    """Return the layouts that `use-layouts` names. By default: the built-in and the project's."""
    defined = {layout.name: layout for layout in BUILT_IN}
    for name, node in mapping(config.get("layouts"), "`layouts`").items():
        if name in defined:
            raise InvalidValue(name, f"`{name}` is a built-in layout", "give yours another name")
        defined[str(name)] = _read_layout(name, node)

    if "use-layouts" not in config:
        return tuple(defined.values())

    selected = _selected_names(config["use-layouts"], defined)
    layouts = [layout for layout in defined.values() if layout.name in selected]
    for name in sorted(selected - defined.keys()):
        layouts.append(_read_layout(name, _bundled_layouts()[name]))
    return tuple(layouts)


def bundled_layouts() -> tuple[Layout, ...]:
    """Return the bundled layouts, which are off until `use-layouts` names them."""
    return tuple(_read_layout(name, node) for name, node in _bundled_layouts().items())


@cache
def _bundled_layouts() -> Mapping:
    text = Path(_BUNDLED_LAYOUTS_FILE).read_text(encoding="utf-8")
    return mapping(strict_yaml.load(text), "the workflows")


def _selected_names(node: Any, defined: dict[str, Layout]) -> set[str]:
    """Return the names in `use-layouts`, in the letter case of their definitions."""
    items = sequence(node, "`use-layouts`")
    if not items:
        cause = "`use-layouts` is empty, so nothing would be checked"
        raise InvalidValue(node, cause, "name a layout")

    names = {name.lower(): name for name in defined}
    # The bundled file is parsed only if it is needed.
    if any(scalar(item, "a layout").lower() not in names for item in items):
        bundled = {str(name): str(name) for name in _bundled_layouts()}
        # A project's own layout keeps its name, even if a later release bundles one of that name.
        names = bundled | names
    return {names[choice(item, "a layout", names)] for item in items}


def _read_layout(name: Any, node: Any) -> Layout:
    what = f"layout `{name}`"
    fields = mapping(node, what, _LAYOUT_KEYS)
    if not fields:
        raise InvalidValue(name, f"{what} is empty", "add `root:` and `phases:`")
    # Only the layout's own `tasks` is checked. One inherited through `like` may name no phase here.
    own_requirements = fields.get("requirements")
    if "like" in fields:
        _inherit_from_bundled_layout(fields)

    ids = tuple(_read_id(item) for item in scalar_nodes(fields, "ids"))
    seals_by_event = _has_phase_sealed_by_event(fields)
    if not seals_by_event:
        _reject_event_only_keys(fields, _EVENT_ONLY_LAYOUT_KEYS)

    roots = _read_roots(fields, what, allow_wildcards=seals_by_event)
    archive, *other_archives = _read_archives(fields, name, roots, allow_wildcards=seals_by_event)
    layout = Layout(
        name=str(name),
        roots=roots,
        phases=_read_phases(required(fields, "phases", what), what, ids, seals_by_event),
        archive=archive,
        other_archives=tuple(other_archives),
        anywhere=flag(fields, "anywhere"),
        # No package lives in a hidden folder, so only the other roots may hold code as well.
        shared_roots=tuple(root for root in roots if not root.startswith(".")),
        profile_in=BUILT_IN[0].profile_in,
        ids=ids,
        own_files=_read_patterns(fields, "own-files"),
        instructions=_read_patterns(fields, "instructions"),
        severities=tuple(read_severities(read_rules(fields)).items()),
        requirements=read_requirement_form(fields.get("requirements")),
        markers=tuple(str(item).strip("/") for item in scalar_nodes(fields, "markers")),
    )
    if own_requirements:
        check_task_file(own_requirements, layout)
    if "others" in fields:
        layout = layout._replace(others=_read_others(fields["others"], layout))

    if "archive" not in fields and _seals_on_archiving(layout):
        cause = f"{what} has `seal: archive`, but no `archive`"
        raise InvalidValue(name, cause, "name the folder that finished runs move to")
    return layout


def _inherit_from_bundled_layout(fields: Mapping) -> None:
    """Fill in the keys that `fields` lacks from the layout that its `like` names."""
    bundled = _bundled_layouts()
    parent_name = choice(fields["like"], "`like`", bundled)
    for key, value in bundled[parent_name].items():
        fields.setdefault(key, value)


def _has_phase_sealed_by_event(fields: Mapping) -> bool:
    for phase in sequence(fields.get("phases"), "`phases`"):
        if isinstance(phase, dict) and phase.get("seal", "header") != "header":
            return True
    return False


def _reject_event_only_keys(fields: Mapping, keys: tuple[str, ...]) -> None:
    for key in keys:
        if key in fields:
            cause = f"`{key}` is only for a layout that git seals"
            raise InvalidValue(fields[key], cause, "give a phase a `seal`")


def _seals_on_archiving(layout: Layout) -> bool:
    for phase in (*layout.phases, layout.others):
        if phase and phase.form and phase.form.trigger is Trigger.ARCHIVE:
            return True
    return False


def _read_roots(fields: Mapping, what: str, *, allow_wildcards: bool) -> tuple[str, ...]:
    node = required(fields, "root", what)
    items = scalar_nodes(fields, "root")
    if not items:
        raise InvalidValue(node, "`root` is empty", "write it like docs/specs")
    return tuple(_read_folder(item, allow_wildcards) for item in items)


def _read_archives(
    fields: Mapping, name: Any, roots: tuple[str, ...], *, allow_wildcards: bool
) -> list[str]:
    if "archive" not in fields:
        archives = [DEFAULT_ARCHIVE_PREFIX + re.sub(_UNSAFE_IN_FOLDER_NAME, "-", name)]
    elif allow_wildcards and isinstance(fields["archive"], list) and fields["archive"]:
        archives = [_read_folder(item, allow_wildcards) for item in fields["archive"]]
    else:
        archives = [_read_folder(fields["archive"], allow_wildcards)]

    for archive in archives:
        if archive in roots:
            cause = f"`{archive}` is both a root and the archive"
            raise InvalidValue(fields.get("archive", name), cause, "name another folder")
    return archives


def _read_folder(node: Any, allow_wildcards: bool) -> str:
    folder = scalar(node, "`root`").removeprefix("./").strip("/")
    has_bad_wildcard = "**" in folder or ("*" in folder and not allow_wildcards)
    has_bad_component = any(part in ("", ".", "..") for part in folder.split("/"))
    if "\\" in folder or has_bad_wildcard or has_bad_component:
        cause = f"`{node}` is not a folder in the repository"
        raise InvalidValue(node, cause, "write it like docs/specs")
    _check_wildcard_limit(node)
    return folder


def _read_id(node: Any) -> str:
    if "/" in node:
        cause = f"`{node}` is no pattern for a run's name"
        raise InvalidValue(node, cause, 'write it like "[0-9]*"')
    _check_wildcard_limit(node)
    return scalar(node, "an id").lower()


def _check_wildcard_limit(node: Any) -> None:
    if node.count("*") > _WILDCARD_LIMIT:
        cause = f"`{node}` has more wildcards than the limit of {_WILDCARD_LIMIT}"
        raise InvalidValue(node, cause, "use fewer")


def _read_patterns(fields: Mapping, key: str) -> tuple[Pattern, ...]:
    patterns = []
    for item in scalar_nodes(fields, key):
        pattern = read_pattern(item, str(item))
        if pattern is not None:
            patterns.append(pattern)
    return tuple(patterns)


def _read_phases(
    node: Any, what: str, ids: tuple[str, ...], seals_by_event: bool
) -> tuple[Phase, ...]:
    items = [mapping(item, "a phase", _PHASE_KEYS) for item in sequence(node, "`phases`")]
    # The file names come first, because a phase's `seal` may name a later phase.
    files = [_read_file_name(fields, seals_by_event) for fields in items]

    phases: list[Phase] = []
    for fields, file in zip(items, files, strict=True):
        role = optional_choice(fields, "role", ROLES)
        if seals_by_event:
            form = read_form(fields, role, files, ids)
        else:
            _reject_event_only_keys(fields, _EVENT_ONLY_PHASE_KEYS)
            form = None
        need = OPTIONAL if flag(fields, "optional") else ALWAYS
        phase = Phase(file, role, step=len(phases), need=need, form=form)

        if any(_conflict(phase, other, seals_by_event) for other in phases):
            cause = f"{what} repeats the file or role of `{file}`"
            raise InvalidValue(fields, cause, "use each once")
        if file.startswith(STEM) != files[0].startswith(STEM):
            cause = f"only some files of {what} start with {STEM}"
            raise InvalidValue(fields["file"], cause, "start all so, or none")
        phases.append(phase)

    # In a layout without lock headers, every phase may be optional.
    if not seals_by_event and not any(phase.need == ALWAYS for phase in phases):
        remedy = "add one, such as `- {file: plan.md, role: plan}`"
        raise InvalidValue(node, f"{what} has no required phase", remedy)
    return tuple(phases)


def _conflict(phase: Phase, other: Phase, seals_by_event: bool) -> bool:
    """Return whether two phases cannot be in the same layout."""
    if phase.file == other.file:
        return True
    if not phase.role or phase.role != other.role:
        return False

    # Without lock headers, optional phases with the same role are alternatives.
    # Example: Kiro's requirements.md and bugfix.md.
    are_alternatives = seals_by_event and phase.need == other.need == OPTIONAL
    return not are_alternatives


def _read_file_name(fields: Mapping, seals_by_event: bool) -> str:
    node = required(fields, "file", "a phase")
    file = scalar(node, "`file`")
    has_misplaced_stem = seals_by_event and STEM in file[1:]
    if "/" in file or not file.endswith(".md") or has_misplaced_stem:
        cause = f"`{file}` is not the name of a Markdown file"
        raise InvalidValue(node, cause, "write it like plan.md")

    if file.startswith(STEM) and not seals_by_event:
        cause = "a run that is a pair or one file has no folder for locks and addenda"
        raise InvalidValue(node, cause, "say when git seals it, such as `seal: commit`")
    return file


def _read_others(node: Any, layout: Layout) -> Phase:
    """Return the phase that stands for every other Markdown file in a run's folder."""
    fields = mapping(node, "`others`", ("role", *SEAL_KEYS))
    if not layout.has_folders:
        raise InvalidValue(node, "`others` is only for runs that are folders", "take it out")

    role = optional_choice(fields, "role", ROLES)
    files = [phase.file for phase in layout.phases]
    form = read_form(fields, role, files, layout.ids)
    if form.trigger is Trigger.NEVER and not role:
        form = form._replace(is_unread=True)
    return Phase("", role, step=len(layout.phases), need=OPTIONAL, form=form)
