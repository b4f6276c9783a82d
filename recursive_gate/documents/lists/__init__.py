"""The parts of the file list reader, whose entry point is `documents/file_lists.py`.

A document's Markdown goes in, and the paths that it lists come out. Read `scanner.py` first. It
walks the sections, and asks `titles.py` what each heading or label means for the paths below it.
It passes list items and paragraphs to `items.py`, tables to `tables.py`, and pasted git output to
`pasted.py`. Those use `paths.py` for the ways to write a path, and `sentences.py` for what the
words around a path say about it. `collector.py` merges the results into one entry for each path.
"""
