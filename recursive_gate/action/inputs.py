"""Reads the Action's inputs, which action.yml passes as GATE_* environment variables."""

from __future__ import annotations

import os
from typing import NamedTuple

from recursive_gate.errors import GateError


class Inputs(NamedTuple):
    """The inputs that action.yml describes. A text input that was not given is empty."""

    is_audit: bool
    base: str
    steps: bool
    strict: bool
    select: str
    ignore: str
    policy_from: str
    comment: bool
    sarif_file: str
    report_file: str
    directory: str
    token: str


def read_inputs() -> Inputs:
    """Return the inputs. Raise `GateError` if one has a value that it cannot take."""
    return Inputs(
        is_audit=_read_choice("mode", default="check", alternative="audit") == "audit",
        base=_read_text("base"),
        steps=_read_boolean("steps"),
        strict=_read_boolean("strict"),
        select=_read_text("select"),
        ignore=_read_text("ignore"),
        policy_from=_read_text("policy-from"),
        comment=_read_boolean("comment"),
        sarif_file=_read_text("sarif-file"),
        report_file=_read_text("report-file"),
        directory=_read_text("working-directory") or ".",
        token=_read_text("token"),
    )


def _read_text(name: str) -> str:
    variable = "GATE_" + name.upper().replace("-", "_")
    return os.environ.get(variable, "").strip()


def _read_boolean(name: str) -> bool:
    return _read_choice(name, default="false", alternative="true") == "true"


def _read_choice(name: str, default: str, alternative: str) -> str:
    value = _read_text(name).lower() or default
    if value not in (default, alternative):
        raise GateError(
            f"the input `{name}` cannot be `{value}`", f"it may be {default} or {alternative}"
        )
    return value
