"""Selecting paths by a pattern gives what trying every path gives."""

import random

from recursive_gate.model import globs

NAMES = ["app", "lib", "[id]", "app.py", "test_app.py", "lib.ts", "é"]
PARTS = [*NAMES, "**", "**", "*", "*.py", "test_*", "*pp*", "li?", "?"]


def test_selecting_loses_no_path_and_keeps_their_order():
    dice = random.Random(1)
    paths = list(dict.fromkeys("/".join(dice.choices(NAMES, k=dice.randint(1, 5))) for _ in range(900)))
    index = globs.PathSelector(paths)
    found = 0
    for _ in range(200):
        pattern = "/".join([dice.choice(NAMES), *dice.choices(PARTS, k=dice.randint(1, 3))]) + dice.choice(["", "/"])
        whole = pattern if globs.is_pattern(pattern) else f"{pattern}/"
        start = whole.partition("*")[0].partition("?")[0]
        expected = [path for path in paths if path.startswith(start) and globs.matches(whole, path)]
        assert index.select(pattern) == expected, pattern
        found += bool(expected)
    assert found > 100
