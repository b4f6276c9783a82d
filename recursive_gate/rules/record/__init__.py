"""The group `record`: what a run says about itself must be true and complete.

These rules read what the documents say (requirements, QA results, receipts, cited evidence) and
compare it with the rest of the run and with the change. Each module is independent of the others.
`completion.py` is the shortest example of a rule, and `contents.py` holds the most common ones.
"""
