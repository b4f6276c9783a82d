"""Input and output for `hook stop`. The decision is made in `agents/stop.py`."""

from __future__ import annotations

import json
import sys

from recursive_gate.agents.stop import reply_to_stop_event
from recursive_gate.cli.boundary import PASSED, print_to_stderr, write_stdout
from recursive_gate.gate.judge import Options


def stop(directory: str, options: Options, cache: bool) -> int:
    """Answer the stop event on standard input, and return the exit code.

    The code is always 0, because some agents take a failure to mean "keep going", without end.
    """
    reply = reply_to_stop_event(sys.stdin.buffer.read(), directory, options, cache)
    for message in reply.messages:
        print_to_stderr(message)
    if reply.response is not None:
        write_stdout(json.dumps(reply.response) + "\n")
    return PASSED
