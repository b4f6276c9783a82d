"""Holds coding agents to a document-first workflow.

The Python API is `check` and `audit`. Each takes a git repository and returns a `Report` of
`Finding`s, or raises `GateError` if it cannot reach a verdict. `trace` returns what became of each
requirement. To follow a check through the code, start with `api/check.py`. The command line starts
in `__main__.py`.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from recursive_gate.version import __version__ as __version__

if TYPE_CHECKING:
    from recursive_gate.api.audit import audit
    from recursive_gate.api.check import check
    from recursive_gate.api.trace import trace
    from recursive_gate.errors import GateError
    from recursive_gate.gate.report import Report
    from recursive_gate.model.requirements import RequirementStatus, TracedRequirement, TracedRun
    from recursive_gate.rules.finding import Finding

__all__ = [
    "Finding",
    "GateError",
    "Report",
    "RequirementStatus",
    "TracedRequirement",
    "TracedRun",
    "audit",
    "check",
    "trace",
]

# Each name is imported on first use, so that `guard` and `--help` do not load the whole engine.
_MODULE_BY_NAME = {
    "Finding": "rules.finding",
    "GateError": "errors",
    "Report": "gate.report",
    "RequirementStatus": "model.requirements",
    "TracedRequirement": "model.requirements",
    "TracedRun": "model.requirements",
    "audit": "api.audit",
    "check": "api.check",
    "trace": "api.trace",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULE_BY_NAME[name]}")
    return getattr(module, name)
