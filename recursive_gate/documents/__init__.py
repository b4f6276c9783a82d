"""Parsers: the bytes of one document go in, and plain values that say what it contains come out.

Nothing here knows about git, runs or rules. Read `document.py` first, for the values, and then
`reader.py`, which fills them in. The other modules fall into these groups:

- Markdown, from the bottom up: `text`, `inline`, `blocks`, `markdown`, `logical_lines`.
- The header: `header`, `front_matter`, `strict_yaml`, and `lock_header`, which verifies a lock.
- Whether a lock was earned: `gates`, `gate_failures`, `todos`.
- QA: `qa`, with `qa_sections`, `qa_tables`, `outcomes`, `scenario_names` and `scenario_headings`.
  `sign_off` and `signers` read who accepted it.
- Test results: `results_reader` reads them, into the values of `recorded_tests`.
- Requirements: `requirement_ids` and `requirements` find their ids, and `tracing/` reads the rest.
- File lists: `file_lists`, with its parts in `lists/`. `task_paths` reads those in a plan's tasks.
- Documents without a lock header: `forms`, `parts`, `outlines`, `statuses`. `comparison` says
  whether a later version keeps its seal, and `rendering` parses both for that.
- Limits: `size_limits` and `list_limits`. `outline_limits` applies both without a lock header.

The English words that the readers recognise are in `words/`.

Anyone who can open a pull request can write a document, so every reader takes time that is linear
in the text. That is why most quantifiers are possessive (`*+`, `++`) or bounded.
`benchmarks/extremes.py` and `benchmarks/fuzz.py` check it.
"""
