"""The English words that the readers recognise, as named lists.

To teach the gate another way of saying something, add it to a list here. `file_lists.py` has the
words of file lists, `results.py` those of gates, QA results and sign-offs, and `statuses.py`
those of a document's status. `requirements.py` has the words for a requirement's status,
`test_runs.py` those for test results, and `plans.py` those with which a plan hedges about a file.

The readers join most lists into regular expressions with `any_of`. An item of such a list is a
piece of a regular expression: "adds?" stands for "add" and "adds". Items are tried in order.
Matching must stay linear in the text, so make any repetition that you add possessive (`++`, `*+`)
or bounded.
"""

from __future__ import annotations

from collections.abc import Iterable


def any_of(alternatives: Iterable[str]) -> str:
    """Return a non-capturing group that matches any one of the alternatives."""
    return "(?:" + "|".join(alternatives) + ")"
