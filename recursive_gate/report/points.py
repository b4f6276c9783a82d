"""What a brief says, apart from how it is marked up."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename
from recursive_gate.gate.report import Report
from recursive_gate.model.review import Attention, Kind, Review, ReviewedFile, ReviewedRun
from recursive_gate.report.terminal import shorten
from recursive_gate.version import __version__
from recursive_gate.wording import count

_FOLDER_LINES = 8
_NAMES_IN_A_LINE = 4
_RUNS_WITH_TITLES = 3
_REQUIREMENTS_NAMED = 12
_TITLE_LENGTH = 70
_REASON_LENGTH = 400


class Name(str):
    """A path or an id, which is set as code."""


class Strong(str):
    """The words that a point leads with."""


Words = Sequence[str]


class Point(NamedTuple):
    words: Words
    details: Sequence[Point] = ()
    diff: tuple[str, ...] = ()


def things_to_look_at(review: Review) -> str:
    return f"{count(len(review.attention), 'thing')} to look at" if review.attention else "nothing to look at"


def attention(report: Report, review: Review) -> Iterator[Point]:
    """A point for each amended document, and for each other kind in each run."""
    groups: dict[tuple[Kind, str | None], list[Attention]] = {}
    for item in review.attention:
        groups.setdefault((item.kind, item.path if item.kind is Kind.AMENDED else item.folder), []).append(item)
    ids = {run.folder: run.id for run in review.runs}
    for (kind, _), items in groups.items():
        run = ids.get(items[0].folder or "")
        where = (" in ", Name(run)) if run and len(ids) > 1 else ()
        if kind is Kind.AMENDED:
            yield _amended(items, where)
        elif kind is Kind.POLICY:
            yield _policy(items)
        elif kind is Kind.NO_RUN and review.runless:
            yield _runless(report, review, len(items))
        else:
            yield _files((Strong(_TITLES[kind]), *where), [item.path for item in items])


_TITLES = {
    Kind.TESTS_REMOVED: "Tests removed",
    Kind.UNTESTED: "Changed after the last tests or QA",
    Kind.UNPLANNED: "Not in the plan",
    Kind.NO_RUN: "In no run",
}


def _policy(items: list[Attention]) -> Point:
    """The gate's own files each get a line, however many others came with them."""
    title = Strong("Policy changed")
    details, others = [], []
    for item in items:
        if len(items) <= _FOLDER_LINES or item.path in (CONFIG_FILE, WAIVERS_FILE):
            details.append(Point((Name(item.path), f": {item.message}")))
        else:
            others.append(item.path)
    if others:
        details += [Point(_folder(group)) for group in _by_folder(others)]
    return Point((title, ": ", *details[0].words)) if len(details) == 1 else Point((title,), details)


def _amended(items: list[Attention], where: Words) -> Point:
    title = (Strong("Amended"), " ", Name(basename(items[0].path)), *where)
    details = [Point(_why(item), diff=item.diff) for item in items]
    if len(details) == 1:
        return details[0]._replace(words=(*title, ": ", *details[0].words))
    return Point((*title, f", {len(items)} times"), details)


def _why(item: Attention) -> Words:
    if not item.source:
        return (item.message,)
    if item.source == item.path:
        return (said(item.reason),)
    return (said(item.reason), " (", Name(basename(item.source)), ")")


def said(reason: str) -> str:
    words = shorten(reason.replace("**", ""), _REASON_LENGTH)
    return f'"{words}"' if reason else "no reason is given"


def _runless(report: Report, review: Review, files: int) -> Point:
    rows = []
    for commit, paths in review.runless:
        author, date, subject = report.commits[commit]
        what = (Name(paths[0]),) if len(paths) == 1 else (count(len(paths), "file"),)
        rows.append(Point((f"{commit[:7]} {date[:10]} {author}: {shorten(subject, 100)} (", *what, ")")))
    size = f": {count(files, 'file')}, in {count(len(rows), 'commit')}"
    return Point((Strong(_TITLES[Kind.NO_RUN]), size), rows)


def _files(title: Words, paths: list[str]) -> Point:
    if len(paths) <= _NAMES_IN_A_LINE:
        return Point((*title, ": ", *_listed(paths)))
    return Point((*title, f": {count(len(paths), 'file')}"), [Point(_folder(group)) for group in _by_folder(paths)])


def _by_folder(paths: list[str]) -> list[list[str]]:
    """A few groups, each as narrow as there is room for. The largest is divided first."""
    groups, settled = [paths], list[list[str]]()
    while groups:
        largest = groups.pop(groups.index(max(groups, key=len)))
        parts = _divided(largest)
        has_room = len(groups) + len(settled) + len(parts) <= _FOLDER_LINES
        if len(largest) > _NAMES_IN_A_LINE and len(parts) > 1 and (has_room or largest is paths):
            groups += parts
        else:
            settled.append(largest)
    return sorted(settled)


