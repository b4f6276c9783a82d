"""`init`: from nothing to an enforced repository. Each part keeps what is there, and can be run twice."""

# `init` runs the commit hook with this variable set, and looks for the gate's answer.
TRIAL = "RECURSIVE_GATE_TRIAL"
TRIAL_ANSWER = "the hook reached recursive-gate"
