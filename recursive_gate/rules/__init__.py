"""The rules: pure functions that look at a run or a change, and yield findings.

A rule takes either one `Run` (see `runs/run.py`) or one `Change` (see `model/change.py`), and
yields a `Finding` for each fault. It never prints, never calls git, and knows nothing about
waivers or configured severities, which `policy/` applies afterwards.

Read `rule.py` first, then a short rule such as `record/completion.py`, then `catalog.py`, which
collects the rules and runs them. Each subpackage is one group of rules, and `pages/` holds each
rule's manual page.
"""
