"""Edits `.pre-commit-config.yaml` as text, so that its comments and layout stay as they are."""

from __future__ import annotations

import json
from typing import Any

import yaml

from recursive_gate.errors import GateError
from recursive_gate.setup.source import Source
from recursive_gate.setup.texts import COMMIT_HOOKS
from recursive_gate.setup.yaml_text import child, indented, insert_first, next_line_start

FILE = ".pre-commit-config.yaml"
YML_FILE = ".pre-commit-config.yml"  # Only prek reads this name.

_INSTALL_TYPES_KEY = "default_install_hook_types"
_STAGES_KEY = "default_stages"
_MERGE_HOOK = "pre-merge-commit"

# The ids of hooks that rewrite files, and so would break a locked document's hash.
FORMATTERS = frozenset(
    (
        "biome-check",
        "biome-format",
        "blacken-docs",
        "codespell",
        "doctoc",
        "dprint",
        "end-of-file-fixer",
        "fix-byte-order-marker",
        "fix-smartquotes",
        "markdownlint",
        "markdownlint-cli2",
        "markdownlint-fix",
        "mdformat",
        "mixed-line-ending",
        "prettier",
        "pretty-format-json",
        "remove-tabs",
        "rumdl",
        "rumdl-fmt",
        "trailing-whitespace",
        "typos",
    )
)


def gate_hook_ids(text: str) -> list[str]:
    """Return the ids of the configured hooks that run the gate."""
    ids = [_hook_id(hook) for hook in _hooks(text)]
    return [hook_id for hook_id in ids if hook_id.startswith("recursive-gate")]


def gate_repository(source: Source | None) -> dict[str, Any]:
    """Return the gate as an item of `repos`."""
    repositories: list[dict[str, Any]] = yaml.safe_load(indented(_gate_lines(source), 0))
    return repositories[0]


def with_gate(text: str, source: Source | None) -> str:
    """Return the configuration with the gate in it. Without a source, it is a local hook."""
    if gate_hook_ids(text):
        return text
    if text and not text.endswith("\n"):
        text += "\n"

    lines = _gate_lines(source)
    repos = child(_compose(text), "repos")
    if repos is None:
        return f"{text}repos:\n{indented(lines, 2)}"

    if not repos.value:
        # Remove the empty value, as in "repos: []", but keep any comment on its line.
        next_line = text.index("\n", repos.end_mark.index) + 1
        before_value = text[: repos.start_mark.index].rstrip(" ")
        rest_of_line = text[repos.end_mark.index : next_line]
        return before_value + rest_of_line + indented(lines, 2) + text[next_line:]

    if not isinstance(repos, yaml.SequenceNode):
        raise GateError(f"`repos` in {FILE} is not a list", "correct it, or pass --hooks plain")

    if repos.flow_style:
        after_bracket = repos.start_mark.index + 1
        item = json.dumps(gate_repository(source))
        return f"{text[:after_bracket]}{item}, {text[after_bracket:]}"

    # The gate goes last, so that it sees what formatters have done. But it goes before any comments
    # that belong to the next key.
    return _insert_after(text, _last_leaf(repos), lines, repos.start_mark.column)


def merge_hook_settings(settings: Any, installed: list[str]) -> dict[str, list[str]]:
    """Return the settings to add, so that `pre-commit install` also runs the gate on merges.

    The project's other hooks must not start to run on merges. `installed` has the types of hook
    that this clone has. Nothing is needed if the project installs the merge hook already.
    """
    listed = [str(name) for name in settings.get(_INSTALL_TYPES_KEY) or ["pre-commit"]]
    needed = {}
    if not set(COMMIT_HOOKS).issubset(listed):
        needed[_INSTALL_TYPES_KEY] = list(dict.fromkeys([*listed, *COMMIT_HOOKS]))

    # A hook with no `stages` runs at every installed stage. So make the default all but merges.
    if _MERGE_HOOK not in listed and _STAGES_KEY not in settings:
        stages = dict.fromkeys(["pre-commit", "pre-push", *listed, *installed, "manual"])
        needed[_STAGES_KEY] = [stage for stage in stages if stage != _MERGE_HOOK]
    return needed


def with_merge_hook(text: str, installed: list[str]) -> str:
    """Return the configuration with the settings of `merge_hook_settings`."""
    try:
        settings = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise _not_yaml(error) from None

    needed = merge_hook_settings(settings, installed)
    for key, names in needed.items():
        root = _compose(text)
        present = child(root, key)
        if present is None:
            text = insert_first(text, root, f"{key}: [{', '.join(names)}]")
        elif isinstance(present, yaml.SequenceNode):
            for name in names:
                if name not in settings[key]:
                    text = insert_first(text, child(_compose(text), key), name)

    if _STAGES_KEY in needed:
        # The default would now keep a hand-written entry for the gate off merges too.
        for hook in reversed(_hooks(text)):
            if _is_gate(hook) and child(hook, "entry") and not child(hook, "stages"):
                text = _add_key(text, hook, f"stages: [{', '.join(COMMIT_HOOKS)}]")
    return text


