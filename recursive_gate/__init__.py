"""Holds coding agents to a document-first workflow. The Python API is `check` and `audit`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from recursive_gate.version import __version__ as __version__

if TYPE_CHECKING:
    from recursive_gate.api.audit import audit
    from recursive_gate.api.check import check
    from recursive_gate.errors import GateError
    from recursive_gate.gate.report import Report
    from recursive_gate.rules.finding import Finding

__all__ = ["Finding", "GateError", "Report", "audit", "check"]

# Loaded on first use, so that `guard` and `--help` do not pay for the engine.
_HOMES = {
    "Finding": "rules.finding",
    "GateError": "errors",
    "Report": "gate.report",
    "audit": "api.audit",
    "check": "api.check",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
