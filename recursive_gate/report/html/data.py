"""Builds the JSON that is embedded in the page. `scripts/report.js` reads it.

Two things keep it small. Long lists of objects are stored as tables (see `_as_table`), and commits
and runs are referred to by their index in "commits" and "runs".
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlsplit

from recursive_gate.documents.shortening import is_shortened, limit_diff_lines, limit_diff_width
from recursive_gate.files import STEM
from recursive_gate.gate.evidence import DIFF_LINES, LINE_LENGTH
from recursive_gate.gate.report import Report
from recursive_gate.model.requirements import TracedRequirement
from recursive_gate.model.review import (
    Attention,
    Kind,
    Review,
    ReviewedFile,
    ReviewedRun,
    group_by_run,
    total_lines,
)
from recursive_gate.model.story import FileRow, Story
from recursive_gate.report import attention_causes, summary
from recursive_gate.report.html.highlights import RULE_RANKS, display_level, highlights
from recursive_gate.report.html.stages import (
    end_stage_names,
    failure_reasons,
    run_health,
    stage_names,
    stage_of,
)
from recursive_gate.report.run_summary import summarize_run
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Rule
from recursive_gate.version import __version__
from recursive_gate.views.members import folder_on_disk
from recursive_gate.wording import plural

JsonObject = dict[str, Any]

_COMMIT_PATH_BY_HOST = {"github.com": "/commit/", "gitlab.com": "/-/commit/"}
# The messages of these kinds are all alike, so a list of them shows only the paths.
_KINDS_THAT_ONLY_NAME_A_FILE = (
    Kind.NOT_DONE,
    Kind.TESTS_REMOVED,
    Kind.UNTESTED,
    Kind.UNPLANNED,
    Kind.NO_RUN,
)
# How many characters of diffs the page may hold. There has to be a limit, because a formatter can
# rewrite every document of every run.
DIFF_BUDGET = 3_000_000


def page_data(report: Report) -> JsonObject:
    """Return all that the page shows of the report."""
    encoder = _PageEncoder(report)
    commits = [{"id": commit, **author._asdict()} for commit, author in report.commits.items()]
    run_noun = _run_noun(report.stories)
    data = {
        "version": __version__,
        "kind": report.kind,
        "ok": report.ok,
        "strict": report.strict,
        "project": report.project,
        "subject": summary.describe_range(report),
        "head": encoder.commit_index(report.compared.head_commit),
        "commitAddress": commit_url_prefix(report.remote),
        "hasLocks": _has_lock_headers(report),
        "runNoun": {"singular": run_noun, "plural": plural(run_noun)},
        "checks": [outcome._asdict() for outcome in summary.group_outcomes(report)],
        "notes": summary.notes_with_advice(report),
        "rules": [_rule_fields(report, rule) for rule in RULES.values()],
        "stages": stage_names(report.stories),
        "endStages": end_stage_names(report.stories),
        "highlights": [highlight._asdict() for highlight in highlights(report)],
        "commits": _as_table(commits),
        "runs": encoder.runs(),
        # The findings come before the review, so that they get the diff budget first.
        "findings": _as_table(encoder.findings()),
        "review": encoder.review(report.review),
    }
    cleaned: JsonObject = _clean_strings(data)
    return cleaned


def commit_url_prefix(remote: str) -> str:
    """Return the URL that links to a commit once its id is appended, or "" for an unknown host."""
    url = urlsplit(remote)
    host = url.netloc.lower()
    if url.scheme != "https" or host not in _COMMIT_PATH_BY_HOST:
        return ""
    return remote + _COMMIT_PATH_BY_HOST[host]


def _has_lock_headers(report: Report) -> bool:
    if report.stories:
        return not all(story.by_git for story in report.stories)
    return report.review is None or report.review.has_locks


def _run_noun(stories: Sequence[Story]) -> str:
    """Return the workflow's word for a run that is one document, such as "story", or else "run"."""
    nouns = set()
    for story in stories:
        if story.folder.endswith(STEM) and story.members:
            nouns.add(story.members[0].called)
        else:
            nouns.add("")
    if len(nouns) == 1:
        return nouns.pop() or "run"
    return "run"


def _rule_fields(report: Report, rule: Rule) -> JsonObject:
    return {
        "id": rule.id,
        "group": rule.group,
        "default": str(rule.default),
        "summary": rule.summary,
        "gravity": RULE_RANKS[rule.id],
        "checked": rule.id in report.rules,
    }


