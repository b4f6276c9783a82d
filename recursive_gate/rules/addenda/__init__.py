"""The group `addenda`: a sealed document never changes, and only an addendum corrects it.

These rules compare a run's documents with their seals, and yield findings for documents that were
edited, deleted or moved, and for addenda that are unlocked, misnamed or unexplained. Read
`seals.py` first.
"""
