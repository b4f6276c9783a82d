"""The group `hashes`: each locked text must be valid in itself.

`documents/` has already parsed each text and recorded its fault, if it has one. These rules turn
those faults into findings, and also catch copied documents and repairs that rewrite a document.
Read `locks.py` first.
"""
