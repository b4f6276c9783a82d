"""Reads `.recursive-gate.yaml`."""

from __future__ import annotations

from typing import Any

from recursive_gate.files import CONFIG_FILE
from recursive_gate.policy.config import Config
from recursive_gate.policy.fields import Wrong, choice, mapping, read_file, required, scalar, sequence
from recursive_gate.rules.catalog import ERROR, OFF, RULES, WARNING
from recursive_gate.runs.layouts import ALWAYS, BUILT_IN, OPTIONAL, ROLES, Layout, Phase
from recursive_gate.runs.patterns import Pattern, translate
from recursive_gate.runs.settings import Settings

KEYS = (
    "base", "seal-at", "rules", "require-run", "ignore-paths", "locked-paths", "file-list-headings",
    "layouts", "use-layouts",
)  # fmt: skip
# Faults that leave the hash intact. Where they are no error, nobody need mend them, so the lock seals.
_TOLERABLE = ("lock-unearned", "qa-unsigned")


def read_config(data: bytes | None) -> Config:
    return read_file(CONFIG_FILE, data, _config)


def _config(node: Any) -> Config:
    top = mapping(node, "the configuration", KEYS)
    rules = mapping(top.get("rules"), "`rules`", RULES, "rule")
    severities = {str(rule): choice(value, f"`{rule}`", (ERROR, WARNING, OFF)) for rule, value in rules.items()}
    settings = Settings(
        layouts=_layouts(top),
        ignored=_patterns(top, "ignore-paths"),
        locked=_patterns(top, "locked-paths"),
        seal_at_merge="seal-at" in top and choice(top["seal-at"], "`seal-at`", ("commit", "merge")) == "merge",
        tolerated=tuple(rule for rule in _TOLERABLE if severities.get(rule, ERROR) != ERROR),
    )
    headings = tuple(
        scalar(item, "a heading") for item in sequence(top.get("file-list-headings"), "`file-list-headings`")
    )
    return Config(
        base=scalar(top["base"], "`base`") if "base" in top else "",
        severities=tuple(sorted(severities.items())),
        settings=settings._replace(require_run=_patterns(top, "require-run"), headings=headings),
    )


def _patterns(top: dict[Any, Any], key: str) -> tuple[Pattern, ...]:
    found = []
    for item in sequence(top.get(key), f"`{key}`"):
        try:
            found.append(translate(scalar(item, f"a pattern in `{key}`").removeprefix("./")))
        except ValueError as error:
            raise Wrong(item, f"`{item}` is not a pattern: {error}", "use .gitignore syntax") from None
    return tuple(filter(None, found))


def _layouts(top: dict[Any, Any]) -> tuple[Layout, ...]:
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
    return Layout(str(name), (root,), tuple(phases), built_in=False)


def _phase(node: Any, step: int) -> Phase:
    fields = mapping(node, "a phase", ("file", "role", "optional"))
    file = scalar(required(fields, "file", "a phase"), "`file`")
    if "/" in file or not file.endswith(".md"):
        raise Wrong(fields["file"], f"`{file}` is not the name of a Markdown file", "write it like plan.md")
    role = choice(fields["role"], "`role`", ROLES) if "role" in fields else ""
    optional = "optional" in fields and choice(fields["optional"], "`optional`", ("true", "false")) == "true"
    return Phase(file, role, step, OPTIONAL if optional else ALWAYS)
