"""The Action's inputs, which action.yml passes as GATE_* variables."""

from __future__ import annotations

import os
from typing import NamedTuple

from recursive_gate.errors import GateError


class Inputs(NamedTuple):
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
    return Inputs(
        is_audit=_choice("mode", "check", "audit") == "audit",
        base=_text("base"),
        steps=_switch("steps"),
        strict=_switch("strict"),
        select=_text("select"),
        ignore=_text("ignore"),
        policy_from=_text("policy-from"),
        comment=_switch("comment"),
        sarif_file=_text("sarif-file"),
        report_file=_text("report-file"),
        directory=_text("working-directory") or ".",
        token=_text("token"),
    )


def _text(name: str) -> str:
    variable = "GATE_" + name.upper().replace("-", "_")
    return os.environ.get(variable, "").strip()


def _switch(name: str) -> bool:
    return _choice(name, "false", "true") == "true"


def _choice(name: str, default: str, other: str) -> str:
    value = _text(name).lower() or default
    if value not in (default, other):
        cause = f"the input `{name}` cannot be `{value}`"
        raise GateError(cause, f"it may be {default} or {other}")
    return value
