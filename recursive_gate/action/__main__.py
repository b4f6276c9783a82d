"""Runs the Action. Its inputs arrive as GATE_* variables."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from recursive_gate.action import events
from recursive_gate.action.judging import Judge, Push, Range
from recursive_gate.errors import GateError, Refusal, explain
from recursive_gate.gate.report import Report
from recursive_gate.repo.fetch import Fetcher
from recursive_gate.repo.repository import Repository
from recursive_gate.report import render
from recursive_gate.report.github import annotation
from recursive_gate.report.markdown import escape


def main() -> int:
    try:
        report = _judge()
        if report is None:
            _append("GITHUB_STEP_SUMMARY", "## recursive-gate passed: this push brings no new commit\n")
            print("passed: this push brings no new commit")
            _set_outputs(verdict="pass", errors=0, warnings=0, waived=0)
            return 0
        _publish(report)
    except Exception as error:
        cause, remedy = explain(error)
        _print(annotation("error", [cause, f"fix: {remedy}"], title="recursive-gate"))
        _append("GITHUB_STEP_SUMMARY", f"## recursive-gate did not pass\n\n{escape(cause)}\n\nFix: {escape(remedy)}\n")
        _set_outputs(verdict="fail" if isinstance(error, Refusal) else "error")
        return 1 if isinstance(error, Refusal) else 2
    return 0 if report.ok else 1


def _judge() -> Report | None:
    directory = _input("working-directory") or "."
    is_audit = _choice("mode", "check", "audit")
    steps = _choice("steps", "false", "true")
    event = _event()
    with closing(Repository(directory)) as repo:
        fetcher = Fetcher(repo, os.environ.get("GITHUB_SERVER_URL", ""), _input("token"))
        chosen = events.choose(event, repo, fetcher, _input("base"), steps)
        trusted = events.revision(repo, fetcher, _input("policy-from")) if _input("policy-from") else None
    judge = Judge(directory, _input("select"), _input("ignore"), _choice("strict", "false", "true"), trusted)
    head = chosen.after if isinstance(chosen, Push) else chosen.head
    if is_audit and head:
        start = f"{chosen.base}.." if isinstance(chosen, Range) and _input("base") else ""
        return judge.audit(start + head)
    if isinstance(chosen, Range):
        return judge.check(chosen)
    default = event.get("repository", "default_branch")
    if default and (base := judge.configured_base(f"refs/remotes/{fetcher.remote}/{default}")):
        fetcher.branch(base)
    return judge.push(chosen, default)


def _publish(report: Report) -> None:
    _print(render(report, "github"))
    _append("GITHUB_STEP_SUMMARY", render(report, "markdown"))
    format = "html" if report.kind == "audit" else "json"
    path = _input("report-file") or os.path.join(
        tempfile.mkdtemp(prefix="recursive-gate-", dir=os.environ.get("RUNNER_TEMP")), f"report.{format}"
    )
    _save(path, render(report, format))
    if _input("sarif-file"):
        _save(_input("sarif-file"), render(report, "sarif"))
    counts = {"errors": len(report.errors), "warnings": len(report.warnings), "waived": len(report.waived)}
    _set_outputs(verdict="pass" if report.ok else "fail", report=os.path.abspath(path), **counts)


def _save(path: str, text: str) -> None:
    """The checkout is the pull request's, so a link in it must not decide where the report goes."""
    file = Path(path)
    if not file.is_absolute() and any(part.is_symlink() for part in (file, *file.parents)):
        raise GateError(f"{path} leads through a symbolic link in the checkout", "write the report under runner.temp")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", errors="backslashreplace")


def _event() -> events.Event:
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        payload = json.loads(Path(path).read_bytes()) if path else {}
    except ValueError as error:
        raise GateError(f"the event file is not JSON: {error}", "run the Action on an event from GitHub") from None
    return events.Event(os.environ.get("GITHUB_EVENT_NAME", ""), payload if isinstance(payload, dict) else {})


def _input(name: str) -> str:
    return os.environ.get(f"GATE_{name.upper().replace('-', '_')}", "").strip()


def _choice(name: str, default: str, other: str) -> bool:
    value = _input(name).lower() or default
    if value not in (default, other):
        raise GateError(f"the input `{name}` cannot be `{value}`", f"it may be {default} or {other}")
    return value == other


def _set_outputs(**outputs: object) -> None:
    _append("GITHUB_OUTPUT", "".join(f"{name}={str(value).splitlines()[0]}\n" for name, value in outputs.items()))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.flush()


if __name__ == "__main__":
    sys.exit(main())
