"""`init --approver`: reads a public key, and puts it into the configuration."""

from __future__ import annotations

import json
import os
from pathlib import Path

import yaml

from recursive_gate.documents.text import to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.policy.keys import public_key
from recursive_gate.setup import yaml_text

_MAX_KEY_BYTES = 64 * 1024


def read_approver(argument: str, directory: str) -> tuple[str, str]:
    """Return the approver's name and public key.

    `argument` is `NAME=FILE`, or just a `FILE` whose key has the name as its comment.
    """
    name, _, path = argument.partition("=")
    # A file's own name may contain "=".
    if not path or os.path.isfile(os.path.join(directory, argument)):
        name = ""
        path = argument

    with Path(directory, os.path.expanduser(path)).open("rb") as file:
        data = file.read(_MAX_KEY_BYTES)
    try:
        key = public_key(to_text(data))
    except Unreadable as error:
        raise GateError(
            f"{path} is not an SSH public key: {error.cause}", "name the key's .pub file"
        ) from None

    name = name.strip() or key.comment
    if not name:
        raise GateError(
            f"{path} does not say whose key it is", f"write it as --approver NAME={path}"
        )
    return name, key.text


def with_approver(text: str, name: str, key: str) -> str:
    """Return the configuration with one more key under `approvers`, and all else as written.

    The configuration must be valid, and must already have `approvers`.
    """
    pair = yaml_text.find_pair(yaml.compose(text, yaml.BaseLoader), "approvers")
    assert pair
    heading, approvers = pair
    entry = f"{json.dumps(name, ensure_ascii=False)}: {key}"

    if not isinstance(approvers, yaml.MappingNode):
        # `approvers:` has no value yet.
        before = text[: heading.end_mark.index]
        after = text[approvers.end_mark.index :]
        return f"{before}: {{{entry}}}{after}"

    existing_keys = yaml_text.child(approvers, name)
    if existing_keys is None:
        return yaml_text.insert_first(text, approvers, entry)
    return _with_another_key(text, existing_keys, key)


def _with_another_key(text: str, existing_keys: yaml.Node, key: str) -> str:
    """Add a key for an approver who already has one key, or a list of them."""
    if isinstance(existing_keys, yaml.SequenceNode):
        if any(key in item.value for item in existing_keys.value):
            return text
        return yaml_text.insert_first(text, existing_keys, key)

    if key in existing_keys.value:
        return text
    both_keys = json.dumps([existing_keys.value.strip(), key], ensure_ascii=False)
    start = existing_keys.start_mark.index
    # A block scalar's node includes the line break after it, which must stay.
    end = start + len(text[start : existing_keys.end_mark.index].rstrip())
    return text[:start] + both_keys + text[end:]
