"""Groups the things to look at by their cause, and says what each group is."""

from __future__ import annotations

from collections.abc import Sequence

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE
from recursive_gate.gate.report import Report
from recursive_gate.model.review import Attention, Kind, Review
from recursive_gate.report import causes
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

LABELS = {
    Kind.REQUIREMENT: "Not met",
    Kind.TESTS_FAILED: "Test results",
    Kind.TESTS_WEAKENED: "Tests weakened",
    Kind.NOT_DONE: "Planned, but not written",
    Kind.AMENDED: "Amended",
    Kind.FOLLOW_UP: "Follow-up",
    Kind.TESTS_REMOVED: "Tests removed",
    Kind.POLICY: "Policy changed",
    Kind.UNTESTED: "Changed after the last tests or QA",
    Kind.UNPLANNED: "Not in the plan",
    Kind.NO_RUN: "In no run",
    Kind.WARNING: "Warning",
}
_KIND_ORDER = {kind: index for index, kind in enumerate(Kind)}
# What the items of a kind are counted as. For the other kinds, it is the files that are counted.
_COUNTED_AS = {
    Kind.TESTS_FAILED: "result",
    Kind.AMENDED: "change",
    Kind.FOLLOW_UP: "run",
    Kind.WARNING: "warning",
}


def attention_causes(report: Report) -> list[list[Attention]]:
    """Return the items of each cause, in the brief's order. A cause's items share one kind."""
    rules = {finding.fingerprint: finding.rule for finding in report.findings}

    def key_of(item: Attention) -> causes.Key:
        if item.kind is Kind.WARNING:
            return item.kind, rules.get(item.fingerprint)
        return _key(item)

    items = _counted(_without_repeats(report))
    return causes.group_by_key(sorted(items, key=_place_in_brief), key_of)


def minor_paths(report: Report) -> dict[Kind, set[str]]:
    """Return, by kind, the paths of the items that a brief names but does not count."""
    items = _without_repeats(report)
    counted_kinds = {item.kind for item in _counted(items) if item.is_minor}
    paths: dict[Kind, set[str]] = {}
    for item in items:
        if item.is_minor and item.kind not in counted_kinds:
            paths.setdefault(item.kind, set()).add(item.path)
    return paths


def _counted(items: list[Attention]) -> list[Attention]:
    """Return the items that are not minor. If there are none, return the minor warnings."""
    counted = [item for item in items if not item.is_minor]
    return counted or [item for item in items if item.kind is Kind.WARNING]


def _without_repeats(report: Report) -> list[Attention]:
    """Return the items that tell a reader more than the errors and the other items do."""
    attention = (report.review or Review()).attention
    policy_paths = {item.path for item in attention if item.kind is Kind.POLICY}
    errors = _errors_shown_in_full(report)
    error_fingerprints = {finding.fingerprint for finding in errors}
    rewritten = {finding.path for finding in errors if finding.rule == "locked-edited"}

    items = []
    stated = set()
    for item in attention:
        if item.kind in (Kind.NO_RUN, Kind.UNPLANNED) and item.path in policy_paths:
            continue
        if item.kind is Kind.AMENDED and item.path in rewritten and not item.source:
            continue
        if item.kind is Kind.WARNING and item.fingerprint in error_fingerprints:
            continue  # --strict has made this warning an error.
        if item.kind is Kind.REQUIREMENT:
            # Several plans of one GSD phase may share a requirement and its verdict.
            statement = (item.path, item.line, item.message)
            if statement in stated:
                continue
            stated.add(statement)
        items.append(item)
    return items


def _errors_shown_in_full(report: Report) -> list[Finding]:
    # An old error may be only counted, and an audit lists only the first few of each rule.
    if report.kind != "check":
        return []
    return [finding for finding in report.blocking if not finding.inherited]


def _place_in_brief(item: Attention) -> tuple[int, bool]:
    return _KIND_ORDER[item.kind], item.path not in (CONFIG_FILE, WAIVERS_FILE)


def _key(item: Attention) -> causes.Key:
    """Return the key by which `causes.group_by_key` groups an item."""
    if item.kind in (Kind.REQUIREMENT, Kind.TESTS_FAILED, Kind.TESTS_WEAKENED):
        return item.kind, item.folder, item.message
    if item.kind is Kind.AMENDED and item.source:
        return item.kind, item.folder, item.path  # Each addendum gives a reason of its own.
    if item.kind is Kind.POLICY:
        # A change to the gate's own rules must not be lost in an update of some agent's skills.
        return item.kind, item.path in (CONFIG_FILE, WAIVERS_FILE)
    return item.kind, item.folder


def count_attention(report: Report) -> str:
    """Return a phrase such as "2 things to look at". With none, say what was compared."""
    review = report.review or Review()
    cause_count = len(attention_causes(report))
    if cause_count:
        return f"{count(cause_count, 'thing')} to look at"

    files = count(len({file.path for file in review.files}), "changed file")
    if review.runs:
        return f"compared {files} with the documents of {count(len(review.runs), 'run')}"
    return f"checked {files}; the change touches no run"


def extent(report: Report, cause: Sequence[Attention]) -> str:
    """Return how much a cause covers, such as "30 files in 2 runs"."""
    kind = cause[0].kind
    if kind is Kind.WARNING:
        return _describe_warnings(warnings_of(report, cause))

    if kind is Kind.REQUIREMENT:
        text = count(sum(item.requirement_count for item in cause), "requirement")
    elif kind in _COUNTED_AS:
        text = count(len(cause), _COUNTED_AS[kind])
    else:
        text = count(len({item.path for item in cause}), "file")
    run_count = len({item.folder for item in cause if item.folder})
    if run_count > 1 and kind is not Kind.FOLLOW_UP:
        text += f" in {run_count:,} runs"
    return text


def warnings_of(report: Report, cause: Sequence[Attention]) -> list[Finding]:
    """Return the findings that a cause of the kind WARNING stands for."""
    fingerprints = {item.fingerprint for item in cause}
    return [finding for finding in report.warnings if finding.fingerprint in fingerprints]


def _describe_warnings(warnings: list[Finding]) -> str:
    rule_count = len({finding.rule for finding in warnings})
    if rule_count > 1:
        return f"{len(warnings):,} of {rule_count} rules"
    if len(warnings) == 1:
        return warnings[0].message
    return causes.title(warnings)
