"""Edits `.pre-commit-config.yaml` as text, so that its comments and layout stay as they are."""

from __future__ import annotations

import json
from typing import Any

import yaml

from recursive_gate.errors import GateError
from recursive_gate.setup.source import Source

FILE = ".pre-commit-config.yaml"
OTHER_FILE = ".pre-commit-config.yml"  # Only prek reads it.

FORMATTERS = frozenset(
    ("trailing-whitespace", "end-of-file-fixer", "mixed-line-ending", "fix-byte-order-marker", "pretty-format-json",
     "prettier", "mdformat", "markdownlint", "markdownlint-fix", "markdownlint-cli2", "rumdl", "rumdl-fmt", "dprint",
     "codespell", "typos", "doctoc", "blacken-docs", "remove-tabs", "fix-smartquotes", "biome-check", "biome-format")
)  # fmt: skip


def hook_ids(text: str) -> list[str]:
    return [str(_value(hook, "id")) for hook in _hooks(text)]


def gate_repository(source: Source | None) -> dict[str, Any]:
    """The gate as an item of `repos`."""
    entries: list[dict[str, Any]] = yaml.safe_load(_indented(_entry(source), 0))
    return entries[0]


def with_gate(text: str, source: Source | None) -> str:
    if any(name.startswith("recursive-gate") for name in hook_ids(text)):
        return text
    text += "" if not text or text.endswith("\n") else "\n"
    lines = _entry(source)
    repos = _child(_compose(text), "repos")
    if repos is None:
        return f"{text}repos:\n{_indented(lines, 2)}"
    if not repos.value:
        line_end = text.index("\n", repos.end_mark.index)
        kept = text[: repos.start_mark.index].rstrip(" ") + text[repos.end_mark.index : line_end + 1]
        return kept + _indented(lines, 2) + text[line_end + 1 :]
    if not isinstance(repos, yaml.SequenceNode):
        raise GateError(f"`repos` in {FILE} is not a list", "correct it, or pass --hooks plain")
    if repos.flow_style:
        start = repos.start_mark.index + 1
        return f"{text[:start]}{json.dumps(gate_repository(source))}, {text[start:]}"
    # Last, so that it sees what formatters have done; but before comments that belong to the next key.
    end = _line_after(text, _last_leaf(repos))
    return text[:end] + _indented(lines, repos.start_mark.column) + text[end:]


def with_formatters_kept_off(text: str, pattern: str) -> tuple[str, list[str]]:
    """Also returns the formatters whose `exclude` must be edited by hand. Other hooks still see everything."""
    by_hand = []
    for hook in reversed(_hooks(text)):
        name, exclude = _value(hook, "id"), _child(hook, "exclude")
        if name not in FORMATTERS or (exclude and pattern in exclude.value):
            continue
        if exclude is None:
            text = _with_exclude(text, hook, pattern)
        elif widened := _with_wider_exclude(text, hook, exclude, pattern):
            text = widened
        else:
            by_hand.append(str(name))
    return text, by_hand


def _with_exclude(text: str, hook: Any, pattern: str) -> str:
    if hook.flow_style:
        start = hook.start_mark.index + 1
        return f"{text[:start]}exclude: '{pattern}', {text[start:]}"
    end = _line_after(text, _child(hook, "id"))
    column = hook.value[0][0].start_mark.column
    return text[:end] + _indented([f"exclude: '{pattern}'"], column) + text[end:]


def _with_wider_exclude(text: str, hook: Any, exclude: Any, pattern: str) -> str | None:
    """None where the pattern is shared with other hooks, or has a form that cannot safely be added to."""
    start = exclude.start_mark.index
    is_alias = start < hook.start_mark.index
    if is_alias or text[start] == "&" or not isinstance(exclude.value, str):
        return None
    if exclude.style in ("|", ">") and exclude.value.startswith("(?x)"):
        end = _line_after(text, exclude)
        first_line = text[start:].split("\n")[1]
        column = len(first_line) - len(first_line.lstrip())
        return text[:end] + _indented([f"|{pattern}"], column) + text[end:]
    if exclude.style in ("|", ">") or "\n" in exclude.value:
        return None
    joined = f"{exclude.value}|{pattern}".lstrip("|").replace("'", "''")
    return f"{text[:start]}'{joined}'{text[exclude.end_mark.index :]}"


def _entry(source: Source | None) -> list[str]:
    if source:
        return [
            f"- repo: {source.url}",
            f"  rev: {json.dumps(source.revision)}",
            "  hooks:",
            "    - id: recursive-gate",
        ]
    return [
        "- repo: local",
        "  hooks:",
        "    - id: recursive-gate",
        "      name: recursive-gate",
        "      entry: recursive-gate hook pre-commit",
        "      language: system",
        "      stages: [pre-commit, pre-merge-commit]",
        "      always_run: true",
        "      pass_filenames: false",
        "      verbose: true",
    ]


def _indented(lines: list[str], columns: int) -> str:
    return "".join(f"{' ' * columns}{line}\n" for line in lines)


def _compose(text: str) -> Any:
    try:
        top = yaml.compose(text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise GateError(f"{FILE} is not valid YAML: {' '.join(str(error).split())}", "correct it first") from None
    if top is not None and not isinstance(top, yaml.MappingNode):
        raise GateError(f"{FILE} is not a mapping", "run `pre-commit migrate-config`")
    return top


def _child(node: Any, key: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _value(node: Any, key: str) -> str | None:
    child = _child(node, key)
    return child.value if isinstance(child, yaml.ScalarNode) else None


def _hooks(text: str) -> list[Any]:
    def items(node: Any) -> list[Any]:
        return list(node.value) if isinstance(node, yaml.SequenceNode) else []

    hooks = {id(hook): hook for repo in items(_child(_compose(text), "repos")) for hook in items(_child(repo, "hooks"))}
    return sorted(hooks.values(), key=lambda hook: hook.start_mark.index)


def _last_leaf(node: Any) -> Any:
    """An alias points back to its anchor, so its key or its parent stands in for it."""
    while isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        last = node.value[-1]
        candidates = last if isinstance(last, tuple) else (last,)
        furthest = max(candidates, key=lambda candidate: candidate.start_mark.index)
        if furthest.start_mark.index < node.start_mark.index:
            break
        node = furthest
    return node


def _line_after(text: str, node: Any) -> int:
    end = len(text[: node.end_mark.index].rstrip())
    return text.find("\n", end) + 1 or len(text)
