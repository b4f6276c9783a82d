"""Follows each test case through a change, and says which were lost or newly skipped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.documents.text import DATA_LIMIT
from recursive_gate.files import Delta, File
from recursive_gate.repo.repository import Repository
from recursive_gate.views.brief.test_cases import (
    Case,
    Language,
    Suite,
    language_of,
    may_be_weakened,
    read_suite,
)
from recursive_gate.wording import count, list_first_few

# The words of a name or a body: "Lock", "out" and "5" in "testLock_out(5)".
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++|\d++")
# A new test is a lost one under another name if their names or their bodies share this many words.
_MIN_SHARE_OF_WORDS = 0.5
# A lost test was merged into another if that gained more than this share of its lines.
_MIN_SHARE_OF_LINES = 0.75
# Each lost test is compared with each new one. Beyond this, only equal names or bodies are paired.
_MAX_COMPARISONS = 250_000
_MAX_TESTS_NAMED = 3


class _ChangedSource(NamedTuple):
    """The text of one file before and after the range."""

    delta: Delta
    language: Language
    old: str
    new: str


class _ChangedSuite(NamedTuple):
    """The tests of one file before and after the range."""

    delta: Delta
    old: Suite
    new: Suite


class _Test(NamedTuple):
    """A test case and where it is. Two cases of one file may be alike but for their position."""

    path: str
    position: int
    case: Case


class _Growth(NamedTuple):
    """The lines that a test had, and those that it gained."""

    before: set[str]
    gained: set[str]


def describe_weakened_suites(repo: Repository, deltas: Sequence[Delta]) -> dict[str, str]:
    """Return, by path, how each file that tests less than it did was weakened."""
    deltas = [delta for delta in deltas if language_of(delta.path)]
    suites = []
    other_sources = []
    for source in _read_sources(repo, deltas):
        is_edited = source.delta.old and source.delta.new
        if is_edited and may_be_weakened(source.old, source.new, source.language):
            suites.append(_parse(source))
        else:
            other_sources.append(source)

    # The other files are parsed only if a test may have moved to or from one of them.
    earlier_versions = _pair_tests(suites)
    if not any(_describe(suite, earlier_versions, grown=[]) for suite in suites):
        return {}
    all_suites = [*suites, *map(_parse, other_sources)]
    earlier_versions = _pair_tests(all_suites)
    grown = _grown_tests(all_suites, earlier_versions)

    messages = {suite.delta.path: _describe(suite, earlier_versions, grown) for suite in suites}
    return {path: message for path, message in messages.items() if message}


def _read_sources(repo: Repository, deltas: Sequence[Delta]) -> list[_ChangedSource]:
    """Return both versions of each file, read in one batch. Very large files are left out."""
    blobs: set[str] = set()
    for delta in deltas:
        blobs.update(file.blob for file in (delta.old, delta.new) if file and file.is_regular)
    contents = dict(repo.objects.blobs(sorted(blobs), DATA_LIMIT))

    def read(file: File | None) -> str | None:
        if file is None or not file.is_regular:
            return ""
        content = contents[file.blob]
        if content is None:
            return None
        return content.decode("utf-8-sig", "replace")

    sources = []
    for delta in deltas:
        language = language_of(delta.path)
        old = read(delta.old)
        new = read(delta.new)
        if language and old is not None and new is not None:
            sources.append(_ChangedSource(delta, language, old, new))
    return sources


def _parse(source: _ChangedSource) -> _ChangedSuite:
    old = read_suite(source.old, source.language)
    return _ChangedSuite(source.delta, old, read_suite(source.new, source.language))


def _tests(path: str, suite: Suite) -> list[_Test]:
    return [_Test(path, position, case) for position, case in enumerate(suite.cases)]


# Following a test through the change


def _pair_tests(suites: Sequence[_ChangedSuite]) -> dict[_Test, _Test]:
    """Return the earlier version of each test that stayed, moved or was renamed.

    Tests are paired by file and name, then by name, then by body, and last by similar words.
    """
    old_tests = []
    new_tests = []
    for suite in suites:
        old_tests += _tests(suite.delta.path, suite.old)
        new_tests += _tests(suite.delta.path, suite.new)

    earlier_versions: dict[_Test, _Test] = {}
    for key in (_same_file_and_name, _same_name, _same_body):
        if not old_tests:
            break
        waiting: dict[object, list[_Test]] = {}
        for test in reversed(old_tests):
            waiting.setdefault(key(test), []).append(test)
        for test in new_tests:
            candidates = waiting.get(key(test))
            if candidates:
                earlier_versions[test] = candidates.pop()

        paired = set(earlier_versions.values())
        old_tests = [test for test in old_tests if test not in paired]
        new_tests = [test for test in new_tests if test not in earlier_versions]

    if 0 < len(old_tests) * len(new_tests) <= _MAX_COMPARISONS:
        earlier_versions.update(_pair_similar_tests(old_tests, new_tests))
    return earlier_versions


def _same_file_and_name(test: _Test) -> object:
    return test.path, test.case.name


def _same_name(test: _Test) -> object:
    return test.case.name


def _same_body(test: _Test) -> object:
    return "".join(test.case.body.split())


def _pair_similar_tests(old_tests: list[_Test], new_tests: list[_Test]) -> dict[_Test, _Test]:
    """Return the earlier version of each test that was both renamed and edited."""
    new_words = [(_words(test.case.name), _words(test.case.body)) for test in new_tests]
    scored = []
    for old in old_tests:
        old_name = _words(old.case.name)
        old_body = _words(old.case.body)
        for new, (name, body) in zip(new_tests, new_words, strict=True):
            score = max(_share(old_name, name), _share(old_body, body))
            if score > _MIN_SHARE_OF_WORDS or _one_extends_the_other(old_name, name):
                scored.append((score, old, new))

    earlier_versions = {}
    paired = set()
    for _, old, new in sorted(scored, reverse=True):
        if old not in paired and new not in earlier_versions:
            earlier_versions[new] = old
            paired.add(old)
    return earlier_versions


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)} - {"test"}


def _one_extends_the_other(first: set[str], second: set[str]) -> bool:
    """Return whether two names are like `testOrder_ValidRequest` and `testValidRequest`."""
    shared = first & second
    return len(shared) > 1 and shared in (first, second)


def _share(first: set[str], second: set[str]) -> float:
    """Return the share of all their words that both sets have, from 0 to 1."""
    return len(first & second) / max(len(first | second), 1)


def _grown_tests(
    suites: Sequence[_ChangedSuite], earlier_versions: dict[_Test, _Test]
) -> list[_Growth]:
    """Return the lines of each test that runs, and that is new or has gained some."""
    grown = []
    for suite in suites:
        for test in _tests(suite.delta.path, suite.new):
            earlier = earlier_versions.get(test)
            before = _lines(earlier.case.body) if earlier else set()
            gained = _lines(test.case.body) - before
            if gained and not test.case.is_skipped:
                grown.append(_Growth(before, gained))
    return grown


def _was_merged(test: _Test, grown: Sequence[_Growth]) -> bool:
    """Return whether one other test gained most of the lines that set this test apart from it."""
    lines = _lines(test.case.body)
    for other in grown:
        own_lines = lines - other.before
        if len(own_lines & other.gained) > _MIN_SHARE_OF_LINES * len(own_lines):
            return True
    return False


def _lines(body: str) -> set[str]:
    """Return the lines that say something, without their indentation."""
    return {line.strip() for line in body.splitlines() if _WORD.search(line)}


# Messages


def _describe(
    suite: _ChangedSuite, earlier_versions: dict[_Test, _Test], grown: Sequence[_Growth]
) -> str:
    """Return how a file's tests were weakened, or "" if they were not."""
    surviving = {test for test in earlier_versions.values() if test.path == suite.delta.path}
    lost = [test for test in _tests(suite.delta.path, suite.old) if test not in surviving]
    if len(lost) * len(grown) <= _MAX_COMPARISONS:
        lost = [test for test in lost if not _was_merged(test, grown)]
    return ", and ".join([*_describe_lost(lost), *_describe_markers(suite, earlier_versions)])


