"""The `hook` command, which git, pre-commit and coding agents call.

Most of a commit hook's time goes to imports. So each function here imports what it needs, and a
commit never loads the code for pushes or for agents.
"""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from recursive_gate.cli.boundary import PASSED, print_lines
from recursive_gate.cli.options import verdict_options
from recursive_gate.cli.output import write_report
from recursive_gate.errors import GateError
from recursive_gate.rules.catalog import selected_rule_ids
from recursive_gate.setup import TRIAL, TRIAL_ANSWER

if TYPE_CHECKING:
    from recursive_gate.gate.judge import Options
    from recursive_gate.gate.report import Report
    from recursive_gate.store.session import Session

_COMMIT_HOOKS = ("pre-commit", "pre-merge-commit")
_PUSH_HOOKS = ("pre-push", "pre-receive")


@click.command()
@click.argument("name", type=click.Choice((*_COMMIT_HOOKS, *_PUSH_HOOKS, "stop")))
@click.option(
    "--from-env",
    is_flag=True,
    help="Take the pushed ref from pre-commit's variables, not standard input.",
)
@verdict_options
def hook(
    name: str,
    from_env: bool,
    strict: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    policy_from: str | None,
    verbose: bool,
    cache: bool,
    directory: str,
) -> int:
    """Run as a git hook. The push hooks read git's list of refs on standard input.

    `stop` is for a coding agent's stop hook: it sends the agent back, once, to fix the errors that its change brought.

    \b
    Examples:
      recursive-gate hook pre-commit
      recursive-gate hook pre-receive --strict
      recursive-gate hook stop < event.json
    """  # noqa: E501
    from recursive_gate.gate.judge import Options

    options = Options(selected_rule_ids(select, ignore), strict, policy_from)
    if name == "stop":
        from recursive_gate.cli.stopping import stop

        return stop(directory, options, cache)

    # `init` sets this variable to try the hook out. The hook fails then, so that `init` sees a
    # refusal get through, and so that the variable is no way round the gate.
    if TRIAL in os.environ:
        raise GateError(f"{TRIAL_ANSWER}: {TRIAL} is set", "unset it; only `init` uses it")

    if name in _PUSH_HOOKS:
        reports = _check_push(name, from_env, directory, options, cache)
    else:
        reports = [_check_commit(directory, options, cache)]

    exit_code = PASSED
    for report in reports:
        exit_code = max(exit_code, write_report(report, verbose=verbose))
    if exit_code != PASSED and os.environ.get("PRE_COMMIT"):
        _print_executable_path_if_hidden()
    return exit_code


def _check_commit(directory: str, options: Options, cache: bool) -> Report:
    """Return the report on what is being committed, or on what pre-commit was asked to check."""
    from recursive_gate.changes.ranges import resolve_range
    from recursive_gate.gate.judge import judge
    from recursive_gate.repo.snapshot import index_snapshot
    from recursive_gate.store.session import with_session

    # `pre-commit run --from-ref A --to-ref B` sets these.
    base = os.environ.get("PRE_COMMIT_FROM_REF")
    head = os.environ.get("PRE_COMMIT_TO_REF")
    # git names an index only when it is committing. Without one, this is something like
    # `pre-commit run --all-files`, which means the files on disk.
    is_manual_run = bool(os.environ.get("PRE_COMMIT")) and "GIT_INDEX_FILE" not in os.environ

    def check(session: Session) -> Report:
        if base and head:
            snapshot = session.commit_snapshot(session.repo.require_commit(head), head)
            return judge(session, resolve_range(session, snapshot, base), options).report

        snapshot = (
            session.working_tree(untracked=False) if is_manual_run else index_snapshot(session.repo)
        )
        commit_range = resolve_range(session, snapshot, branch=session.repo.branch())
        return judge(session, commit_range, options).report

    return with_session(directory, check, cache=cache)


def _check_push(
    hook_name: str, from_env: bool, directory: str, options: Options, cache: bool
) -> list[Report]:
    """Return the reports on the refs that are being pushed."""
    from recursive_gate.api.push import judge_push
    from recursive_gate.cli.pushing import update_from_pre_commit_env, updates_from_hook_input
    from recursive_gate.store.session import with_session

    # Read the input out here, because `check` runs a second time if the cache proves damaged.
    hook_input = ""
    if not from_env:
        hook_input = sys.stdin.buffer.read().decode("utf-8", "surrogateescape")

    def check(session: Session) -> list[Report]:
        if from_env:
            updates = [update_from_pre_commit_env(session)]
        else:
            updates = updates_from_hook_input(hook_name, hook_input)
        return judge_push(session, updates, options)

    return with_session(directory, check, cache=cache)


def _print_executable_path_if_hidden() -> None:
    """Say where the gate is installed, if the commands in the hints would not find it.

    pre-commit installs the gate in an environment of its own, which is not on the user's PATH.
    """
    import shutil

    executable = os.path.abspath(sys.argv[0])
    bin_folder = os.path.dirname(executable)
    # pre-commit gives its environments names such as "py_env-python3.11".
    if "py_env-" not in bin_folder:
        return

    user_path = [folder for folder in os.get_exec_path() if os.path.abspath(folder) != bin_folder]
    if not shutil.which("recursive-gate", path=os.pathsep.join(user_path)):
        print_lines(f"note: recursive-gate is not on your PATH; run the fixes with {executable}")
