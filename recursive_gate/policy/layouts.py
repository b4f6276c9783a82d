"""Reads `layouts` and `use-layouts` from the configuration."""

from __future__ import annotations

import re
from typing import Any

from recursive_gate.policy.fields import Wrong, choice, mapping, required, scalar, sequence
from recursive_gate.runs.layouts import ALWAYS, BUILT_IN, OPTIONAL, ROLES, Layout, Phase


def layouts_in_use(top: dict[Any, Any]) -> tuple[Layout, ...]:
    layouts = {layout.name: layout for layout in BUILT_IN}
    for name, node in mapping(top.get("layouts"), "`layouts`").items():
        if name in layouts:
            raise Wrong(name, f"`{name}` is a built-in layout", "give yours another name")
        layouts[str(name)] = _layout(name, node)
    if "use-layouts" not in top:
        return tuple(layouts.values())
    names = {name.lower(): name for name in layouts}
    used = {names[choice(item, "a layout", names)] for item in sequence(top["use-layouts"], "`use-layouts`")}
    if not used:
        raise Wrong(top["use-layouts"], "`use-layouts` is empty, so nothing would be checked", "name a layout")
    return tuple(layout for name, layout in layouts.items() if name in used)


def _layout(name: Any, node: Any) -> Layout:
    what = f"layout `{name}`"
    fields = mapping(node, what, ("root", "phases"))
    if not fields:
        raise Wrong(name, f"{what} is empty", "add `root:` and `phases:`")
    root = scalar(required(fields, "root", what), "`root`").removeprefix("./").strip("/")
    if not {"", ".", ".."}.isdisjoint(root.split("/")) or any(mark in root for mark in "*\\"):
        raise Wrong(fields["root"], f"`{fields['root']}` is not a folder in the repository", "write it like docs/specs")
    phases: list[Phase] = []
    for item in sequence(required(fields, "phases", what), "`phases`"):
        phase = _phase(item, len(phases))
        if any(phase.file == other.file or (phase.role and phase.role == other.role) for other in phases):
            raise Wrong(item, f"{what} repeats the file or role of `{phase.file}`", "use each once")
        phases.append(phase)
    if all(phase.need == OPTIONAL for phase in phases):
        raise Wrong(
            fields["phases"], f"{what} has no required phase", "add one, such as `- {file: plan.md, role: plan}`"
        )
    is_hidden = root[0] == "."  # No package lives in a hidden folder.
    return Layout(
        str(name),
        (root,),
        tuple(phases),
        archive=f".recursive/archive-{re.sub(r'[^A-Za-z0-9_.-]', '-', name)}",
        shared_roots=() if is_hidden else (root,),
        profile_in=BUILT_IN[0].profile_in,
    )


def _phase(node: Any, step: int) -> Phase:
    fields = mapping(node, "a phase", ("file", "role", "optional"))
    file = scalar(required(fields, "file", "a phase"), "`file`")
    if "/" in file or not file.endswith(".md"):
        raise Wrong(fields["file"], f"`{file}` is not the name of a Markdown file", "write it like plan.md")
    role = choice(fields["role"], "`role`", ROLES) if "role" in fields else ""
    optional = "optional" in fields and choice(fields["optional"], "`optional`", ("true", "false")) == "true"
    return Phase(file, role, step, OPTIONAL if optional else ALWAYS)
