"""The group `diff`: the code that changed must be the code that the documents list.

These rules take a `Change`, in which `changes/` has already matched each changed file with its run
and with the entries that list it. They turn the mismatches into findings. Read `lists.py` first
(changed files that no list names), then `entries.py` (listed files that did not change).
"""
