"""`guard`: decides whether an agent's tool call may go ahead.

A before-tool event goes in, and a reply that allows or refuses the call comes out. Read
`replies.py` first. It takes two steps:

1. `tools.py` works out the call's effects (`effects.py`), such as "writes this file". It uses
   `patches.py` for a patch and `scripts.py` for a shell command.
2. `decision.py` objects to each effect that would change a sealed document or skip the git hooks.
   `checkout.py` tells it what is sealed, and `commit_hook.py` which files the hooks need.

The guard runs before every edit and shell command. So with a warm cache it must not import click,
GitPython, YAML or the rules, and patterns that it seldom needs are not compiled on import.
"""
