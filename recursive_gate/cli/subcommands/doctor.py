"""The `doctor` command. Its checks are in `recursive_gate.setup.doctor`."""

from __future__ import annotations

import json

import click

from recursive_gate.cli.boundary import FAILED, PASSED, print_lines, write_stdout
from recursive_gate.cli.options import directory_option, text_or_json_option
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.store.session import with_session
from recursive_gate.wording import count


@click.command()
@click.option("--ci/--no-ci", default=True, help="Expect a CI job that runs the gate.")
@text_or_json_option
@directory_option
def doctor(ci: bool, format_: str, directory: str) -> int:
    """Say whether the gate is really in force in this clone.

    It tries the commit hook, and reads the settings of coding agents, formatters and CI. Each
    problem comes with its fix, and makes the exit code 1.

    \b
    Examples:
      recursive-gate doctor
      recursive-gate doctor --no-ci --format json
    """
    # Imported here, so that `--help` and completion stay fast.
    from recursive_gate.setup.doctor.checks import run_checks

    checks = with_session(directory, lambda session: run_checks(session, ci=ci), cache=False)
    problems = sum(check.status is Status.PROBLEM for check in checks)
    if format_ == "json":
        _print_json(checks, problems)
    else:
        _print_text(checks, problems)

    if problems:
        return FAILED
    return PASSED


def _print_text(checks: list[Check], problems: int) -> None:
    for check in checks:
        print_lines(f"{check.status.value:<9}{check.message}")
        if check.fix:
            print_lines(f"{'':<9}fix: {check.fix}")

    if problems:
        print_lines("", count(problems, "problem"))
    else:
        print_lines("", "no problems")


def _print_json(checks: list[Check], problems: int) -> None:
    entries = []
    for check in checks:
        entries.append(
            {
                "subject": check.subject,
                "status": check.status.value,
                "message": check.message,
                "fix": check.fix or None,
            }
        )
    write_stdout(json.dumps({"schema": 1, "ok": not problems, "checks": entries}, indent=2) + "\n")
