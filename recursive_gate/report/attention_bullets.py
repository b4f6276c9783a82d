"""Turns the things to look at into bullets, one for each cause."""

from __future__ import annotations

import sys

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename
from recursive_gate.gate.report import Report
from recursive_gate.model.review import Attention, Kind, Review
from recursive_gate.report import causes
from recursive_gate.report.attention_causes import LABELS, attention_causes, extent, warnings_of
from recursive_gate.report.bullets import (
    Bold,
    Bullet,
    Code,
    Spans,
    abbreviated_list,
    folder_bullets,
    with_children,
)
from recursive_gate.report.finding_bullets import cause_children
from recursive_gate.report.terminal import shorten
from recursive_gate.rules.finding import Finding
from recursive_gate.wording import count

# Each item of these kinds has something of its own to say. The others only name a file.
_KINDS_WITH_MESSAGES = (
    Kind.REQUIREMENT,
    Kind.TESTS_FAILED,
    Kind.TESTS_WEAKENED,
    Kind.FOLLOW_UP,
)
_MAX_CHILDREN = 3
_MAX_FILES_ON_A_LINE = 4
_MAX_SUBJECT_LENGTH = 100
_MAX_REASON_LENGTH = 400
_MAX_MESSAGE_LENGTH = 300


def attention_bullets(report: Report, verbose: bool, folded: bool) -> list[Bullet]:
    """Return a bullet for each cause. With `folded`, none of their children is shown at first."""
    shown = _MAX_CHILDREN
    if verbose:
        shown = sys.maxsize
    elif folded:
        shown = 0
    writer = _BulletWriter(report, shown)
    return [writer.bullet(cause) for cause in attention_causes(report)]


def quote_reason(reason: str) -> str:
    """Return an amendment's reason in quotes, or say that it has none."""
    if not reason:
        return "no reason is given"
    text = shorten(reason.replace("**", ""), _MAX_REASON_LENGTH)
    return f'"{text}"'


