"""Reads what one document says about requirements. `model/tracing.py` puts the documents together.

A layout's `RequirementForm` says how its workflow writes them.

    definitions     The requirements that a document defines, with their titles.
    citations       Which requirements a piece of text refers to.
    statements      The lines that give a requirement a status, files or evidence.
    status_phrases  The status that the words in such a line give.
    tasks           The boxes of a task list, and the requirements that each cites.
    paths           The paths in a piece of text.

The commit hook imports none of this. The little that it needs is in `documents/requirements.py`.
"""
