"""Configuration and waivers, and the rule that a change cannot excuse what it introduces.

The bytes of `.recursive-gate.yaml` and `.recursive-gate-waivers.yaml` go in, and a `Policy` comes
out. Read `config.py` first, for those values. `config_file.py` and `waivers_file.py` parse the two
files, `verdict.py` applies a policy to findings, and `loosening.py` compares two policies.
Nothing here runs git.
"""