def _is_gate(hook: Any) -> bool:
    return _hook_id(hook).startswith("recursive-gate")


def exclude_from_formatters(text: str, pattern: str) -> str:
    """Add `pattern` to the `exclude` of each formatter. Other hooks still see every file.

    A formatter that cannot safely be edited is left as it is, for `doctor` to name.
    """
    # Work from the end, so that an edit does not shift the positions of the remaining hooks.
    for hook in reversed(_hooks(text)):
        hook_id = _hook_id(hook)
        if hook_id not in FORMATTERS:
            continue

        exclude = child(hook, "exclude")
        if exclude is None:
            text = _add_key(text, hook, f"exclude: '{pattern}'")
        elif pattern not in exclude.value:
            text = _extend_exclude(text, hook, exclude, pattern) or text
    return text


def _add_key(text: str, hook: Any, item: str) -> str:
    if hook.flow_style:
        after_brace = hook.start_mark.index + 1
        return f"{text[:after_brace]}{item}, {text[after_brace:]}"

    first_key, _ = hook.value[0]
    return _insert_after(text, child(hook, "id"), [item], first_key.start_mark.column)


def _extend_exclude(text: str, hook: Any, exclude: Any, pattern: str) -> str | None:
    """Return the text with `pattern` as one more alternative, or None if that is not safe."""
    start = exclude.start_mark.index

    # Other hooks share a value that is an alias or has an anchor. An alias's node is its anchor's.
    is_alias = start < hook.start_mark.index
    has_anchor = text[start] == "&"
    if is_alias or has_anchor or not isinstance(exclude.value, str):
        return None

    # A verbose pattern ignores line breaks, so it can take one more line.
    is_block = exclude.style in ("|", ">")
    if is_block and exclude.value.startswith("(?x)"):
        first_line = text[start:].split("\n")[1]
        column = len(first_line) - len(first_line.lstrip())
        return _insert_after(text, exclude, [f"|{pattern}"], column)
    if is_block or "\n" in exclude.value:
        return None

    combined = f"{exclude.value}|{pattern}".lstrip("|")
    escaped = combined.replace("'", "''")
    return f"{text[:start]}'{escaped}'{text[exclude.end_mark.index :]}"


def _gate_lines(source: Source | None) -> list[str]:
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


def _compose(text: str) -> Any:
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise _not_yaml(error) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise GateError(f"{FILE} is not a mapping", "run `pre-commit migrate-config`")
    return root


def _not_yaml(error: Exception) -> GateError:
    reason = " ".join(str(error).split())
    return GateError(f"{FILE} is not valid YAML: {reason}", "correct it first")


def _hooks(text: str) -> list[Any]:
    """Return the node of every hook, in the order of the text."""
    # An alias yields the same node as its anchor, and that must be edited only once.
    hooks_by_identity = {}
    for repo in _list_items(_compose(text), "repos"):
        for hook in _list_items(repo, "hooks"):
            hooks_by_identity[id(hook)] = hook
    return sorted(hooks_by_identity.values(), key=_start_offset)


def _list_items(node: Any, key: str) -> list[Any]:
    items = child(node, key)
    if not isinstance(items, yaml.SequenceNode):
        return []
    return list(items.value)


def _hook_id(hook: Any) -> str:
    node = child(hook, "id")
    if not isinstance(node, yaml.ScalarNode):
        return ""
    return str(node.value)


def _start_offset(node: Any) -> int:
    return int(node.start_mark.index)


def _last_leaf(node: Any) -> Any:
    """Return the last scalar or inline collection below `node`.

    An alias has the position of its anchor, so its key or its parent stands in for it.
    """
    while isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        last = node.value[-1]
        if isinstance(node, yaml.MappingNode):
            # The item is a key and a value. The key comes later only if the value is an alias.
            last = max(last, key=_start_offset)
        if _start_offset(last) < _start_offset(node):
            break
        node = last
    return node


def _insert_after(text: str, node: Any, lines: list[str], column: int) -> str:
    """Return the text with indented lines inserted below the last line of `node`."""
    node_end = len(text[: node.end_mark.index].rstrip())
    offset = next_line_start(text, node_end)
    return text[:offset] + indented(lines, column) + text[offset:]
