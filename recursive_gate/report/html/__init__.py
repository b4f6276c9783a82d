"""Renders a report as one self-contained HTML page.

`render` fills `page.html` with the files in `styles/` and `scripts/`, and with the report as JSON.
The scripts build the page from that JSON in the browser. They put text from the repository only
into text nodes, so it can never become markup. Read `data.py` first, which builds the JSON.
`highlights.py` and `stages.py` work out parts of it for the page's overview.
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

_ASSETS = Path(__file__).parent
_STYLES = ("base", "overview", "findings", "run", "review", "requirements", "print")
# The scripts share one scope, so each must follow those whose constants it reads while it loads.
_SCRIPTS = (
    "dom",
    "report",
    "address",
    "place",
    "parts",
    "paging",
    "filters",
    "compare",
    "rewrite",
    "findings",
    "board",
    "overview",
    "timeline",
    "requirements",
    "run",
    "changes",
    "review",
    "main",
)


def render(report: Report, style: Style) -> str:
    """Return the whole page."""
    styles = "\n".join(_read_asset(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_read_asset(f"scripts/{name}.js") for name in _SCRIPTS)
    outcomes = [f"{outcome.group}: {outcome.verdict}" for outcome in summary.group_outcomes(report)]

    data = json.dumps(page_data(report), separators=(",", ":"))
    # With no "<" in it, the JSON can neither end its element nor open a comment.
    data = data.replace("<", "\\u003c")

    return Template(_read_asset("page.html")).substitute(
        policy=_content_security_policy(styles, script),
        verdict=f"{report.kind.capitalize()} {summary.verdict_word(report)}",
        outcomes="; ".join(outcomes),
        styles=styles,
        script=script,
        data=data,
    )


def _read_asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="ascii")


def _content_security_policy(styles: str, script: str) -> str:
    """Return a policy that allows only the page's own styles and script, and no network access."""
    directives = [
        "default-src 'none'",
        f"style-src {_hash_source(styles)}",
        f"script-src {_hash_source(script)}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
    return "; ".join(directives)


def _hash_source(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
