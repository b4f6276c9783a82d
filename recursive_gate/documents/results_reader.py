"""Reads what a document says about the results of tests. The gate never runs tests itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recursive_gate.documents.blocks import BlockKind
from recursive_gate.documents.header import ParsedDocument
from recursive_gate.documents.logical_lines import logical_lines
from recursive_gate.documents.markdown import Markdown, Section
from recursive_gate.documents.outcomes import has_passed, spell_out_marks
from recursive_gate.documents.recorded_tests import Outcome, RecordedTests
from recursive_gate.documents.words import any_of
from recursive_gate.documents.words import test_runs as vocabulary

_MAX_LINE_LENGTH = 1000
_MARKUP = re.compile(r"[*`]")

# The name of the group that matches is the name of the count.
_COUNT_NAME = (
    rf"(?:(?P<passed>{any_of(vocabulary.PASSED)})|(?P<failed>{any_of(vocabulary.FAILED)})"
    rf"|(?P<skipped>{any_of(vocabulary.SKIPPED)})|(?P<total>{any_of(vocabulary.TOTAL)}))\b"
)
_COUNTED = any_of(vocabulary.COUNTED)
# "12" or "1,200".
_NUMBER = r"\d{1,9}+(?:,\d{3}\b){0,2}+"

# The name of a field or a column: "Failed", "Tests passed" or "Total tests".
_LABEL = re.compile(rf"\W*+(?:{_COUNTED} )?{_COUNT_NAME}(?: {_COUNTED})?\W*+", re.IGNORECASE)
# "12 commands" or "none".
_VALUE = re.compile(
    rf"\W*?(?:(?P<number>{_NUMBER})|{any_of(vocabulary.NOTHING)}\b|-$)", re.IGNORECASE
)
# "Failures: 2" or "failures=2", as JUnit and unittest print it.
_NAME_THEN_NUMBER = re.compile(
    rf"(?:^|[,;(|-]) *+(?:{_COUNTED} )?{_COUNT_NAME} ?[:=] *+(?P<number>{_NUMBER})", re.IGNORECASE
)
_NUMBER_THEN_NAME = re.compile(
    rf"""
    (?<![\w.\#/-]) (?P<number>{_NUMBER})                        # 12 failed
    (?: (?:[ ]?/[ ]? | [ ](?:out[ ])?of[ ]) (?P<out_of>{_NUMBER}) )?  # 61/63 pass
    [ ] (?: (?:[a-z-]++[ ]){{0,2}}? {_COUNTED} [ ] )?           # 40 unit tests pass
    (?: (?:are|were|all|still|now) [ ] )?
    {_COUNT_NAME}
    (?! -\w | [ ] (?!(?:{_COUNTED}|{any_of(vocabulary.AFTER_COUNT)})\b) [a-z] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# How runners give the size of a run: "12 examples, 0 failures" or "Tests run: 12, Failures: 0".
_RUNNER_TOTAL = re.compile(rf"({_NUMBER}) (?:{_COUNTED}|runs),|Tests run: ({_NUMBER}),")
# Tests that crashed, which runners count apart: "38 passed, 2 errors" or "Failures: 0, Errors: 2".
_RUNNER_ERRORS = re.compile(rf"(?:ed|failures), ({_NUMBER}) errors?\b|, [Ee]rrors[:=] ?({_NUMBER})")
# "All tests pass", which has no count.
_ALL_PASS = re.compile(
    rf"\ball (?:\w++ ){{0,2}}?{_COUNTED} (?:are |now |still )?{any_of(vocabulary.PASSED)}\b",
    re.IGNORECASE,
)
# A cell that is only a verdict: "PASS" or "UNCHANGED FAIL".
_VERDICT = re.compile(r"\W*+(?:[A-Z]++ )?((?i:pass|fail).*)")
# "Result: FAIL"
_VERDICT_FIELD = re.compile(
    r"(?:overall |final |test )?(?:result|status|outcome): *+", re.IGNORECASE
)

_NOT_A_RESULT = re.compile(rf"(?<!\w){any_of(vocabulary.NOT_A_RESULT)}\b", re.IGNORECASE)
_REPAIRED = re.compile(rf"\b{any_of(vocabulary.REPAIRED)}\b", re.IGNORECASE)
_REPEATED = re.compile(rf"\b{any_of(vocabulary.REPEATED)}\b", re.IGNORECASE)
_NOT_RUN = re.compile(any_of(vocabulary.NOT_RUN), re.IGNORECASE)
_SELF_CHECK_VERDICT = re.compile(r"\b(?:(?P<passed>pass(?:ed)?)|fail(?:ed)?)\b", re.IGNORECASE)


class _Line(NamedTuple):
    """A line without markup. Each row of a table of counts is rewritten as "Passed: 3, ..."."""

    number: int
    text: str
    is_repeat: bool  # It, or the heading above it, says that the tests were run again.


def read_recorded_tests(parsed: ParsedDocument, *, is_about_tests: bool) -> RecordedTests | None:
    """Return the result that a document states, or None if it states none.

    If the whole document `is_about_tests`, a result may be anywhere in it. Otherwise only the
    sections that are titled as results count.
    """
    markdown = parsed.markdown
    self_check = _read_self_check(markdown)
    if self_check and self_check.outcome is not Outcome.PASSED:
        return self_check

    reports = markdown.sections_titled(*vocabulary.REPORT_TITLES)
    if is_about_tests and not reports:
        reports = markdown.sections_titled(*vocabulary.REPORT_TITLES_IN_TEST_DOCUMENTS)
    report_lines = list(_lines_under(markdown, reports))

    log_lines = list(_lines_under(markdown, markdown.sections_titled(*vocabulary.LOG_TITLES)))
    logged = _read_results(log_lines)
    if logged:
        _, last_result = logged[-1]
        return last_result

    result = _combine(_read_results(report_lines)) or _count_verdicts(report_lines)
    if result is None and is_about_tests:
        everything = _lines_of(markdown, [markdown.preamble, *markdown.sections])
        result = _combine(_read_results(list(everything)))
        if result is None and reports:
            result = RecordedTests(Outcome.UNREADABLE, reports[0].line)
    return result or self_check


def _read_self_check(markdown: Markdown) -> RecordedTests | None:
    """Return the verdict of the last section such as "Self-Check: PASSED"."""
    sections = markdown.sections_titled(*vocabulary.SELF_CHECK_TITLES)
    if not sections:
        return None

    section = sections[-1]
    verdict = _SELF_CHECK_VERDICT.search(markdown.prose, section.start, section.end)
    if verdict is None:
        return None
    outcome = Outcome.PASSED if verdict["passed"] else Outcome.FAILED
    return RecordedTests(outcome, section.line, is_self_check=True)


# Lines


def _lines_under(markdown: Markdown, outer: Sequence[Section]) -> Iterator[_Line]:
    """Yield the lines of these sections and their subsections. They must not be nested."""
    starts = {section.start for section in outer}
    sections = []
    end = 0
    for section in markdown.sections:
        if section.start in starts:
            end = section.end
        if section.start < end:
            sections.append(section)
    return _lines_of(markdown, sections)


def _lines_of(markdown: Markdown, sections: Sequence[Section]) -> Iterator[_Line]:
    """Yield the lines that may state a result. A red step of TDD and the like are left out."""
    skip_until = 0
    for section in sections:
        if section.level > 1 and _NOT_A_RESULT.search(section.heading):
            skip_until = max(skip_until, section.end)
        if section.start < skip_until:
            continue

        is_repeat = bool(_REPEATED.search(section.heading))
        is_under_red_label = False
        for number, text in _plain_lines(markdown, section):
            is_red = bool(_NOT_A_RESULT.search(text))
            is_repeat = is_repeat or bool(_REPEATED.search(text))
            if text.endswith(":") and not _LABEL.fullmatch(text):
                is_under_red_label = is_red
            elif not is_red and not is_under_red_label:
                yield _Line(number, text, is_repeat)
                is_repeat = False


def _plain_lines(markdown: Markdown, section: Section) -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line in a section, including those of pasted output."""
    columns: list[str] = []
    for line in logical_lines(markdown.blocks(section)):
        if line.is_unticked:
            continue  # "[ ] All 40 tests pass" is not a result yet.
        for offset, source in enumerate(line.text.split("\n")):
            text = _MARKUP.sub("", source[:_MAX_LINE_LENGTH]).strip()
            if line.kind is BlockKind.COLUMNS:
                columns = _cells(text)
                continue
            if line.kind is BlockKind.ROW:
                text = _row_as_text(columns, _cells(text))
            yield line.number + offset, text


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip("|").split("|")]


def _row_as_text(columns: list[str], cells: list[str]) -> str:
    """Return a row with its counts written as fields: "| Failed | 2 |" is "Failed: 2"."""
    if len(cells) > 1 and _LABEL.fullmatch(cells[0]) and not _LABEL.fullmatch(columns[-1]):
        return f"{cells[0]}: {cells[1]}"

    parts = []
    for column, cell in zip(columns, cells, strict=False):
        if _LABEL.fullmatch(column) and cell[:1].isdigit():
            parts.append(f"{column}: {cell}")
        else:
            parts.append(cell)
    return " | ".join(parts)


# Results


def _read_results(lines: Sequence[_Line]) -> list[tuple[_Line, RecordedTests]]:
    """Return each result with its first line. It is one sentence, or some fields in a row."""
    results: list[tuple[_Line, RecordedTests]] = []
    fields: dict[str, _Line] = {}  # Such as "Failed: 2", by the name of their count.
    for line in lines:
        name = _field_name(line.text)
        sentence = None if name else _read_sentence(line)
        if fields and (name in fields or sentence):
            results.extend(_read_fields(fields))
            fields = {}
        if name:
            fields[name] = line
        elif sentence:
            results.append((line, sentence))
    results.extend(_read_fields(fields))
    return results


def _field_name(text: str) -> str:
    """Return "failed" for "Failed: 2". Return "" if the line is not one such field."""
    label, colon, value = text.partition(":")
    match = _LABEL.fullmatch(label)
    if not match or not colon or _NAME_THEN_NUMBER.search(value):
        return ""
    # "Total: 40 passed, 2 failed" is a sentence.
    if match["total"] and _NUMBER_THEN_NAME.search(value):
        return ""
    return match.lastgroup or ""


def _read_fields(fields: dict[str, _Line]) -> Iterator[tuple[_Line, RecordedTests]]:
    """Yield the result that the fields make up, unless they say nothing of passing or failing."""
    deciding_line = fields.get("failed") or fields.get("passed")
    if deciding_line is None:
        return

    counts = {}
    for name, line in fields.items():
        value = _VALUE.match(line.text.partition(":")[2].strip())
        if value:
            counts[name] = _to_int(value["number"] or "0")

    result = _from_counts(counts, deciding_line.number)
    has_unread_count = any(name in fields and name not in counts for name in ("passed", "failed"))
    if has_unread_count and result.outcome is not Outcome.FAILED:
        result = result._replace(outcome=Outcome.UNREADABLE)
    yield next(iter(fields.values())), result


def _read_sentence(line: _Line) -> RecordedTests | None:
    """Return the result in a line such as "2 failed, 38 passed in 1.2s", if it has one."""
    counts = _counts_in(line.text)
    if "passed" in counts or (counts.get("failed") and not _REPAIRED.search(line.text)):
        return _from_counts(counts, line.number)._replace(text=line.text)
    if _NOT_RUN.search(line.text):
        return RecordedTests(Outcome.NOT_RUN, line.number, text=line.text)
    if _ALL_PASS.search(line.text):
        return RecordedTests(Outcome.PASSED, line.number, text=line.text)
    return None


def _counts_in(text: str) -> dict[str, int]:
    """Return the counts in a sentence, by their names."""
    counts: dict[str, int] = {}
    matches = [*_NAME_THEN_NUMBER.finditer(text)] or _NUMBER_THEN_NAME.finditer(text)
    for match in matches:
        name = next(name for name in ("passed", "failed", "skipped", "total") if match[name])
        counts[name] = counts.get(name, 0) + _to_int(match["number"])
        if match.groupdict().get("out_of"):
            counts["total"] = counts.get("total", 0) + _to_int(match["out_of"])

    if counts:
        _add_runner_counts(counts, text)
    return counts


def _add_runner_counts(counts: dict[str, int], text: str) -> None:
    """Count a runner's "errors" as failures, and work out the passes from its total if need be."""
    errors = _RUNNER_ERRORS.search(text)
    if errors:
        counts["failed"] = counts.get("failed", 0) + _to_int(errors[1] or errors[2])

    if "failed" not in counts or "passed" in counts:
        return
    total = _RUNNER_TOTAL.search(text)
    if total:
        not_passed = counts["failed"] + counts.get("skipped", 0)
        counts["passed"] = max(_to_int(total[1] or total[2]) - not_passed, 0)


def _to_int(number: str) -> int:
    return int(number.replace(",", ""))


def _from_counts(counts: dict[str, int], line: int) -> RecordedTests:
    passed = counts.get("passed")
    failed = counts.get("failed")
    skipped = counts.get("skipped")
    total = counts.get("total")
    # Example: "61/63 tests pass".
    if failed is None and total is not None and passed is not None:
        failed = max(total - passed - (skipped or 0), 0)

    if failed:
        outcome = Outcome.FAILED
    elif passed == 0:
        outcome = Outcome.NOT_RUN
    else:
        outcome = Outcome.PASSED
    return RecordedTests(outcome, line, passed, failed, skipped, total)


def _combine(results: Sequence[tuple[_Line, RecordedTests]]) -> RecordedTests | None:
    """Return the worst of a report's results, and among equals the one with the most tests.

    They are not added up, because reports often state one run several times.
    """
    # A result replaces an earlier one with as many tests, and a rerun replaces them all.
    by_size: dict[int, RecordedTests] = {}
    for line, result in results:
        if line.is_repeat and result.outcome is not Outcome.NOT_RUN:
            by_size.clear()
        key = result.size
        if not key:
            key = -line.number  # It has no counts, so give it a key that no other size can have.
        by_size[key] = result
    return max(by_size.values(), key=_seriousness, default=None)


def _seriousness(result: RecordedTests) -> tuple[int, int]:
    order = (Outcome.PASSED, Outcome.UNREADABLE, Outcome.NOT_RUN, Outcome.FAILED)
    return order.index(result.outcome), result.size


def _count_verdicts(lines: Sequence[_Line]) -> RecordedTests | None:
    """Return the result of a report that gives each check a verdict, and has no counts."""
    passing_lines = []
    failing_lines = []
    for line in lines:
        verdict = _verdict_of(line.text)
        if verdict:
            passing_lines.append(line.number)
        elif verdict is False:
            failing_lines.append(line.number)

    if not passing_lines and not failing_lines:
        return None
    counts = {"passed": len(passing_lines), "failed": len(failing_lines)}
    return _from_counts(counts, (failing_lines or passing_lines)[0])


def _verdict_of(text: str) -> bool | None:
    """Return whether a row or a field such as "Result: PASS" passed, or None if it does not say."""
    field = _VERDICT_FIELD.match(text)
    values = [text[field.end() :]] if field else text.split(" | ")[1:]
    for value in values:
        verdict = _VERDICT.match(spell_out_marks(value))
        if verdict:
            return has_passed(verdict[1])
    return None
