import os

import pytest


def absent(reason):
    """CI installs everything, so there a missing tool is a failure."""
    (pytest.fail if os.environ.get("RECURSIVE_GATE_TEST_EVERYTHING") else pytest.skip)(reason)