class _BulletWriter:
    """Writes the bullet for one cause. `shown` is how many of its children are not folded."""

    def __init__(self, report: Report, shown: int) -> None:
        self._report = report
        self._review = report.review or Review()
        self._shown = shown
        self._run_ids = {run.folder: run.id for run in self._review.runs}

    def bullet(self, cause: list[Attention]) -> Bullet:
        kind = cause[0].kind
        if kind is Kind.WARNING:
            return self._warnings(cause)
        if kind is Kind.AMENDED:
            return self._amendments(cause)
        if kind is Kind.POLICY:
            return self._policy(cause)
        if kind is Kind.NO_RUN and self._review.runless:
            return self._commits_without_run(cause)
        if kind not in _KINDS_WITH_MESSAGES:
            return self._files(cause)
        if len(cause) == 1:
            return self._message(cause[0], self._in_run(cause))

        if kind is Kind.TESTS_WEAKENED and len({item.message for item in cause}) == 1:
            files = abbreviated_list([item.path for item in cause])
            message = shorten(cause[0].message, _MAX_MESSAGE_LENGTH)
            return Bullet([Bold(LABELS[kind]), " in ", *files, f": in each, {message}"])

        in_one_run = bool(self._in_run(cause))
        children = []
        for item in cause:
            in_run = [] if in_one_run else self._in_run([item])
            children.append(self._message(item, in_run, with_label=False))
        return self._group(cause, children)

    def _group(self, cause: list[Attention], children: list[Bullet]) -> Bullet:
        spans = [*self._label(cause), f": {extent(self._report, cause)}"]
        return with_children(spans, children, self._shown)

    def _label(self, cause: list[Attention]) -> Spans:
        return [Bold(LABELS[cause[0].kind]), *self._in_run(cause)]

    def _in_run(self, items: list[Attention]) -> Spans:
        """Return " in 07-login", if the items are of one run and the brief has several."""
        folders = {item.folder for item in items}
        run_id = self._run_ids.get(items[0].folder or "")
        if len(folders) > 1 or not run_id or len(self._run_ids) == 1:
            return []
        return [" in ", Code(run_id)]

    def _message(self, item: Attention, in_run: Spans, with_label: bool = True) -> Bullet:
        """Return a bullet such as "Tests failed: 12 of 40 (04-test-summary.md:18)"."""
        label = Bold(LABELS[item.kind])
        message = shorten(item.message, _MAX_MESSAGE_LENGTH)
        if item.kind is Kind.TESTS_WEAKENED:
            prefix = [label, " in "] if with_label else []
            return Bullet([*prefix, Code(item.path), f": {message}"])
        if item.kind is Kind.FOLLOW_UP:
            prefix = [label, ": "] if with_label else []
            return Bullet([*prefix, message])

        name = basename(item.path)
        if in_run and name.startswith(in_run[-1]):
            in_run = []  # A story's file is named after its run.
        place = Code(f"{name}:{item.line}" if item.line else name)
        return Bullet([message[:1].upper() + message[1:], " (", place, *in_run, ")"])

    def _files(self, cause: list[Attention]) -> Bullet:
        """Return a bullet that lists a few files on its line, or many under it."""
        by_run: dict[str, list[str]] = {}
        for item in cause:
            by_run.setdefault(item.folder or "", []).append(item.path)
        if len(by_run) > 1:
            children = []
            for folder, paths in by_run.items():
                run = Code(self._run_ids.get(folder, folder) or "no run")
                children.append(Bullet([run, ": ", *abbreviated_list(paths)]))
            return self._group(cause, children)

        paths = [item.path for item in cause]
        if len(paths) <= _MAX_FILES_ON_A_LINE:
            return Bullet([*self._label(cause), ": ", *abbreviated_list(paths)])
        return self._group(cause, self._path_bullets(paths))

    def _path_bullets(self, paths: list[str]) -> list[Bullet]:
        if self._shown > _MAX_CHILDREN:
            return [Bullet([Code(path)]) for path in paths]
        return folder_bullets(paths)

    def _warnings(self, cause: list[Attention]) -> Bullet:
        warnings = warnings_of(self._report, cause)
        label = Bold(LABELS[Kind.WARNING])
        if len(cause) == 1:
            item = cause[0]
            place = Code(f"{item.path}:{item.line}" if item.line else item.path)
            return Bullet([label, " ", place, f": {shorten(item.message, _MAX_MESSAGE_LENGTH)}"])

        groups = causes.finding_causes(self._report, warnings)
        if len({finding.rule for finding in warnings}) == 1:
            children = cause_children(warnings)
        else:
            label = Bold("Warnings")
            children = [_warning_line(group) for group in groups]
        return with_children([label, f": {extent(self._report, cause)}"], children, self._shown)

    def _amendments(self, cause: list[Attention]) -> Bullet:
        first = cause[0]
        if len({item.path for item in cause}) > 1:
            in_one_run = len({item.folder for item in cause}) == 1
            children = []
            for item in cause:
                in_run = [] if in_one_run or not item.source else self._in_run([item])
                spans = [Code(self._document_name(item)), *in_run, ": ", *_amendment_reason(item)]
                # The diffs of several runs would make the list too long to read.
                children.append(Bullet(spans, diff=item.diff if in_one_run else ()))
            return self._group(cause, children)

        title = [Bold(LABELS[Kind.AMENDED]), " ", Code(self._document_name(first))]
        if first.source:
            title += self._in_run(cause)  # Any other message names its run.
        if len(cause) == 1:
            return Bullet([*title, ": ", *_amendment_reason(first)], diff=first.diff)
        children = [Bullet(_amendment_reason(item), diff=item.diff) for item in cause]
        return with_children([*title, f", {len(cause)} times"], children, self._shown)

    def _document_name(self, item: Attention) -> str:
        """Return a document's path within its run. A run may have several files called spec.md."""
        if item.folder and item.path.startswith(f"{item.folder}/"):
            return item.path.removeprefix(f"{item.folder}/")
        return basename(item.path) if item.folder else item.path

    def _policy(self, cause: list[Attention]) -> Bullet:
        lines = [Bullet([Code(item.path), f": {item.message}"]) for item in cause]
        if len(cause) == 1:
            return Bullet([*self._label(cause), ": ", *lines[0].spans])
        if len(cause) <= self._shown + 1:
            return self._group(cause, lines)

        # Whatever else is folded, a reviewer is shown that the gate's own rules changed.
        gate_file_lines = []
        other_paths = []
        for item, line in zip(cause, lines, strict=True):
            if item.path in (CONFIG_FILE, WAIVERS_FILE):
                gate_file_lines.append(line)
            else:
                other_paths.append(item.path)
        bullet = self._group(cause, folder_bullets(other_paths) if other_paths else [])
        return bullet._replace(children=[*gate_file_lines, *bullet.children])

    def _commits_without_run(self, cause: list[Attention]) -> Bullet:
        shown_paths = {item.path for item in cause}
        children = []
        for commit, paths in self._review.runless:
            if shown_paths.isdisjoint(paths):
                continue
            author = self._report.commits[commit]
            subject = shorten(author.subject, _MAX_SUBJECT_LENGTH)
            description = f"{commit[:7]} {author.date[:10]} {author.author}: {subject}"
            files = Code(paths[0]) if len(paths) == 1 else count(len(paths), "file")
            children.append(Bullet([f"{description} (", files, ")"]))

        totals = f": {extent(self._report, cause)}, in {count(len(children), 'commit')}"
        return with_children([*self._label(cause), totals], children, self._shown)


def _warning_line(group: list[Finding]) -> Bullet:
    if len(group) == 1:
        return Bullet([Code(group[0].path), f": {group[0].message}"])
    return Bullet([causes.title(group)])


def _amendment_reason(item: Attention) -> Spans:
    if not item.source:
        return [item.message]
    if item.source == item.path:
        return [quote_reason(item.reason)]
    return [quote_reason(item.reason), " (", Code(basename(item.source)), ")"]
