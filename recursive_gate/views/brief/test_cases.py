"""Finds the test cases in a source file, and the markers that keep them from running.

This is a table of patterns and not a parser. It knows the usual way to write a test in each
language, and says nothing about assertions.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

_NEVER = r"(?!)"
# A comment that begins a line. One that begins elsewhere may be a glob in a string: "src/**/*".
_BLOCK_COMMENT = r"^[ \t]*+/\*(?s:.*?)(?:\*/|\Z)"
# Any text up to a place on this line or a few below. The bounds keep a search linear.
_NEARBY = r"(?:[^\n]*+\n){0,40}?[^\n]{0,300}?"
# From a test's annotation to its name: "... public void exports(" or "... fun `it exports`(".
_METHOD = rf"{_NEARBY}\b(?:void|fun|fn|Task|ValueTask)[ \t]++(?P<name>\w++|`[^`\n]++`) ?[(<]"
# A title in any kind of quotes.
_TITLE = r"""\s*+(?P<quote>['"`])(?P<name>(?:\\.|[^\n]){0,500}?)(?P=quote)"""
# A line above a declaration that belongs to it: "@skip", "#[ignore]" or "[Ignore]".
_ANNOTATION_STARTS = ("@", "#[", "[")
_MAX_ANNOTATION_LINES = 50


class Language(NamedTuple):
    """The patterns for one language. All but `hidden` are matched after a line's indentation."""

    extensions: tuple[str, ...]
    case: str  # Declares a test case, and captures its `name`.
    other: str  # Declares anything else, such as a class or a suite, and so ends a test case.
    skip: str  # Always skips.
    conditional_skip: str = _NEVER  # May skip.
    only: str = _NEVER  # Keeps all other tests from running.
    hidden: str = _BLOCK_COMMENT  # Text that is not code.


_LANGUAGES = (
    Language(
        ("py",),
        case=r"(?:async )?def (?P<name>test\w*+)",
        other=r"class \w|^(?:async )?def \w",
        skip=(
            r"(?:@|pytestmark\b[^\n]*?)(?:\w++\.)*+(?:skip|xfail|expectedFailure)\b"
            r"|__test__ = False|^pytest\.skip\("
        ),
        conditional_skip=(
            r"(?:@|pytestmark\b[^\n]*?)(?:\w++\.)*+skip(?:if|If|Unless)\b"
            r"|pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:unittest\.)?SkipTest"
        ),
        hidden=r"(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))",
    ),
    Language(
        ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"),
        # it("title"), test.skip('title') or it.each([1, 2])("title")
        case=(
            r"(?:[xf]?it|x?test|Deno\.test)(?!\.(?:describe|step))(?:\.\w++)*+"
            rf"(?:\((?!\s*+['\"`]){_NEARBY}\)(?=\())?\({_TITLE}"
        ),
        other=r"(?:test\.)?[xf]?(?:describe|context|suite)\b",
        skip=(
            r"x(?:it|test|describe|context)\b"
            r"|(?:it|test|describe|context|suite)(?:\.\w++)*?\.(?:skip|todo|fixme)"
            r"(?:\.each|\(\s*+['\"`)])"
            r"|(?:it|test)\([^\n]*?\{ ?skip: true"
        ),
        conditional_skip=r"(?:it|test|describe)\.(?:skipIf|runIf|skip)\(|(?:this|t|ctx)\.skip\(",
        only=r"f(?:it|describe)\(|(?:it|test|describe|context|suite)(?:\.\w++)*?\.only\b",
    ),
    Language(
        ("go",),
        case=r"func (?:\([^)\n]*+\) )?(?P<name>(?:Test|Fuzz)(?!Main\b)\w*+)\(",
        other=r"^func ",
        # gofmt indents a function's own statements with one tab, and an `if`'s with more.
        skip=r"(?<=\n\t)t\.Skip(?:f|Now)?\(|^//go:build ignore",
        conditional_skip=r"(?:\w++|s\.T\(\))\.Skip(?:f|Now)?\(",
    ),
    Language(
        ("rs",),
        case=rf"\#\[(?:\w++::)?(?:test|rstest)\b{_METHOD}",
        other=r"(?:pub )?mod \w",
        skip=r"(?:\#\[test\][ \t]*+)?\#\[ignore\b",
        conditional_skip=r"\#\[cfg_attr\([^\n]*?\bignore\b",
    ),
    Language(
        ("java", "kt"),
        case=rf"@(?:Parameterized|Repeated)?Test\b{_METHOD}",
        other=r"(?:\w++ ){0,4}?class \w",
        skip=r"(?:@Test[ \t]++)?@(?:Disabled|Ignore)\b|@Test\([^\n]*?enabled ?= ?false",
        conditional_skip=r"@(?:Disabled|Enabled)(?:If|On|For)|(?:\w++\.)?assume(?:True|False)\(",
    ),
    Language(
        ("cs",),
        case=rf"\[(?:Fact|Theory|Test|TestCase|TestMethod)\b{_METHOD}",
        other=r"(?:\w++ ){0,4}?class \w",
        skip=r"\[(?:[^\n]*?, ?)?Ignore\b|\[(?:Fact|Theory)\([^\n]*?\bSkip ?=",
        conditional_skip=r"Assert\.(?:Ignore|Inconclusive|Skip)\(|Skip\.If",
    ),
    Language(
        ("rb",),
        # it "title" or def test_name
        case=(
            r"""(?:[xf]?(?:it|specify|scenario)|test|def(?= test_))[ (]++(?P<quote>['"]?)"""
            r"""(?P<name>(?<=['"])[^\n]{0,500}?|test_\w++)(?P=quote)"""
        ),
        other=r"(?:RSpec\.)?[xf]?(?:describe|context)\b|class \w",
        skip=(
            r"x(?:it|specify|scenario|describe|context)\b"
            r"|(?:skip|pending)(?=[ (\n])(?![^\n]*?(?:=|\b(?:if|unless)\b))"
            r"|(?:it|describe|context)\b[^\n]*?, (?::skip\b|skip: )"
        ),
        conditional_skip=r"skip\b[^\n]*?\b(?:if|unless)\b",
        only=r"f(?:it|describe|context)\b|(?:it|describe|context)\b[^\n]*?, (?::focus|focus: true)",
        hidden=r"^=begin(?s:.*?)(?:^=end|\Z)",
    ),
)


class Case(NamedTuple):
    """One test case."""

    name: str
    body: str  # The source below its name.
    is_skipped: bool
    may_be_skipped: bool  # It is skipped, always or under some condition.


class Suite(NamedTuple):
    """The tests in one file."""

    cases: tuple[Case, ...] = ()
    skipped_groups: int = 0  # The markers that skip a class, a group of tests or the whole file.
    only_markers: int = 0


def language_of(path: str) -> Language | None:
    """Return the patterns for a file, or None if its language is not known."""
    extension = path.rpartition(".")[2].lower()
    for language in _LANGUAGES:
        if extension in language.extensions:
            return language
    return None


def may_be_weakened(old_source: str, new_source: str, language: Language) -> bool:
    """Return False if a file keeps every test's name and skips nothing, as most do.

    This is far quicker than `read_suite`.
    """
    new_code = _code_of(new_source, language)
    if _case_names(_code_of(old_source, language), language) - _case_names(new_code, language):
        return True
    markers = f"{language.skip}|{language.conditional_skip}|{language.only}"
    return bool(_find(markers, new_code))


def _case_names(code: str, language: Language) -> Counter[str]:
    return Counter([match["name"] for match in _find(language.case, code)])


def read_suite(source: str, language: Language) -> Suite:
    """Return the tests that a file declares."""
    code = _code_of(source, language)
    case_matches = {match.start() + 1: match for match in _find(language.case, code)}
    other_starts = [match.start() + 1 for match in _find(language.other, code)]

    # Each declaration reaches from its first annotation to that of the next one.
    declarations = sorted({*case_matches, *other_starts})
    starts = [_start_of_annotations(code, start) for start in declarations]
    ends = [*starts[1:], len(code)]

    cases = []
    other_parts = [code[: starts[0]] if starts else code]
    for declaration, start, end in zip(declarations, starts, ends, strict=False):
        part = "\n" + code[start:end]
        match = case_matches.get(declaration)
        if match is None:
            other_parts.append(part)
            continue
        is_skipped = bool(_find(language.skip, part))
        may_be_skipped = is_skipped or bool(_find(language.conditional_skip, part))
        cases.append(
            Case(match["name"].strip("`"), code[match.end() : end], is_skipped, may_be_skipped)
        )

    skipped_groups = len(_find(language.skip, "\n".join(other_parts)))
    return Suite(tuple(cases), skipped_groups, len(_find(language.only, code)))


def _code_of(source: str, language: Language) -> str:
    """Return the source without what is not code, and with a newline before every line."""
    return "\n" + re.sub(language.hidden, "", source.replace("\r\n", "\n"), flags=re.MULTILINE)


def _find(pattern: str, code: str) -> list[re.Match[str]]:
    """Return the matches that begin a line, after any indentation. Each starts at the newline."""
    # The engine finds a literal newline much faster than it finds `^`.
    return list(re.finditer(rf"\n[ \t]*+(?:{pattern})", code, re.MULTILINE))


def _start_of_annotations(code: str, declaration: int) -> int:
    """Return the offset of the first annotation above a declaration, or else its own offset."""
    indentation = _indentation(code[declaration : declaration + 200])
    start = declaration
    line_start = declaration
    # An annotation may have several lines, which are indented further or close its bracket.
    is_inside_annotation = False
    for _ in range(_MAX_ANNOTATION_LINES):
        if line_start == 0:
            break
        line_end = line_start - 1
        line_start = code.rfind("\n", 0, line_end) + 1
        line = code[line_start:line_end]
        is_level = _indentation(line) <= indentation
        if is_level and line.lstrip().startswith(_ANNOTATION_STARTS):
            start = line_start
            is_inside_annotation = False
        elif is_level and line.strip() in (")", "])", "})"):
            is_inside_annotation = True
        elif is_level or not is_inside_annotation:
            break
    return start


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
