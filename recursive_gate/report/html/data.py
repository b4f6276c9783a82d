"""A report as the JSON that the page reads. `scripts/report.js` is the other end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from recursive_gate.documents.shortening import fewer_lines, is_shortened, narrowed
from recursive_gate.files import STEM
from recursive_gate.gate.evidence import DIFF_LINES, LINE_LENGTH
from recursive_gate.gate.report import Report
from recursive_gate.model.review import Review, ReviewedRun
from recursive_gate.model.story import Story
from recursive_gate.report import summary
from recursive_gate.report.html.highlights import GRAVITY, highlights, level_of
from recursive_gate.report.html.stages import mark_of, reasons_of, stage_of, stages_for
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding
from recursive_gate.version import __version__
from recursive_gate.views.members import home_of

Fields = dict[str, Any]

_COMMIT_PAGES = {"github.com": "/commit/", "gitlab.com": "/-/commit/"}
# A formatter can rewrite every document of every run. The page holds this many characters of their diffs.
DIFF_BUDGET = 3_000_000


def page_data(report: Report) -> Fields:
    page = _Page(report)
    data = {
        "version": __version__,
        "kind": report.kind,
        "ok": report.ok,
        "strict": report.strict,
        "project": report.project,
        "subject": summary.subject(report),
        "head": page.commit(report.compared.head_commit),
        "commitAddress": commit_address(report.remote),
        "hasLocks": _has_locks(report),
        "checks": [outcome._asdict() for outcome in summary.outcomes(report)],
        "notes": summary.advice(report),
        "rules": [
            {
                "id": rule.id,
                "group": rule.group,
                "default": str(rule.default),
                "summary": rule.summary,
                "gravity": GRAVITY[rule.id],
                "checked": rule.id in report.rules,
            }
            for rule in RULES.values()
        ],
        "stages": stages_for(report.stories),
        "highlights": [highlight._asdict() for highlight in highlights(report)],
        "commits": _table({"id": commit, **signature._asdict()} for commit, signature in report.commits.items()),
        "runs": list(page.runs()),
        "findings": _table(page.findings()),
        "review": page.review(report.review) if report.review else None,
    }
    return {key: _visible(value) for key, value in data.items()}


def _has_locks(report: Report) -> bool:
    if report.stories:
        return not all(story.by_git for story in report.stories)
    return report.review is None or report.review.has_locks


def commit_address(remote: str) -> str:
    """What goes before a commit's id to link to it; empty for any other host."""
    address = urlsplit(remote)
    page = _COMMIT_PAGES.get(address.netloc.lower()) if address.scheme == "https" else None
    return remote + page if page else ""


