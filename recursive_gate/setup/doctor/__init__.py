"""The checks of `doctor`, with which `init` ends too. They say whether the gate is really in force.

A repository goes in, and a list of `Check` results comes out (`result.py`). No check changes a
file. Read `checks.py` first. It calls one module for each subject.
"""