def _describe_lost(lost: Sequence[_Test]) -> Iterator[str]:
    names = []
    for test in lost:
        name = test.case.name
        names.append(name if name.isidentifier() else f'"{name}"')
    if len(names) == 1:
        yield f"{names[0]} is gone"
    elif names:
        yield f"{len(names):,} tests are gone ({list_first_few(names, _MAX_TESTS_NAMED)})"


def _describe_markers(suite: _ChangedSuite, earlier_versions: dict[_Test, _Test]) -> Iterator[str]:
    skipped = 0
    for test in _tests(suite.delta.path, suite.new):
        skipped += _is_newly_skipped(test.case, earlier_versions.get(test))
    if skipped:
        yield f"{_count_with_verb(skipped, 'test')} newly skipped"

    skipped_groups = suite.new.skipped_groups - suite.old.skipped_groups
    if skipped_groups > 0:
        yield f"{_count_with_verb(skipped_groups, 'suite')} newly skipped"
    if suite.new.only_markers > suite.old.only_markers:
        yield 'a new "only" keeps the other tests from running'


def _is_newly_skipped(case: Case, earlier: _Test | None) -> bool:
    # A new test that runs only on some systems takes nothing away.
    if earlier is None:
        return case.is_skipped
    if case.is_skipped:
        return not earlier.case.is_skipped
    return case.may_be_skipped and not earlier.case.may_be_skipped


def _count_with_verb(number: int, thing: str) -> str:
    verb = "is" if number == 1 else "are"
    return f"{count(number, thing)} {verb}"
