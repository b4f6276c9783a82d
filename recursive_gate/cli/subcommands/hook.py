"""`hook`: the command that git and pre-commit call."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from recursive_gate.cli.boundary import PASSED, tell
from recursive_gate.cli.options import publish, with_rules
from recursive_gate.errors import GateError
from recursive_gate.rules.catalog import selection
from recursive_gate.setup import TRIAL, TRIAL_ANSWER

if TYPE_CHECKING:
    from recursive_gate.api.push import Update
    from recursive_gate.gate.judge import Options
    from recursive_gate.gate.report import Report
    from recursive_gate.store.session import Session


@click.command()
@click.argument("name", type=click.Choice(("pre-commit", "pre-merge-commit", "pre-push", "pre-receive", "stop")))
@click.option("--from-env", is_flag=True, help="Take the pushed ref from pre-commit's variables, not standard input.")
@with_rules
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

    `stop` is for a coding agent's stop hook: it sends the agent back, once, to mend the errors that its change brought.

    \b
    Examples:
      recursive-gate hook pre-commit
      recursive-gate hook pre-receive --strict
      recursive-gate hook stop < event.json
    """
    from recursive_gate.gate.judge import Options
    from recursive_gate.store.session import with_session

    options = Options(selection(select, ignore), strict, policy_from)
    if name == "stop":
        from recursive_gate.cli.stopping import stop

        return stop(directory, options, cache)
    if TRIAL in os.environ:
        # It fails, so that it is no way round the gate, and so that `init` sees a refusal get through.
        raise GateError(f"{TRIAL_ANSWER}: {TRIAL} is set", "unset it; only `init` uses it")

    is_push = name in ("pre-push", "pre-receive")
    lines = sys.stdin.buffer.read().decode("utf-8", "surrogateescape") if is_push and not from_env else ""

    def reports_on(session: Session) -> list[Report]:
        if not is_push:
            return [_commit(session, options)]
        from recursive_gate.api.push import judge_push

        updates = [_pre_commits_push(session)] if from_env else _updates(name, lines)
        return judge_push(session, updates, options)

    reports = with_session(directory, reports_on, cache=cache)
    code = max((publish(report, verbose=verbose) for report in reports), default=PASSED)
    if code and os.environ.get("PRE_COMMIT"):
        _say_where_the_command_is()
    return code


def _commit(session: Session, options: Options) -> Report:
    from recursive_gate.changes.ranges import resolve_range
    from recursive_gate.gate.judge import judge
    from recursive_gate.repo.snapshot import index

    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base and head:
        commit = session.commit(session.repo.require(head), head)
        return judge(session, resolve_range(session, commit, base), options).report
    # git names an index only when it is committing. `pre-commit run --all-files` means the files on disk.
    by_hand = os.environ.get("PRE_COMMIT") and "GIT_INDEX_FILE" not in os.environ
    snapshot = session.working_tree(untracked=False) if by_hand else index(session.repo)
    return judge(session, resolve_range(session, snapshot, branch=session.repo.branch()), options).report


def _updates(name: str, lines: str) -> list[Update]:
    from recursive_gate.api.push import update

    updates = []
    for line in filter(None, lines.split("\n")):
        # A pushed name such as `HEAD@{1 day ago}` may hold spaces.
        match name, line.rsplit(" ", 3):
            case "pre-push", [_, new, ref, old]:
                updates.append(update(ref, old, new))
            case "pre-receive", [old, new, ref]:
                updates.append(update(ref, old, new))
            case _:
                raise GateError(
                    f"git's {name} input has no line like: {line[:200]}", "pass the hook's standard input on"
                )
    return updates


def _pre_commits_push(session: Session) -> Update:
    """pre-commit tells of the first ref only, and gives the remote's tip only when this clone has it."""
    from recursive_gate.api.push import Update

    env = os.environ.get
    branch = session.repo.branch()
    ref = env("PRE_COMMIT_REMOTE_BRANCH") or f"refs/heads/{branch or 'HEAD'}"
    ref = ref if ref.startswith("refs/") else f"refs/heads/{ref}"
    tracking = f"refs/remotes/{env('PRE_COMMIT_REMOTE_NAME') or 'origin'}/{ref.removeprefix('refs/heads/')}"
    old = session.repo.objects.resolve(tracking) or env("PRE_COMMIT_FROM_REF")
    return Update(ref, old, env("PRE_COMMIT_TO_REF") or env("PRE_COMMIT_LOCAL_BRANCH") or "HEAD")


def _say_where_the_command_is() -> None:
    """pre-commit installs the gate in a place of its own, where the hints' commands would not be found."""
    import shutil

    own = os.path.dirname(os.path.abspath(sys.argv[0]))
    others = [folder for folder in os.get_exec_path() if os.path.abspath(folder) != own]
    if "py_env-" in own and not shutil.which("recursive-gate", path=os.pathsep.join(others)):
        tell(f"note: recursive-gate is not on your PATH; run the fixes with {os.path.abspath(sys.argv[0])}")
