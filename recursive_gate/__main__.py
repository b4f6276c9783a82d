"""The `recursive-gate` command."""

from __future__ import annotations

import gc
import sys


def main() -> None:
    """Run the command that `sys.argv` names, and exit."""
    # Imports create many objects and no garbage. Collecting during them would take a tenth of a
    # hook's time, so the collector is turned off before anything is imported.
    gc.disable()
    from recursive_gate.cli.boundary import run_and_exit

    arguments = sys.argv[1:]
    if _is_guard_without_options(arguments):
        # The guard runs before every edit by an agent, and importing click would double its time.
        from recursive_gate.cli.guarding import guard_paths

        run_and_exit(lambda: guard_paths(arguments[1:]))

    from recursive_gate.cli.group import dispatch

    run_and_exit(dispatch)


def _is_guard_without_options(arguments: list[str]) -> bool:
    if not arguments or arguments[0] != "guard":
        return False
    return not any(argument.startswith("-") for argument in arguments)


if __name__ == "__main__":
    main()
