"""Configured patterns mean what they mean to git."""

import random
from itertools import product

import pytest
from project import CONFIG, errors

from recursive_gate.runs.patterns import (
    ineffective_exceptions,
    last_match_includes,
    matches,
    matches_all_in,
    parse_pattern,
)

ASK = ["git", "-c", "core.ignoreCase=false", "check-ignore", "--no-index", "-z", "--stdin"]
FOLDERS = ["a", "src", "b1", "é"]
FILES = ["x.py", "ab", "7", "a b", "z ", "[a]", "#c", "!d", "*", "-", "]", "A\\", "ñ.py", "\t"]
WILD = [
    "*", "*", "**", "**", "***", "?", "??", "*.py", "a*", "*b*", "s*c", "*?*", "**b", "[a-c]", "[!a]*", "[^a-s]",
    "[[:digit:]]", "*[[:digit:][:upper:]]*", "[[:punct:]]*", "[![:alpha:]]", "*[[:space:]]*", "[[:nope:]]", "[]]",
    "[a-]", "[z-a]*", "[\\]-a]", "[a", "[[:a]", "a[/b]", "\\*", "\\#c", "\\!d", "z\\ ", "\\[a]", "A\\\\", "[é]?", "",
]  # fmt: skip


def read(*lines):
    found = []
    for line in lines:
        try:
            found.append(parse_pattern(line))
        except ValueError:
            continue
    return tuple(filter(None, found))


def random_line(dice, names):
    glob = "/".join(dice.choices(names, k=dice.choice([1, 1, 2, 2, 3, 4])))
    return dice.choice(["", "", "!"]) + dice.choice(["", "", "/"]) + glob + dice.choice(["", "", "", "/", " "])


@pytest.mark.parametrize(("seed", "lists", "lengths"), [(1, 150, (1, 5)), (2, 25, (40, 60))])
def test_git_ignores_the_same_paths(project, seed, lists, lengths):
    dice = random.Random(seed)
    folders = ["/".join(names) + "/" for depth in (1, 2, 3) for names in product(FOLDERS, repeat=depth)]
    paths = folders + [folder + name for folder in ["", *folders] for name in dice.sample(FILES, 4)] + FILES
    for folder in folders:
        (project.path / folder).mkdir(exist_ok=True)
    # git looks on disk to see what is a folder.
    question = "".join(f"./{path.removesuffix('/')}\0" for path in paths)
    mixed = 0
    for _ in range(lists):
        lines = [random_line(dice, FOLDERS * 8 + FILES + WILD) for _ in range(dice.randint(*lengths))]
        project.write(".gitignore", "".join(f"{line}\n" for line in lines))
        answer = project.run(*ASK, stdin=question)
        assert answer.returncode in (0, 1), answer.stderr
        ignored = {path.removeprefix("./") for path in answer.stdout.split("\0")[:-1]}
        patterns = read(*lines)
        assert {path.removesuffix("/") for path in paths if matches(patterns, path)} == ignored, lines
        mixed += 0 < len(ignored) < len(set(paths))
    assert mixed > lists / 3


@pytest.mark.parametrize(
    ("lines", "path", "expected"),
    [
        (["src/**/"], "src/a.py", False),
        (["src/**/"], "src/deep/a.py", True),
        (["*.py", "!src/"], "src/a.py", True),
        (["v[[:digit:]]"], "docs/v2/a.md", True),
        (["src/", "!src/keep.py"], "src/keep.py", True),
        (["src/*", "!src/keep.py"], "src/keep.py", False),
        (["build/"], "build", False),
        (["build/"], "build/", True),
        (["build/**"], "build/", False),
        (["*.py\r"], "two\nlines.py", True),
        (["*a" * 40 + "b"], "a" * 200, False),
        (["**/a/" * 40 + "b"], "a/" * 100 + "c", False),
    ],
)
def test_examples(lines, path, expected):
    assert matches(read(*lines), path) is expected


def test_deciding_looks_at_one_level():
    patterns = read("src/", "!keep.py")
    assert [last_match_includes(patterns, path) for path in ("src/", "src/a.py", "src/keep.py")] == [True, None, False]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["runs/01"], True),
        (["runs/"], True),
        (["runs/01/**"], True),
        (["runs/01/*"], True),
        (["_*"], False),
        (["?"], False),
        (["*.md"], False),
        (["runs/01/*/"], False),
        (["*", "!*/"], False),
    ],
)
def test_all_in_a_folder(lines, expected):
    assert matches_all_in(read(*lines), "runs/01") is expected


def test_a_folder_after_a_bang_does_not_free_its_files(project):
    project.write(CONFIG, "require-run: ['*.py', '!app/']\n")
    project.land()
    project.code("app/report.py")
    assert [path for _, path in errors(project.at_merge())] == ["app/report.py"]


@pytest.mark.parametrize(
    ("lines", "idle"),
    [
        (["docs/", "!docs/api.md"], True),
        (["docs", "!/docs/**/*.md"], True),
        (["src/**", "!src/generated/"], True),
        (["src/*", "!src/generated/"], False),
        (["src/**", "!src/legacy.py"], False),
        (["*", "!*/", "!*.md"], False),
        (["*.lock", "!uv.lock"], False),
    ],
)
def test_an_exception_that_frees_nothing_is_found(lines, idle):
    assert ineffective_exceptions(read(*lines)) == (lines[-1:] if idle else [])


def test_an_exception_that_frees_nothing_gets_a_note(project):
    project.write(CONFIG, "ignore-paths: [docs/, '!docs/api.md']\n")
    project.land()
    (note,) = project.check().notes
    assert "`!docs/api.md` in ignore-paths" in note
