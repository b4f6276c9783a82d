"""Loads documents and their history from git, and caches the results.

A repository path, commits and settings go in. Parsed documents, the record at any commit (which
documents exist and which are sealed), runs and the project's policy come out. Read `session.py`
first: a Session is what every command opens. From there, `texts.py` parses blobs, `history.py`
computes records, and `runs.py` builds runs from a record. The cache on disk (`cache.py`) and the
second process (`lookahead.py`) only save time: every result is the same without them.

`unfollowed.py` reads runs from the files of one commit, for when their history is not needed.
"""
