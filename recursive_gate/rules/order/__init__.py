"""The group `order`: a run's phases must come one after another, and code after the plan.

These rules compare a run's documents with the sequence of phases in its layout, and yield findings
for phases that are missing, early, late or misnamed. Read `phases.py` first.
"""
