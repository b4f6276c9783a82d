"""A QA document's scenarios and sign-off. Prose that fits no known form yields nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recursive_gate.workflow.markdown import COLON, LEAD, Markdown, words

_MODE = re.compile(rf"\n(?:#++[ \t]++)?{LEAD}QA Execution Mode{COLON}([^\n]*+)", re.IGNORECASE)
_SIGNER = re.compile(
    rf"\n{LEAD}(?:(?:approved|signed(?:[ -]off)?|accepted) by|approver|name|user){COLON}([^\n]*+)", re.IGNORECASE
)
_OTHER_FIELD = re.compile(rf"{LEAD}(?:date|notes?){COLON}|[ \t]*+[-*+] \[ \]", re.IGNORECASE)
_NOBODY = re.compile(r"(?:n a|na|none|no one|nobody|tbd|todo|pending|awaiting|not \w+)\b|$")

_RESULT_COLUMNS = ("result", "status", "outcome", "verdict", "pass fail", "pass", "retest")
_OUTCOME = re.compile(r"[^\w]*+(pass|fail)(?:ed)?\b(?![ \t]*+/)", re.IGNORECASE)
_RESULT_LINE = re.compile(rf"{LEAD}(?:result|status|outcome|verdict|pass/fail|re-?test){COLON}(.*+)", re.IGNORECASE)
_ITEM = re.compile(r"([ \t]*+)(?:[-*+]|\d++[.)])[ \t]++(?:\[.\][ \t]++)?(.*+)")
_ENDS_IN_OUTCOME = re.compile(
    r"(?:->|=>|[:(\[\u2192\u2013\u2014]| -)[^\w\n]{0,8}+(pass|fail)(?:ed)?\b(?=[*`)\].]*+(?:$| ?[(,;\u2014]| - ))",
    re.IGNORECASE,
)
_STARTS_WITH_OUTCOME = re.compile(r"[^\w]*+(PASS|FAIL)(?:ED)?\b[^\w]++(.++)")
_RETRY = re.compile(r"\b(?:re ?(?:test|run|try|check)(?:ed)?|after (?:the )?fix|again|(?:attempt|round) \d+)\b")
_DETAIL = ("expected", "observed", "actual", "note", "step", "before", "previous", "red", "evidence")
_LINE_READ = 2000

Outcome = tuple[str, bool, int]  # Scenario, whether it passed, line.


def unsigned(markdown: Markdown) -> int | None:
    """The line that asks for a person, if none has signed."""
    mode = _MODE.search(markdown.prose)
    said = words(mode[1]) if mode else ""
    if not mode or not said.startswith(("human", "hybrid")) or said.startswith("human agent operated"):
        return None
    line = markdown.line_at(mode.start())
    for section in markdown.under("user sign off", "user signoff", "sign off"):
        body = markdown.prose[section.start + 1 : section.end].partition("\n")[2]
        signers = _SIGNER.findall(f"\n{body}") or [line for line in body.split("\n") if not _OTHER_FIELD.match(line)]
        if any(_is_someone(signer) for signer in signers):
            return None
    return line


def _is_someone(signer: str) -> bool:
    placeholder = signer.strip(" \t`*").startswith(("<", "[")) and not any(mark in signer for mark in ("](", "@"))
    return not placeholder and not _NOBODY.match(words(signer))


def failures(markdown: Markdown) -> tuple[tuple[str, int], ...]:
    """Scenarios whose last recorded result is a failure."""
    failed: dict[str, tuple[str, int]] = {}
    for scenario, passed, line in _outcomes(markdown):
        key = " ".join(_RETRY.sub("", words(scenario)).split()) or scenario
        if passed:
            failed.pop(key, None)
        else:
            failed[key] = (scenario.strip(" *`")[:80], line)
    return tuple(failed.values())


def _outcomes(markdown: Markdown) -> Iterator[Outcome]:
    columns: list[str] = []
    scenario = ""
    scenario_level = 0  # The level of the heading that the scenarios stand under.
    for number, whole in enumerate(markdown.prose.split("\n")):
        line = whole[:_LINE_READ]
        if line.lstrip().startswith("|"):
            cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
            if not columns:
                columns = [words(cell) for cell in cells]
            elif scenario_level or any("scenario" in column for column in columns):
                yield from _row(columns, cells, number)
            continue
        columns = []
        if line.startswith("#"):
            level = len(line) - len(line.lstrip("#"))
            if not scenario_level or level <= scenario_level:
                about_results = level > 1 and re.search(r"scenario|result|re ?test|test case", words(line))
                scenario_level = level if about_results else 0
            scenario = line.lstrip("# ")
            if scenario_level and (outcome := _inline(scenario, number)):
                yield outcome
        elif scenario_level and (result := _RESULT_LINE.match(line)):
            if stated := _OUTCOME.match(result[1]):
                yield scenario, _passed(stated[1], result[1]), number
        elif scenario_level and (item := _ITEM.match(line)) and not words(item[2]).startswith(_DETAIL) and not item[1]:
            if outcome := _inline(item[2], number):
                yield outcome
            scenario = outcome[0] if outcome else item[2]


def _row(columns: list[str], cells: list[str], number: int) -> Iterator[Outcome]:
    named = list(zip(columns, cells, strict=False))
    results = [cell for column, cell in named if column.endswith(_RESULT_COLUMNS) and "expected" not in column]
    name = next((cell for column, cell in named if "scenario" in column), None)
    name = name or next((cell for cell in cells if words(cell)), cells[0])
    for cell in reversed(results):
        if stated := _OUTCOME.match(cell.replace("\u274c", "fail ").replace("\u2705", "pass ")):
            yield name, _passed(stated[1], cell), number
            return


def _inline(text: str, number: int) -> Outcome | None:
    if stated := _STARTS_WITH_OUTCOME.match(text):
        return stated[2], stated[1] == "PASS", number
    if stated := _ENDS_IN_OUTCOME.search(text):
        return text[: stated.start()], _passed(stated[1], text[stated.start() :]), number
    return None


def _passed(first: str, whole: str) -> bool:
    """ "FAIL, then PASS after the fix" ends well; "Failed as expected" was the point."""
    later_pass = r"\bPASS|(?i:(?:->|\u2192|then|now|re-?test(?:ed)?)\W{1,4}pass|as expected)"
    return first.lower() == "pass" or bool(re.search(later_pass, whole))