class _PageEncoder:
    """Encodes the parts of a report that refer to commits or runs, or that use the diff budget."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._diff_budget = DIFF_BUDGET
        self._commit_indexes = {commit: index for index, commit in enumerate(report.commits)}

        new_folders = {}
        for story in report.stories:
            for old_folder in story.former_folders:
                new_folders[old_folder] = story.folder

        # A run that was moved is listed once, and its former folders share its index.
        self._run_ids: dict[str, str] = {}
        self._run_indexes: dict[str, int] = {}
        for folder, run_id in sorted(_run_ids_by_folder(report).items()):
            if folder not in new_folders:
                self._run_indexes[folder] = len(self._run_ids)
                self._run_ids[folder] = run_id
        for old_folder, new_folder in new_folders.items():
            self._run_indexes[old_folder] = self._run_indexes[new_folder]

    def commit_index(self, commit: str | None) -> int | None:
        return self._commit_indexes.get(commit or "")

    def run_index(self, folder: str | None) -> int | None:
        return self._run_indexes.get(folder or "")

    def findings(self) -> list[JsonObject]:
        # A finding's `blobs` are the text before a rewrite and the text after it.
        commit_by_new_text = {}
        for finding in self._report.findings:
            if finding.blobs:
                commit_by_new_text[finding.path, finding.blobs[1]] = finding.commit

        encoded = []
        for finding in self._report.findings:
            # A second rewrite is compared with the first, so name the commit that made the first.
            previous_rewrite = None
            if finding.blobs:
                previous_rewrite = commit_by_new_text.get((finding.path, finding.blobs[0]))
            encoded.append(self._finding_fields(finding, previous_rewrite))
        return encoded

    def _finding_fields(self, finding: Finding, previous_rewrite: str | None) -> JsonObject:
        diff = self._spend_budget_on(finding.diff)
        is_cut = diff != finding.diff or is_shortened(diff)

        # With the blob ids, the page offers a git command for the whole diff. Only an audit can
        # do that, because the text that a check saw may not be in git yet.
        blobs: tuple[str, ...] = ()
        if is_cut and self._report.kind == "audit":
            blobs = finding.blobs

        files = finding.files
        if files == (finding.path,):
            files = ()
        name = finding.path
        if finding.run and finding.folder:
            name = _relative_to_run(finding.path, finding.folder)

        commit = finding.commit or self._report.last_commits.get(finding.fingerprint)

        return {
            "id": finding.fingerprint,
            "rule": finding.rule,
            "level": display_level(self._report, finding),
            "isOld": finding.inherited,
            "path": finding.path,
            "name": name,
            "line": finding.line,
            "message": finding.message,
            "hint": finding.hint,
            "note": finding.note,
            "reason": finding.reason,
            "files": files,
            "run": self.run_index(finding.folder),
            "commit": self.commit_index(commit),
            "sealedIn": self.commit_index(finding.sealed_in),
            "resolvedIn": self.commit_index(finding.resolved_in),
            "rewrittenIn": self.commit_index(previous_rewrite),
            "diff": diff,
            "sealsWhole": finding.form is None,
            "isCut": is_cut,
            "isWithheld": bool(finding.blobs) and not finding.diff,
            "blobs": blobs,
        }

    def runs(self) -> list[JsonObject]:
        report = self._report
        stories = {story.folder: story for story in report.stories}
        review = report.review or Review()
        reviewed_runs = {run.folder: run for run in review.runs}
        files_by_folder = group_by_run(review.files)
        findings_by_run: dict[int | None, list[Finding]] = {}
        for finding in report.findings:
            findings_by_run.setdefault(self.run_index(finding.folder), []).append(finding)
        id_counts = Counter(self._run_ids.values())

        encoded = []
        for folder, run_id in self._run_ids.items():
            findings = findings_by_run.get(self.run_index(folder), [])
            fields: JsonObject = {
                "name": run_id,
                "folder": folder_on_disk(folder),
                "mark": run_health(findings, report.strict),
                "reasons": failure_reasons(findings, report.strict),
                "isFinished": False,
                "requirements": [],
                "story": None,
                "review": None,
            }
            # In a monorepo, two runs can have the same id.
            if id_counts[run_id] > 1:
                fields["name"] = folder.removesuffix(STEM)
            if folder in reviewed_runs:
                run = reviewed_runs[folder]
                fields["review"] = _reviewed_run_fields(run, files_by_folder.get(folder, []))
                fields["requirements"] = _requirement_table(run.trace, folder)
                fields["isFinished"] = run.waits_for is None
            if folder in stories:
                story = stories[folder]
                fields["story"] = self._story_fields(story)
                fields["requirements"] = _requirement_table(story.requirements, folder)
                fields["isFinished"] = story.next is None
            encoded.append(fields)
        return encoded

    def _story_fields(self, story: Story) -> JsonObject:
        members = []
        for member in story.members:
            members.append({"name": member.name, "kind": member.kind, "state": member.state})
        events = []
        for event in story.events:
            events.append({**event._asdict(), "commit": self.commit_index(event.commit)})
        deliveries = []
        for delivery in story.deliveries:
            commit = self.commit_index(delivery.commit)
            deliveries.append({"commit": commit, "files": len(delivery.files)})

        return {
            "stage": stage_of(story),
            "layout": story.layout,
            "byGit": story.by_git,
            "phase": story.phase,
            "next": None if story.is_abandoned else story.next,
            "commits": [self.commit_index(commit) for commit in story.commits],
            "members": _as_table(members),
            "events": _as_table(events),
            "files": _as_table(self._file_row_fields(row) for row in story.files),
            "deliveries": _as_table(deliveries),
        }

    def _file_row_fields(self, row: FileRow) -> JsonObject:
        return {
            "path": row.path,
            "changed": row.changed,
            "listed": row.listed,
            "finding": row.finding,
            "commit": self.commit_index(row.commit),
            "isOutsideRun": row.is_outside_run,
        }

    def review(self, review: Review | None) -> JsonObject | None:
        if review is None:
            return None

        commits_without_run = []
        for step in review.runless:
            commit = self.commit_index(step.commit)
            commits_without_run.append({"commit": commit, "paths": step.files})

        causes = []
        attention = []
        for index, cause in enumerate(attention_causes.attention_causes(self._report)):
            extent = attention_causes.extent(self._report, cause)
            causes.append({"kind": cause[0].kind, "extent": extent, "size": len(cause)})
            attention += [self._attention_fields(item, index) for item in cause]

        return {
            "headline": attention_causes.count_attention(self._report),
            "kindNames": attention_causes.LABELS,
            "causes": causes,
            "attention": _as_table(attention),
            "ignored": review.ignored,
            "files": _as_table(self._file_fields(file) for file in review.files),
            "runless": _as_table(commits_without_run),
        }

    def _attention_fields(self, item: Attention, cause_index: int) -> JsonObject:
        shortened = limit_diff_width(limit_diff_lines(item.diff, DIFF_LINES), LINE_LENGTH)
        diff = self._spend_budget_on(tuple(shortened))
        return {
            "kind": item.kind,
            "cause": cause_index,
            "path": item.path,
            "name": _relative_to_run(item.path, item.folder or ""),
            "line": item.line,
            "hasDetails": item.kind not in _KINDS_THAT_ONLY_NAME_A_FILE,
            "message": item.message,
            "run": self.run_index(item.folder),
            "source": _relative_to_run(item.source, item.folder or ""),
            "reason": item.reason,
            "diff": diff,
            "isCut": diff != item.diff,
        }

    def _file_fields(self, file: ReviewedFile) -> JsonObject:
        return {
            "path": file.path,
            "oldPath": file.old_path,
            "change": file.change,
            "lines": total_lines([file]),
            "run": self.run_index(file.folder),
            "listedIn": _relative_to_run(file.listed_in or "", file.folder or ""),
            "planned": file.planned,
        }

    def _spend_budget_on(self, diff: Sequence[str]) -> Sequence[str]:
        """Return the diff, or an empty one if the page has no room left for it."""
        size = sum(len(line) for line in diff)
        if size > self._diff_budget:
            return ()
        self._diff_budget -= size
        return diff


def _run_ids_by_folder(report: Report) -> dict[str, str]:
    """Return the id of every run that the report mentions."""
    run_ids = {}
    for finding in report.findings:
        if finding.folder and finding.run:
            run_ids[finding.folder] = finding.run
    if report.review:
        for run in report.review.runs:
            run_ids[run.folder] = run.id
    for story in report.stories:
        run_ids[story.folder] = story.id
    return run_ids


def _reviewed_run_fields(run: ReviewedRun, files: Sequence[ReviewedFile]) -> JsonObject:
    return {"summary": summarize_run(run, files), "isSigned": bool(run.approvals)}


def _requirement_table(requirements: Iterable[TracedRequirement], folder: str) -> list[list[Any]]:
    rows = []
    for requirement in requirements:
        fields = {
            "id": requirement.id,
            "title": requirement.title,
            "status": requirement.status,
            "reason": requirement.reason,
            "isQuoted": requirement.status.is_stated,
            "isNoteworthy": requirement.is_noteworthy,
            "isUnfinished": requirement.needs_attention,
            "name": _relative_to_run(requirement.path, folder),
            "line": requirement.line,
            "files": requirement.files,
            "evidence": [_relative_to_run(path, folder) for path in requirement.evidence],
        }
        rows.append(fields)
    return _as_table(rows)


def _relative_to_run(path: str, run_folder: str) -> str:
    return path.removeprefix(f"{folder_on_disk(run_folder)}/")


def _as_table(objects: Iterable[JsonObject]) -> list[list[Any]]:
    """Return the keys once, and then a row of values for each object.

    Example: [{"a": 1, "b": 2}, {"a": 3, "b": 4}] becomes [["a", "b"], [1, 2], [3, 4]].
    """
    rows: list[list[Any]] = []
    for fields in objects:
        if not rows:
            rows.append(list(fields))
        rows.append(list(fields.values()))
    return rows


def _clean_strings(value: Any) -> Any:
    """Escape the characters that could hide or reverse text, in every string at any depth."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {key: _clean_strings(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_clean_strings(item) for item in value]
    return value
