"""Says whether a file is prose, a test or the product's source code."""

from __future__ import annotations

import re

from recursive_gate.files import Delta
from recursive_gate.model.entry_paths import is_source

_PROSE_EXTENSIONS = (".md", ".mdx", ".rst", ".adoc")
_TEST_FOLDER = re.compile(
    r"""
    (?:^|/)
    (?: tests? | spec | e2e | __tests__
      | [\w.-]+[._-]tests                   # App.Tests/
    )/
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TEST_FILE_NAME = re.compile(
    r"""
    (?:^|/)
    (?: test[_-][^/.]+                      # test_login.py
      | tests? | conftest                   # tests.py
      | [^/]+[._-](?:tests?|spec|cy)        # login_test.go, login.spec.ts
      | [^/.]+(?:Tests?|Spec)               # LoginTest.java
    )
    \.\w+$
    """,
    re.VERBOSE,
)


def is_prose(path: str) -> bool:
    """Return whether the file is documentation, which needs no tests."""
    return path.lower().endswith(_PROSE_EXTENSIONS)


def is_test(path: str) -> bool:
    """Return whether a file is a test, to judge by its name or its folder."""
    if is_prose(path):
        return False
    return bool(_TEST_FILE_NAME.search(path) or _TEST_FOLDER.search(path))


def has_test_name(path: str) -> bool:
    """Return whether a file is named as test runners expect, whatever its folder."""
    return bool(_TEST_FILE_NAME.search(path)) and not is_prose(path)


def is_source_file(delta: Delta) -> bool:
    """Return whether a changed file is a program, or was one before it was deleted."""
    file = delta.new or delta.old
    return bool(file and is_source(delta.path, file))


def is_product_code(delta: Delta) -> bool:
    """Return whether a changed file is source code other than a test."""
    return is_source_file(delta) and not is_test(delta.path)
