"""The `recursive-gate` command."""

from __future__ import annotations

import gc
import sys


def main() -> None:
    # Imports make many objects and no garbage; collecting meanwhile is a tenth of a hook's time.
    gc.disable()
    from recursive_gate.cli.boundary import run

    if sys.argv[1:2] == ["guard"] and not any(word.startswith("-") for word in sys.argv[2:]):
        # It runs before every edit that an agent makes, and importing click would double its time.
        from recursive_gate.cli.guarding import guard_paths

        run(lambda: guard_paths(sys.argv[2:]))
    from recursive_gate.cli.group import dispatch

    run(dispatch)


if __name__ == "__main__":
    main()
