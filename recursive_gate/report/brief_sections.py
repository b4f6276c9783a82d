"""Turns a `Review` into the sections of the brief, as bullets for any output format."""

from __future__ import annotations

from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename
from recursive_gate.gate.report import Report
from recursive_gate.model.review import (
    Attention,
    Kind,
    Review,
    ReviewedFile,
    ReviewedRun,
    group_by_run,
    total_lines,
)
from recursive_gate.report.bullets import (
    MAX_FOLDER_BULLETS,
    Bold,
    Bullet,
    Code,
    Spans,
    abbreviated_list,
    folder_bullets,
    paths_bullet,
)
from recursive_gate.report.run_summary import summarize_run
from recursive_gate.report.terminal import shorten
from recursive_gate.version import __version__
from recursive_gate.wording import count

_ATTENTION_TITLES = {
    Kind.REQUIREMENT: "Requirement",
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
# Each item of these kinds has something of its own to say, so it is shown with its message.
_KINDS_WITH_MESSAGES = (
    Kind.REQUIREMENT,
    Kind.TESTS_FAILED,
    Kind.TESTS_WEAKENED,
    Kind.FOLLOW_UP,
    Kind.WARNING,
)

# With more runs than this, requirements are only counted.
_MAX_RUNS_WITH_TITLES = 3
_MAX_REQUIREMENTS_NAMED = 12
_MAX_TITLE_LENGTH = 70
_MAX_SUBJECT_LENGTH = 100
_MAX_REASON_LENGTH = 400
_MAX_MESSAGE_LENGTH = 300


def attention_count(review: Review) -> str:
    """Return a phrase such as "2 things to look at". With none, say what was compared."""
    if review.attention:
        return f"{count(len(review.attention), 'thing')} to look at"

    files = count(len({file.path for file in review.files}), "changed file")
    if review.runs:
        return f"compared {files} with the documents of {count(len(review.runs), 'run')}"
    return f"checked {files}; the change touches no run"


def attention_bullets(report: Report, review: Review) -> list[Bullet]:
    """Return a bullet for each amended document, and for each other kind of item in each run."""
    groups: dict[tuple[Kind, str | None], list[Attention]] = {}
    for item in review.attention:
        if item.kind is Kind.AMENDED:
            groups.setdefault((item.kind, item.path), []).append(item)
        else:
            groups.setdefault((item.kind, item.folder), []).append(item)

    run_ids = {run.folder: run.id for run in review.runs}
    bullets = []
    for items in groups.values():
        kind = items[0].kind
        run_id = run_ids.get(items[0].folder or "")
        # Name the run only if there are several.
        in_run: Spans = []
        if run_id and len(run_ids) > 1:
            in_run = [" in ", Code(run_id)]

        if kind is Kind.AMENDED:
            bullets.append(_amended_bullet(items, in_run))
        elif kind in _KINDS_WITH_MESSAGES:
            bullets += [_message_bullet(item, in_run) for item in items]
        elif kind is Kind.POLICY:
            bullets.append(_policy_bullet(items))
        elif kind is Kind.NO_RUN and review.runless:
            bullets.append(_commits_without_run_bullet(report, review, len(items)))
        else:
            title = [Bold(_ATTENTION_TITLES[kind]), *in_run]
            bullets.append(paths_bullet(title, [item.path for item in items]))
    return bullets


def _message_bullet(item: Attention, in_run: Spans) -> Bullet:
    """Return a bullet such as "Tests failed: 12 of 40 (04-test-summary.md:18)"."""
    title = Bold(_ATTENTION_TITLES[item.kind])
    message = shorten(item.message, _MAX_MESSAGE_LENGTH)
    if item.kind is Kind.TESTS_WEAKENED:
        return Bullet([title, " in ", Code(item.path), f": {message}"])
    if item.kind is Kind.FOLLOW_UP:
        return Bullet([title, f": {message}"])

    line = f":{item.line}" if item.line else ""
    if item.kind is Kind.WARNING:
        return Bullet([title, " ", Code(item.path + line), f": {message}"])
    place = Code(basename(item.path) + line)
    return Bullet([message[:1].upper() + message[1:], " (", place, *in_run, ")"])


def _amended_bullet(items: list[Attention], in_run: Spans) -> Bullet:
    """Return the bullet for the amendments to one document."""
    title = [Bold(_ATTENTION_TITLES[Kind.AMENDED]), " ", Code(basename(items[0].path)), *in_run]
    if len(items) == 1:
        return Bullet([*title, ": ", *_amendment_reason(items[0])], diff=items[0].diff)

    children = [Bullet(_amendment_reason(item), diff=item.diff) for item in items]
    return Bullet([*title, f", {len(items)} times"], children)


def _amendment_reason(item: Attention) -> Spans:
    if not item.source:
        return [item.message]
    if item.source == item.path:
        return [_quote_reason(item.reason)]
    return [_quote_reason(item.reason), " (", Code(basename(item.source)), ")"]


def _quote_reason(reason: str) -> str:
    if not reason:
        return "no reason is given"
    text = shorten(reason.replace("**", ""), _MAX_REASON_LENGTH)
    return f'"{text}"'


def _policy_bullet(items: list[Attention]) -> Bullet:
    """Return the bullet for changed policy files.

    If there are many, they are grouped by folder. The gate's own files always get a line each.
    """
    children = []
    grouped_paths = []
    for item in items:
        if len(items) <= MAX_FOLDER_BULLETS or item.path in (CONFIG_FILE, WAIVERS_FILE):
            children.append(Bullet([Code(item.path), f": {item.message}"]))
        else:
            grouped_paths.append(item.path)
    if grouped_paths:
        children += folder_bullets(grouped_paths)

    title = Bold(_ATTENTION_TITLES[Kind.POLICY])
    if len(children) == 1:
        return Bullet([title, ": ", *children[0].spans])
    return Bullet([title], children)


def _commits_without_run_bullet(report: Report, review: Review, file_count: int) -> Bullet:
    children = []
    for commit, paths in review.runless:
        author = report.commits[commit]
        subject = shorten(author.subject, _MAX_SUBJECT_LENGTH)
        description = f"{commit[:7]} {author.date[:10]} {author.author}: {subject}"
        files = count(len(paths), "file")
        if len(paths) == 1:
            files = Code(paths[0])
        children.append(Bullet([f"{description} (", files, ")"]))

    totals = f": {count(file_count, 'file')}, in {count(len(children), 'commit')}"
    return Bullet([Bold(_ATTENTION_TITLES[Kind.NO_RUN]), totals], children)


def run_bullets(review: Review) -> list[Bullet]:
    """Return a bullet for each run that has begun, one for the rest, and one for ignored files."""
    begun = [run for run in review.runs if not run.is_queued]
    with_titles = len(begun) <= _MAX_RUNS_WITH_TITLES
    files = group_by_run(review.files)
    bullets = [_run_bullet(run, files.get(run.folder, []), with_titles) for run in begun]

    queued_ids = [run.id for run in review.runs if run.is_queued]
    if queued_ids:
        bullets.append(Bullet([Bold("Not begun"), ": ", *abbreviated_list(queued_ids)]))
    ignored = _ignored_bullet(review)
    if ignored:
        bullets.append(ignored)
    return bullets


def _run_bullet(run: ReviewedRun, files: list[ReviewedFile], with_titles: bool) -> Bullet:
    children = []
    if with_titles and run.titles:
        children.append(Bullet([f"Asked for: {_describe_requirements(run)}"]))
    return Bullet([Bold("Run"), " ", Code(run.id), f": {summarize_run(run, files)}"], children)


def _describe_requirements(run: ReviewedRun) -> str:
    """Return a phrase such as "R1 Log in; R2 Log out"."""
    requirements = []
    for requirement_id, title in run.titles[:_MAX_REQUIREMENTS_NAMED]:
        requirements.append(_label(requirement_id, title))

    text = "; ".join(requirements)
    omitted = len(run.titles) - len(requirements)
    if omitted:
        text += f" and {omitted:,} more"
    return text


def _label(requirement_id: str, title: str) -> str:
    if title == requirement_id:
        return title
    return f"{requirement_id} {shorten(title.rstrip('.'), _MAX_TITLE_LENGTH)}".strip()


def file_bullets(review: Review) -> list[Bullet]:
    """Return a bullet for each file list, with the changed files that it covers as children."""
    groups: dict[tuple[str, str], list[ReviewedFile]] = {}
    for file in review.files:
        groups.setdefault((file.folder or "", file.listed_in or ""), []).append(file)

    unplanned = set()
    for item in review.attention:
        if item.kind is Kind.UNPLANNED:
            unplanned.add((item.path, item.folder))

    bullets = []
    for key in sorted(groups):
        files = groups[key]
        children = [_file_bullet(file, (file.path, file.folder) in unplanned) for file in files]
        bullets.append(Bullet(_file_list_title(files[0]), children))
    return bullets


def _file_list_title(file: ReviewedFile) -> Spans:
    if file.run is None:
        return ["In no run"]
    if file.listed_in is None:
        return [Code(file.run), ", in no list"]
    return [Code(file.run), ", listed in ", Code(basename(file.listed_in))]


def _file_bullet(file: ReviewedFile, is_unplanned: bool) -> Bullet:
    spans = [Code(file.path), f" {file.change}"]
    if file.old_path:
        spans += [" from ", Code(file.old_path)]
    lines = total_lines([file])
    if lines:
        spans.append(f", {lines}")
    if is_unplanned:
        spans.append(", not in the plan")
    return Bullet(spans)


def _ignored_bullet(review: Review) -> Bullet | None:
    """Return a bullet with the changed files that `ignore-paths` hides, if there are any."""
    if not review.ignored:
        return None
    return paths_bullet(["Not checked, because of ", Code("ignore-paths")], list(review.ignored))


def other_addenda_bullet(review: Review) -> Bullet | None:
    """Return a bullet with the addenda that `attention_bullets` does not show, if there are any."""
    already_shown = {item.source for item in review.attention}
    children = []
    for addendum in review.addenda:
        if addendum.path not in already_shown:
            name = Code(basename(addendum.path))
            children.append(Bullet([name, f": {_quote_reason(addendum.reason)}"]))

    if not children:
        return None
    return Bullet(["Addenda"], children)


def provenance(report: Report, review: Review) -> Spans:
    """Return a sentence with the version, commits and policy that it takes to repeat an audit."""
    compared = report.compared
    commits = [commit[:12] for commit in (compared.base_commit, compared.head_commit) if commit]
    commit_range = "..".join(commits) or "an empty history"
    spans = [f"recursive-gate {__version__} judged {commit_range} under "]

    if not review.policy:
        spans.append("the default policy")
    for index, (path, blob) in enumerate(review.policy):
        if index > 0:
            spans.append(" and ")
        spans += [Code(path), f" (blob {blob[:12]})"]

    if report.strict:
        spans.append(", failing on warnings too")
    spans.append(".")
    return spans