def _divided(paths: list[str]) -> list[list[str]]:
    start = len(_shared_folder(paths))
    parts: dict[str, list[str]] = {}
    for path in paths:
        folder, slash, _ = path[start:].partition("/")
        parts.setdefault(folder if slash else "", []).append(path)
    return list(parts.values())


def _shared_folder(paths: list[str]) -> str:
    """With its last slash, or empty."""
    shared = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return f"{shared}/" if shared else ""


def _folder(paths: list[str]) -> Words:
    if len(paths) == 1:
        return (Name(paths[0]),)
    folder = _shared_folder(paths)
    names = [path.removeprefix(folder) for path in paths]
    start = ("in ", Name(folder), ": ") if folder else ()
    return (*start, *a_few(names))


def a_few(names: list[str]) -> Words:
    if len(names) <= _NAMES_IN_A_LINE + 1:
        return _listed(names)
    shown = names[: _NAMES_IN_A_LINE - 1]
    return (*_listed(shown), f" and {len(names) - len(shown):,} more")


def _listed(names: Iterable[str]) -> Words:
    return [piece for name in names for piece in (", ", Name(name))][1:]


def runs(review: Review) -> Iterator[Point]:
    queued = [run.id for run in review.runs if run.is_queued]
    begun = [run for run in review.runs if not run.is_queued]
    has_room = len(begun) <= _RUNS_WITH_TITLES
    for run in begun:
        sentences = [_requirements(run, has_room), _qa(run), _approvals(run)]
        if run.next_step:
            sentences.append(f"Unfinished: {run.next_step}")
        elif run.waits_for:
            sentences.append(f"Unfinished: {run.waits_for} is next")
        said = "".join(f" {sentence}." for sentence in sentences if sentence)
        yield Point((Strong("Run"), " ", Name(run.id), f":{said}" if said else ""))
    if queued:
        yield Point((Strong("Not begun"), ": ", *a_few(queued)))


def _requirements(run: ReviewedRun, with_titles: bool) -> str:
    titles = dict(run.titles) if with_titles else {}
    named = [f"{name} {shorten(titles.get(name, '').rstrip('.'), _TITLE_LENGTH)}".strip() for name in run.requirements]
    separator = "; " if any(titles.values()) else ", "
    listed = separator.join(named[:_REQUIREMENTS_NAMED])
    more = len(named) - _REQUIREMENTS_NAMED
    return f"{listed} and {more:,} more" if more > 0 else listed


def _qa(run: ReviewedRun) -> str:
    mode, name = run.qa
    if not mode and not name:
        return ""
    by = f"signed off by {shorten(name, _TITLE_LENGTH).removesuffix('.')}" if name else "no sign-off"
    typed = " (typed, not signed)" if name and run.approvals and run.qa_path not in dict(run.approvals) else ""
    return f"QA: {mode}, {by}{typed}" if mode else f"QA: {by}{typed}"


def _approvals(run: ReviewedRun) -> str:
    signed: dict[str, list[str]] = {}
    for path, by in run.approvals:
        signed.setdefault(by, []).append(basename(path))
    return "; ".join(f"Approved with the key of {by}: {', '.join(names)}" for by, names in signed.items())


def files(review: Review) -> Iterator[Point]:
    """A point for each list, with its files."""
    groups: dict[tuple[str, str], list[ReviewedFile]] = {}
    for file in review.files:
        groups.setdefault((file.folder or "", file.listed_in or ""), []).append(file)
    unplanned = {(item.path, item.folder) for item in review.attention if item.kind is Kind.UNPLANNED}
    for _, rows in sorted(groups.items()):
        run, listed_in = rows[0].run, rows[0].listed_in
        if run is None:
            title: Words = ("In no run",)
        elif listed_in is None:
            title = (Name(run), ", in no list")
        else:
            title = (Name(run), ", listed in ", Name(basename(listed_in)))
        yield Point(title, [Point(_file(row, (row.path, row.folder) in unplanned)) for row in rows])


def _file(row: ReviewedFile, is_unplanned: bool) -> Words:
    origin = (" from ", Name(row.old_path)) if row.old_path else ()
    return (Name(row.path), f" {row.change}", *origin, ", not in the plan" if is_unplanned else "")


def other_addenda(review: Review) -> Iterator[Point]:
    """Those that are not among the things to look at."""
    shown = {item.source for item in review.attention}
    details = [
        Point((Name(basename(addendum.path)), f": {said(addendum.reason)}"))
        for addendum in review.addenda
        if addendum.path not in shown
    ]
    if details:
        yield Point(("Addenda",), details)


def provenance(report: Report, review: Review) -> Words:
    """What the record of a release needs, to be checked again."""
    compared = report.compared
    ends = "..".join(commit[:12] for commit in (compared.base_commit, compared.head_commit) if commit)
    words = [f"recursive-gate {__version__} judged {ends or 'an empty history'} under "]
    for place, (path, blob) in enumerate(review.policy):
        words += [" and " if place else "", Name(path), f" (blob {blob[:12]})"]
    if not review.policy:
        words.append("the default policy")
    return [*words, ", failing on warnings too." if report.strict else "."]
