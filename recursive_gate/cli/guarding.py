"""Input and output for `guard`. The decision is made in `agents/guard/`.

Without options, the command comes straight here so that it need not import click.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from recursive_gate.agents.guard.replies import (
    reply_to_failure,
    reply_to_paths,
    reply_to_tool_event,
)
from recursive_gate.agents.protocols import HookReply
from recursive_gate.cli.boundary import print_to_stderr, write_stdout

# The agents' protocols define these exit codes. They differ from those of the other commands.
ALLOW = 0
REFUSE = 2


def guard_paths(paths: Sequence[str], directory: str = ".") -> int:
    """Check a write to `paths`, and return the exit code.

    With no paths, check the tool call that an agent describes on standard input.
    """
    try:
        if paths:
            reply = reply_to_paths(paths, directory)
        else:
            reply = reply_to_tool_event(sys.stdin.buffer.read(), directory)
        _print_reply(reply)
    except Exception as error:
        # An uncaught error would exit with 2, and so block every tool call of the agent.
        reply = reply_to_failure(error)
        _print_reply(reply)

    if reply.refused:
        return REFUSE
    return ALLOW


def _print_reply(reply: HookReply) -> None:
    """Print a hook's messages to standard error, and its response to standard output."""
    if reply.messages:
        print_to_stderr(*reply.messages)
    if reply.response is not None:
        write_stdout(json.dumps(reply.response) + "\n")
