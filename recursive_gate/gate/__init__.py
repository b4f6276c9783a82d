"""The pipeline that judges a range of commits.

A `CommitRange` goes in, and a `Report` comes out. Read `judge` first: it lists the steps.
`policies` chooses the configurations and waivers that apply. `states` runs the rules about a run's
documents, and `evaluation` runs the rules about each change. `evidence` and `waiver_advice` add
diffs and hints to the findings that remain. Nothing here prints.
"""
