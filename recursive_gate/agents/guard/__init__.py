"""`guard`: whether an agent's tool call may go ahead.

It runs before every edit and shell command, so its usual paths import neither click, GitPython nor the rules.
"""
