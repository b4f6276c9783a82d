"""The report as one page that needs nothing else.

Text from the repository is never markup. It travels as JSON, which the page's script puts into text nodes.
"""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from recursive_gate.gate.report import Report
from recursive_gate.report import Style, summary
from recursive_gate.report.html.data import page_data

_HERE = Path(__file__).parent
_STYLES = ("base", "overview", "findings", "run", "review", "print")
# They share one scope, so each comes after those whose constants it reads as it loads.
_SCRIPTS = (
    "dom", "report", "address", "place", "parts", "filters", "compare", "rewrite",
    "findings", "board", "overview", "timeline", "run", "changes", "review", "main",
)  # fmt: skip


def render(report: Report, style: Style) -> str:
    styles = "\n".join(_read(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    return Template(_read("page.html")).substitute(
        policy=_content_policy(styles, script),
        verdict=f"{report.kind.capitalize()} {'passed' if report.ok else 'failed'}",
        outcomes="; ".join(f"{outcome.group}: {outcome.verdict}" for outcome in summary.outcomes(report)),
        styles=styles,
        script=script,
        # With no "<" in it, nothing can end the element or open a comment.
        data=json.dumps(page_data(report), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="ascii")


def _content_policy(styles: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_hash_source(styles)}; script-src {_hash_source(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    )


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
