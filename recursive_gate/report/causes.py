"""Groups what a report says by its cause, so that people get one item for each.

`group_by_key` is the mechanism. `finding_causes` applies it to findings, and `attention_causes.py`
to the things to look at. Text, Markdown, annotations and the page all show and count these groups.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.policy.verdict import blocks
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import ERROR, Finding
from recursive_gate.wording import count, plural

MAX_CAUSES = 10
# More causes of one kind than this are a pattern, and the pattern is what a reader needs to see.
_MAX_CAUSES_OF_A_KIND = 4

_Item = TypeVar("_Item")
# An item's kind, followed by what sets it apart from others of that kind, from broad to narrow.
Key = tuple[Hashable, ...]


def group_by_key(items: Iterable[_Item], key_of: Callable[[_Item], Key]) -> list[list[_Item]]:
    """Return the items in groups, with the kinds in the order of their first items.

    Items with the same key start as one group. While there are too many groups, the kind that has
    the most drops the last part of its keys. Example: with keys of (rule, run), two runs that
    break a rule are two groups, and twelve are one.
    """
    groups_by_kind: dict[Hashable, dict[Key, list[_Item]]] = {}
    for item in items:
        key = key_of(item)
        groups_by_kind.setdefault(key[0], {}).setdefault(key, []).append(item)

    while groups_by_kind:
        sizes = {kind: len(groups) for kind, groups in groups_by_kind.items()}
        largest = max(sizes, key=sizes.__getitem__)
        fits = sum(sizes.values()) <= MAX_CAUSES and sizes[largest] <= _MAX_CAUSES_OF_A_KIND
        if fits or sizes[largest] == 1:
            break
        groups_by_kind[largest] = _broaden(groups_by_kind[largest])

    all_groups: list[list[_Item]] = []
    for groups in groups_by_kind.values():
        all_groups.extend(groups.values())
    return all_groups


def _broaden(groups: dict[Key, list[_Item]]) -> dict[Key, list[_Item]]:
    """Return the groups merged by their keys without the last part."""
    length = max(map(len, groups)) - 1
    broader: dict[Key, list[_Item]] = {}
    for key, items in groups.items():
        broader.setdefault(key[:length], []).extend(items)
    return broader


def finding_causes(
    report: Report, findings: Iterable[Finding], verbose: bool = False
) -> list[list[Finding]]:
    """Return the findings of each cause, the most important first. They share one rule.

    With `verbose`, each finding stands alone.
    """
    ordered = sorted(findings, key=_most_important_first)
    if verbose:
        return [[finding] for finding in ordered]

    def key_of(finding: Finding) -> Key:
        return _finding_key(report, finding)

    # These are grouped apart, so that no warning or old error changes how new errors are shown.
    sections: dict[tuple[bool, bool], list[Finding]] = {}
    for finding in ordered:
        section = (blocks(finding, report.strict), finding.inherited)
        sections.setdefault(section, []).append(finding)

    causes = []
    for section_findings in sections.values():
        causes += group_by_key(section_findings, key_of)
    return causes


def _most_important_first(finding: Finding) -> tuple[bool, bool, bool, int, bool]:
    return (
        finding.waived,
        finding.severity != ERROR,
        finding.inherited,
        -RULES[finding.rule].priority,
        bool(finding.resolved_in),
    )


def _finding_key(report: Report, finding: Finding) -> Key:
    """Return the key by which `group_by_key` groups a finding."""
    kind = (finding.rule, finding.severity, finding.waived, finding.inherited)
    if report.kind == "audit":
        # History cannot be mended, so there is no fix to give for each run.
        return (kind,)
    if finding.path in (CONFIG_FILE, WAIVERS_FILE):
        # Its message says how the policy was loosened, which must not be lost among other files.
        return kind, finding.path
    if finding.waived or finding.severity != ERROR:
        return (kind,)
    return kind, finding.folder


def title(findings: Sequence[Finding]) -> str:
    """Return a title for several findings of one rule, in the words of their workflow.

    Example: "12 stories left changed files out of their File List (27 errors)". Where the title
    counts something else, the number of findings follows it, because the totals count those.
    """
    first = findings[0]
    noun = _shared(finding.document_noun for finding in findings)
    run = _shared(finding.run or "" for finding in findings)
    if len({finding.folder for finding in findings}) > 1:
        run = ""  # Two runs of a monorepo may have the same id.

    file_count = len({_subject(finding) for finding in findings})
    if first.rule == "diff-unlisted":
        text, number = _unlisted_title(findings, noun, run, file_count)
        run = ""  # The text names it already.
    elif first.rule == "diff-no-run" and not any(finding.files for finding in findings):
        # Each finding is about one file, and not about a commit.
        text, number = f"{count(file_count, 'file')} changed outside any run", file_count
    else:
        text, number = _title_from_rule(findings, file_count)

    text = _in_workflow_words(text, findings, noun)
    if run:
        text += f", in {run}"
    if number != len(findings):
        text += f" ({count(len(findings), first.severity)})"
    return text


def _title_from_rule(findings: Sequence[Finding], file_count: int) -> tuple[str, int]:
    """Return a title made from the rule's `plural` or `summary`, and the number that it gives."""
    rule = RULES[findings[0].rule]
    times = len(findings)
    if "{} times" in rule.plural:
        return _in_lower_case(rule.plural).format(f"{times:,}"), times
    if rule.plural and file_count > 1:
        return rule.plural.format(f"{file_count:,}"), file_count
    return f"{_in_lower_case(rule.summary)} ({times:,} times)", times


