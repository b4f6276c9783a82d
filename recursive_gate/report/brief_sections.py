"""Turns a `Review` into the sections of the brief, as bullets for any output format."""

from __future__ import annotations

from recursive_gate.files import basename
from recursive_gate.gate.report import Report
from recursive_gate.model.review import (
    Kind,
    Review,
    ReviewedFile,
    ReviewedRun,
    group_by_run,
    total_lines,
)
from recursive_gate.report.attention_bullets import quote_reason
from recursive_gate.report.attention_causes import attention_causes, count_attention, minor_paths
from recursive_gate.report.bullets import (
    Bold,
    Bullet,
    Code,
    Spans,
    abbreviated_list,
    with_children,
)
from recursive_gate.report.causes import count_blocking
from recursive_gate.report.run_summary import summarize_run
from recursive_gate.report.terminal import shorten
from recursive_gate.version import __version__
from recursive_gate.wording import count

# With more runs than this, a range is long: its record leads with counts, and folds its lists.
_MAX_RUNS_LISTED = 10
_MAX_UNFINISHED_SHOWN = 5
# With more runs than this, requirements are only counted.
_MAX_RUNS_WITH_TITLES = 3
_MAX_REQUIREMENTS_NAMED = 12
_MAX_TITLE_LENGTH = 70
_MINOR_TITLES = {
    Kind.AMENDED: "Minor revisions of: ",
    Kind.UNPLANNED: "Tests and prose that are not in the plan: ",
    Kind.NO_RUN: "Minor changes in no run: ",
    Kind.POLICY: "Routine updates of: ",
    Kind.WARNING: "Minor warnings in: ",
}


def headline(report: Report, verbose: bool) -> str:
    """Return a count of the causes, such as "2 errors, 1 thing to look at"."""
    parts = count_blocking(report, verbose)
    if report.review and (attention_causes(report) or not parts):
        parts.append(count_attention(report))
    return ", ".join(parts).capitalize()


def is_long(review: Review) -> bool:
    """Return whether the range has too many runs or commits to give a line to each."""
    begun = [run for run in review.runs if not run.is_queued]
    return len(begun) > _MAX_RUNS_LISTED or len(review.runless) > _MAX_RUNS_LISTED


def totals(review: Review) -> str:
    """Return a sentence such as "12 runs: 10 finished, 2 unfinished. 340 files changed."."""
    queued = sum(run.is_queued for run in review.runs)
    unfinished = len(_unfinished_runs(review))
    counts = {
        "finished": len(review.runs) - queued - unfinished,
        "unfinished": unfinished,
        "not begun": queued,
    }
    parts = [f"{number:,} {state}" for state, number in counts.items() if number]
    runs = count(len(review.runs), "run")
    if parts:
        runs += f": {', '.join(parts)}"
    return f"{runs}. {count(len({file.path for file in review.files}), 'file')} changed."


def unfinished_bullets(review: Review) -> list[Bullet]:
    """Return a bullet that lists the runs which are not finished, if there are any."""
    children = []
    for run in _unfinished_runs(review):
        next_step = run.next_step or f"{run.waits_for} is next"
        children.append(Bullet([Code(run.id), f": {next_step}"]))
    if not children:
        return []
    title = [Bold("Unfinished"), f": {count(len(children), 'run')}"]
    return [with_children(title, children, _MAX_UNFINISHED_SHOWN)]


def _unfinished_runs(review: Review) -> list[ReviewedRun]:
    return [run for run in review.runs if run.waits_for and not run.is_queued]


def run_bullets(review: Review) -> list[Bullet]:
    """Return a bullet for each run that has begun, and one for the rest."""
    begun = [run for run in review.runs if not run.is_queued]
    with_titles = len(begun) <= _MAX_RUNS_WITH_TITLES
    files = group_by_run(review.files)
    bullets = [_run_bullet(run, files.get(run.folder, []), with_titles) for run in begun]

    queued_ids = [run.id for run in review.runs if run.is_queued]
    if queued_ids:
        bullets.append(Bullet([Bold("Not begun"), ": ", *abbreviated_list(queued_ids)]))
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


def aside_bullets(report: Report) -> list[Bullet]:
    """Return a bullet for each kind of minor item, and one for what `ignore-paths` hides."""
    review = report.review or Review()
    minor = minor_paths(report)
    bullets = []
    for kind, minor_title in _MINOR_TITLES.items():
        if kind in minor:
            bullets.append(Bullet([minor_title, *abbreviated_list(sorted(minor[kind]))]))
    if review.ignored:
        title = ["Not checked, because of ", Code("ignore-paths"), ": "]
        bullets.append(Bullet([*title, *abbreviated_list(list(review.ignored))]))
    return bullets


def other_addenda_bullet(review: Review) -> Bullet | None:
    """Return a bullet with the addenda that `attention_bullets` does not show, if there are any."""
    already_shown = {item.source for item in review.attention}
    children = []
    for addendum in review.addenda:
        if addendum.path not in already_shown:
            name = Code(basename(addendum.path))
            children.append(Bullet([name, f": {quote_reason(addendum.reason)}"]))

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