class _Page:
    """Commits and runs are named by their place in their table."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._room = DIFF_BUDGET
        self._commits = {commit: place for place, commit in enumerate(report.commits)}
        self._stories = {story.folder: story for story in report.stories}
        self._reviewed = {run.folder: run for run in report.review.runs} if report.review else {}
        moved = {old: story.folder for story in report.stories for old in story.former_folders}
        ids = {found.folder: found.run for found in report.findings if found.folder and found.run}
        ids |= {run.folder: run.id for run in self._reviewed.values()}
        ids |= {story.folder: story.id for story in report.stories}
        self._ids = {folder: ids[folder] for folder in sorted(ids) if folder not in moved}
        self._runs = {folder: place for place, folder in enumerate(self._ids)}
        self._runs |= {old: self._runs[new] for old, new in moved.items()}

    def commit(self, commit: str | None) -> int | None:
        return self._commits.get(commit or "")

    def run(self, folder: str | None) -> int | None:
        return self._runs.get(folder or "")

    def findings(self) -> Iterator[Fields]:
        report = self._report
        rewrites = {(found.path, found.blobs[1]): found.commit for found in report.findings if found.blobs}
        for found in report.findings:
            diff = self._fitted(found.diff)
            is_cut = diff != found.diff or is_shortened(diff)
            yield {
                "id": found.fingerprint,
                "rule": found.rule,
                "level": level_of(report, found),
                "isOld": found.inherited,
                "path": found.path,
                "name": _name_in_run(found),
                "line": found.line,
                "message": found.message,
                "hint": found.hint,
                "note": found.note,
                "reason": found.reason,
                "files": [file for file in found.files if found.files != (found.path,)],
                "run": self.run(found.folder),
                "commit": self.commit(found.commit),
                "sealedIn": self.commit(found.sealed_in),
                "resolvedIn": self.commit(found.resolved_in),
                # A second rewrite is compared with the first.
                "rewrittenIn": self.commit(rewrites.get((found.path, found.blobs[0]))) if found.blobs else None,
                "diff": diff,
                "isCut": is_cut,
                "isWithheld": bool(found.blobs) and not found.diff,
                # A check's changed text may not be in git yet.
                "blobs": found.blobs if is_cut and report.kind == "audit" else (),
            }

    def runs(self) -> Iterator[Fields]:
        findings: dict[int | None, list[Finding]] = {}
        for found in self._report.findings:
            findings.setdefault(self.run(found.folder), []).append(found)
        uses = Counter(self._ids.values())
        for place, (folder, run) in enumerate(self._ids.items()):
            own, strict = findings.get(place, []), self._report.strict
            yield {
                "name": run if uses[run] == 1 else folder.removesuffix(STEM),
                "folder": home_of(folder),
                "mark": mark_of(own, strict),
                "reasons": reasons_of(own, strict),
                "story": self._story(self._stories[folder]) if folder in self._stories else None,
                "review": _reviewed(self._reviewed[folder]) if folder in self._reviewed else None,
            }

    def review(self, review: Review) -> Fields:
        attention = []
        for item in review.attention:
            shortened = tuple(narrowed(fewer_lines(item.diff, DIFF_LINES), LINE_LENGTH))
            diff = self._fitted(shortened)
            attention.append(
                {
                    "kind": item.kind,
                    "path": item.path,
                    "message": item.message,
                    "run": self.run(item.folder),
                    "source": item.source,
                    "reason": item.reason,
                    "diff": diff,
                    "isCut": diff != item.diff,
                }
            )
        files = (
            {
                "path": file.path,
                "oldPath": file.old_path,
                "change": file.change,
                "run": self.run(file.folder),
                "listedIn": (file.listed_in or "").removeprefix(f"{home_of(file.folder or '')}/"),
                "planned": file.planned,
            }
            for file in review.files
        )
        runless = ({"commit": self.commit(step.commit), "files": len(step.files)} for step in review.runless)
        return {"attention": _table(attention), "files": _table(files), "runless": _table(runless)}

    def _story(self, story: Story) -> Fields:
        deliveries = ({"commit": self.commit(part.commit), "files": len(part.files)} for part in story.deliveries)
        return {
            "stage": stage_of(story),
            "layout": story.layout,
            "byGit": story.by_git,
            "phase": story.phase,
            "next": story.next,
            "commits": [self.commit(commit) for commit in story.commits],
            "members": _table({"name": row.name, "kind": row.kind, "state": row.state} for row in story.members),
            "events": _table({**event._asdict(), "commit": self.commit(event.commit)} for event in story.events),
            "files": _table(row._asdict() for row in story.files),
            "deliveries": _table(deliveries),
        }

    def _fitted(self, diff: Sequence[str]) -> Sequence[str]:
        """Empty if the page has no room left for it."""
        size = sum(map(len, diff))
        if size > self._room:
            return ()
        self._room -= size
        return diff


def _reviewed(run: ReviewedRun) -> Fields:
    titles = dict(run.titles)
    return {
        "requirements": [[name, titles.get(name, "")] for name in run.requirements],
        "qaMode": run.qa.mode,
        "signedOffBy": run.qa.signed_off_by,
        "approvals": [[path.removeprefix(f"{home_of(run.folder)}/"), by] for path, by, *_ in run.approvals],
    }


def _name_in_run(found: Finding) -> str:
    return found.path.removeprefix(f"{home_of(found.folder)}/") if found.run and found.folder else found.path


def _table(records: Iterable[Fields]) -> list[list[Any]]:
    """The field names once, then a row of values for each record."""
    rows: list[list[Any]] = []
    for record in records:
        if not rows:
            rows.append(list(record))
        rows.append(list(record.values()))
    return rows


def _visible(value: Any) -> Any:
    """Spells out the characters that could hide text or reverse it."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {key: _visible(inner) for key, inner in value.items()}
    return [_visible(inner) for inner in value] if isinstance(value, list | tuple) else value