def _in_workflow_words(text: str, findings: Sequence[Finding], noun: str) -> str:
    """Return a title with what the workflow calls its documents, such as "sealed story"."""
    if all(finding.by_git for finding in findings):
        # These workflows have no locks, so their documents are called sealed.
        text = text.replace("locked document", "sealed document").replace(" or unlocked", "")
    if noun:
        text = text.replace("documents", plural(noun))
        text = text.replace("sealed document ", f"sealed {noun} ")
    return text


def _unlisted_title(
    findings: Sequence[Finding], noun: str, run: str, file_count: int
) -> tuple[str, int]:
    """Return the title for files that lists leave out, and the number that it gives."""
    list_title = _shared(finding.list_title for finding in findings)
    if run:
        files = count(file_count, "changed file")
        return f"{run} left {files} out of its {list_title or 'file list'}", file_count

    run_count = len({finding.folder for finding in findings})
    runs = count(run_count, noun if noun and list_title else "run")
    return f"{runs} left changed files out of their {list_title or 'file lists'}", run_count


def _in_lower_case(sentence: str) -> str:
    if sentence[1].isupper():
        return sentence  # It begins with "QA" or "DECISIONS.md".
    return sentence[0].lower() + sentence[1:]


def _subject(finding: Finding) -> str:
    """Return the file that a finding is about. One document can be rewritten twice."""
    if finding.entry and finding.files:
        return finding.files[0]
    return finding.entry or finding.path


def _shared(values: Iterable[str]) -> str:
    """Return the value that all have, or "" if they differ."""
    distinct = set(values)
    if len(distinct) == 1:
        return distinct.pop()
    return ""


def count_blocking(report: Report, verbose: bool = False) -> list[str]:
    """Return phrases that count what fails by cause: "2 errors", or "1 problem (30 errors)"."""
    noun = "finding" if report.strict else "error"
    phrases = []
    for is_old, prefix in ((False, ""), (True, "old ")):
        findings = [finding for finding in report.blocking if finding.inherited == is_old]
        if not findings:
            continue
        phrase = count(len(findings), prefix + noun)
        # Old findings are summed up by run, and not by cause.
        cause_count = len(findings) if is_old else _count_new_causes(report, verbose)
        if cause_count != len(findings):
            phrase = f"{count(cause_count, 'problem')} ({phrase})"
        phrases.append(phrase)
    return phrases


def _count_new_causes(report: Report, verbose: bool) -> int:
    new = [finding for finding in report.blocking if not finding.inherited]
    return len(finding_causes(report, new, verbose))
