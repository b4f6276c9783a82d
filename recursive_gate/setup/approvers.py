"""`init --approver`: puts a public key into the configuration."""

from __future__ import annotations

import json
import os
from pathlib import Path

import yaml

from recursive_gate.documents.text import to_text
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.policy.keys import public_key
from recursive_gate.setup.editor import put_first

_LIMIT = 1 << 16


def read_approver(given: str, directory: str) -> tuple[str, str]:
    """The name and key for `NAME=FILE`, or for a `FILE` whose key has the name as its comment."""
    name, _, path = given.partition("=")
    if not path or os.path.isfile(os.path.join(directory, given)):
        name, path = "", given
    with Path(directory, os.path.expanduser(path)).open("rb") as file:
        data = file.read(_LIMIT)
    try:
        key = public_key(to_text(data))
    except Unreadable as error:
        raise GateError(f"{path} is not an SSH public key: {error.cause}", "name the key's .pub file") from None
    name = name.strip() or key.comment
    if not name:
        raise GateError(f"{path} does not say whose key it is", f"write it as --approver NAME={path}")
    return name, key.text


def with_approver(text: str, name: str, key: str) -> str:
    """A valid configuration that has `approvers`, with one more key under it. All else stays as it is written."""
    top = yaml.compose(text, yaml.BaseLoader)
    assert top
    heading, approvers = next(pair for pair in top.value if pair[0].value == "approvers")
    entry = f"{json.dumps(name, ensure_ascii=False)}: {key}"
    if not isinstance(approvers, yaml.MappingNode):  # Nothing stands under it yet.
        return f"{text[: heading.end_mark.index]}: {{{entry}}}{text[approvers.end_mark.index :]}"
    keys = next((keys for owner, keys in approvers.value if owner.value == name), None)
    if keys is None:
        return put_first(text, approvers, entry)
    if isinstance(keys, yaml.SequenceNode):
        is_there = any(key in one.value for one in keys.value)
        return text if is_there else put_first(text, keys, key)
    if key in keys.value:
        return text
    both = json.dumps([keys.value.strip(), key], ensure_ascii=False)
    written = text[keys.start_mark.index : keys.end_mark.index].rstrip()
    return text[: keys.start_mark.index] + both + text[keys.start_mark.index + len(written) :]
