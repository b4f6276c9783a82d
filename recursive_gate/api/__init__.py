"""The three ways to request a verdict: `check`, `audit` and `push`.

Each module turns a caller's arguments into a `CommitRange`, passes it to the gate through
`judging`, and returns the `Report`. Read `check` first. The functions `check` and `audit` are the
public Python API. `push` serves the push hooks and the Action.

`trace` is public too, but gives no verdict.
"""
