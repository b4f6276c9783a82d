"""The hooks that coding agents call: the guard before a tool call, and the stop hook.

An event goes in, as the JSON that the agent wrote to standard input. A HookReply comes out, which
`cli/` prints. Read `protocols.py` first for what the agents send and understand. Then read
`guard/`, which refuses tool calls that would change a sealed document, or `stop.py`, which sends
an agent back to repair its errors before it finishes. `send_backs.py` limits that to once a turn.
"""
